"""The requests that recent sessions sent, for the tools of servers that were not asked."""

from collections.abc import Iterator
from typing import NamedTuple

from context_doctor.core.deferral import LOAD_TOOLS
from context_doctor.core.errors import InputError
from context_doctor.hosts.dsh.log.checks import header_of
from context_doctor.hosts.dsh.log.events import (
    Enveloped,
    Event,
    MalformedError,
    RequestHeader,
)
from context_doctor.hosts.dsh.log.find import list_logs
from context_doctor.hosts.dsh.settings import Line

MAX_LOGS = 20
MAX_BYTES_PER_LOG = 65_536  # As stored. The prompt and tools come first, and seldom change.


class Logged(NamedTuple):
    time: int  # Milliseconds.
    system: str
    header: RequestHeader


def recent_requests(folder: str, line: Line) -> Iterator[Logged]:
    """One request from each session, newest first. Unreadable logs are skipped."""
    for path in list_logs([folder])[:MAX_LOGS]:
        try:
            if logged := _request_in(path, line):
                yield logged
        except (InputError, MalformedError):
            continue


def _request_in(path: str, line: Line) -> Logged | None:
    from context_doctor.hosts.dsh.log.reader import Log

    log = Log(path)
    if log.line != line or log.header.is_subagent:  # A subagent may have been given fewer tools.
        return None
    latest: dict[str, Event] = {}
    for batch in log.batches():
        for event in batch:
            latest[event.type] = event
            # Only in this request is every tool sent or indexed: the index omits later servers.
            if event.type == "request/header" and _has_index(header_of(event)):
                return _logged(latest)
        if log.offset > MAX_BYTES_PER_LOG and "request/header" in latest:
            break
    return _logged(latest)


def _has_index(header: RequestHeader) -> bool:
    return any(tool["name"] == LOAD_TOOLS for tool in header.tools)


def _logged(latest: dict[str, Event]) -> Logged | None:
    if not (change := latest.get("request/header")):
        return None
    system = latest.get("system/message")
    text = system.read(Enveloped).message.text if system else ""
    return Logged(change.time, text, header_of(change))
