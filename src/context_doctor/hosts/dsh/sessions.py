"""DSH's `SessionLogs`. Each method imports its own reader, so a command loads only one."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from context_doctor.core.model import Context
from context_doctor.hosts import host_home
from context_doctor.hosts.dsh.log.find import find_session, list_logs
from context_doctor.hosts.interface import Setup

if TYPE_CHECKING:
    from context_doctor.core.pressure import Pressure
    from context_doctor.core.sessions import Session
    from context_doctor.hosts.dsh.log.scan import Scanner


class Sessions:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._home = setup, host_home("dsh", setup)

    def find(self, cwd: str, session: str) -> str:
        return find_session(self._home, cwd, session)

    def list_logs(self, root: str | None) -> list[str]:
        return list_logs(self._home, root)

    def last_request(self, log: str, cwd: str) -> Context:
        from context_doctor.hosts.dsh.log.request import latest_request
        from context_doctor.hosts.dsh.overlay import host_for, observe

        observed = latest_request(log)
        if not os.path.isabs(observed.cwd):  # The log names none, or is from another OS.
            observed = replace(observed, cwd=cwd)
        return observe(host_for(self._setup, observed), observed)

    def scan(self, log: str) -> "Session":
        return self._scanner.scan(log)

    def pressure(self, log: str) -> Iterator["Pressure"]:
        from context_doctor.hosts.dsh.pressure.logged import follow_pressure

        return follow_pressure(log, self._setup)

    @cached_property
    def _scanner(self) -> "Scanner":
        from context_doctor.hosts.dsh.log.scan import Scanner

        return Scanner(self._setup)
