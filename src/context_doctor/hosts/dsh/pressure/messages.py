"""A logged message as the provider gets it, and as DSH's own meter estimates it."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from context_doctor.core.conversation import PartKind
from context_doctor.core.model import Value
from context_doctor.hosts.dsh.framing import Schema
from context_doctor.hosts.dsh.log.checks import BLOCK_KINDS
from context_doctor.hosts.dsh.log.events import Event
from context_doctor.hosts.dsh.settings import Line
from context_doctor.hosts.dsh.turns import Call, Turn
from context_doctor.hosts.shared.javascript import length

_PROMPT_KEYS = ("inputTokens", "cacheReadTokens", "cacheWriteTokens")
_OVERHEAD = 4  # Tokens that DSH's estimate adds for each block and message.
_KINDS: dict[str, PartKind] = {
    "user": "user",
    "user-question-reply": "user",
    "skill-invocation": "skill",
}


class _Result(Value, frozen=True):
    """A tool result's fields. DSH 0.2.1 has them on the message, and 0.1.5 on its one part."""

    tool_call_id: str = ""
    is_error: bool = False


class _Part(_Result, frozen=True, kw_only=True):
    type: str
    id: str = ""
    text: str = ""
    name: str = ""
    arguments: str = ""
    content: tuple["_Part", ...] = ()  # 0.1.5 nests a tool's result.


class _Source(Value, frozen=True):
    kind: str = "user"
    plugin: str = ""
    baseline: bool = False
    update: bool = False


class _Message(_Result, frozen=True):
    content: tuple[_Part, ...] = ()
    source: _Source = _Source()


class _Envelope(Value, frozen=True):
    message: _Message
    usage: Any = None  # 0.1.5 logs whatever the provider sent.


class Entry(NamedTuple):
    turn: Turn | None  # None if nothing is sent.
    estimate: int
    resent_as: str | None = None  # The kind of block, if the host resends it after a compaction.
    usage: float = 0  # The prompt that this message answers, as reported. An `int` if it is valid.
    first_catalog: bool = False  # Every later one has a shorter wrapper.
    kind: PartKind = "note"  # Of a user's message or a result.
    call_ids: tuple[str, ...] = ()  # Of `turn.calls`.
    answers: str = ""  # The id of the call that this is the result of.
    failed: bool = False


def read_entry(event: Event, line: Line) -> Entry:
    if event.type == "user/message":
        message = event.read(_Message)
        text = _text(message.content, line)
        turn = Turn("user", text) if text else None
        source = message.source
        first = source.kind == "skill-catalog" and not source.update
        kind = _KINDS.get(source.kind, "note") if event.surface_op == "append" else "summary"
        estimate = _estimate(message.content)
        return Entry(turn, estimate, _resent_as(source), first_catalog=first, kind=kind)
    envelope = event.read(_Envelope)
    parts = envelope.message.content
    if event.type == "tool/result":
        result: _Result = parts[0] if line == "0.1.5" and parts else envelope.message
        return Entry(
            Turn("tool", _result(parts, line)),
            _estimate(parts),
            kind="tool-result",
            answers=result.tool_call_id,
            failed=result.is_error,
        )
    if event.type == "assistant/message" and parts:
        calls = tuple(Call(part.name, part.arguments) for part in parts if part.type == "tool-call")
        turn = Turn("assistant", _text(parts, line), _text(parts, line, "reasoning"), calls)
        ids = tuple(part.id for part in parts if part.type == "tool-call")
        return Entry(turn, _estimate(parts), usage=_prompt_tokens(envelope.usage), call_ids=ids)
    if text := "".join(part.text for part in parts):
        return Entry(Turn("system", text), _quarter(text) + _OVERHEAD)
    return Entry(None, 0, usage=_prompt_tokens(envelope.usage))


def estimate_tools(tools: Sequence[Schema]) -> int:
    if not tools:
        return 0
    return _quarter(json.dumps(tools, ensure_ascii=False, separators=(",", ":"))) + _OVERHEAD


def _prompt_tokens(usage: Any) -> float:
    counts = [usage.get(key) or 0 for key in _PROMPT_KEYS] if isinstance(usage, dict) else []
    valid = all(type(n) in (int, float) and 0 <= n <= 2**53 for n in counts)
    return sum(counts) if valid else 0


def _text(parts: Sequence[_Part], line: Line, kind: str = "text") -> str:
    """A message's text. DSH 0.1.5 joins the blocks itself; 0.2.1 leaves that to the provider."""
    joint = "" if line == "0.1.5" else "\n\n"
    return joint.join(part.text for part in parts if part.type == kind and part.text)


def _result(parts: Sequence[_Part], line: Line) -> str:
    if line == "0.1.5":
        return _text([inner for part in parts for inner in part.content], line) or "(no output)"
    return _text(parts, line)


def _resent_as(source: _Source) -> str | None:
    if source.kind == "runtime-context" or source.plugin.endswith("/dsh-system-prompt"):
        return "runtime-context"
    partial = source.kind == "agent-instructions" and not source.baseline
    return source.kind if source.kind in BLOCK_KINDS and not partial else None


def _estimate(parts: Sequence[_Part]) -> int:
    return _OVERHEAD + sum(
        _estimate(part.content)
        if part.content
        else _OVERHEAD + _quarter(part.text) + _quarter(part.name) + _quarter(part.arguments)
        for part in parts
    )


def _quarter(text: str) -> int:
    """DSH's own estimate: one token for every four UTF-16 units."""
    return (length(text) + 3) // 4
