"""What every benchmark shares: the timers, the peers and the row that it reports."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tests.rig.installed import RIG

COMMAND = str(Path(sys.executable).with_name("context-doctor"))
# The word needs merging, and the merge table is built on first use.
FLOOR = "import splintr; splintr.Tokenizer.from_pretrained({!r}).encode_ordinary('xqzjkvw')"
PEERS = {
    "contextlint": "dorkian-context-lint==0.1.1",
    "agnix": "agnix==0.59.3",
    "claude-audit": "claude-config-auditor==0.1.0",
    "skillbudget": "mujin-skillbudget==0.1.0",
}


class Row(NamedTuple):
    """One line of the table. `met` is None where there is no target."""

    what: str
    measured: str
    target: str = ""
    met: bool | None = None


class Run(NamedTuple):
    seconds: float
    megabytes: float


def peer(command: str) -> str:
    """Install a peer into an environment of its own and return its command."""
    folder = RIG.resolve() / "peers" / command  # Its scripts keep this path, and RIG may be a link.
    if not (folder / "bin" / command).exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin" / "pip", "install", "-q", PEERS[command]], check=True)
    return str(folder / "bin" / command)


def ccusage(client: str) -> list[str]:
    """Install ccusage, and return its command that sums a client's bills, without Node."""
    folder = RIG / "peers" / "ccusage"
    if not folder.exists():
        install = ["npm", "install", "--silent", "--no-save", "--ignore-scripts", "--prefix"]
        subprocess.run([*install, folder, "ccusage@20.0.24"], check=True)
    program = next(folder.glob("node_modules/@ccusage/*/bin/ccusage"))
    program.chmod(0o755)
    return [str(program), client, "daily", "--offline"]


def environment(home: Path) -> dict[str, str]:
    """An empty home, and settings that keep the peers off the network."""
    offline = {"DO_NOT_TRACK": "1", "CLAUDE_AUDIT_TOKENIZER": "heuristic"}
    return {"PATH": os.environ["PATH"], "HOME": str(home), **offline}


def on_one_core(argv: Sequence[str]) -> list[str]:
    return ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0))), *argv]


def run_once(argv: Sequence[str | Path], cwd: Path, home: Path) -> Run:
    """Wall time and peak memory of a cold process. Exit 1 is a verdict, not a failure."""
    # GNU time reports the child's own peak; wait4 would include this process's, from the fork.
    timed = ["/usr/bin/time", "--quiet", "--format=%M", *argv]
    start = time.perf_counter()
    done = subprocess.run(timed, cwd=cwd, env=environment(home), capture_output=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode > 1 or b"Traceback" in done.stderr:
        raise RuntimeError(f"{argv} failed: {done.stderr.decode()}")
    return Run(seconds, int(done.stderr.split()[-1]) / 1024)


def race(*contenders: Callable[[], Run], rounds: int = 15) -> list[Run]:
    """The median run of each contender. They take turns, so noise falls on all alike."""
    laps = [[contender() for contender in contenders] for _ in range(rounds + 1)][1:]
    return [sorted(runs)[rounds // 2] for runs in zip(*laps, strict=True)]


def timings(call: Callable[[], object], rounds: int) -> list[float]:
    """Seconds for each of `rounds` warm calls, fastest first."""
    call()
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return sorted(seconds)
