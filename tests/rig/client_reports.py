"""What we report of a `Stage`, in the form in which tests compare it with the provider's record."""

from itertools import takewhile
from typing import NamedTuple
from unittest.mock import patch

from context_doctor import usage_history
from context_doctor.features.history import evidence


class Totals(NamedTuple):
    requests: int
    summaries: int
    billed: int
    cached: int
    uses: dict


class Filling(NamedTuple):
    first_advice: int | None  # The size at which the guard spoke; None if the client was first.
    point: int  # As the guard gave it.
    last_size: int  # The largest at which the client sent a request without compacting.
    compacted_at: int


def filling_of(stage, is_summary, advised, point):
    """The sizes come from the provider's record, so they hold wherever the client compacted."""
    *_, last, full = takewhile(lambda request: not is_summary(request), stage.requests())
    return Filling(advised, point, last["tokens"], full["tokens"])


def at_home(stage):
    return patch.dict("os.environ", {"HOME": str(stage.home)}, clear=True)


def totals_of(requests, summaries, uses):
    billed, cached = (sum(request[key] for request in requests) for key in ("tokens", "cached"))
    return Totals(len(requests), summaries, billed, cached, dict(uses))


def reported(stage):
    with at_home(stage):
        history = usage_history(stage.project, host=stage.client)
    assert (history.skipped, history.gaps) == ((), ())
    uses = {(item.kind, item.name): item.uses for item in history.items if item.uses}
    uses |= {("server", server.name): server.uses for server in history.servers if server.uses}
    billed = history.billed
    return Totals(
        history.requests, history.summary_requests, billed.tokens, billed.cache_hit_tokens, uses
    )


def suggestions(stage):
    """As if the sessions were evidence enough."""
    with at_home(stage), patch.multiple(evidence, MIN_REQUESTS=1, MIN_SESSIONS=1):
        return usage_history(stage.project, host=stage.client, min_days=0).suggestions
