"""Record which values make Claude Code reject a settings file.

    python -m scripts.record_claude_schema

The keys and types come from the schema that its skill `update-config` sends. It tolerates a wrong
value for some keys, so each is also tried on `claude doctor`. No text of the schema is kept.
"""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from context_doctor.hosts.claude import schema
from context_doctor.hosts.claude.schema import Constraint, Schema
from scripts.recording import Json
from tests.rig import client_request as sent
from tests.rig.client_oracle import claude_doctor, record

_DEPTH = 2
_KEY = "a@b"  # Stands for any key of a mapping.


def host_schema(home: Path) -> Json:
    """Claude Code's own JSON schema of a settings file."""
    text = max(sent.texts(record("claude", home, home, prompt="/update-config x")), key=len)
    start = text.rindex("{", 0, text.index('"$schema"', text.index("JSON Schema")))
    found: Json = json.JSONDecoder().raw_decode(text, start)[0]
    return found


def record_schema(home: Path) -> Schema:
    root = host_schema(home)
    keys = dict.fromkeys(root["properties"], Constraint())
    for depth in range(1, _DEPTH + 1):
        nodes = dict(_nodes(root, depth))
        (home / ".claude").mkdir(exist_ok=True)
        (home / ".claude" / "settings.json").write_text(json.dumps(_wrong(root, depth)))
        for path, message in re.findall(r"settings\.json \u203a (\S+): (.*)", claude_doctor(home)):
            name = re.sub(rf"\.(0|{_KEY})$", ".*", path)
            if name in nodes and not re.search(
                r"(?i)skipped|ignor|dropped|removed|treated", message
            ):
                keys[name] = _constraint(nodes[name])
    keys["attribution"] = Constraint(("object", "boolean"))  # The schema omits `false`.
    mode = keys["permissions.defaultMode"]  # It also omits this other name for `default`.
    keys["permissions.defaultMode"] = Constraint(mode.types, (*mode.values, "manual"))
    events = root["properties"]["hooks"]["propertyNames"]["enum"]
    return Schema(tuple(events), dict(sorted(keys.items())))


def _children(node: Json) -> Json:
    inner = node.get("items") or node.get("additionalProperties")
    children: Json = node.get("properties") or ({"*": inner} if inner else {})
    return children


def _nodes(node: Json, depth: int, prefix: str = "") -> Iterator[tuple[str, Json]]:
    for key, child in _children(node).items():
        if depth == 1:
            yield prefix + key, child
        else:
            yield from _nodes(child, depth - 1, f"{prefix}{key}.")


def _wrong(node: Json, depth: int) -> Any:
    """A value in which all that lies `depth` levels down has the wrong type."""
    if not depth:
        return "x" if {"number", "integer"} & set(_constraint(node).types) else 1.5
    children = _children(node).items()
    inner = {
        k.replace("*", _KEY): _wrong(v, depth - 1)
        for k, v in children
        if depth == 1 or _children(v)
    }
    return list(inner.values()) if node.get("type") == "array" else inner


def _constraint(node: Json) -> Constraint:
    if options := node.get("anyOf"):
        return Constraint(tuple(dict.fromkeys(o["type"] for o in options if "type" in o)))
    minimum, maximum = node.get("minimum"), node.get("maximum")
    if "exclusiveMinimum" in node:
        minimum = node["exclusiveMinimum"] + (1 if node["type"] == "integer" else 1e-9)
    return Constraint(
        types=(node["type"],) if "type" in node else (),
        values=tuple(node.get("enum") or ([node["const"]] if "const" in node else ())),
        minimum=minimum,
        maximum=maximum if maximum is not None and maximum < 2**52 else None,
        required=tuple(
            k for k in node.get("required", ()) if "default" not in node["properties"][k]
        ),
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        found = msgspec.to_builtins(record_schema(Path(folder).resolve()))
    rows = ",\n".join(f'    "{key}": {json.dumps(rule)}' for key, rule in found["keys"].items())
    text = (
        f'{{\n  "hookEvents": {json.dumps(found["hookEvents"])},\n  "keys": {{\n{rows}\n  }}\n}}\n'
    )
    Path(schema.__file__).with_name("schema.json").write_text(text)


if __name__ == "__main__":
    main()
