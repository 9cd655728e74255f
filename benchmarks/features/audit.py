"""The audit, cold and warm, beside the tokenizer's floor and the peers."""

import os
import random
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import context_doctor
from benchmarks.measure import COMMAND, FLOOR, Row, on_one_core, peer, race, run_once, timings
from context_doctor.hosts.dsh.tokens import count
from tests.history.logs import frames
from tests.rig.dsh_probe import greet
from tests.rig.installed import unpack

OTHER_PEERS = {"agnix": ["."], "claude-audit": ["audit", "."], "skillbudget": ["scan", "."]}


def run(scratch: Path) -> Iterator[Row]:
    yield from cold_command(scratch, "dsh", "deepseek_v3")
    home, project = scratch / "home", scratch / "plain" / "deepseek-harness"
    commands = [[COMMAND], *([peer(name), *words] for name, words in OTHER_PEERS.items())]
    ours, *others = race(*(partial(run_once, argv, project, home) for argv in commands))
    for name, other in zip(OTHER_PEERS, others, strict=True):
        ratio = ours.seconds / other.seconds
        yield Row(
            f"beside {name}, which does not tokenize", f"{ratio:.2f}x its {_ms(other.seconds)}"
        )
    yield _with_a_log(scratch)
    yield from _growth(scratch, home)
    yield _throughput(scratch, home)


def cold_command(scratch: Path, host: str, vocabulary: str) -> Iterator[Row]:
    """One host's command on the corpus's deepseek-harness, bare and among unrelated files."""
    home = scratch / "home"
    home.mkdir(exist_ok=True)
    plain, crowded = (_project(scratch / name) for name in ("plain", "crowded"))
    if not (crowded / "unrelated").exists():
        for n in range(100_000):
            folder = crowded / "unrelated" / str(n // 100) if n % 2 else crowded
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"file{n}.txt").touch()
    ours = [COMMAND, "--host", host]
    tokenizer = [sys.executable, "-c", FLOOR.format(vocabulary)]
    cold, among, floor, cold_on_one, floor_on_one, lint = race(
        partial(run_once, ours, plain, home),
        partial(run_once, ours, crowded, home),
        partial(run_once, tokenizer, plain, home),
        partial(run_once, on_one_core(ours), plain, home),
        partial(run_once, on_one_core(tokenizer), plain, home),
        partial(run_once, [peer("contextlint"), "audit", "."], plain, home),
        rounds=31,
    )
    for what, command, base, limit, target in [
        ("the tokenizer's floor", cold, floor, 1.35, "at most 1.35x"),
        ("the floor, both on one core", cold_on_one, floor_on_one, 1.7, "at most 1.7x"),
        ("contextlint", cold, lint, 1 / 3, "at most 1/3"),
    ]:
        ratio = command.seconds / base.seconds
        measured = f"{ratio:.2f}x ({_ms(command.seconds)} to {_ms(base.seconds)})"
        yield Row(f"{host}: cold command to {what}", measured, target, ratio <= limit)
    yield Row(
        f"{host}: peak memory", f"{cold.megabytes:.0f} MB", "under 200 MB", cold.megabytes < 200
    )
    ratio = among.seconds / cold.seconds
    target = "no longer, within 5% of noise"
    yield Row(f"{host}: with 100,000 unrelated files", f"{ratio:.2f}x", target, ratio <= 1.05)


def _with_a_log(scratch: Path) -> Row:
    """The newest session is a real one, grown to 50 MB. The audit checks itself against it."""
    project, homes = (
        _project(scratch / "plain"),
        [scratch / name for name in ("logged", "unlogged")],
    )
    (session,) = greet("0.2.1", project, homes[0])
    shutil.copytree(homes[0], homes[1], symlinks=True, ignore=shutil.ignore_patterns("sessions"))
    with session.session_log.open("ab") as log:
        for seq in range(len(session.events), len(session.events) + 500):
            row = {"type": "turn/end", "seq": seq, "data": os.urandom(100_000).hex()}
            log.write(frames([row]))
    logged, bare = race(*(partial(run_once, [COMMAND], project, h) for h in homes), rounds=31)
    ratio = logged.seconds / bare.seconds
    measured = f"{ratio:.2f}x ({_ms(logged.seconds)} to {_ms(bare.seconds)})"
    return Row(
        "cold command with a 50 MB log, to one with none", measured, "at most 1.1x", ratio <= 1.1
    )


def _project(folder: Path) -> Path:
    project = folder / "deepseek-harness"
    return project if project.exists() else unpack(project.name, folder)


def _growth(scratch: Path, home: Path) -> Iterator[Row]:
    small, large = (_invented(scratch / f"x{scale}", scale) for scale in (1, 10))
    cold = race(*(partial(run_once, [COMMAND], project, home) for project in (small, large)))
    with patch.dict(os.environ, {"HOME": str(home), "DSH_HOME": str(home / ".dsh")}):
        warm = [
            timings(partial(context_doctor.audit, project), 15)[7] for project in (small, large)
        ]
    for what, (one, ten) in {"command": [run.seconds for run in cold], "library": warm}.items():
        measured = f"{_ms(one)}; {_ms(ten)} at ten times that"
        yield Row(
            f"{what}, 100 skills and 6 kB of instructions", measured, "at most 11x", ten <= 11 * one
        )


def _throughput(scratch: Path, home: Path) -> Row:
    """With every skill body priced, nearly all of an audit is counting."""
    project = scratch / "x10"
    texts = [file.read_text() for file in project.rglob("*.md")]
    with patch.dict(os.environ, {"HOME": str(home), "DSH_HOME": str(home / ".dsh")}):
        ours = timings(partial(context_doctor.audit, project, skill_bodies=len(texts)), 5)[2]
    floor = timings(lambda: [count(text) for text in texts], 5)[2]
    what = f"library, pricing {sum(map(len, texts)) / 1e6:.1f} MB of skills, to tokenizing alone"
    return Row(what, f"{ours / floor:.2f}x ({_ms(ours)} to {_ms(floor)})")


def _invented(project: Path, scale: int) -> Path:
    dice = random.Random(scale)
    words = ["".join(dice.choices("etaoinshrdlucm", k=dice.randint(2, 9))) for _ in range(3_000)]

    def sentence() -> str:
        return " ".join(dice.choices(words, k=22)).capitalize() + "."

    (project / ".agents" / "skills").mkdir(parents=True)
    (project / "AGENTS.md").write_text("\n\n".join(sentence() for _ in range(40 * scale)))
    for n in range(100 * scale):
        text = f"---\nname: s{n}\ndescription: {sentence()}\n---\n{sentence() * 30}\n"
        (project / ".agents" / "skills" / f"s{n}.md").write_text(text)
    return project


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms"
