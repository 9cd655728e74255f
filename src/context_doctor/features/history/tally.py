"""Adds sessions up, one at a time, so that memory does not grow with the logs."""

import time
from collections import Counter
from functools import lru_cache

from context_doctor.core.model import Phrase
from context_doctor.core.sessions import Load, Request, Session
from context_doctor.features.history.breaks import CacheBreak, cache_breaks
from context_doctor.features.history.ledger import Ledger
from context_doctor.features.history.on_demand import Habits
from context_doctor.features.history.repeats import Seen

DAY = 86_400_000

_QUARTER_HOUR = 900_000  # Milliseconds. Midnight falls on a quarter hour in every time zone.
_IN_USE = 7 * DAY


class Tally:
    def __init__(self, since: int = 0) -> None:
        self.since = since
        self.ledger = Ledger(since)
        self.habits = Habits()
        self.sessions = self.subagent_sessions = self.summaries = 0
        self.requests = Counter[str]()  # By local day.
        self.resident = Counter[str]()  # Resident tokens carried, by local day.
        self.hit = self.miss = self.resident_hit = self.resident_miss = 0
        self.partial = False  # Some logs hold only a part of the resident context.
        self.breaks: list[CacheBreak] = []
        self.problems: list[tuple[str, Phrase]] = []
        self.estimated_models: set[str] = set()
        self.lacks = Counter[Phrase]()  # The sessions that lack each record.
        self._seen = Seen()
        self._ids: set[str] = set()
        self._latest: dict[tuple[str, str], tuple[int, Load, str]] = {}

    def add(self, session: Session) -> None:
        self.problems += ((session.path, problem) for problem in session.problems)
        if not (session.stretches or session.asides) or session.id in self._ids:
            return
        self._ids.add(session.id)
        session = self._seen.without_repeats(session)
        self.ledger.add(session)
        for request in session.asides:
            if request.time >= self.since:
                self._count(request, resident=0, fresh=0)
        if not session.stretches or session.stretches[-1].requests[-1].time < self.since:
            return
        self.lacks.update(session.lacks)
        self.sessions += 1
        self.habits.add(session)
        self.subagent_sessions += session.subagent
        self.breaks += (found for found in cache_breaks(session) if found.time >= self.since)
        previous = None
        for stretch in session.stretches:
            load = stretch.load
            fresh = max(load.tokens - previous.tokens, 0) if previous else 0
            for request in stretch.requests:
                if request.time >= self.since:
                    self._count(request, load.tokens, fresh)
                    self.summaries += stretch.summary
                fresh = 0
            self.partial |= load.partial
            if not load.exact:
                self.estimated_models.add(load.model)
            if not stretch.summary:
                previous = load
        if previous and not session.subagent:
            kind, ended = (session.root, session.variant), stretch.requests[-1].time
            if ended >= self._latest.get(kind, (0,))[0]:
                self._latest[kind] = ended, previous, session.path

    def current(self) -> dict[str, list[Load]]:
        """By project, the latest resident context of each kind of session, newest first."""
        latest = sorted(self._latest.items(), key=lambda kind: -kind[1][0])
        loads: dict[str, list[Load]] = {}
        for (root, _), (ended, load, _) in latest:
            if ended >= latest[0][1][0] - _IN_USE:
                loads.setdefault(root, []).append(load)
        return loads

    def latest_logs(self) -> list[str]:
        """The logs from which `current` takes its resident contexts."""
        return [path for *_, path in self._latest.values()]

    def log_to_defer(self) -> str | None:
        """The newest of those logs whose tools could load on demand."""
        logs = [(ended, path) for ended, load, path in self._latest.values() if load.can_defer]
        return max(logs)[1] if logs else None

    def _count(self, request: Request, resident: int, fresh: int) -> None:
        """Add a request's billed tokens.

        Resident context starts the prompt, so it gets the cache hits first. `fresh` tokens were
        just appended, so they are a miss.
        """
        if not request.failed:
            day = _local_day(request.time // _QUARTER_HOUR)
            self.requests[day] += 1
            self.resident[day] += resident
        hit, miss = request.hit, request.miss
        billed = min(resident, hit + miss)
        missed = max(billed - hit, min(fresh, miss, billed))
        self.hit += hit
        self.miss += miss
        self.resident_hit += billed - missed
        self.resident_miss += missed


@lru_cache(maxsize=4096)
def _local_day(quarter_hour: int) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(quarter_hour * _QUARTER_HOUR / 1000))
