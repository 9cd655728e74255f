"""The first request of a recent session, to check a prediction against."""

import os
from collections.abc import Sequence

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context
from context_doctor.core.tree import project_root
from context_doctor.hosts.dsh.host import Dsh
from context_doctor.hosts.dsh.log.events import MalformedError
from context_doctor.hosts.dsh.log.reader import Log
from context_doctor.hosts.dsh.log.request import Prefix
from context_doctor.hosts.dsh.observed import Observed
from context_doctor.hosts.dsh.overlay import observe_host_part
from context_doctor.hosts.interface import Opening, Setup

MAX_LOGS = 8
_MAX_BYTES = 1 << 20  # As stored, of each log.
_ANSWERS = ("assistant/message", "assistant/attempt")


def newest_opening(
    logs: Sequence[str], setup: Setup, predicted: Context, since: float
) -> Opening | None:
    host = Dsh(setup)
    for path in logs[:MAX_LOGS]:
        try:
            if os.stat(path).st_mtime <= since:
                return None
            log = Log(path)
            began = log.header.created_at / 1000
            first = (
                _first_request(log) if began > since and _may_match(log, host, predicted) else None
            )
            if first and _matches(first, host):
                return Opening(began, observe_host_part(host, first, predicted))
        except (OSError, InputError, MalformedError):
            continue
    return None


def _may_match(log: Log, host: Dsh, predicted: Context) -> bool:
    """A subagent has other tools, and a fork starts with its parent's older request."""
    header, tree = log.header, host.setup.tree
    if header.is_subagent or header.is_seeded or log.line != host.profile.line:
        return False
    return project_root(tree, header.cwd) == project_root(tree, predicted.cwd)


def _matches(first: Observed, host: Dsh) -> bool:
    """A log names no profile. Only the web has presets, and the SDK asks for its own model."""
    profile = host.profile
    return (first.preset, first.model) == (profile.preset, profile.model)


def _first_request(log: Log) -> Observed | None:
    prefix = Prefix(log)
    for event in log.events():
        if event.type in _ANSWERS:
            return None if log.problems else prefix.observed(prefix.surface.items)
        if event.type == "plan/mode" or log.offset > _MAX_BYTES:  # Plan mode adds to the prompt.
            return None
        prefix.feed(event)
    return None
