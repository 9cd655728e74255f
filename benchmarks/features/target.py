"""`fix --target 50%` on real repositories and the real hosts, on many seeds, and its time.

Set CONTEXT_DOCTOR_CLONES to a folder of further repositories to measure their roots too.
"""

import json
import os
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from unittest.mock import patch

from benchmarks.measure import COMMAND, Row, environment, race, run_once
from tests.fix.move_hosts import halve
from tests.fix.move_projects import check_seed
from tests.rig.installed import CORPUS, unpack

SEEDS = 300
HOSTS = ("dsh", "codex", "claude")
TARGET = [COMMAND, "fix", "--target", "50%"]


def run(scratch: Path) -> Iterator[Row]:
    (home := scratch / "home").mkdir()
    yield from times(scratch, home)
    with patch.dict(os.environ, environment(home)):
        yield from cuts(scratch, home)
        yield sweep(scratch)


def times(scratch: Path, home: Path) -> Iterator[Row]:
    names = ("software-agent-sdk", "deer-flow", "deepseek-harness", "ruflo")
    roots = [long_file(scratch / f"{count}-sections", count) for count in (50, 500)]
    for root in [*(unpack(name, scratch) for name in names), roots[-1]]:
        runs = (partial(run_once, argv, root, home) for argv in (TARGET[:2], TARGET))
        plain, target = race(*runs, rounds=5)
        ratio, what = target.seconds / plain.seconds, f"--target against plain fix, {root.name}"
        yield Row(what, f"{ratio:.2f}x", "at most 2x", ratio <= 2)
    small, large = race(*(partial(run_once, TARGET, root, home) for root in roots), rounds=3)
    growth = large.seconds / small.seconds
    yield Row("ten times the sections", f"{growth:.1f}x", "at most 11x", growth <= 11)


def long_file(root: Path, count: int) -> Path:
    (root / ".git").mkdir(parents=True)
    facts = "".join(f"- Job {n}, {n + 1} or {n + 2}: queue {n * 7}.\n" for n in range(13))
    (root / "AGENTS.md").write_text("".join(f"## Topic {n}\n\n{facts}\n" for n in range(count)))
    return root


def cuts(scratch: Path, home: Path) -> Iterator[Row]:
    cases = json.loads((CORPUS / "expected.json").read_text("utf-8"))["cases"]
    large = [case for case in cases if case["instructions"]["tokens"] > 3_000]
    roots = [unpack(case["repo"], scratch / f"case-{n}") for n, case in enumerate(large)]
    places = [(root, root / case["cwd"]) for root, case in zip(roots, large, strict=True)]
    yield from _cut("corpus directories", places, home, least=0.35)
    if clones := os.environ.get("CONTEXT_DOCTOR_CLONES"):
        copied = shutil.copytree(clones, scratch / "clones", symlinks=True)
        yield from _cut("other roots", [(r, r) for r in sorted(copied.iterdir())], home, least=0.45)


def _cut(what: str, places: list[tuple[Path, Path]], home: Path, least: float) -> Iterator[Row]:
    shares, failed = [], []
    for root, cwd in places:
        try:
            before, after = halve(root, cwd, home, HOSTS)
            shares.append(1 - after.instruction_tokens / before.instruction_tokens)
        except AssertionError as error:
            failed.append(f"{cwd.relative_to(root.parent)}: {str(error)[:200]}")
    cut, what = median(shares), f"{len(places)} {what}"
    measured = f"{cut:.1%} ({min(shares):.0%} to {max(shares):.0%})"
    yield Row(f"median cut in {what}", measured, f"at least {least:.0%}", cut >= least)
    yield Row(f"losses or wrong promises in {what}", "; ".join(failed) or "0", "none", not failed)


def sweep(scratch: Path) -> Row:
    moves, failed = 0, []
    for seed in range(SEEDS):
        try:
            moves += check_seed(seed, scratch / f"seed-{seed}")
        except AssertionError:
            failed.append(seed)
    measured = f"{failed or 0} ({moves:,} moves)"
    return Row(f"losses in {SEEDS} random repositories", measured, "none", not failed)
