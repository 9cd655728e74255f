"""Sorts a conversation's messages into what fills it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from context_doctor.core.conversation import Call, Contents, PartKind
from context_doctor.core.model import Vocabulary
from context_doctor.core.tokens import count
from context_doctor.hosts.claude.log.pieces import rendered_text
from context_doctor.hosts.claude.log.records import Block, Record, parsed, text_of

_SKILL_BODY = "Base directory for this skill:"


class _Input(Struct):
    file_path: str = ""
    notebook_path: str = ""
    path: str = ""
    command: str = ""


class _Part(NamedTuple):
    kind: PartKind
    tokens: int
    call_id: str = ""
    call: Call | None = None


class MessageCounter:
    """Counts each message once, however often the log is polled."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._parts: dict[str, list[_Part]] = {}

    def contents(self, messages: Sequence[Record]) -> Contents:
        contents, calls, counted = Contents(), dict[str, Call | None](), {}
        answered = True
        for previous, record in zip([None, *messages], messages, strict=False):
            if record.is_prompt and answered:  # A local command or an interruption is no turn.
                contents.start_turn()
            answered = record.is_reply or (answered and not record.is_prompt)
            parts = self._parts.get(record.uuid) if record.uuid else None
            counted[record.uuid] = parts = parts or list(self._count(record, previous))
            for kind, tokens, call_id, call in parts:
                if kind == "tool-call":
                    calls[call_id] = call
                contents.add(
                    kind, tokens, call=calls.get(call_id) if kind == "tool-result" else None
                )
        self._parts = counted
        return contents

    def tokens(self, messages: Sequence[Record]) -> int:
        """The total tokens of messages that were already passed to `contents`."""
        return sum(part.tokens for record in messages for part in self._parts[record.uuid])

    def _count(self, record: Record, previous: Record | None) -> Iterator[_Part]:
        """Count a message's parts.

        Images and unlogged reasoning cannot be counted, and are skipped.
        """
        text = text_of(record.said.content) or rendered_text(record)
        yield _Part(_kind(record, text, previous), count(text, self.vocabulary))
        for block in record.said.blocks:
            if block.type == "thinking":
                yield _Part("reasoning", count(parsed(block.thinking, str) or "", self.vocabulary))
            elif block.type == "tool_use":
                written = block.name + bytes(block.input).decode(errors="replace")
                yield _Part("tool-call", count(written, self.vocabulary), block.id, _call(block))
            elif block.type == "tool_result":
                result = parsed(block.content, str) or parsed(block.content, tuple[Block, ...])
                tokens = count(text_of(result), self.vocabulary)
                yield _Part("tool-result", tokens, block.tool_use_id)


def _kind(record: Record, text: str, previous: Record | None) -> PartKind:
    if record.type == "assistant":
        return "reply"
    if record.type == "attachment":
        kinds: dict[str, PartKind] = {"invoked_skills": "skill", "queued_command": "user"}
        return kinds.get(record.attachment_type, "note")
    if record.is_compact_summary:
        return "summary"
    if not record.is_meta:
        return "user"
    typed = previous is not None and "<command-name>" in text_of(previous.said.content)
    return "skill" if typed or record.source_tool_use_id or text.startswith(_SKILL_BODY) else "note"


def _call(block: Block) -> Call:
    given = parsed(block.input, _Input) or _Input()
    path = given.file_path or given.notebook_path or given.path
    command = given.command if block.name in ("Bash", "PowerShell") else ""
    return Call(block.name, path, command, reads=block.name == "Read")
