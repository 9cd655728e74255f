"""Replays a log: what each request carried that nobody typed, and what it was billed."""

from collections.abc import Iterator
from typing import NamedTuple

from context_doctor.hosts.codex.log.pieces import Piece, pieces_of
from context_doctor.hosts.codex.log.records import Payload, Record, Text, Totals, Usage

_CONVERSATION = ("user", "reply", "skill", "summary", "note")
_OLDEST_MODEL = "gpt-5"  # For a log that names none.


class Sent(NamedTuple):
    """The resident context of a request."""

    cwd: str
    model: str
    pieces: tuple[Piece, ...]

    def __hash__(self) -> int:
        """Leaves out the texts: comparing them is far cheaper than hashing them."""
        return hash((self.cwd, self.model, *[len(piece.text) for piece in self.pieces]))


class Billed(NamedTuple):
    """One request. Its usage is 0 if the provider reported none."""

    id: str
    usage: Usage
    sent: Sent


class Compacted(NamedTuple):
    """Marks a compaction. The messages that it kept follow."""

    by_last_request: bool  # Else the provider wrote the summary, and the log has no usage for it.


# A `Piece` is a text of the conversation; a `Payload` is any other item or event.
Event = Piece | Payload | Billed | Compacted


class Thread:
    def __init__(self, header: Payload) -> None:
        self._cwd, self._model = header.cwd or "", _OLDEST_MODEL
        base = header.base_instructions and header.base_instructions.text
        self._base = Piece("base", base) if base else None
        self._pieces: list[Piece] = []
        self._sent: Sent | None = None
        self._opening = True  # No reply yet, since the start or the last compaction.
        self._total = Usage()
        self._family, self._turn = header.id or "", ""
        self._replied = self._billed = False  # In this turn.
        self._just_billed = False  # No item has followed the last request.
        # The next total has its own usage record, or is that of a fork's parent.
        self._recorded = header.history_base is not None
        self.window: int | None = None  # Without the share that Codex keeps free.
        self.last: Billed | None = None

    @property
    def sent(self) -> Sent:
        """The next request's resident context. It is the same object until something changes."""
        if self._sent is None:
            pieces = self._pieces
            if self._base and not any(piece.kind == "base" for piece in pieces):
                pieces = [self._base, *pieces]
            self._sent = Sent(self._cwd, self._model, tuple(pieces))
        return self._sent

    def feed(self, record: Record) -> Iterator[Event]:
        payload = record.payload
        match record.type:
            case "response_item":
                if record.metadata:
                    payload.output_limit = record.metadata.fallback_token_limit_override
                yield from self._item(payload)
            case "token_usage_record" if payload.usage:
                self._recorded = True
                yield self._bill(payload.response_id or "", payload.usage)
            case "event_msg":
                yield from self._event(payload)
            case "turn_context":
                place = payload.cwd or self._cwd, payload.model or self._model
                if place != (self._cwd, self._model):
                    (self._cwd, self._model), self._sent = place, None
            case "compacted":
                yield from self._compact(payload)
            case "session_meta":  # A copy of the parent's, then of its parent's.
                self._family = payload.id or self._family

    def _item(self, item: Payload) -> Iterator[Event]:
        self._just_billed = False
        if item.role == "assistant" or item.type.endswith(("_call", "reasoning")):
            self._opening, self._replied = False, True
        if item.type == "additional_tools":
            self._keep(Piece("tools", bytes(item.tools).decode(errors="replace")))
        elif item.type in ("message", "agent_message"):
            for piece in pieces_of(item):
                if piece.kind in _CONVERSATION:
                    yield piece
                elif piece.kind in ("system", "hook") and not self._opening:
                    yield Piece("note", piece.text)
                else:
                    self._keep(piece)
        else:
            yield item

    def _event(self, event: Payload) -> Iterator[Event]:
        if event.type == "task_started":
            self._turn = event.turn_id or ""
            self._replied = self._billed = self._just_billed = False
            self.window = event.model_context_window or self.window
        elif event.type == "task_complete" and self._replied and not self._billed:
            yield self._bill(self._turn, Usage())
        elif event.type == "token_count" and event.info:
            yield from self._count(event.info)
        yield event

    def _count(self, info: Totals) -> Iterator[Billed]:
        """A request from a token-count event, all that older logs have.

        Repeats of a total are skipped.
        """
        total, last = info.total_token_usage, info.last_token_usage
        self.window = info.model_context_window or self.window
        if total == self._total:
            return
        if last.input_tokens and not self._recorded:
            owner = self._turn or self._family
            yield self._bill(f"{owner}:{total.input_tokens}:{total.output_tokens}", last)
        self._total, self._recorded = total, False

    def _compact(self, compacted: Payload) -> Iterator[Event]:
        yield Compacted(by_last_request=self._just_billed and bool(compacted.message))
        kept = compacted.replacement_history
        if kept is None:  # Older versions keep the resident context, and do not log it again.
            kept = [Payload("message", role="user", content=[Text(compacted.message)])]
        else:
            self._pieces, self._sent = [], None
        for item in kept:
            self._opening = True
            yield from self._item(item)
        self._opening, self._replied, self._just_billed = True, False, False

    def _keep(self, piece: Piece) -> None:
        self._pieces.append(piece)
        self._sent = None

    def _bill(self, request: str, usage: Usage) -> Billed:
        self._opening, self._billed, self._just_billed = False, True, True
        self.last = Billed(request, usage, self.sent)
        return self.last
