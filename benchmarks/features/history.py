"""`history` on 100 MB of logs in four shapes, and on 1 GB.

The real host records one session of ordinary work, and each log is that session again under
another id and date. One in four has an instruction file of its own, and so must be priced afresh.
"""

import os
import shutil
import subprocess
import sysconfig
import textwrap
import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import zstandard

from benchmarks.measure import COMMAND, Row, race, run_once
from context_doctor.core.cores import cores
from tests.history.logs import DAY, line_of, log_path
from tests.history.story import furnish
from tests.rig.dsh_oracle import read_log, record, zstd
from tests.rig.installed import dsh_command
from tests.rig.plugin import request_line, running_engine, skill
from tests.rig.provider import Reply

MB = 10**6
PROJECTS, SKILLS, STEPS, DAYS = 20, 60, 40, 30
SOURCES = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
HISTORY = [COMMAND, "history", "--all", "--format", "json"]
PACKER = zstandard.ZstdCompressor(write_checksum=True)
IN_THE_INSTRUCTIONS = b"Instructions from: AGENTS.md\\n\\n"


def run(scratch: Path) -> Iterator[Row]:
    root, log = _record(scratch / "new", "0.2.1")
    older = _record(scratch / "old", "0.1.5")  # Its system prompt names the directory.
    small, short, scattered, worktrees, large = (scratch / name for name in "abcde")
    shapes = {
        small: f"{STEPS + 1} requests a session",
        short: "one request a session",
        scattered: "a directory for each session",
    }
    sizes = {
        small: _fill(small, root, log, 100 * MB),
        short: _fill(short, root, log, 100 * MB, one_request=True),
        scattered: _fill(scattered, *older, 100 * MB, own_directories=True, user_skills=True),
    }
    one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0))), *HISTORY]
    *alone, small_shared = race(
        *(partial(run_once, one_core, root, home) for home in shapes),
        partial(run_once, HISTORY, root, small),
        rounds=3,
    )
    for (home, shape), timed in zip(shapes.items(), alone, strict=True):
        yield _speed(f"100 MB, {shape}", sizes[home], timed.seconds)
    floor = alone[0].seconds / _decompress(small)
    yield Row("100 MB on one core with start-up, against decompressing alone", f"{floor:.1f}x")

    size = _fill(worktrees, root, log, 100 * MB, own_directories=True)
    what = f"100 MB, a directory with {SKILLS} skill files of its own for each session"
    yield _speed(what, size, run_once(one_core, root, worktrees).seconds)

    size = _fill(large, root, log, 1000 * MB)
    large_alone, large_shared = (run_once(argv, root, large) for argv in (one_core, HISTORY))
    yield _speed("1 GB", size, large_alone.seconds)
    gain = large_alone.seconds / large_shared.seconds
    yield Row(f"1 GB on all {cores()} cores", f"{large_shared.seconds:.1f} s, {gain:.1f}x one core")
    for what, ratio in [
        ("on one core", large_alone.seconds / alone[0].seconds),
        ("on all cores", large_shared.seconds / small_shared.seconds),
    ]:
        yield Row(f"1 GB against 100 MB, {what}", f"{ratio:.1f}x", "11x", ratio <= 11)
    peak = max(large_shared.megabytes, large_alone.megabytes)
    yield Row("1 GB: the largest process", f"{peak:.0f} MB", "300 MB", peak < 300)
    first, again = _through_the_engine(large, large / "project-0")
    yield Row(
        "The panel, 50 MB in the project and 1 GB in all", f"{first:.2f} s, then {again:.2f} s"
    )


def _speed(what: str, size: int, seconds: float) -> Row:
    speed = size / MB / seconds
    return Row(f"{what}: one core, with start-up", f"{speed:.0f} MB/s", "100 MB/s", speed >= 100)


def _record(folder: Path, line: str) -> tuple[Path, Path]:
    """Reads of source files, searches and MCP calls, with some prose in each reply."""
    workspace = furnish(folder)
    prose = " ".join((module.__doc__ or "") for module in (os, subprocess, sysconfig, time)).split()
    workspace.write("AGENTS.md", "\n\n".join(textwrap.wrap(" ".join(prose) * 2, 400)))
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
    recording = record(workspace.root, home=workspace.home, dsh=dsh_command(line), replies=replies)
    return workspace.root, recording.session_log


def _frames(log: Path) -> list[bytes]:
    """The log's text, parted as the host parted it."""
    data, frames = log.read_bytes(), []
    while data:
        decoder = zstd.ZstdDecompressor()
        frames.append(decoder.decompress(data))
        data = decoder.unused_data
    return frames


def _pack(text: bytes) -> bytes:
    """As the host does: a stream with a checksum and no stated size, which is slower to read."""
    stream = PACKER.compressobj()
    return stream.compress(text) + stream.flush()


def _fill(
    home: Path,
    root: Path,
    log: Path,
    size: int,
    *,
    one_request: bool = False,
    own_directories: bool = False,
    user_skills: bool = False,
) -> int:
    header, (_, *frames) = read_log(log)[0], _frames(log)
    if one_request:
        del frames[next(n for n, f in enumerate(frames) if b'"assistant/message"' in f) + 1 :]
    first = next(n for n, frame in enumerate(frames) if IN_THE_INSTRUCTIONS in frame)
    session_bytes = sum(map(len, frames))
    sessions = -(-size // session_bytes)

    @cache
    def dated(days_ago: int) -> list[bytes]:
        created = header["createdAt"]
        now, then = (b'"time":%d' % (at // 10**7) for at in (created, created - days_ago * DAY))
        return [_pack(frame.replace(now, then)) for frame in frames]

    for n in range(sessions):
        project = home / f"project-{n if own_directories else n % PROJECTS}"
        if not project.exists():
            (project / ".git").mkdir(parents=True)
            shutil.copy(root / "AGENTS.md", project)
            if not user_skills:
                (project / ".dsh").symlink_to(root / ".dsh")
        packed = list(dated(DAYS - 1 - n * DAYS // sessions))
        text = zstd.decompress(packed[first]).replace(bytes(root), bytes(project))
        if n // PROJECTS % 4 == n % 4:
            text = text.replace(IN_THE_INSTRUCTIONS, IN_THE_INSTRUCTIONS + b"Edition %d. " % n)
        packed[first] = _pack(text)
        copy = {**header, "id": f"session-{n}", "cwd": str(project)}
        log_path(home / ".dsh", copy).write_bytes(_pack(line_of(copy)) + b"".join(packed))
    shutil.copy(log.parents[3] / "cordis.patch.yml", home / ".dsh")
    if user_skills:
        shutil.copytree(root / ".dsh/skills", home / ".dsh/skills")
    return sessions * session_bytes


def _decompress(home: Path) -> float:
    decoder, start = zstandard.ZstdDecompressor(), time.perf_counter()
    for log in home.glob(".dsh/sessions/*/*/*.zstd"):
        decoder.stream_reader(log.read_bytes(), read_across_frames=True).read()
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
