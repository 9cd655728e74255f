"""The audit for Codex and Claude Code, held to the targets of DSH's, and all three side by side."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.features.audit import cold_command
from benchmarks.measure import COMMAND, Row, race, run_once
from context_doctor.hosts import HOSTS


def run(scratch: Path) -> Iterator[Row]:
    for host, vocabulary in {"codex": "o200k_base", "claude": "cl100k_base"}.items():
        yield from cold_command(scratch, host, vocabulary)
    home, project = scratch / "home", scratch / "plain" / "deepseek-harness"
    commands = ([COMMAND, "--host", host] for host in ("all", *HOSTS))
    together, *each = race(*(partial(run_once, argv, project, home) for argv in commands))
    ratio = together.seconds / sum(run.seconds for run in each)
    measured = f"{ratio:.2f}x ({together.seconds * 1000:.0f} ms, {together.megabytes:.0f} MB)"
    yield Row("--host all to the three commands in turn", measured, "under 1x", ratio < 1)
    for host in ("codex", "claude"):
        projects = (_with_skills(scratch, number) for number in (100, 1_000))
        small, large = race(
            *(partial(run_once, [COMMAND, "--host", host], p, home) for p in projects)
        )
        measured = f"{small.seconds * 1000:.0f} ms; {large.seconds * 1000:.0f} ms with 1,000"
        yield Row(
            f"{host}: 100 skills", measured, "at most 11x", large.seconds <= 11 * small.seconds
        )


def _with_skills(scratch: Path, number: int) -> Path:
    project = scratch / f"skills{number}"
    for n in range(number):
        text = f"---\nname: s{n}\ndescription: Use it to tidy table {n} of the ledger.\n---\n"
        for folder in (".agents", ".claude"):
            (skill := project / folder / "skills" / f"s{n}").mkdir(parents=True, exist_ok=True)
            (skill / "SKILL.md").write_text(text + "Check each row, then the sums.\n" * 100)
    return project
