"""Try settings on the real Claude Code: is each total right within 2%, or named as unknown?

    python -m benchmarks.claude_settings cases.json
    python -m benchmarks.claude_settings --draw 40 --seed 1 --model claude-sonnet-4-5
    python -m benchmarks.claude_settings --homes ~/dotfiles/*/.claude

`cases.json` is a list of objects, each with any of `settings`, `env` and `files`. A path in
`files` starts with `project/` or `home/`. Claude Code runs whatever a case configures.
"""

import argparse
import json
import random
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from scripts.record_claude_schema import host_schema
from tests.clients.agreement import predict, request_tokens
from tests.clients.samples import skill, tools
from tests.rig import mcp_server
from tests.rig.client_oracle import record

Json = dict[str, Any]

TOLERANCE = 0.02
_SETTINGS = "home/.claude/settings.json"
_TEXT_FOLDERS = ("CLAUDE.md", "rules", "skills", "commands", "agents", "output-styles", "workflows")
# Keys and variables that run a command, download something or name another machine.
_NOT_TRIED = (
    r"(?i)hooks$|helper$|wrapper$|refresh$|export$|statusline|suggestion$|plugins$|marketplaces$"
    r"|url|endpoint|proxy|ssh|remote|upload|oidc|_use_|otel|telemetry|mcpservers$"
)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cases", nargs="?", type=Path)
    parser.add_argument("--draw", type=int, default=0, help="draw so many from the host's schema")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--homes", nargs="+", type=Path, default=[], help="users' .claude folders")
    parser.add_argument("--model", help="the model for each case that names none")
    parser.add_argument("--in-project", action="store_true", help="put the settings in the project")
    args = parser.parse_args()
    outcomes, unknown_names = Counter[str](), []
    with tempfile.TemporaryDirectory() as folder:
        base = Path(folder).resolve() / "case"
        cases = json.loads(args.cases.read_text()) if args.cases else []
        cases += _drawn(base.parent, args.draw, args.seed) if args.draw else []
        for case in [*cases, *({"home": str(home)} for home in args.homes)]:
            _furnish(base, case, args.model, in_project=args.in_project)
            outcome, detail = _try(base, case.get("env", {}))
            if "home" in case:
                unknown_names.append(_unknown_names(base, Path(case["home"])))
                detail += f" (as published: {', '.join(unknown_names[-1]) or 'no unknown'})"
            outcomes[outcome] += 1
            print(f"{outcome:8} {json.dumps(case)[:110]}  {detail}", flush=True)
    print(dict(outcomes))
    if unknown_names:
        print("Median of unknown settings:", median(map(len, unknown_names)))
    return int(outcomes["WRONG"] > 0)


def _try(base: Path, env: Json) -> tuple[str, str]:
    project, home = base / "project", base / "home"
    context = predict("claude", project, home, env, tools_files=(str(base / "docs.json"),))
    named = "; ".join(gap.what.en for gap in context.unknown)
    try:
        real = request_tokens(record("claude", project, home, env))
    except RuntimeError as error:
        explained = named or any(loss.kind == "rejected-config" for loss in context.losses)
        return "no start" if explained else "WRONG", " ".join(str(error).split())[:120]
    error_share = context.tokens / real - 1
    outcome = "unknown" if named else "right" if abs(error_share) <= TOLERANCE else "WRONG"
    return outcome, f"{context.tokens:,} / {real:,} ({error_share:+.1%}) {named}"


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
        "docs.json": {"tools": tools(20), "instructions": text},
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
    for name, content in (files | case.get("files", {})).items():
        (base / name).parent.mkdir(parents=True, exist_ok=True)
        (base / name).write_text(content if isinstance(content, str) else json.dumps(content))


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


def _unknown_names(base: Path, source: Path) -> list[str]:
    """Of the config as it was published. This only reads it."""
    context = predict("claude", base / "project", base / "home", {"CLAUDE_CONFIG_DIR": str(source)})
    listed = (gap.what.en for gap in context.unknown if gap.rough)
    return [name for text in listed for name in text.removeprefix("The effect of ").split(", ")]


def _drawn(home: Path, number: int, seed: int) -> list[Json]:
    chance, keys = random.Random(seed), host_schema(home)["properties"]
    options = {
        key: list(_values(node)) for key, node in keys.items() if not re.search(_NOT_TRIED, key)
    }
    usable = [key for key in options if options[key]]
    chosen = chance.sample(usable, min(number, len(usable)))
    return [{"settings": {key: chance.choice(options[key])}} for key in chosen]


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
