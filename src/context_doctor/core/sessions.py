"""A host's session, reduced to what its requests carried, what they were billed and what it used.

Times are milliseconds since 1970. Nothing here holds a conversation's text.
"""

from functools import cached_property
from typing import Literal, NamedTuple

from context_doctor.core.model import OffSwitch, Phrase, Value

Kind = Literal["tool", "server", "skill", "agent", "instruction", "plugin", "hook"]


class Key(NamedTuple):
    """Identifies an item across sessions."""

    kind: Kind
    name: str
    path: str | None = None


class Item(Value, frozen=True, gc=False):
    key: Key
    tokens: int  # A server's include those of its tools.
    version: str = ""  # Changes when its text does.
    outdated_tokens: int = 0  # Earlier copies of it that the request still carries.
    server: str | None = None
    stock: bool = False
    off: OffSwitch | None = None  # In today's settings; items can share one.
    saves_tokens: int = 0  # What `off` takes out of a request.


class Items(tuple[Item, ...]):
    """A request's items. Many sessions share one of these, and so its index."""

    def named(self, kind: Kind) -> dict[str, Item]:
        """Those of one kind, by name."""
        return self._index.get(kind, {})

    @cached_property
    def _index(self) -> dict[Kind, dict[str, Item]]:
        index: dict[Kind, dict[str, Item]] = {}
        for item in self:
            index.setdefault(item.key.kind, {})[item.key.name] = item
        return index

    def __getstate__(self) -> None:
        """A worker process does not send the index: building it again is faster."""


class Load(Value, frozen=True):
    """The resident context of a request: all that it carries that nobody typed."""

    digest: bytes
    tokens: int
    items: Items
    model: str
    system: str  # Changes when the system prompt does.
    exact: bool = True  # Counted with the model's own vocabulary.
    partial: bool = False  # The log lacks the system prompt or the tools, so `tokens` is too low.
    can_defer: bool = False  # Our plugin could load its tools on demand.


class Request(Value, frozen=True, gc=False, array_like=True):
    """One request.

    `hit` and `miss` are its cached and uncached prompt tokens, or 0 if unreported.
    """

    time: int
    hit: int
    miss: int
    failed: bool = False  # A failed attempt: billed, but only its retry counts as a request.
    id: str = ""  # Where another log can hold a copy: each id is counted once.


class Stretch(Value, frozen=True):
    """Consecutive requests that share one resident context."""

    load: Load
    requests: list[Request]
    summary: bool = False  # The request that compacts the conversation.
    compacted: bool = False  # The first after a compaction, whose own request may not be logged.


def names_sent(stretches: list[Stretch], kind: Kind) -> set[str]:
    """The names of the items of one kind that any of the requests carried."""
    loads = {stretch.load.digest: stretch.load for stretch in stretches}.values()
    return set().union(*(load.items.named(kind) for load in loads))


class Use(Value, frozen=True, gc=False):
    time: int
    kind: Kind
    name: str
    id: str = ""  # As in `Request`.


class Session(Value, frozen=True):
    """One session log.

    A fork omits what it copied from its parent. An unreadable log has no `id`.
    """

    path: str
    id: str = ""
    root: str = ""
    variant: str = ""  # Sessions of one project and variant carry the same things.
    subagent: bool = False
    stretches: tuple[Stretch, ...] = ()
    uses: tuple[Use, ...] = ()
    problems: tuple[Phrase, ...] = ()
    asides: tuple[Request, ...] = ()  # Side requests, whose resident context is not logged.
    lacks: tuple[Phrase, ...] = ()  # What the log does not record, such as "tool schemas".
