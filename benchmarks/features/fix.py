"""`fix` on many rules that share text, and the check that it loses nothing on many seeds."""

import os
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks.measure import COMMAND, Row, environment, race, run_once
from context_doctor import propose_fix
from tests.fix.projects import check_seed

SHARED = (
    "## Tests\n\nRun the whole test suite before every commit, and never skip a failing test.\n"
)
SEEDS = 1_000


def rules(root: Path, count: int) -> Path:
    folder = root / ".claude" / "rules"
    folder.mkdir(parents=True)
    for n in range(count):
        (folder / f"rule-{n}.md").write_text(f"## Topic {n}\n\nFact {n} holds.\n\n{SHARED}")
    for words in (["init", "-q"], ["add", "--all"]):
        subprocess.run(["git", *words], cwd=root, check=True)
    return root


def run(scratch: Path) -> Iterator[Row]:
    home = scratch / "home"
    home.mkdir()
    roots = {count: rules(scratch / f"rules-{count}", count) for count in (100, 300, 1_000)}
    runs = race(*(partial(run_once, [COMMAND, "fix"], r, home) for r in roots.values()), rounds=3)
    for count, (seconds, megabytes) in zip(roots, runs, strict=True):
        yield Row(f"{count:,} rules that share a section", f"{seconds:.2f} s, {megabytes:.0f} MB")
    growth = runs[-1].seconds / runs[0].seconds
    yield Row("ten times the rules", f"{growth:.1f}x", "at most 11x", growth <= 11)
    yield sweep(scratch, home)


def sweep(scratch: Path, home: Path) -> Row:
    edited = failed = 0
    with patch.dict(os.environ, environment(home), clear=True):
        for seed in range(SEEDS):
            try:
                edited += bool(check_seed(seed, scratch / str(seed), lambda r: propose_fix(r).diff))
            except AssertionError:
                failed += 1
    measured = f"{failed} ({edited} edited)"
    return Row(f"losses in {SEEDS:,} random repositories", measured, "none", not failed)
