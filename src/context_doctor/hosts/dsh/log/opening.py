"""The first request of a recent session, to check a prediction against."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context
from context_doctor.core.tree import entries, kind_of, project_root, upward
from context_doctor.hosts.dsh.host import Dsh
from context_doctor.hosts.dsh.log.events import MalformedError
from context_doctor.hosts.dsh.log.reader import Log
from context_doctor.hosts.dsh.log.request import Prefix
from context_doctor.hosts.dsh.observed import Observed
from context_doctor.hosts.dsh.overlay import observe_host_part
from context_doctor.hosts.dsh.skills.catalog import stock_tokens
from context_doctor.hosts.interface import Opening

MAX_LOGS = 8
_MAX_BYTES = 1 << 20  # As stored, of each log.
_MAX_PROFILES = 8


def newest_opening(
    logs: Sequence[str], host: Dsh, predicted: Context, since: float
) -> Opening | None:
    for path in logs[:MAX_LOGS]:
        with suppress(OSError, InputError, MalformedError):
            if os.stat(path).st_mtime <= since:
                return None
            log = Log(path)
            began = log.header.created_at / 1000
            if began > since and (sent := _sent(log, host, predicted, began)):
                return Opening(began, sent)
    return None


def _sent(log: Log, host: Dsh, predicted: Context, began: float) -> Context | None:
    header, tree, profile = log.header, host.setup.tree, host.profile
    # A subagent has other tools, and a fork starts with its parent's older request.
    if header.is_subagent or header.is_seeded or log.line != profile.line:
        return None
    if project_root(tree, header.cwd) != project_root(tree, predicted.cwd):
        return None
    first = _first_request(log)
    route = profile.preset, profile.provider, profile.model
    if first is None or (first.preset, first.provider, first.model) != route:
        return None
    # 0.1.5 names the directory in the system prompt.
    system = tuple(text.replace(f" {first.cwd}", f" {predicted.cwd}") for text in first.system)
    sent = observe_host_part(host, replace(first, system=system, cwd=predicted.cwd), predicted)
    gone = any(not skill.origin.path and not skill.stock for skill in sent.catalog.skills)
    if gone and _skills_changed(host, predicted, began):  # Then it may be no skill of the host's.
        stock = sent.stock_tokens - stock_tokens(sent.catalog) + stock_tokens(predicted.catalog)
        sent = replace(sent, catalog=predicted.catalog, stock_tokens=stock)
    distance = _distance(sent, predicted)
    if distance and any(_distance(sent, other) < distance for other in _others(host, predicted)):
        return None
    return sent


def _first_request(log: Log) -> Observed | None:
    prefix = Prefix(log.line, log.header)
    for event in log.events():
        if event.type in ("assistant/message", "assistant/attempt"):
            return None if log.problems else prefix.observed(prefix.surface.items)
        if event.type == "plan/mode" or log.offset > _MAX_BYTES:  # Plan mode adds to the prompt.
            return None
        prefix.feed(event)
    return None


def _skills_changed(host: Dsh, predicted: Context, since: float) -> bool:
    tree = host.setup.tree
    paths = [item.path for item in predicted.left_out if item.kind == "skill" and item.path]
    paths += (skill.origin.path for skill in predicted.catalog.skills if skill.origin.path)
    for root in host.skill_roots(predicted.cwd):
        paths.append(next(folder for folder in upward(root.path) if kind_of(tree, folder)))
        paths += (os.path.join(root.path, name) for name in entries(tree, root.path))
    return any(os.lstat(path).st_ctime > since for path in paths)


def _distance(sent: Context, predicted: Context) -> int:
    """How far a request is from a prediction, in tokens."""
    ours, theirs = ({(t.name, t.tokens) for t in c.tools.items} for c in (predicted, sent))
    return abs(sent.system_tokens - predicted.system_tokens) + sum(n for _, n in ours ^ theirs)


def _others(host: Dsh, predicted: Context) -> Iterator[Context]:
    """The predictions of the user's other profiles. A log does not say which one it is from."""
    names = entries(host.setup.tree, os.path.join(host.profile.homes.dsh, "profiles"))
    for name in sorted(set(names) - {host.profile.name})[:_MAX_PROFILES]:
        with suppress(InputError):
            other = Dsh(replace(host.setup, profile=name, preset=host.profile.preset))
            if other.profile.preset == host.profile.preset:
                yield other.predict(predicted.cwd)
