"""Runs one job over many inputs on several cores.

`multiprocessing` would import the caller's main script again, and look for modules in the working
directory, which is the project being audited. These workers do neither, and end with their parent.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase

Input = TypeVar("Input")
Output = TypeVar("Output")


def parallel_map(
    job: Callable[[Input], Output], inputs: Iterable[Input], processes: int
) -> Iterator[Output]:
    """Like `map`. Each process gets one copy of `job`, and keeps it for all its inputs."""
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()

    def call(value: Input) -> Output:
        worker = idle.get()
        try:
            _send(worker.stdin, value)
            assert worker.stdout
            result: Output | InputError = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            cause = Phrase(
                "a worker process ended early; is memory short?", "工作进程提前结束，是否内存不足？"
            )
            raise InputError(cause) from error
        finally:
            idle.put(worker)
        if isinstance(result, InputError):
            raise result
        return result

    with ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(processes))
        for _ in range(processes):
            argv = [sys.executable, "-P", "-m", __name__]
            worker = subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            stack.callback(_stop, worker)
            _send(worker.stdin, job)
            idle.put(worker)
        yield from threads.map(call, inputs)


def _send(pipe: IO[bytes] | None, value: object) -> None:
    assert pipe
    pipe.write(pickle.dumps(value))
    pipe.flush()


def _stop(worker: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), worker:  # Closing flushes into a pipe that nobody reads.
        worker.kill()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C and stops us.
    with suppress(EOFError, BrokenPipeError):
        job: Callable[[Any], Any] = pickle.load(sys.stdin.buffer)
        while True:
            try:
                result = job(pickle.load(sys.stdin.buffer))
            except InputError as error:
                result = InputError(error.cause, error.path)
            _send(sys.stdout.buffer, result)
    os._exit(0)  # Nobody is left to read what a normal exit would flush.


if __name__ == "__main__":
    _serve()
