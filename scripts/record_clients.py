"""Record the sizes of what Codex and Claude Code send of their own, for each model.

    python -m scripts.record_clients [codex|claude]

Run it after changing a client's version in `scripts/setup`. No text of theirs is kept.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import msgspec

from context_doctor.hosts.claude import stock as claude
from context_doctor.hosts.codex import stock as codex
from context_doctor.hosts.shared.stock import Size
from scripts.record_claude import record_claude
from scripts.recording import UNLISTED, Json, Scratch, less
from tests.rig import client_request as sent
from tests.rig.client_oracle import VERSIONS, codex_models

_OMIT = "features.omit_skill_descriptions"


def record_codex(scratch: Scratch) -> codex.Stock:
    def run(config: str) -> Json:
        return scratch.record({"home/.codex/config.toml": config})

    def without_lines(catalog: str) -> Size:
        lines = re.findall(r"(?m)^- (?:`r\d.*|.*\(file: .*)\n", catalog)
        return less(size(catalog), *map(size, lines))

    size = scratch.size
    described = run(f"{_OMIT} = false")
    default, skills = described["model"], {}
    for name, text, _ in sent.codex_skills(described):
        skills[name] = less(size(f"- {name}: {text} (file"), size(f"- {name}: (file"))
    command, *args = scratch.server
    server = (
        f"mcp_servers.s = {{command={json.dumps(command)}, args={json.dumps(args)}, required=true}}"
    )
    table = {model["slug"]: model for model in codex_models(scratch.folder)}
    models = {}
    for name, row in {**table, "": table["gpt-5.5"]}.items():
        request = run(f'model = "{name or UNLISTED}"\n{server}')
        catalog, tools = sent.codex_catalog(request), scratch.tool_sizes(request)
        base, *others = (text for text in sent.texts(request) if text != catalog)
        resources = {name: tools.pop(name) for name in list(tools) if "mcp_resource" in name}
        models[name] = codex.Model(
            row["context_window"],
            row["max_context_window"],
            scratch.tokens([base]),
            scratch.tokens(text.replace("- mcp__s: Hi\n", "") for text in others),
            tools,
            resources,
            "mcp__s" not in sent.tools(request),
            "long" if name and row["include_skills_usage_instructions"] else "short",
        )

    def wrapper(model: str, budget: int) -> tuple[Size, Size]:
        config = f'model = "{model}"\nskills.max_context_tokens = {budget}\n{_OMIT} = '
        bare, full = (sent.codex_catalog(run(config + omit)) for omit in ("true", "false"))
        return without_lines(bare), without_lines(full)

    wrappers = {
        kind: codex.Wrapper(wrapper(model, 5_000), wrapper(model, 1))
        for kind, model in {"short": default, "long": "gpt-5.5"}.items()
    }
    return codex.Stock(VERSIONS["codex"], default, models, skills, wrappers)


RECORDERS = {"codex": (codex, record_codex), "claude": (claude, record_claude)}


def _holds_effects(value: Json) -> bool:
    return "effects" in value or "no-memory" in value


def _lines(value: object, indent: str = "") -> str:
    """One line for each model or skill, and for each part of a family of models."""
    if not isinstance(value, dict) or (len(indent) > 2 and not _holds_effects(value)):
        return json.dumps(value)
    rows = (f'{indent}  "{key}": {_lines(item, indent + "  ")}' for key, item in value.items())
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"


def main() -> None:
    for client in sys.argv[1:] or RECORDERS:
        module, recorder = RECORDERS[client]
        with tempfile.TemporaryDirectory() as folder:
            stock = msgspec.to_builtins(recorder(Scratch(Path(folder).resolve(), client)))
        Path(module.__file__ or "").with_name("stock.json").write_text(f"{_lines(stock)}\n")


if __name__ == "__main__":
    main()
