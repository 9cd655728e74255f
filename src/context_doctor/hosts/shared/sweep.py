"""Scans many logs: on all cores if they are large, or only the changed ones if given a cache."""

import os
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from context_doctor.core.cores import cores
from context_doctor.core.sessions import Session
from context_doctor.hosts import HOSTS, open_logs
from context_doctor.hosts.interface import SessionLogs, Setup

Progress = Callable[[int, int], None]  # Bytes done, and bytes in all.

_BYTES_PER_PROCESS = 6 * 2**20  # On disk; what one process scans while another starts.
_BATCH_BYTES = 2**20  # A worker sends what a batch's sessions share once, so larger is cheaper.
_BATCHES_LEFT = 4  # For each process. Batches shrink towards the end, so that all finish together.
_CACHE_ENTRIES = 200_000  # Requests, uses and items: some 30 MB.


class LogFile(NamedTuple):
    path: str
    size: int
    modified: int  # Nanoseconds since 1970.


class SessionCache:
    """Scanned sessions, by log. Stops adding when full."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[LogFile, Session, int]] = {}
        self._entries = 0

    def get(self, file: LogFile) -> Session | None:
        kept = self._kept.get(file.path)
        return kept[1] if kept and kept[0] == file else None

    def remove(self, path: str) -> None:
        if kept := self._kept.pop(path, None):
            self._entries -= kept[2]

    def add(self, file: LogFile, session: Session) -> None:
        self.remove(file.path)
        entries = 1 + len(session.uses)
        entries += sum(len(s.requests) + len(s.load.items) // 8 for s in session.stretches)
        if self._entries + entries <= _CACHE_ENTRIES:
            self._kept[file.path] = file, session, entries
            self._entries += entries


def log_files(paths: list[str], modified_since: int) -> list[LogFile]:
    """Each log's size and time, except for those older than `modified_since` (milliseconds)."""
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
    host: str,
    setup: Setup,
    files: list[LogFile],
    progress: Progress | None,
    cache: SessionCache | None,
) -> Iterator[Session]:
    """Scan each log. A caller with a cache runs in the background, so it gets only one core."""
    unseen = []
    for file in files:
        if cache and (session := cache.get(file)):
            yield session
        else:
            unseen.append(file)
    done, total = 0, sum(file.size for file in unseen)
    speed = HOSTS[host].scan_speed
    processes = 1 if cache else min(total // (_BYTES_PER_PROCESS * speed), len(unseen), cores())
    batches = list(_batches(unseen, _BATCH_BYTES * speed, _BATCHES_LEFT * max(processes, 1)))
    scanner = _BatchScanner(host, replace(setup, environ=dict(setup.environ)))
    if processes < 2:
        scanned: Iterator[list[Session]] = map(scanner, batches)
    else:
        from context_doctor.hosts.shared.workers import parallel_map

        scanned = parallel_map(scanner, batches, processes)
    for batch, sessions in zip(batches, scanned, strict=True):
        for file, session in zip(batch, sessions, strict=True):
            if cache:
                cache.add(file, session)
            done += file.size
            yield session
        if progress:
            progress(done, total)


class _BatchScanner:
    """Opens the host's logs on first use, so that it can be pickled for a worker before that."""

    def __init__(self, host: str, setup: Setup) -> None:
        self._host, self._setup = host, setup

    @cached_property
    def _logs(self) -> SessionLogs:
        return open_logs(self._host, self._setup)

    def __call__(self, batch: list[LogFile]) -> list[Session]:
        return [self._logs.scan(file.path) for file in batch]


def _batches(files: list[LogFile], largest: int, shares: int) -> Iterator[list[LogFile]]:
    """Each batch ends at `largest` bytes, or at one of `shares` of the bytes that are left."""
    batch, size, left = [], 0, sum(file.size for file in files)
    for file in files:
        batch.append(file)
        size += file.size
        if size >= min(largest, left / shares):
            yield batch
            batch, size, left = [], 0, left - size
    if batch:
        yield batch
