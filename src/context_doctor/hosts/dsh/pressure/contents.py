"""What fills the conversation. A message is counted once, and only when the parts are asked for."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from context_doctor.core.conversation import Call, Contents, Conversation, PartKind
from context_doctor.hosts.dsh import turns
from context_doctor.hosts.dsh.log.blocks import Resident
from context_doctor.hosts.dsh.log.events import Event, arguments_of
from context_doctor.hosts.dsh.log.surface import Surface
from context_doctor.hosts.dsh.pressure.messages import Entry
from context_doctor.hosts.dsh.tokens import count, count_recent
from context_doctor.hosts.dsh.turns import Framing, Turn

_REPLY_KINDS: tuple[PartKind, ...] = ("reply", "reasoning", "tool-call")


@dataclass(slots=True)
class _Message:
    entry: Entry
    resident: Resident | None
    turn_number: int
    cwd: str
    answers: turns.Call | None = None
    sizes: dict[PartKind, int] | None = None  # Without what joins it to the message before.


class Transcript:
    """Counts the conversation's parts, each with the marker tokens around it.

    The markers around the resident context count as a note.
    """

    def __init__(self) -> None:
        self._surface: Surface[_Message] = Surface()
        self._open_calls: dict[str, turns.Call] = {}
        self._turn_number = 0
        self._framing = Framing("")  # That of the counts so far.
        self._contents: Contents | None = None  # None when it is out of date and must be rebuilt.
        self._counted = 0  # How many messages of the surface are in `_contents`.
        self._counted_turn = 0
        self._end: str | None = None  # Of those messages; see `turns.join`.

    def end_turn(self) -> None:
        self._turn_number += 1

    def place(self, event: Event, entry: Entry, resident: Resident | None, cwd: str) -> None:
        message = _Message(entry, resident, self._turn_number, cwd)
        if entry.call_ids and entry.turn:
            self._open_calls = dict(zip(entry.call_ids, entry.turn.calls, strict=True))
        elif entry.kind == "tool-result":
            message.answers = self._open_calls.get(entry.answers)
        if displaced := self._surface.apply(event, message):
            self._contents, old = None, displaced[-1]
            message.turn_number = old.turn_number
            if entry.kind == "tool-result":  # A pruned copy.
                message.answers, message.cwd = old.answers, old.cwd

    def conversation(
        self, framing: Framing, resent: Iterable[tuple[Entry, Resident | None]]
    ) -> Conversation:
        """The conversation's parts. `resent` are the blocks that come back after a compaction."""
        messages = self._surface.items
        if framing.style != self._framing.style:
            self._framing, self._contents = framing, None
            for message in messages:
                message.sizes = None
        if (contents := self._contents) is None:
            contents, self._counted, self._end = Contents(), 0, None
            # The opening belongs to the oldest turn, which follows the system prompt.
            self._counted_turn = next((m.turn_number for m in messages[1:2]), 0)
            contents.add("note", self._framing.opening_tokens)
        awaited = [_Message(entry, resident, self._turn_number, "") for entry, resident in resent]
        for position, message in enumerate([*messages[self._counted :], *awaited], self._counted):
            self._add(contents, message, is_first=position == 0)
        self._contents, self._counted = None if awaited else contents, len(messages)
        return contents.conversation()

    def _add(self, contents: Contents, message: _Message, *, is_first: bool) -> None:
        if (turn := message.entry.turn) is None:
            return
        kind = message.entry.kind
        if turn.role == "system":
            contents.add("note", 0 if is_first else turns.MARKER_TOKENS)
            return
        if message.turn_number != self._counted_turn:
            self._counted_turn = message.turn_number
            contents.start_turn()
        if message.sizes is None:
            message.sizes = dict(_sizes(message, turn, self._framing))
        if turn.role == "assistant":
            self._end = None
            for kind, tokens in message.sizes.items():
                contents.add(kind, tokens)
            return
        call = _described(message) if kind == "tool-result" else None
        joint, self._end = turns.join(self._end, turn)
        is_skill = call and call.tool == "skill" and not message.entry.failed
        contents.add("skill" if is_skill else kind, message.sizes[kind] + joint, call=call)


def _sizes(message: _Message, turn: Turn, framing: Framing) -> Iterator[tuple[PartKind, int]]:
    if turn.role == "assistant":
        yield from zip(_REPLY_KINDS, framing.reply_tokens(turn), strict=True)
    elif (block := message.resident) and not isinstance(block, str):
        # The runtime context holds DSH's own notes beside the plugins' resident text.
        yield message.entry.kind, count_recent(turn.text) - count_recent(block.text)
    else:
        yield message.entry.kind, count(turns.input_text(turn))


def _described(result: _Message) -> Call:
    """The call that a result answers, with its path or command if it is one of DSH's own tools."""
    if (call := result.answers) is None or call.name.startswith("mcp__"):
        return Call(call.name if call else "unknown")
    given = {key: v for key, v in arguments_of(call.arguments).items() if isinstance(v, str)}
    if call.name == "skill":
        return Call(call.name, command=given.get("name", ""))
    if path := given.get("file_path") or given.get("path"):
        path = os.path.normpath(os.path.join(result.cwd, path))
        return Call(call.name, path, reads=call.name == "read" and not result.entry.failed)
    return Call(call.name, command=given.get("command", ""))
