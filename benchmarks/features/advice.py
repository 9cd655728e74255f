"""Each suggestion with a saving is followed mechanically, and the real DSH's request measured."""

import json
from collections.abc import Iterator
from pathlib import Path
from subprocess import run as run_program
from typing import Any

from benchmarks.measure import COMMAND, Row, environment
from tests.rig import mcp_server
from tests.rig.installed import CORPUS, unpack
from tests.rules.following import followed, real_tokens

_SECTION = "## Testing\n\n" + "".join(
    f"- Check {n} must pass on every commit that you push.\n" for n in range(60)
)
_OWN = "## Answers\n\nKeep each answer short.\n\n"
_PLANTED = {
    "removal": {"AGENTS.md": f"{_SECTION}\n{_SECTION}"},
    "move": {"AGENTS.md": _SECTION, "CLAUDE.md": _OWN + _SECTION},
}


def _savings(cwd: Path, home: Path, *words: str) -> list[dict[str, Any]]:
    argv = [COMMAND, "--profile", "headless", "--format", "json", *words]
    done = run_program(argv, cwd=cwd, env=environment(home), capture_output=True, check=True)
    return [each for each in json.loads(done.stdout)["suggestions"] if each["savesTokens"]]


def _errors(cwd: Path, home: Path) -> Iterator[int]:
    suggestions = _savings(cwd, home)
    before = real_tokens(cwd) if suggestions else 0
    for suggestion in suggestions:
        with followed(suggestion):
            yield before - real_tokens(cwd) - suggestion["savesTokens"]


def _row(what: str, errors: list[int]) -> Row:
    if not errors:
        return Row(what, "none is promised")
    return Row(what, f"{errors.count(0)} of {len(errors)} exact", "all", not any(errors))


def run(scratch: Path) -> Iterator[Row]:
    (home := scratch / "home").mkdir()
    cases = json.loads((CORPUS / "expected.json").read_text("utf-8"))["cases"]
    roots = {name: unpack(name, scratch) for name in sorted({case["repo"] for case in cases})}
    files = (path for root in roots.values() for path in root.glob("**/*.md"))
    folders = sorted({path.parent for path in files if path.name in ("AGENTS.md", "CLAUDE.md")})
    errors = [error for folder in folders for error in _errors(folder, home)]
    yield _row(f"Savings in the corpus's {len(folders)} directories", errors)

    # Few real copies pass the proof, so more are planted below real chains and their budgets.
    errors = []
    for n, case in enumerate(cases):
        kind = list(_PLANTED)[n % 2]
        (folder := roots[case["repo"]] / case["cwd"] / kind).mkdir(exist_ok=True)
        for name, text in _PLANTED[kind].items():
            (folder / name).write_text(text)
        errors += _errors(folder, home)
    yield _row(f"Savings for a copy planted below {len(cases)} of them", errors)

    (empty := scratch / "empty").mkdir()
    listing = str(CORPUS / "mcp" / "notion.json")
    server = {"notion": mcp_server.command(listing)}
    drop = real_tokens(empty, mcp_servers=server) - real_tokens(empty)
    promises = _savings(empty, home, "--tools", listing)
    yield _row("Saving for a large MCP server", [drop - each["savesTokens"] for each in promises])
