"""The size of a session's next prompt. Only what the provider has not billed is ever tokenized."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from context_doctor.hosts.dsh.log.events import Event, RequestHeader
from context_doctor.hosts.dsh.log.surface import Surface
from context_doctor.hosts.dsh.pressure.messages import Entry, estimate_tools
from context_doctor.hosts.dsh.settings import Line
from context_doctor.hosts.dsh.skills.catalog import RESENT_FEWER_TOKENS
from context_doctor.hosts.dsh.tools.on_demand.additions import Batches, batch_tokens, keeps_cache
from context_doctor.hosts.dsh.turns import Framing

RECENT_TURNS = 4


class _Head(NamedTuple):
    """The part of a prompt that comes before the conversation."""

    framing: Framing
    system: str
    added: Batches = ()  # Tools that are sent where they joined the conversation.

    @property
    def tokens(self) -> int:
        framing, later = self.framing, {name for batch in self.added for name in batch}
        first = framing._replace(tools=[t for t in framing.tools if t["name"] not in later])
        added = batch_tokens(framing.tools, self.added, framing.model) if later else 0
        return first.fixed_tokens(self.system) + added


class Level(NamedTuple):
    """A size in two units: real tokens, and DSH's own estimate."""

    tokens: int
    estimate: int


class _Request(NamedTuple):
    """The last answered request, and how the conversation has changed since."""

    level: Level
    head: _Head
    added: list[Entry]
    replacements: list[tuple[Entry, list[Entry]]]


class Size:
    def __init__(self, line: Line) -> None:
        self._line = line
        self._surface: Surface[Entry] = Surface()
        self.framing = Framing("")
        self._added: Batches = ()
        self._tools_estimate = 0
        self.messages_estimate = 0
        self._blocks: dict[str, Entry] = {}  # The latest of each kind that outlasts a compaction.
        self._to_resend: set[str] = set()
        self._request: _Request | None = None
        self._turn_start: Level | None = None
        self._growth: deque[Level] = deque(maxlen=RECENT_TURNS)
        self._resent: tuple[object, int] = None, 0
        self._counted: tuple[object, int] = None, 0
        self._reframed: tuple[object, int] = None, 0

    def set_header(self, header: RequestHeader, added: Batches) -> None:
        config, tools = header.config, header.tools
        self.framing = Framing(config.model, tools, config.reasoning_effort, self._line != "0.1.5")
        self._added = added if keeps_cache(self._line, config.model) else ()
        self._tools_estimate = estimate_tools(tools)

    def take_request(self, billed: int | None) -> None:
        """Record that the current messages were answered.

        Without `billed`, our own count is used.
        """
        while self._to_resend:  # The host did not send these again.
            del self._blocks[self._to_resend.pop()]
        self._request = _Request(Level(billed or self.used, self.estimate), self._head(), [], [])

    def place(self, event: Event, entry: Entry) -> bool:
        """Add a message to the prompt. True if it replaces earlier messages, as a summary does."""
        displaced = self._surface.apply(event, entry)
        self.messages_estimate += entry.estimate - sum(old.estimate for old in displaced)
        if entry.resent_as:
            self._blocks[entry.resent_as] = entry
            self._to_resend.discard(entry.resent_as)
        if not displaced and self._request:
            self._request.added.append(entry)
        if not displaced or (event.type == "system/message" and self._surface.items[0] is entry):
            return False  # A new system prompt changes the head, which is compared as a whole.
        self.skip_turn()
        if event.type == "user/message":  # A summary: little is left, so count all of it.
            self._request, self._added = None, ()
            self._to_resend.update(
                old.resent_as
                for old in displaced
                if old.resent_as and self._blocks.get(old.resent_as) is old
            )
        elif self._request:
            self._request.replacements.append((entry, displaced))
        return True

    def skip_turn(self) -> None:
        """Leave the current turn out of the mean growth per turn."""
        self._turn_start = None

    def end_turn(self) -> None:
        """Record the turn's growth: from the previous turn's last request to this turn's last."""
        last, start = self._request, self._turn_start
        if last is None or last.replacements or last.head.framing.model != self.framing.model:
            return
        level = self._turn_start = last.level
        if start and level.tokens > start.tokens:
            estimate = max(level.estimate - start.estimate, 0)
            self._growth.append(Level(level.tokens - start.tokens, estimate))

    @property
    def pace(self) -> Level | None:
        """The mean growth of the recent turns."""
        totals = [sum(column) // len(self._growth) for column in zip(*self._growth, strict=True)]
        return Level(*totals) if totals else None

    @property
    def used(self) -> int:
        head, last = self._head(), self._request
        if last is None:
            turns = [*self._surface.items[bool(head.system) :], *self.to_resend]
            return head.tokens + self._count(turns) - self.saved_by_resending
        used = last.level.tokens + self._count(last.added)
        used += sum(self._count([new]) - self._count(old) for new, old in last.replacements)
        if head.framing.style != last.head.framing.style:
            used += self._reframing(last)
        return max(used if head == last.head else used + head.tokens - last.head.tokens, 0)

    @property
    def sent(self) -> int | None:
        """The size of the last prompt, unless a compaction has since changed its messages."""
        last = self._request
        return last.level.tokens if last and not last.replacements else None

    @property
    def estimate(self) -> int:
        resent = sum(block.estimate for block in self.to_resend)
        return self._tools_estimate + self.messages_estimate + resent

    @property
    def resent(self) -> int:
        """What a request carries after a compaction, besides the summary and the last message."""
        head, blocks = parts = self._head()._replace(added=()), list(self._blocks.values())
        if self._resent[0] != parts:
            self._resent = parts, head.tokens + self._count(blocks)
        return self._resent[1] - self.saved_by_resending

    @property
    def last_message(self) -> int:
        """What /compact keeps: the last message and, if that is a result, its whole step."""
        kept = []
        for entry in reversed(self._surface.items):
            kept.append(entry)
            if not entry.turn or entry.turn.role != "tool":
                break
        return self._count(
            entry
            for entry in reversed(kept)
            if entry.turn and entry.turn.role != "system" and not entry.resent_as
        )

    @property
    def to_resend(self) -> list[Entry]:
        """The blocks that a compaction has removed, and that the next request brings back."""
        return [block for kind, block in self._blocks.items() if kind in self._to_resend]

    @property
    def saved_by_resending(self) -> int:
        return RESENT_FEWER_TOKENS if any(b.first_catalog for b in self.to_resend) else 0

    def _head(self) -> _Head:
        first = self._surface.items[0].turn if self._surface.items else None
        system = first.text if first and first.role == "system" else ""
        return _Head(self.framing, system, self._added)

    def _reframing(self, last: _Request) -> int:
        """The change in the billed replies' tokens after a switch of model or reasoning effort."""
        key = last.level, self.framing.style
        if self._reframed[0] != key:
            unbilled = set(map(id, last.added))
            billed = (e.turn for e in self._surface.items if id(e) not in unbilled)
            replies = [turn for turn in billed if turn and turn.role == "assistant"]
            change = self.framing.turn_tokens(replies) - last.head.framing.turn_tokens(replies)
            self._reframed = key, change
        return self._reframed[1]

    def _count(self, entries: Iterable[Entry]) -> int:
        """Count messages, with a cache: the last reply is usually needed twice."""
        framing, turns = key = self.framing, [entry.turn for entry in entries if entry.turn]
        if self._counted[0] != key:
            self._counted = key, framing.turn_tokens(turns)
        return self._counted[1]
