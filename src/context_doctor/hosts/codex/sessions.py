"""Codex's `SessionLogs`. Each method imports its own reader, so a command loads only one."""

import os
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING

from context_doctor.core.model import Context
from context_doctor.core.tree import Disk, project_root
from context_doctor.hosts import host_home
from context_doctor.hosts.codex.log.find import Store
from context_doctor.hosts.interface import Host, Opening, Setup
from context_doctor.hosts.shared.logs import choose_log
from context_doctor.hosts.shared.stock import refuse_preset

if TYPE_CHECKING:
    from context_doctor.core.pressure import Pressure
    from context_doctor.core.sessions import Session
    from context_doctor.hosts.codex.log.loads import Loads
    from context_doctor.hosts.codex.log.records import Record

_RECENT_LOGS = 32  # Of all projects: they share one folder.


class Sessions:
    def __init__(self, setup: Setup) -> None:
        refuse_preset(setup, "Codex")
        self._setup, self._store = setup, Store(host_home("codex", setup))
        self._root = cache(partial(project_root, Disk()))

    def find(self, cwd: str, session: str) -> str:
        store = self._store
        return choose_log(store.home, cwd, session, started=self._started, by_id=store.by_id)

    def list_logs(self, root: str | None) -> list[str]:
        """The project's logs, newest first, and unreadable ones, which may be any project's."""
        logs = self._store.by_change()
        if root is None:
            return logs
        return [log for log, header in _headers(logs) if not header or self._is_in(root, header)]

    def wrote(self, log: str) -> bool:
        from context_doctor.hosts.codex.log.records import header_of

        return header_of(log) is not None

    def last_request(self, log: str, cwd: str) -> Context:
        from context_doctor.hosts.codex.log.request import last_request

        return last_request(log, self._store, self._setup, cwd)

    def opening(self, host: Host, predicted: Context, since: float) -> Opening | None:
        """A recent first request in this very directory.

        None under a profile, which logs do not name.
        """
        if self._setup.profile is not None:
            return None
        for log, header in _headers(islice(self._store.by_start(), _RECENT_LOGS)):
            if not header:
                continue
            began, session = header.time / 1000, header.payload
            if began <= since:
                return None
            if session.cwd == predicted.cwd and not (session.is_subagent or session.forked_from_id):
                from context_doctor.hosts.codex.log.request import opening_of

                if sent := opening_of(log, self._store, self._setup, predicted):
                    return Opening(began, sent)
        return None

    def scan(self, log: str) -> "Session":
        from context_doctor.hosts.codex.log.scan import scan

        return scan(log, self._store, self._loads, self._root)

    def pressure(self, log: str) -> Iterator["Pressure"]:
        from context_doctor.hosts.codex.log.pressure import follow_pressure

        return follow_pressure(log, self._store, self._setup)

    @cached_property
    def _loads(self) -> "Loads":
        from context_doctor.hosts.codex.log.loads import Loads
        from context_doctor.hosts.codex.log.observe import Predictions

        return Loads(Predictions(self._setup), self._store.home)

    def _is_in(self, root: str, header: "Record") -> bool:
        cwd = header.payload.cwd or ""
        return os.path.isabs(cwd) and os.path.normcase(self._root(cwd)) == os.path.normcase(root)

    def _started(self, root: str) -> Iterator[tuple[str, str]]:
        for log, header in _headers(self._store.by_change()):
            if header and self._is_in(root, header) and not header.payload.is_subagent:
                from context_doctor.hosts.codex.log.request import has_request

                if has_request(log, self._store):
                    yield log, header.payload.cwd or ""


def _headers(logs: Iterable[str]) -> Iterator[tuple[str, "Record | None"]]:
    for log in logs:
        from context_doctor.hosts.codex.log.records import header_of

        yield log, header_of(log)
