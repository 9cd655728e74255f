"""Claude Code's `SessionLogs`. Each method imports its own reader, so a command loads only one."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context
from context_doctor.hosts import host_home
from context_doctor.hosts.claude.log.find import find_session, list_logs
from context_doctor.hosts.interface import Host, Opening, Setup

if TYPE_CHECKING:
    from context_doctor.core.pressure import Pressure
    from context_doctor.core.sessions import Session
    from context_doctor.hosts.claude.log.scan import Scanner


class Sessions:
    def __init__(self, setup: Setup) -> None:
        if setup.profile is not None or setup.preset is not None:
            from context_doctor.hosts.claude.host import Claude

            Claude(setup)  # It refuses both.
        self._setup, self._home = setup, host_home("claude", setup)

    def find(self, cwd: str, session: str) -> str:
        return find_session(self._home, cwd, session)

    def list_logs(self, root: str | None) -> list[str]:
        return list_logs(self._home, root)

    def wrote(self, log: str) -> bool:
        from context_doctor.hosts.claude.log.records import read

        with suppress(InputError):
            return bool(next((record.session_id for record in read(log) if record.cwd), ""))
        return False

    def last_request(self, log: str, cwd: str) -> Context:
        from context_doctor.hosts.claude.log.request import last_request

        return last_request(log, cwd, self._setup)

    def opening(self, host: Host, predicted: Context, since: float) -> Opening | None:
        if not (logs := list_logs(self._home, predicted.cwd, subagents=False)):
            return None
        from context_doctor.hosts.claude.log.request import newest_opening

        return newest_opening(logs, predicted, since)

    def scan(self, log: str) -> "Session":
        return self._scanner.scan(log)

    def pressure(self, log: str) -> Iterator["Pressure"]:
        from context_doctor.hosts.claude.log.pressure import follow_pressure

        return follow_pressure(log, self._setup)

    @cached_property
    def _scanner(self) -> "Scanner":
        from context_doctor.hosts.claude.log.scan import Scanner

        return Scanner(self._setup, self._home)
