"""`history` on 100 MB and on 1 GB of logs.

The real host records one session of ordinary work, and each log is that session again under
another id and date. One in four has an instruction file of its own, and so must be priced afresh.
"""

import os
import subprocess
import sysconfig
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import COMMAND, Row, race, run_once
from context_doctor.workers import cores
from tests.history.logs import DAY, line_of, log_path
from tests.history.story import furnish
from tests.rig.dsh_oracle import Reply, read_log, record, zstd
from tests.rig.plugin import request_line, running_engine, skill

MB = 10**6
PROJECTS, SKILLS, STEPS = 20, 60, 40
SOURCES = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))


def run(scratch: Path) -> Iterator[Row]:
    root, log = _record(scratch / "recorded")
    homes = [scratch / "small", scratch / "large"]
    sizes = [
        _fill(home, root, log, size * MB) for home, size in zip(homes, (100, 1000), strict=True)
    ]
    command = [COMMAND, "history", "--all", "--format", "json"]
    one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0))), *command]
    small, large, small_alone, large_alone = race(
        *(
            lambda argv=argv, home=home: run_once(argv, root, home)
            for argv in (command, one_core)
            for home in homes
        ),
        rounds=3,
    )
    for size, alone in zip(sizes, (small_alone, large_alone), strict=True):
        speed = size / MB / alone.seconds
        what = f"{size / MB:,.0f} MB of logs on one core, start-up included"
        yield Row(what, f"{speed:.0f} MB/s", "100 MB/s", speed >= 100)
    gain = large_alone.seconds / large.seconds
    yield Row(f"1 GB on all {cores()} cores", f"{large.seconds:.1f} s, {gain:.1f}x one core")
    for what, ratio in [
        ("on one core", large_alone.seconds / small_alone.seconds),
        ("on all cores", large.seconds / small.seconds),
    ]:
        yield Row(f"1 GB against 100 MB, {what}", f"{ratio:.1f}x", "11x", ratio <= 11)
    peak = max(large.megabytes, large_alone.megabytes)
    yield Row("1 GB: the largest process", f"{peak:.0f} MB", "300 MB", peak < 300)
    floor = _decompress(homes[0])
    yield Row(
        "100 MB on one core against decompressing alone", f"{small_alone.seconds / floor:.1f}x"
    )
    first, again = _through_the_engine(scratch / "large", root.with_name("project-0"))
    yield Row(
        "The panel, 50 MB in the project and 1 GB in all", f"{first:.2f} s, then {again:.2f} s"
    )


def _record(folder: Path) -> tuple[Path, Path]:
    """Reads of source files, searches and MCP calls, with some prose in each reply."""
    workspace = furnish(folder)
    prose = " ".join((module.__doc__ or "") for module in (os, subprocess, sysconfig, time)).split()
    workspace.write("AGENTS.md", " ".join(prose) * 2)
    for n in range(SKILLS):
        text = skill(f"s{n}", repr(" ".join(filter(str.isalpha, prose[n * 5 : n * 5 + 40]))))
        workspace.write(f".dsh/skills/s{n}/SKILL.md", text)
    replies = []
    for n, source in enumerate(SOURCES[:STEPS]):
        workspace.write(source.name, source.read_bytes())
        calls = [
            ("read", {"file_path": source.name, "limit": 120}),
            ("grep", {"pattern": "^def ", "path": source.name}),
            ("mcp__git__log", {"path": source.name}),
        ]
        replies.append(Reply(" ".join(prose[n * 9 : n * 9 + 60]), [calls[n % 3]]))
    recording = record(workspace.root, home=workspace.home, replies=replies)
    return workspace.root, recording.session_log


def _frames(log: Path) -> list[bytes]:
    """The log's text, parted as the host parted it."""
    data, frames = log.read_bytes(), []
    while data:
        decoder = zstd.ZstdDecompressor()
        frames.append(decoder.decompress(data))
        data = decoder.unused_data
    return frames


def _fill(home: Path, root: Path, log: Path, size: int) -> int:
    header, (_, *frames) = read_log(log)[0], _frames(log)
    session_bytes, stamp = sum(map(len, frames)), b'"time":%d' % (header["createdAt"] // 10**7)
    sessions = -(-size // session_bytes)
    for n in range(sessions):
        project = root.with_name(f"project-{n % PROJECTS}")
        if not project.exists():
            (project / ".git").mkdir(parents=True)
            for name in (".dsh", "AGENTS.md"):
                (project / name).symlink_to(root / name)
        copy = {**header, "id": f"session-{n}", "cwd": str(project)}
        earlier = b'"time":%d' % ((header["createdAt"] - n * 30 * DAY // sessions) // 10**7)
        edit = b"OS routines %d" % n if n % 4 == 0 else b"OS routines"
        texts = (frame.replace(stamp, earlier).replace(b"OS routines", edit) for frame in frames)
        packed = b"".join(map(zstd.compress, [line_of(copy), *texts]))
        log_path(home / ".dsh", copy).write_bytes(packed)
    (home / ".dsh" / "cordis.patch.yml").write_bytes(
        (log.parents[3] / "cordis.patch.yml").read_bytes()
    )
    return sessions * session_bytes


def _decompress(home: Path) -> float:
    start = time.perf_counter()
    for log in home.glob(".dsh/sessions/*/*/*.zstd"):
        with zstd.open(log) as file:
            file.read()
    return time.perf_counter() - start


def _through_the_engine(home: Path, project: Path) -> list[float]:
    seconds = []
    with running_engine(env={"HOME": str(home)}) as ask:
        for _ in range(2):
            start = time.perf_counter()
            reply = ask(request_line("history", {"cwd": str(project)}))
            seconds.append(time.perf_counter() - start)
            assert b'"result"' in reply
    return seconds
