"""For each item: the requests that carried it, and its uses."""

from collections import Counter

from msgspec import Struct

from context_doctor.core.sessions import Item, Items, Key, Kind, Load, Request, Session

Name = tuple[Kind, str]

_PENDING_LOADS = 128


class Exposure(Struct, gc=False):
    """When something was first and last sent, and in how many requests."""

    first: int
    last: int
    requests: int = 0


class Account(Exposure, kw_only=True):
    item: Item  # As in the last request that carried it.
    sessions: int = 0  # Those that a person started.
    carried_tokens: int = 0


class _Pending(Exposure, kw_only=True):
    load: Load
    sessions: set[str]


class Ledger:
    """Counts requests per load (a resident context) first, since most sessions share theirs.

    `_flush` then adds each load's count to its items.

    Events before `since` are not counted: they give only an item's age and its last use.
    """

    def __init__(self, since: int) -> None:
        self._since = since
        self._accounts: dict[Key, Account] = {}
        self._pending: dict[bytes, _Pending] = {}
        self.uses = Counter[Key]()
        self.used_paths: dict[Name, set[str | None]] = {}  # None where the file is not known.
        self.used_earlier: dict[Name, int] = {}  # The last use before `since`.

    def add(self, session: Session) -> None:
        for stretch in session.stretches:
            self._add_requests(session, stretch.load, stretch.requests)
        if session.uses:
            self._count_uses(session)
        if len(self._pending) >= _PENDING_LOADS:
            self._flush()

    def accounts(self) -> list[Account]:
        self._flush()
        return [account for account in self._accounts.values() if account.requests]

    def _count_uses(self, session: Session) -> None:
        """Count each use for its item.

        A log gives only a name, which is looked up in its requests.
        """
        loads = {stretch.load.digest: stretch.load for stretch in session.stretches}.values()
        newest_first = [load.items for load in reversed(loads)]
        counts = Counter((use.kind, use.name) for use in session.uses if use.time >= self._since)
        earlier = {(u.kind, u.name): u.time for u in session.uses if u.time < self._since}
        for name in counts.keys() | earlier.keys():
            item = _find(newest_first, *name)
            keys = [item.key if item else Key(*name)]
            keys += [Key("server", item.server)] if item and item.server else []
            for key in keys:
                if name in counts:
                    self.uses[key] += counts[name]
                    self.used_paths.setdefault(key[:2], set()).add(key.path)
                if earlier.get(name, 0) > self.used_earlier.get(key[:2], 0):
                    self.used_earlier[key[:2]] = earlier[name]

    def _add_requests(self, session: Session, load: Load, requests: list[Request]) -> None:
        first, last = requests[0].time, requests[-1].time
        if (pending := self._pending.get(load.digest)) is None:
            pending = self._pending[load.digest] = _Pending(first, last, load=load, sessions=set())
        count = sum(request.time >= self._since and not request.failed for request in requests)
        pending.first, pending.last = min(pending.first, first), max(pending.last, last)
        pending.requests += count
        if count and not session.subagent:
            pending.sessions.add(session.id)

    def _flush(self) -> None:
        carriers: dict[Key, list[int]] = {}
        loads = list(self._pending.values())
        for n, pending in enumerate(loads):
            for item in pending.load.items:
                if (account := self._accounts.get(item.key)) is None:
                    account = Account(pending.first, pending.last, item=item)
                    self._accounts[item.key] = account
                if pending.first < account.first:
                    account.first = pending.first
                if pending.last > account.last:
                    account.last, account.item = pending.last, item
                account.requests += pending.requests
                account.carried_tokens += pending.requests * (item.tokens + item.outdated_tokens)
                carriers.setdefault(item.key, []).append(n)
        sessions: dict[tuple[int, ...], int] = {}
        for key, numbers in carriers.items():
            if (group := tuple(numbers)) not in sessions:
                sessions[group] = len(set().union(*(loads[n].sessions for n in group)))
            self._accounts[key].sessions += sessions[group]
        self._pending.clear()


def _find(loads: list[Items], kind: Kind, name: str) -> Item | None:
    for items in loads:
        if item := items.named(kind).get(name):
            return item
    return None
