"""Try settings on the real Claude Code: is each total right within 2%, or named as unknown?

    python -m benchmarks.settings.claude benchmarks/settings/claude.json
    python -m benchmarks.settings.claude --draw 40 --seed 1 --model claude-sonnet-4-5
    python -m benchmarks.settings.claude --homes ~/dotfiles/*/.claude

The file is a list of objects, each with any of `settings`, `env` and `files`. A path in
`files` starts with `project/` or `home/`. Claude Code runs whatever a case configures.
"""

import json
import random
import re
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.settings.trial import Json, options, run, write_files
from scripts.record_claude_schema import host_schema
from tests.clients.samples import skill, tools
from tests.rig import mcp_server

_SETTINGS = "home/.claude/settings.json"
_TEXT_FOLDERS = ("CLAUDE.md", "rules", "skills", "commands", "agents", "output-styles", "workflows")
# Keys and variables that run a command, download something or name another machine.
_NOT_TRIED = (
    r"(?i)hooks$|helper$|wrapper$|refresh$|export$|statusline|suggestion$|plugins$|marketplaces$"
    r"|url|endpoint|proxy|ssh|remote|upload|oidc|_use_|otel|telemetry|mcpservers$"
)


def main() -> int:
    parser = options(__doc__)
    parser.add_argument("--in-project", action="store_true", help="put the settings in the project")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        drawn = _drawn(Path(home).resolve(), args.draw, args.seed) if args.draw else []
    furnish = partial(_furnish, model=args.model, in_project=args.in_project)
    return run("claude", args, drawn, furnish)


def _furnish(base: Path, case: Json, model: str | None, *, in_project: bool) -> None:
    """A project with one of each thing that a setting could remove."""
    shutil.rmtree(base, ignore_errors=True)
    text = "Run the tests before each commit. " * 40
    command, *arguments = mcp_server.command(base / "docs.json", instructions=text)
    settings = case.get("settings", {})
    if "home" in case:
        settings = _copy_text(Path(case["home"]), base / "home" / ".claude")
    slug = re.sub("[^a-zA-Z0-9]", "-", str(base / "project"))
    files = {
        "docs.json": {"tools": tools(20), "instructions": text, "capabilities": {"tools": {}}},
        "project/.git/HEAD": "ref: refs/heads/main\n",
        "project/.mcp.json": {"mcpServers": {"docs": {"command": command, "args": arguments}}},
        "project/CLAUDE.md": text,
        "project/.claude/skills/one/SKILL.md": skill(text),
        "project/.claude/agents/two.md": skill(text, "two"),
        f"home/.claude/projects/{slug}/memory/MEMORY.md": text,
        "project/.claude/settings.json" if in_project else _SETTINGS: (
            {"model": model} if model else {}
        )
        | settings,
    }
    write_files(base, files | case.get("files", {}))


def _copy_text(source: Path, target: Path) -> Json:
    """Copy a stranger's Markdown, and return their settings without what would run."""
    for name in _TEXT_FOLDERS:
        for path in [source / name, *(source / name).rglob("*.md")]:
            if path.is_file() and not path.is_symlink():
                (copy := target / path.relative_to(source)).parent.mkdir(
                    parents=True, exist_ok=True
                )
                copy.write_bytes(path.read_bytes())
    settings = json.loads((source / "settings.json").read_text())
    settings["env"] = {
        k: v for k, v in settings.get("env", {}).items() if not re.search(_NOT_TRIED, k)
    }
    return {key: value for key, value in settings.items() if not re.search(_NOT_TRIED, key)}


def _drawn(home: Path, number: int, seed: int) -> list[Json]:
    chance, keys = random.Random(seed), host_schema(home)["properties"]
    allowed = {
        key: list(_values(node)) for key, node in keys.items() if not re.search(_NOT_TRIED, key)
    }
    usable = [key for key in allowed if allowed[key]]
    chosen = chance.sample(usable, min(number, len(usable)))
    return [{"settings": {key: chance.choice(allowed[key])}} for key in chosen]


def _values(node: Json) -> Iterator[Any]:
    """Values that the schema allows."""
    kind = node.get("type")
    for option in node.get("anyOf", []):
        yield from _values(option)
    if "enum" in node or "const" in node:
        yield from node.get("enum") or [node["const"]]
    elif kind in ("integer", "number"):
        yield min(max(node.get("minimum", 1), 100), node.get("maximum", 100))
    elif kind == "array":
        yield from ([value] for value in _values(node.get("items", {})))
    elif kind == "object" and not node.get("required"):
        inner = (
            item
            for item in node.get("properties", {}).items()
            if not re.search(_NOT_TRIED, item[0])
        )
        yield from ({key: value} for key, child in inner for value in _values(child))
    else:
        yield from {"boolean": [True, False], "string": ["sonnet"]}.get(str(kind), [])


if __name__ == "__main__":
    raise SystemExit(main())
