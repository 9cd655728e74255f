"""Locks that do not outlive a killed run."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase

_Taken = TypeVar("_Taken")

_HOME_WAIT_SECONDS = 60
_FILE_WAIT_SECONDS = 2  # As long as DSH waits for the same lock.
_HOME_BUSY = Phrase(
    "another install or uninstall is still running; try again when it has ended",
    "另一个 install 或 uninstall 仍在运行；请等它结束后重试",
)
_FILE_BUSY = Phrase(
    "another program is changing this file; try again, or delete the lock if none is running",
    "另一个程序正在修改此文件；请稍后重试，若无程序运行则删除该锁文件",
)


@contextmanager
def home_lock(home: Path) -> Iterator[None]:
    """Lets one of our runs change a home at a time. The system releases it when a run dies."""
    if sys.platform == "win32":
        with _lock_file(home / "context-doctor.lock", _HOME_WAIT_SECONDS, _HOME_BUSY):
            yield
    else:
        import fcntl

        folder = os.open(home, os.O_RDONLY)
        try:
            take = partial(fcntl.flock, folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _retry(take, _HOME_WAIT_SECONDS, InputError(_HOME_BUSY, str(home)))
            yield
        finally:
            os.close(folder)


@contextmanager
def file_lock(file: Path) -> Iterator[None]:
    """Keeps DSH from writing `file`, by its own protocol: `<file>.lock` holds a process id."""
    with _lock_file(file.with_name(f"{file.name}.lock"), _FILE_WAIT_SECONDS, _FILE_BUSY):
        yield


@contextmanager
def _lock_file(lock: Path, seconds: float, busy: Phrase) -> Iterator[None]:
    # Windows deletes a temporary file when its process ends. Elsewhere the next run takes it over.
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_TEMPORARY", 0)

    def take() -> int:
        if _is_abandoned(lock):
            lock.unlink(missing_ok=True)
        return os.open(lock, flags | getattr(os, "O_BINARY", 0), 0o600)

    descriptor = _retry(take, seconds, InputError(busy, str(lock)))
    try:
        os.write(descriptor, b"%d\n" % os.getpid())
        yield
    finally:
        lock.unlink(missing_ok=True)
        os.close(descriptor)


def _is_abandoned(lock: Path) -> bool:
    if sys.platform == "win32":  # There, `os.kill` ends a process whatever the signal.
        return False
    try:
        if not (record := lock.read_bytes()):  # Its writer died before it wrote its id.
            return time.time() - lock.stat().st_mtime > _FILE_WAIT_SECONDS / 2
        os.kill(holder := int(record), 0)
    except ProcessLookupError:
        return True
    except (OSError, ValueError, OverflowError):
        return False
    return holder == os.getpid()  # In a container, every run can have the same id.


def _retry(take: Callable[[], _Taken], seconds: float, busy: InputError) -> _Taken:
    deadline = time.monotonic() + seconds
    while True:
        try:
            return take()
        except (FileExistsError, BlockingIOError):
            if time.monotonic() > deadline:
                raise busy from None
            time.sleep(0.05)
