"""Runs one job over many inputs on several cores.

`multiprocessing` would import the caller's main script again, and look for modules in the working
directory, which is the project being audited. These workers do neither, and end with their parent.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, TypeVar

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase

Input = TypeVar("Input")
Output = TypeVar("Output")

_SWITCH_SECONDS = 0.0002


def parallel_map(
    job: Callable[[Input], Output], inputs: Iterable[Input], processes: int
) -> Iterator[Output]:
    """Like `map`. Each worker gets one copy of `job`, and keeps it for all its inputs.

    This process is one of the `processes`: it works whenever the next result is not ready.
    """
    tasks = deque((value, SimpleQueue[Output | Exception]()) for value in inputs)
    results = deque(result for _, result in tasks)

    def do_next(call: Callable[[Input], Output]) -> bool:
        try:
            value, result = tasks.popleft()
        except IndexError:
            return False
        try:
            result.put(call(value))
        except Exception as error:
            result.put(error)
            tasks.clear()
        return True

    def keep_busy(worker: subprocess.Popen[bytes]) -> None:
        while do_next(partial(_ask, worker)):
            pass

    with ExitStack() as stack:
        # A worker is idle while its thread waits for its turn, by default up to 5 ms.
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(_SWITCH_SECONDS)
        for _ in range(processes - 1):
            argv = [sys.executable, "-P", "-m", __name__]
            worker = subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            thread = Thread(target=keep_busy, args=(worker,))
            stack.callback(_stop, worker, thread)
            _send(worker.stdin, job)
            thread.start()
        while results:
            if results[0].empty() and do_next(job):
                continue
            if isinstance(output := results.popleft().get(), Exception):
                raise output
            yield output


def _ask(worker: subprocess.Popen[bytes], value: object) -> Any:
    try:
        _send(worker.stdin, value)
        assert worker.stdout
        result = pickle.load(worker.stdout)
    except (EOFError, OSError, pickle.UnpicklingError) as error:
        cause = Phrase(
            "a worker process ended early; the machine may be out of memory",
            "工作进程提前结束，是否内存不足？",
        )
        raise InputError(cause) from error
    if isinstance(result, InputError):
        raise result
    return result


def _send(pipe: IO[bytes] | None, value: object) -> None:
    assert pipe
    pipe.write(pickle.dumps(value))
    pipe.flush()


def _stop(worker: subprocess.Popen[bytes], thread: Thread) -> None:
    with suppress(OSError), worker:  # Closing flushes into a pipe that nobody reads.
        worker.kill()
    if thread.is_alive():
        thread.join()


def _serve() -> None:
    gc.set_threshold(100_000)  # A job makes many objects and few cycles.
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
