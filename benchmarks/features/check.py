"""`check` beside agnix, and `fix`, on a real repository, a monorepo, and one ten times its size."""

import os
import random
import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path

from benchmarks.measure import COMMAND, Row, Run, peer, race, run_once

SYLLABLES = [a + b for a in "bcdfghklmnprstvw" for b in ("a", "e", "i", "o", "u", "er", "in", "al")]
COMMON = "the a to of and in before after each every when run test build file with for use keep"
SUFFIXES = (".ts", ".ts", ".tsx", ".py", ".go", ".json", ".css", ".test.ts")


class Writer:
    """Seeded prose in which, as in real text, a few words are very common and most are rare."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        coined = ("".join(self.random.choices(SYLLABLES, k=2 + n % 2)) for n in range(4000))
        self.words = [*COMMON.split(), *coined]
        self.weights = list(accumulate(1 / rank for rank in range(2, len(self.words) + 2)))

    def sentence(self, length: int) -> str:
        words = self.random.choices(self.words, cum_weights=self.weights, k=length)
        return " ".join(words).capitalize() + "."

    def sections(self, count: int) -> str:
        return "".join(
            f"## {self.sentence(2)[:-1]}\n\n{self.sentence(14)} {self.sentence(12)}\n\n"
            + "".join(f"- {self.sentence(12)}\n" for _ in range(4))
            + "\n"
            for _ in range(count)
        )


def monorepo(root: Path, scale: int) -> Path:
    """For each step of `scale`: 10,000 files, of which 50 hold instructions and 100 are skills."""
    writer = Writer(scale)
    shared = f"## Licences\n\n{writer.sentence(20)} {writer.sentence(20)}\n\n"
    files = {"AGENTS.md": f"# Monorepo\n\n{writer.sections(10)}{shared}"}
    groups = [f"packages/group-{n}" for n in range(5 * scale)]
    packages = [*groups, *(f"{groups[n % len(groups)]}/lib-{n}" for n in range(45 * scale - 1))]
    for n, package in enumerate(packages):  # One in ten has a section twice.
        copy = "" if n % 10 else shared * 2
        files[f"{package}/AGENTS.md"] = f"# Package\n\n{copy}{writer.sections(4)}"
    for n in range(100 * scale):
        front = f"---\nname: skill-{n}\ndescription: {writer.sentence(25)}\n---\n"
        files[f".agents/skills/skill-{n}/SKILL.md"] = f"{front}\n# Skill\n\n{writer.sections(4)}"
    for n in range(10_000 * scale - len(files)):
        folder = f"{packages[n % len(packages)]}/src/part-{n // len(packages) % 10}"
        files[f"{folder}/module-{n}{SUFFIXES[n % len(SUFFIXES)]}"] = "{}\n"
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    author = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    for words in (["init", "-q"], ["add", "--all"], ["commit", "-qm", "Start"], ["gc", "-q"]):
        subprocess.run(["git", "-c", "gc.auto=0", *author, *words], cwd=root, check=True)
    return root


def real_checkout(home: Path) -> Iterator[Row]:
    """`CONTEXT_DOCTOR_PREFECT` names a clone of PrefectHQ/prefect, with its history."""
    what = "`check` over agnix, PrefectHQ/prefect"
    if not (root := os.environ.get("CONTEXT_DOCTOR_PREFECT")):
        yield Row(what, "not run: set CONTEXT_DOCTOR_PREFECT to a clone")
        return
    variants = ([], ["--host", "all"], ["--base", "HEAD~10"])
    commands = [[peer("agnix"), "."], *([COMMAND, "check", *words] for words in variants)]
    agnix, *ours = race(*(partial(run_once, argv, Path(root), home) for argv in commands))
    for words, (seconds, megabytes) in zip(variants, ours, strict=True):
        name = " ".join(["check", *words])
        yield Row(f"`{name}`, PrefectHQ/prefect", f"{seconds:.2f} s, {megabytes:.0f} MB")
    ratio = ours[0].seconds / agnix.seconds
    yield Row(what, f"{ratio:.2f}x", "at most 1x", ratio <= 1)


def run(scratch: Path) -> Iterator[Row]:
    home = scratch / "home"
    home.mkdir()
    yield from real_checkout(home)
    commands = {
        "agnix": [peer("agnix"), "."],
        "check": [COMMAND, "check"],
        "check --base HEAD": [COMMAND, "check", "--base", "HEAD"],
        "check --staged --base HEAD": [COMMAND, "check", "--staged", "--base", "HEAD"],
        "fix": [COMMAND, "fix"],
    }
    times: dict[int, dict[str, Run]] = {}
    for scale in (1, 10):
        root = monorepo(scratch / f"monorepo-{scale}", scale)
        contenders = [partial(run_once, argv, root, home) for argv in commands.values()]
        times[scale] = dict(zip(commands, race(*contenders, rounds=3), strict=True))
        for name, (seconds, megabytes) in times[scale].items():
            yield Row(f"`{name}`, {10_000 * scale:,} files", f"{seconds:.2f} s, {megabytes:.0f} MB")
        (root / "packages").rename(root / "applications")
        (renamed,) = race(partial(run_once, commands["check --base HEAD"], root, home), rounds=3)
        what = f"`check --base HEAD`, {10_000 * scale:,} files, every package renamed"
        yield Row(what, f"{renamed.seconds:.2f} s, {renamed.megabytes:.0f} MB")
    share = times[10]["check"].seconds / times[10]["agnix"].seconds
    yield Row("`check` over agnix, 100,000 files", f"{share:.2f}x", "at most 0.5x", share <= 0.5)
    for name in ("check", "fix"):
        growth = times[10][name].seconds / times[1][name].seconds
        yield Row(f"`{name}`, ten times the size", f"{growth:.1f}x", "at most 11x", growth <= 11)
