"""One logged request as an audit's context: a session's last, or a recent session's first."""

import os
from collections import Counter
from contextlib import suppress
from itertools import islice

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context, Phrase
from context_doctor.hosts.codex import unknown
from context_doctor.hosts.codex.host import Codex
from context_doctor.hosts.codex.log.find import Store
from context_doctor.hosts.codex.log.observe import Predictions, observe
from context_doctor.hosts.codex.log.rollout import Rollout
from context_doctor.hosts.codex.log.thread import Billed, Thread
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.logs import skipped_part

_OPENING_RECORDS = 200
_TOLERANCE = 0.01  # The prediction leaves out the date, the shell and the like.
_NO_REQUEST = Phrase("the session has sent no request", "该会话尚未发送过请求")


def last_request(log: str, store: Store, setup: Setup, cwd: str) -> Context:
    rollout = Rollout(log, store)
    thread, header = Thread(rollout.header), rollout.header
    for record in rollout:
        for _ in thread.feed(record):
            pass
    if (last := thread.last) is None:
        raise InputError(_NO_REQUEST, log)
    sent = last.sent if os.path.isabs(last.sent.cwd) else last.sent._replace(cwd=cwd)
    context = observe(sent, Predictions(setup).of(sent), store.home)
    return replace(
        context,
        host=replace(context.host, version=header.cli_version or context.host.version),
        billed_tokens=last.usage.input_tokens or None,
        unknown=(
            *(skipped_part(problem, "Codex") for problem in rollout.problems),
            *context.unknown,
            unknown.counting(header.model_provider or "openai", sent.model),
        ),
    )


def has_request(log: str, store: Store) -> bool:
    with suppress(InputError):
        return _first(Rollout(log, store), None) is not None
    return False


def opening_of(log: str, store: Store, setup: Setup, predicted: Context) -> Context | None:
    """The session's first request, or `predicted` itself if the two are within the tolerance."""
    try:
        rollout = Rollout(log, store)
    except InputError:
        return None
    first = _first(rollout, _OPENING_RECORDS)
    if not first or rollout.problems or first.sent.model != predicted.host.model:
        return None
    sent = observe(first.sent, predicted, store.home)
    # A deleted config file leaves no date, so these two show that the session is out of date.
    if {it.name for it in sent.tools.servers} - {it.name for it in predicted.tools.servers}:
        return None
    if sent.later:
        return sent if Codex(setup).has_hook_output(predicted.cwd) else None
    return sent if _distance(sent, predicted) > predicted.stock_tokens * _TOLERANCE else predicted


def _first(rollout: Rollout, records: int | None) -> Billed | None:
    thread = Thread(rollout.header)
    events = (event for record in islice(rollout, records) for event in thread.feed(record))
    return next((event for event in events if isinstance(event, Billed)), None)


def _distance(sent: Context, predicted: Context) -> int:
    def own_part(context: Context) -> Counter[tuple[str, str]]:
        sizes = Counter({("system", ""): context.system_tokens})
        sizes.update({("tool", t.name): t.tokens for t in context.tools.items if t.stock})
        sizes.update({("skill", s.name): s.tokens for s in context.catalog.skills if s.stock})
        return sizes

    ours, theirs = own_part(predicted), own_part(sent)
    return (ours - theirs).total() + (theirs - ours).total()
