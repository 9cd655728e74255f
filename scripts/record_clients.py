"""Record the sizes of what Codex and Claude Code send of their own, for each model.

    python -m scripts.record_clients [codex|claude]

Run it after changing a client's version in `scripts/setup`. No text of theirs is kept.
"""

import json
import sys
import tempfile
from pathlib import Path

import msgspec

from context_doctor.hosts.claude import stock as claude
from context_doctor.hosts.codex import stock as codex
from scripts.record_claude import record_claude
from scripts.record_codex import record_codex
from scripts.recording import Json, Scratch

RECORDERS = {"codex": (codex, record_codex), "claude": (claude, record_claude)}


def _holds_effects(value: Json) -> bool:
    return "effects" in value or "features.goals=false" in value or "no-memory" in value


def _lines(value: object, indent: str = "") -> str:
    """One line for each model or skill, and for each part of a family of models."""
    if not isinstance(value, dict) or (len(indent) > 2 and not _holds_effects(value)):
        return json.dumps(value)
    rows = (
        f"{indent}  {json.dumps(k)}: {_lines(item, indent + '  ')}" for k, item in value.items()
    )
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"


def main() -> None:
    for client in sys.argv[1:] or RECORDERS:
        module, recorder = RECORDERS[client]
        with tempfile.TemporaryDirectory() as folder:
            stock = msgspec.to_builtins(recorder(Scratch(Path(folder).resolve(), client)))
        Path(module.__file__ or "").with_name("stock.json").write_text(f"{_lines(stock)}\n")


if __name__ == "__main__":
    main()
