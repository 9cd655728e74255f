"""Feed each parser damaged input: `python -m scripts.fuzz [--seconds N] [--seed N] [TARGET ...]`.

The targets run at once, each in a process of its own. A traceback, a crash or a slow input is a
fault: it is printed with its seed, which `--seed` tries first, and the exit status is 1.
"""

import faulthandler
import multiprocessing
import os
import resource
import signal
import sys
import tempfile
import time
import traceback
from argparse import ArgumentParser
from ctypes import c_longlong
from pathlib import Path

from tests.conftest import Workspace
from tests.rig.client_sessions import Stage
from tests.robustness import client_logs
from tests.robustness.fuzzing import CLIENT_TARGETS, TARGETS, ClientFuzzer, Fuzzer

SLOW_CPU_SECONDS = 3  # A round takes some milliseconds, and inputs are small.
STUCK_SECONDS = 300  # In native code, which no signal interrupts.
MEMORY_BYTES = 4 * 2**30


class SlowInput(BaseException):
    """Not an `Exception`, which the engine would answer and go on."""


def _too_slow(*_: object) -> None:
    raise SlowInput


def fuzz(target: str, folder: Path, seed: c_longlong, seconds: float, stage: Stage | None) -> None:
    workspace = Workspace(folder / "project", folder / "home")
    (workspace.root / ".git").mkdir(parents=True)
    os.chdir(workspace.root)
    os.environ.clear()
    os.environ.update(HOME=str(workspace.home), PATH=os.defpath)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, _too_slow)
    fuzzer = ClientFuzzer(workspace, target, stage) if stage else Fuzzer(workspace, target)
    first, taken, faults = seed.value, 0, set()
    deadline = time.monotonic() + seconds
    while seed.value == first or time.monotonic() < deadline:
        faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
        signal.setitimer(signal.ITIMER_PROF, SLOW_CPU_SECONDS)
        try:
            taken += fuzzer.attempt(seed.value)
        except KeyboardInterrupt:
            break
        except BaseException as error:  # A panic in a Rust library is no `Exception` either.
            place = traceback.extract_tb(error.__traceback__)[-1]
            kind = place.filename, place.lineno, str(error).strip().rpartition("\n")[2][:30]
            if kind not in faults:
                faults.add(kind)
                what, data = fuzzer.input
                trace = traceback.format_exc(limit=-5)[-1_500:]
                print(f"{target}, seed {seed.value}: {what}, {len(data):,} bytes\n{trace}")
                sys.stdout.flush()
        seed.value += 1
    signal.setitimer(signal.ITIMER_PROF, 0)
    tried, cpu = seed.value - first, time.process_time()
    print(f"{target}: {tried:,} inputs, {taken:,} taken, {cpu:.0f} CPU s, {len(faults)} faults")
    sys.exit(bool(faults))


def main() -> int:
    parser, known = ArgumentParser(description=__doc__), [*TARGETS, *CLIENT_TARGETS]
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(known))
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if unknown := set(args.targets) - set(known):
        parser.error(f"no such target: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        targets, runs = args.targets or known, []
        clients = {CLIENT_TARGETS[target] for target in targets if target in CLIENT_TARGETS}
        stages = {client: client_logs.play(client, Path(scratch, client)) for client in clients}
        for target in targets:
            seed = multiprocessing.RawValue(c_longlong, args.seed)  # It outlives a crash.
            stage = stages.get(CLIENT_TARGETS.get(target))
            job = target, Path(scratch, target).resolve(), seed, args.seconds, stage
            runs.append((target, seed, multiprocessing.Process(target=fuzz, args=job)))
            runs[-1][2].start()
        for target, seed, process in runs:
            process.join()
            if process.exitcode:
                print(f"{target}: exit {process.exitcode} at seed {seed.value}")
    return int(any(process.exitcode for *_, process in runs))


if __name__ == "__main__":
    sys.exit(main())
