"""Claude Code's logs: `history` on 200 MB beside ccusage, the status line and the hook."""

import json
import re
import shlex
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from benchmarks.measure import COMMAND, Row, ccusage, race, run_once
from tests.rig.client_scripts import tour
from tests.rig.client_sessions import Stage

BYTES = 200 * 10**6
_IDS = re.compile(
    rb"(?:(?<=msg_|req_)|(?<=resp_|call_)|(?<=toolu_))[0-9a-f]{6}|[0-9a-f]{8}(?=-[0-9a-f]{4}-)"
)


def multiply(source: Path, target: Path) -> None:
    """Fill `target` with copies of the logs below `source`, each copy with ids of its own."""
    logs = {path.relative_to(source): path.read_bytes() for path in source.rglob("*.jsonl*")}
    for copy in range(BYTES // sum(map(len, logs.values())) + 1):

        def renamed(data: bytes, copy: int = copy) -> bytes:
            return _IDS.sub(lambda found: b"%04x" % copy + found[0][4:], data)

        for name, data in logs.items():
            path = target / renamed(bytes(name)).decode()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(renamed(data))


def history_rows(stage: Stage, folder: str, scratch: Path) -> Iterator[Row]:
    """`folder` holds the client's logs in its home."""
    stage.furnish().play(*tour(stage))
    multiply(stage.home / folder, (home := scratch / "home") / folder)
    commands = [COMMAND, "history", "--all", "--host", stage.client], ccusage(stage.client)
    ours, peer = race(*(lambda a=argv: run_once(a, scratch, home) for argv in commands), rounds=5)
    ratio = ours.seconds / peer.seconds
    measured = f"{ours.seconds:.2f} s, {ratio:.1f}x ccusage"
    target = ("at most 1.5x", ratio <= 1.5) if stage.client == "claude" else ("", None)
    yield Row("history --all on 200 MB", measured, *target)
    size = 2 * ours.megabytes  # Logs of this size get at most two processes.
    yield Row("its memory, at most", f"{size:.0f} MB", "under 150 MB", size < 150)


def run(scratch: Path) -> Iterator[Row]:
    stage = Stage("claude", scratch / "tour")
    yield from history_rows(stage, ".claude/projects", scratch)
    small = max(stage.home.glob(".claude/projects/*/*.jsonl"), key=lambda log: log.stat().st_size)
    (large := scratch / "large.jsonl").write_bytes(small.read_bytes() * (BYTES // 430_000))
    lines, hooks = [f"{COMMAND} --host claude"], []
    for log in (small, large):
        status = {"transcript_path": str(log), "cwd": str(stage.project)}
        (given := scratch / f"{log.stem}.json").write_text(json.dumps(status))
        lines.append(f"{COMMAND} statusline < {shlex.quote(str(given))}")
        hooks.append(f"{COMMAND} guard --hook < {shlex.quote(str(given))}")
    (empty := scratch / "empty").mkdir()
    shells = (["sh", "-c", f"exec {line}"] for line in (*lines, *hooks))
    audit, *runs = race(*(lambda a=argv: run_once(a, stage.project, empty) for argv in shells))
    cases = product(("statusline", "guard --hook"), ("0.4 MB", "200 MB"))
    for (command, size), (seconds, _) in zip(cases, runs, strict=True):
        ratio = seconds / audit.seconds
        measured = f"{seconds * 1_000:.0f} ms, {ratio:.2f}x a cold audit"
        target = ("at most 0.5x", ratio <= 0.5) if command == "statusline" else ("", None)
        yield Row(f"{command} on a log of {size}", measured, *target)
