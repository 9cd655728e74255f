"""Measure the real DSH hosts and rewrite the data in src/context_doctor/hosts/dsh/stock/.

    .venv/bin/python scripts/record_stock.py [LINE]...

Each scene is one boot, in which the probe turns every row off in turn. It takes some minutes.
"""

import json
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from context_doctor.core.tokens import byte_size
from context_doctor.core.tree import Disk
from context_doctor.hosts.dsh import stock
from context_doctor.hosts.dsh.code_mode import TRANSPORT, split_declarations
from context_doctor.hosts.dsh.config import Row, load_profile, script
from context_doctor.hosts.dsh.config.files import parse_yaml
from context_doctor.hosts.dsh.framing import price_tool, tool_line
from context_doctor.hosts.dsh.settings import Line
from context_doctor.hosts.dsh.stock import Change, Part, Scene, Section, StockTool
from context_doctor.hosts.dsh.tokens import count
from context_doctor.hosts.dsh.tools.draft import SERVERS_ORDER
from context_doctor.hosts.interface import Setup
from tests.rig.dsh_probe import run_probe
from tests.rig.installed import LINES

Json = dict[str, Any]

SCOPE = "@deepseek-ai/dsh-"
PROFILES = {
    "web": ["base", "web-app"],
    "headless": ["base", "headless"],
    "sdk": ["base", "sdk-app"],
    "acp": ["base", "acp-app"],
    "sdk-minimal": ["sdk-minimal"],
}
PRESETS = ("standard", "ptc", "minimal", "cordis")
# The optional bundles of 0.2.1 that bring tools.
EXTRAS = ["ralph-bundle", "terminal-bundle", "session-search", "tool-worktree"]
SCALARS = ("string", "number", "boolean")
PERSONAS = ("deployment:persona-prefix", "deployment:persona-suffix")  # Priced from the config.
# Parts of the page, each slow to turn off. Only this one of them writes to the prompt.
PAGE = "dsh-client-ui-(?!deliverables)"
PWSH = [
    {"id": f"{prefix}{shell}{suffix}", "disabled": shell == "bash"}
    for shell in ("bash", "pwsh")
    for prefix, suffix in (("", "-sandbox"), ("tool-", ""))
]


class Stage(NamedTuple):
    """A composition to run. With `like`, it spares the trials that that stage found needless."""

    profile: str
    preset: str | None = None
    extras: tuple[str, ...] = ()
    patch: tuple[Json, ...] = ()
    like: str | None = None


def stages(line: Line) -> dict[str, Stage]:
    found = {name: Stage(name) for name in ("headless", "sdk-minimal")}
    found |= {name: Stage(name, like="headless") for name in ("sdk", "acp")}
    found["headless pwsh"] = Stage("headless", patch=tuple(PWSH), like="headless")
    if line == "0.2.1":
        extras = tuple(f"experimental-{name}" for name in EXTRAS)
        found["headless extras"] = Stage("headless", extras=extras, like="headless")
    found["web standard"] = Stage("web", "standard")
    return found | {f"web {name}": Stage("web", name, like="web standard") for name in PRESETS[1:]}


# Prose never enters the data.


def outline(text: str) -> tuple[int, str]:
    """What stands for `text`: the words that hold a variable, its last punctuation, and a size."""
    words = re.findall(r" ?\S*\{\{\w+\}\}\S*", text)
    ending = "" if words and text.endswith(words[-1]) else " x" + re.search(r"[\W_]*\Z", text)[0]
    short = "x" + "".join(words) + ending
    tokens = count(text) - count(short)
    if count(f"{text}\n\n") - count(f"{short}\n\n") != tokens:
        raise ValueError(f"the outline {short!r} does not end as its text does")
    return tokens, short


def without_prose(value: Any, key: str = "") -> Any:
    if isinstance(value, list):
        return [without_prose(item) for item in value]
    if isinstance(value, str) and " " in value:
        tokens, short = outline(value)
        return {stock.TEXT: stock.checksum(value), "tokens": tokens, "outline": short}
    if not isinstance(value, dict):
        return value
    if (source := value.get(script.KEY)) is None:
        return {name: without_prose(item, name) for name, item in value.items()}
    if fallback := re.fullmatch(r"(\S+) \?\? '(\w+ [^']*)'", source):
        return {script.KEY: fallback[1], "otherwise": without_prose(fallback[2])}
    return value if key == "disabled" or len(source) <= 60 else {script.KEY: "..."}


# The rows


@contextmanager
def scratch() -> Iterator[tuple[Path, Path]]:
    with tempfile.TemporaryDirectory(prefix="record-stock-") as folder:
        (project := Path(folder, "project").resolve()).mkdir()
        yield project, project.with_name("home")


def record_rows(line: Line) -> Json:
    names = {name for bundles in PROFILES.values() for name in bundles}
    names.update(name for stage in stages(line).values() for name in stage.extras)
    task = {"task": "shipped", "bundles": [SCOPE + name for name in sorted(names)]}
    with scratch() as (project, home):
        reports, _ = run_probe(line, "web", project, home, task)
    bundles = {
        report["bundle"]: [patch for text in report["texts"] for patch in parse_yaml(text, line)]
        for report in reports
        if "bundle" in report
    }
    presets = {r["preset"]: parse_yaml(r["text"], line) for r in reports if "preset" in r}
    return {
        "release": line,
        "profiles": {name: [SCOPE + b for b in listed] for name, listed in PROFILES.items()},
        "bundles": without_prose(bundles),
        "presets": without_prose(presets),
    }


# The schemas


def record_schemas(line: Line) -> Json:
    task = {
        "task": "schemas",
        "plugins": [*sorted(stock.shipped(line).plugins), SCOPE + "mcp-client"],
    }
    with scratch() as (project, home):
        reports, _ = run_probe(line, "headless", project, home, task)
    found = {
        report["plugin"].removeprefix(SCOPE): rule_of(schema["refs"], schema["uid"])
        for report in reports
        if (schema := report.get("schema"))
    }
    # The plugin checks this itself, as it starts.
    found["tool-skill"]["fields"]["catalogDescriptionMaxLength"] |= {"min": 3, "step": 1}
    return found


def rule_of(refs: Json, uid: int, depth: int = 0) -> Json:
    """A Schemastery schema as a `stock.Rule`. Deep values are left unchecked."""
    node = refs[str(uid)]
    meta, kind = node.get("meta", {}), node["type"]
    if depth > 4 or kind not in ("object", "union", "array", "dict", "const", *SCALARS):
        return {}
    rule = {"type": kind} | {key: meta[key] for key in ("required", "min", "max") if key in meta}
    rule |= {"step": 1} if meta.get("step") == 1 else {}
    rule |= {"pattern": meta["pattern"]["source"]} if "pattern" in meta else {}
    default = node.get("value") if kind == "const" else meta.get("default")
    # No prose, address or path of the recording machine.
    if isinstance(default, str | int | float) and not re.search("[/ ]", str(default)):
        rule["default"] = default
    if kind == "object":
        rule["fields"] = {key: rule_of(refs, n, depth + 1) for key, n in node["dict"].items()}
    elif kind == "union":
        rule["choices"] = [rule_of(refs, n, depth) for n in node["list"]]
    elif "inner" in node:
        rule["items"] = rule_of(refs, node["inner"], depth + 1)
    return rule


# The costs


def parts_of(look: Json) -> dict[str, Part]:
    """The parts of one assembly, from its native form and its code-mode form."""
    native, code = look["native"], look["ptc"] or {"tools": [], "sections": []}
    always = {section["name"]: section["text"] for section in native["sections"]}
    parts: dict[str, Part] = {}
    declared: dict[str, str] = {}
    for section in native["sections"] + code["sections"]:
        name, order = section["name"], section["order"]
        text, found = split_declarations(section["text"])
        declared |= found
        if always.get(name) and always[name] != text:
            raise ValueError(f"section {name} differs in code mode")
        if text and name not in PERSONAS:
            tokens, short = outline(text)
            opening = text[:20] if order > SERVERS_ORDER else ""
            parts[name] = Section(name, order, short, tokens, opening, not always.get(name))
    for schema in native["tools"] + code["tools"]:
        tool, line, lines = price_tool(schema), tool_line(schema), declared.get(schema["name"], "")
        sizes = count(f"{line}\n") - tool.tokens, count(lines), byte_size(lines)
        parts[tool.name] = StockTool(
            tool.name, tool.tokens, tool.bytes, tool.schema_hash, *sizes, tool.name == TRANSPORT
        )
    return parts


def prepare(line: Line, stage: Stage, home: Path) -> tuple[Row, ...]:
    """Write the stage's profile, and give the rows that are on."""
    folder = home / ".dsh" / "profiles" / stage.profile
    folder.mkdir(parents=True)
    bundles = [SCOPE + name for name in (*PROFILES[stage.profile], *stage.extras)]
    (folder / "package.json").write_text(json.dumps({"dsh": {"profile": {"bundles": bundles}}}))
    patch = list(stage.patch)
    if stage.preset and line != "0.1.5":  # Other presets have rows of the same ids.
        others = set(PRESETS) - {stage.preset}
        patch += [{"id": f"preset-{name}", "disabled": True} for name in sorted(others)]
    (folder / "cordis.patch.yml").write_text(json.dumps(patch))
    setup = Setup(Disk(), {"HOME": str(home)}, stage.profile, stage.preset)
    return load_profile(setup, line).rows


def survey(line: Line, stage: Stage, project: Path, home: Path, rows: list[str]) -> Json:
    """The probe's looks. It stops after a row that it cannot turn on again, so boot anew."""
    looks: Json = {"without": {}, "reboots": []}
    while True:
        task = {"task": "survey", "preset": stage.preset, "rows": rows}
        reports, _ = run_probe(line, stage.profile, project, home, task)
        looks = reports[0] | reports[1] | looks
        tried = {report["row"]: report["without"] for report in reports if "row" in report}
        looks["without"] |= tried
        if reports[-1].get("done"):
            return looks
        looks["reboots"].append(last := list(tried)[-1])
        rows = rows[rows.index(last) + 1 :]


class Recorder:
    def __init__(self, line: Line) -> None:
        self.line = line
        self.parts: dict[Part, int] = {}
        self.scenes: dict[str, Scene] = {}
        self.inert: dict[str | None, set[str]] = {None: set()}
        self.costly: dict[str | None, set[str]] = {None: set()}

    def record(self, name: str, stage: Stage) -> None:
        with scratch() as (project, home):
            rows = prepare(self.line, stage, home)
            keys = {row.id: stock.row_key(row.plugin, row.config) for row in rows}
            spared = self.inert[stage.like] | self.costly[stage.like]
            tried = [
                row.id
                for row in rows
                if (row.in_preset or keys[row.id] not in spared) and not re.search(PAGE, row.plugin)
            ]
            looks = survey(self.line, stage, project, home, tried)
        parts = self.index(looks["stock"])
        without: dict[str, Change] = {}
        vital = self.costly[stage.like] & {keys[row] for row in keys.keys() - tried}
        # A preset fails without some of its rows only while the rows that need them are on.
        top_level = {row.id for row in rows if not row.in_preset}
        for row, look in looks["without"].items():
            if look is None:
                vital |= {keys[row]} if row in top_level else set()
            elif change := self.change(parts, look):
                without[keys[row]] = change
        self.inert[name] = set(keys.values()) - without.keys() - vital
        self.costly[name] = vital | ({keys[row] for row in looks["reboots"]} & without.keys())
        with_server = self.change(parts, looks["withServer"])
        self.scenes[name] = Scene(
            parts, with_server, owners(parts, without), without, frozenset(vital)
        )

    def costs(self) -> stock.Costs:
        matter = {key for it in self.scenes.values() for key in (*it.without, *it.vital)}
        scenes = {
            name: msgspec.structs.replace(scene, idle=frozenset(self.inert[name] & matter))
            for name, scene in self.scenes.items()
        }
        return stock.Costs(list(self.parts), scenes)

    def index(self, look: Json) -> dict[str, int]:
        parts = parts_of(look).items()
        return {name: self.parts.setdefault(part, len(self.parts)) for name, part in parts}

    def change(self, before: dict[str, int], look: Json) -> Change:
        after = self.index(look)
        names = sorted(before.keys() | after.keys())
        return {name: after.get(name) for name in names if before.get(name) != after.get(name)}


def owners(parts: dict[str, int], without: dict[str, Change]) -> dict[str, str]:
    """Of the tool rows that take a part with them, the one that takes the least."""
    rows = [key for key in without if re.search("-tool-|/tools|plan-mode", key)]
    found = {}
    for name in parts:
        if keys := [key for key in rows if without[key].get(name, 0) is None]:
            found[name] = min(keys, key=lambda key: len(without[key]))
    return found


# The files


def dump(value: Any, depth: int) -> str:
    """JSON with one item a line down to `depth`, so that a diff shows what changed."""
    if not depth or not value or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if isinstance(value, list):
        return "[\n" + ",\n".join(dump(item, 0) for item in value) + "\n]"
    items = (f"{json.dumps(key)}:{dump(item, depth - 1)}" for key, item in value.items())
    return "{\n" + ",\n".join(items) + "\n}"


def save(line: Line, kind: str, value: Any) -> None:
    Path(stock.data_file(line, kind)).write_text(
        dump(value, 1 if kind == "schemas" else 3) + "\n", "utf-8", newline="\n"
    )
    stock.shipped.cache_clear()


def plugins_run(line: Line) -> list[str]:
    plugins: set[str] = set()
    for stage in stages(line).values():
        with scratch() as (_, home):
            plugins.update(row.plugin for row in prepare(line, stage, home))
    return sorted(plugins)


def main(lines: list[Line]) -> None:
    for line in lines:
        rows = record_rows(line)
        save(line, "rows", {**rows, "plugins": []})  # Composing the stages reads it.
        save(line, "rows", {**rows, "plugins": plugins_run(line)})
        save(line, "schemas", record_schemas(line))
        recorder = Recorder(line)
        for name, stage in stages(line).items():
            print(line, name, file=sys.stderr)
            recorder.record(name, stage)
        costs = msgspec.json.encode(recorder.costs(), order="deterministic")
        save(line, "costs", msgspec.json.decode(costs))


if __name__ == "__main__":
    main(sys.argv[1:] or list(LINES))
