"""Scans many logs: on all cores when that pays, or only the changed ones when it has a memory."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from context_doctor.core.sessions import Session
from context_doctor.hosts.dsh.log.scan import Scanner
from context_doctor.hosts.interface import Setup

Progress = Callable[[int, int], None]  # Bytes done, and bytes in all.

_BYTES_A_PROCESS = 6 * 2**20  # On disk; about what one scans while another starts.
_BATCH_BYTES = 2**20
_MEMORY_ENTRIES = 200_000  # Requests, uses and items: some 30 MB.


class LogFile(NamedTuple):
    path: str
    size: int
    modified: int  # Nanoseconds since 1970.


class Memory:
    """Scanned sessions, up to a bound. The first to come stay, and the newest come first."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[LogFile, Session, int]] = {}
        self._entries = 0

    def recall(self, file: LogFile) -> Session | None:
        kept = self._kept.get(file.path)
        return kept[1] if kept and kept[0] == file else None

    def forget(self, path: str) -> None:
        if kept := self._kept.pop(path, None):
            self._entries -= kept[2]

    def keep(self, file: LogFile, session: Session) -> None:
        self.forget(file.path)
        entries = 1 + len(session.uses)
        entries += sum(len(s.requests) + len(s.load.items) // 8 for s in session.stretches)
        if self._entries + entries <= _MEMORY_ENTRIES:
            self._kept[file.path] = file, session, entries
            self._entries += entries


def log_files(paths: list[str], modified_since: int) -> list[LogFile]:
    """A log last written before `modified_since` (in milliseconds) holds nothing later."""
    files = []
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:  # The scan will say why.
            files.append(LogFile(path, 0, 0))
            continue
        if status.st_mtime_ns >= modified_since * 10**6:
            files.append(LogFile(path, status.st_size, status.st_mtime_ns))
    return files


def sweep(
    setup: Setup, files: list[LogFile], progress: Progress | None, memory: Memory | None
) -> Iterator[Session]:
    """With a memory, the scan runs beside the user's work, and so keeps to one core."""
    unseen = []
    for file in files:
        if memory and (session := memory.recall(file)):
            yield session
        else:
            unseen.append(file)
    batches = list(_batches(unseen))
    done, total = 0, sum(file.size for file in unseen)
    processes = 1 if memory else min(total // _BYTES_A_PROCESS, len(batches), cores())
    scanned = _scan(setup, [[file.path for file in batch] for batch in batches], processes)
    for batch, sessions in zip(batches, scanned, strict=True):
        for file, session in zip(batch, sessions, strict=True):
            if memory:
                memory.keep(file, session)
            done += file.size
            yield session
        if progress:
            progress(done, total)


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _scan(setup: Setup, batches: list[list[str]], processes: int) -> Iterator[list[Session]]:
    scanner = Scanner(replace(setup, environ=dict(setup.environ)))
    if processes < 2:
        return map(scanner, batches)
    from context_doctor.core.workers import spread

    return spread(scanner, batches, processes)


def _batches(files: list[LogFile]) -> Iterator[list[LogFile]]:
    batch, size = [], 0
    for file in files:
        batch.append(file)
        size += file.size
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
