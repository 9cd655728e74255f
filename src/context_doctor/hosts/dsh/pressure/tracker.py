"""Follows a session's events. Only what the provider has not billed yet is ever tokenized."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Raw
from msgspec.structs import replace

from context_doctor.core.model import Pressure, Value
from context_doctor.hosts.dsh.log.checks import header_of
from context_doctor.hosts.dsh.log.events import Event, MalformedError, RequestHeader, Usage
from context_doctor.hosts.dsh.log.surface import MESSAGE_KINDS, Surface
from context_doctor.hosts.dsh.pressure.limits import Compaction, Model
from context_doctor.hosts.dsh.pressure.messages import Entry, estimate_tools, read_entry
from context_doctor.hosts.dsh.settings import Line
from context_doctor.hosts.dsh.skills.catalog import RESENT_FEWER_TOKENS
from context_doctor.hosts.dsh.turns import Framing

RECENT_TURNS = 4
KINDS = MESSAGE_KINDS | {
    "turn/end",
    "request/header",
    "request/context",
    "model/selection",
    "assistant/attempt",
}


class _Attempt(Value, frozen=True):
    stream: Raw = Raw(b"[]")


class _Head(NamedTuple):
    """What comes before the turns."""

    framing: Framing
    system: str

    @property
    def tokens(self) -> int:
        return self.framing.fixed_tokens(self.system)


class _Level(NamedTuple):
    """The size of a prompt, by the provider and by the host's estimate."""

    billed: int
    estimated: int


class _Bill(NamedTuple):
    """The last prompt that the provider counted, and how the conversation has changed since."""

    level: _Level
    head: _Head
    added: list[Entry]
    replacements: list[tuple[Entry, list[Entry]]]


class Tracker:
    def __init__(self, line: Line) -> None:
        self.line = line
        self.routed = Model()  # The model of the last request.
        self.selected: Model | None = None  # Another one, chosen for the next.
        self._surface: Surface[Entry] = Surface()
        self._framing = Framing("")
        self._tools_estimate = 0
        self._surface_estimate = 0
        self._blocks: dict[str, Entry] = {}  # The latest of each kind that outlives a compaction.
        self._to_resend: set[str] = set()
        self._has_usage = False
        self._complete = True
        self._rejected = False
        self._bill: _Bill | None = None
        self._turn_start: _Level | None = None
        self._growth: deque[_Level] = deque(maxlen=RECENT_TURNS)
        self._resident: tuple[object, int] = None, 0

    @property
    def next_model(self) -> Model:
        return self.selected or self.routed

    def feed(self, event: Event) -> None:
        try:
            self._follow(event)
        except MalformedError:
            self.miss_event()

    def miss_event(self) -> None:
        """After a lost event, the size is unknown until the next usage, DSH's estimate for good."""
        self._has_usage, self._complete, self._turn_start = False, False, None

    def pressure(
        self,
        model: Model,
        compaction: Compaction | None,
        summary_model: Model | None,
        *,
        compact_command: bool,
    ) -> Pressure:
        """`model` gets the next request. `summary_model` defaults to that of the last request."""
        same_model = model.route == self.routed.route
        # A first request that is rejected has no bill, and the session may never get one.
        known = self._has_usage or (self._rejected and self._complete)
        used = self._used() if known else None
        pressure = Pressure(
            used=used,
            window=model.window,
            reserved_output=model.max_tokens or 0,
            resident=0 if used is None else self._resident_tokens(),
            per_turn=self._mean(growth.billed for growth in self._growth),
            meter=self._estimated() if self._has_usage and self._complete else 0,
            meter_per_turn=self._mean(growth.estimated for growth in self._growth),
            rejected=known and self._rejected and same_model,
            last_message=self._unanswered_tokens() if known else 0,
            model=model.model or None,
        )
        if compaction is None or model.window is None:
            return pressure
        summarised = model if same_model or self.routed.window is None else self.routed
        window = (summary_model and summary_model.window) or summarised.window or model.window
        summary_wall = compaction.summary_wall(summarised, window, self.line)
        return replace(
            pressure,
            auto_compact=compaction.automatic_point(model, self.line),
            summary_wall=summary_wall if compact_command else None,
        )

    def _follow(self, event: Event) -> None:
        if event.surface_op:
            self._place(event, read_entry(event, self.line))
        elif event.type == "turn/end":
            self._end_turn()
        elif event.type == "request/header":
            self._change_header(header_of(event))
        elif event.type == "request/context":
            context = event.read(Model)  # Useless if the header with the output limit was lost.
            window = context.context_window if context.route == self.routed.route else None
            self.routed = replace(self.routed, context_window=window)
        elif event.type == "model/selection":
            chosen = event.read(Model)
            self.selected = None if chosen.route == self.routed.route else chosen
        elif event.type == "assistant/attempt":
            self._rejected |= b'"CONTEXT_WINDOW_EXCEEDED"' in bytes(event.read(_Attempt).stream)

    def _place(self, event: Event, entry: Entry) -> None:
        if entry.usage and entry.usage.prompt_tokens > 0:
            self._take_bill(entry.usage)
        displaced = self._surface.apply(event, entry)
        self._surface_estimate += entry.estimate - sum(old.estimate for old in displaced)
        if entry.resent_as:
            self._blocks[entry.resent_as] = entry
            self._to_resend.discard(entry.resent_as)
        if displaced:
            self._displace(event, entry, displaced)
        elif self._bill:
            self._bill.added.append(entry)

    def _take_bill(self, usage: Usage) -> None:
        self._has_usage, self._rejected = True, False
        while self._to_resend:  # DSH has not resent these blocks, so they are gone.
            del self._blocks[self._to_resend.pop()]
        self._bill = _Bill(_Level(usage.prompt_tokens, self._estimated()), self._head(), [], [])

    def _displace(self, event: Event, entry: Entry, displaced: list[Entry]) -> None:
        if event.type == "system/message" and self._surface.items[0] is entry:
            return  # The head has changed, and is compared as a whole.
        self._turn_start, self._rejected = None, False
        if event.type == "user/message":  # A summary: little is left, so count that afresh.
            self._bill = None
            self._to_resend.update(
                old.resent_as
                for old in displaced
                if old.resent_as and self._blocks.get(old.resent_as) is old
            )
        elif self._bill:
            self._bill.replacements.append((entry, displaced))

    def _change_header(self, header: RequestHeader) -> None:
        config, tools = header.config, header.tools
        if (config.provider, config.model) != self.routed.route:
            self._turn_start, self._rejected = None, False  # Its tokenizer may differ.
        window = self.routed.context_window  # A `request/context` follows if this has changed.
        self.routed = Model(config.provider, config.model, window, config.max_tokens)
        if self.selected and self.selected.route == self.routed.route:
            self.selected = None
        self._framing = Framing(config.model, tools, config.reasoning_effort, self.line != "0.1.5")
        self._tools_estimate = estimate_tools(tools)

    def _end_turn(self) -> None:
        """Record the growth since the previous turn, unless messages were removed."""
        bill, start = self._bill, self._turn_start
        if bill is None or bill.replacements or bill.head.framing.model != self._framing.model:
            return
        level = self._turn_start = bill.level
        if start and level.billed > start.billed:
            self._growth.append(
                _Level(level.billed - start.billed, max(level.estimated - start.estimated, 0))
            )

    def _used(self) -> int:
        head, bill = self._head(), self._bill
        if bill is None:
            resent = [self._blocks[kind] for kind in self._blocks if kind in self._to_resend]
            turns = [*self._surface.items[bool(head.system) :], *resent]
            return head.tokens + self._count(turns) - self._saved_by_resending()
        used = bill.level.billed + self._count(bill.added)
        used += sum(self._count([new]) - self._count(old) for new, old in bill.replacements)
        return max(used if head == bill.head else used + head.tokens - bill.head.tokens, 0)

    def _estimated(self) -> int:
        resent = sum(self._blocks[kind].estimate for kind in self._to_resend)
        return self._tools_estimate + self._surface_estimate + resent

    def _resident_tokens(self) -> int:
        head, blocks = parts = self._head(), list(self._blocks.values())
        if self._resident[0] != parts:
            self._resident = parts, head.tokens + self._count(blocks)
        return self._resident[1] - self._saved_by_resending()

    def _unanswered_tokens(self) -> int:
        return self._count(
            entry
            for entry in self._surface.items[-1:]
            if entry.turn and entry.turn.role in ("user", "tool") and not entry.resent_as
        )

    def _saved_by_resending(self) -> int:
        shorter = any(self._blocks[kind].first_catalog for kind in self._to_resend)
        return RESENT_FEWER_TOKENS if shorter else 0

    def _head(self) -> _Head:
        first = self._surface.items[0].turn if self._surface.items else None
        return _Head(self._framing, first.text if first and first.role == "system" else "")

    def _count(self, entries: Iterable[Entry]) -> int:
        return self._framing.turn_tokens([entry.turn for entry in entries if entry.turn])

    def _mean(self, growth: Iterable[int]) -> int | None:
        return sum(growth) // len(self._growth) if self._growth else None
