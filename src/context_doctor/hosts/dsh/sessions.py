"""DSH's `SessionLogs`. Each method imports its own reader, so a command loads only one."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context
from context_doctor.core.tree import entries, read_if_there
from context_doctor.hosts import host_home
from context_doctor.hosts.dsh.log.find import find_session, list_logs
from context_doctor.hosts.dsh.settings import LOG_ROW, log_folder
from context_doctor.hosts.interface import Host, Opening, Setup

if TYPE_CHECKING:
    from context_doctor.core.pressure import Pressure
    from context_doctor.core.sessions import Session
    from context_doctor.hosts.dsh.log.scan import Scanner


class Sessions:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._folders = setup, _log_folders(setup)

    def find(self, cwd: str, session: str) -> str:
        return find_session(self._folders, cwd, session)

    def list_logs(self, root: str | None) -> list[str]:
        return list_logs(self._folders, root)

    def wrote(self, log: str) -> bool:
        from context_doctor.hosts.dsh.log.reader import Log

        with suppress(InputError):
            return bool(Log(log).header)
        return False

    def last_request(self, log: str, cwd: str) -> Context:
        from context_doctor.hosts.dsh.log.request import latest_request
        from context_doctor.hosts.dsh.overlay import host_for, observe

        observed = latest_request(log)
        if not os.path.isabs(observed.cwd):  # The log names none, or is from another OS.
            observed = replace(observed, cwd=cwd)
        return observe(host_for(self._setup, observed), observed)

    def opening(self, host: Host, predicted: Context, since: float) -> Opening | None:
        if not (logs := self.list_logs(predicted.root)):
            return None
        from context_doctor.hosts.dsh.host import Dsh
        from context_doctor.hosts.dsh.log.opening import newest_opening

        assert isinstance(host, Dsh)
        return newest_opening(logs, host, predicted, since)

    def scan(self, log: str) -> "Session":
        return self._scanner.scan(log)

    def pressure(self, log: str) -> Iterator["Pressure"]:
        from context_doctor.hosts.dsh.pressure.logged import follow_pressure

        return follow_pressure(log, self._setup)

    @cached_property
    def _scanner(self) -> "Scanner":
        from context_doctor.hosts.dsh.log.scan import Scanner

        return Scanner(self._setup)


def _log_folders(setup: Setup) -> list[str]:
    """The usual folder, and any that a patch names. Few do, so few runs load a profile here."""
    tree, home = setup.tree, host_home("dsh", setup)
    profiles = os.path.join(home, "profiles")
    patched = {name: os.path.join(profiles, name) for name in entries(tree, profiles)}
    folders = [log_folder(home)]
    for name, folder in (*patched.items(), (setup.profile or "headless", home)):
        if LOG_ROW in read_if_there(tree, os.path.join(folder, "cordis.patch.yml"), 1 << 20):
            from context_doctor.hosts.dsh.config import load_profile

            with suppress(InputError):
                folders.append(load_profile(replace(setup, profile=name, preset=None)).log_folder)
    return list(dict.fromkeys(folders))
