"""Chooses the host whose session logs a command reads."""

import os
from contextlib import suppress

from context_doctor.core.errors import InputError
from context_doctor.core.tree import is_within
from context_doctor.features.arguments import require_logs
from context_doctor.hosts import DEFAULT_HOST, HOSTS, host_home, likely_host, open_logs
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.logs import no_session, unknown_session


def choose_host(
    host: str | None, setup: Setup, cwd: str | None, *, feature: str, session: str = "latest"
) -> str:
    """The host to read: `host` if given, else DSH if it has the session, else the newest's.

    With no `cwd`, the sessions of every project count. If no host has the session, `history` gets
    the host that is set up, and any other feature an error that names every host's folder.
    """
    if host is not None:
        require_logs(host, feature)
        return host
    if setup.profile is not None or setup.preset is not None:
        return DEFAULT_HOST
    if session != "latest" and os.path.isfile(session):
        return _writer_of(os.path.abspath(session), setup)
    newest: dict[str, float] = {}
    for name in hosts_with_logs():
        if log := _find(name, setup, cwd, session):
            if name == DEFAULT_HOST:
                return name
            with suppress(OSError):
                newest[name] = os.path.getmtime(log)
    if newest or feature == "history":
        return max(newest, key=newest.__getitem__, default=likely_host())
    homes = ", ".join(host_home(name, setup) for name in hosts_with_logs())
    raise no_session(homes, cwd or "") if session == "latest" else unknown_session(homes, session)


def hosts_with_logs() -> list[str]:
    return [name for name, entry in HOSTS.items() if entry.has_logs]


def _find(host: str, setup: Setup, cwd: str | None, session: str) -> str | None:
    """The host's log for the session, even a damaged one, so that its error is shown."""
    try:
        logs = open_logs(host, setup)
        return logs.find(cwd, session) if cwd else next(iter(logs.list_logs(None)), None)
    except InputError as error:
        return None if error.path in (cwd, session) else error.path


def _writer_of(log: str, setup: Setup) -> str:
    """The host in whose folder the log lies, else one that can read it."""
    hosts = hosts_with_logs()
    for name in hosts:
        if is_within(log, host_home(name, setup)):
            return name
    return next((name for name in hosts if open_logs(name, setup).wrote(log)), likely_host())
