"""`explain` against the audit for the same host, and its growth with the project."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import COMMAND, Row, race, run_once
from tests.rig.installed import unpack

CASES = [
    ("deer-flow", "AGENTS.md", "dsh"),
    ("deer-flow", "AGENTS.md", "claude"),
    ("plate", "AGENTS.md", "codex"),
    ("plate", "agent-browser-issue", "dsh"),
    ("ruflo", "CLAUDE.md", "claude"),
]


def packages(root: Path, count: int) -> Path:
    """Each has an instruction file, and so needs a prediction of its own."""
    for n in range(count):
        folder = root / f"package-{n}" if n else root
        folder.mkdir()
        (folder / "AGENTS.md").write_text(f"## Topic {n}\n\nFact {n} holds.\n\n" * 20)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    return root


def run(scratch: Path) -> Iterator[Row]:
    home = scratch / "home"
    home.mkdir()
    roots = {repo: unpack(repo, scratch) for repo in {repo for repo, _, _ in CASES}}
    for repo, word, host in CASES:
        commands = [COMMAND, "--host", host], [COMMAND, "explain", word, "--host", host]
        audit, explain = race(*(partial(run_once, c, roots[repo], home) for c in commands))
        ratio = explain.seconds / audit.seconds
        measured = f"{explain.seconds * 1000:.0f} ms, {ratio:.2f}x the audit"
        yield Row(f"{word} in {repo}, {host}", measured, "at most 1.2x", ratio <= 1.2)
    projects = [packages(scratch / f"packages-{count}", count) for count in (100, 1_000)]
    command = [COMMAND, "explain", "AGENTS.md"]
    small, large = race(*(partial(run_once, command, p, home) for p in projects), rounds=3)
    growth = large.seconds / small.seconds
    measured = f"{large.seconds:.2f} s, {growth:.1f}x the time for 100"
    yield Row("1,000 directories, all hosts", measured, "at most 11x", growth <= 11)
