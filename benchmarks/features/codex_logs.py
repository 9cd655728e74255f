"""Codex's logs: `history` on 200 MB beside ccusage, and what the logs add to other commands."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.features.claude_logs import history_rows
from benchmarks.measure import COMMAND, Row, race, run_once
from tests.rig.client_sessions import Stage


def run(scratch: Path) -> Iterator[Row]:
    stage = Stage("codex", scratch / "tour")
    yield from history_rows(stage, ".codex/sessions", scratch)
    (empty := scratch / "empty").mkdir()
    audit, guard = [COMMAND, "--host", "codex"], [COMMAND, "guard", "--host", "codex"]
    cases = (audit, empty), (audit, scratch / "home"), (guard, stage.home)
    cold, *runs = race(*(partial(run_once, argv, stage.project, home) for argv, home in cases))
    for name, (seconds, _) in zip(("audit beside 200 MB of logs", "guard"), runs, strict=True):
        yield Row(name, f"{seconds * 1_000:.0f} ms, {seconds / cold.seconds:.2f}x a cold audit")
