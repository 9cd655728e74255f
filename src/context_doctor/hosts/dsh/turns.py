"""Counts each turn of a conversation as DeepSeek's published encoder writes it."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from context_doctor.hosts.dsh.framing import Schema, is_v4, price_tools, to_json
from context_doctor.hosts.dsh.tokens import count

# Each of these is one token in a reply, and ordinary text anywhere else.
_GROUNDING = "<｜/?(?:ref|box|point|polygon)｜>"
_V4_EFFORT_LINES = {"low": 0, "max": 92}
_MARKER = None  # A special token between pieces of text, which are tokenized separately.
MARKER_TOKENS = 1
_TOKEN_EDGE = r"(?<=\S)(?= )|(?<=\n)(?=\S)"  # No token spans such a place.

_Pieces = Iterator[str | None]


class Call(NamedTuple):
    name: str
    arguments: str  # As the model wrote them; usually valid JSON.


class Turn(NamedTuple):
    """One message, as it reaches the provider."""

    role: Literal["system", "user", "tool", "assistant"]
    text: str
    reasoning: str = ""
    calls: tuple[Call, ...] = ()


class Framing(NamedTuple):
    """The request settings that affect its token count."""

    model: str
    tools: Sequence[Schema] = ()
    effort: str | None = None  # "off" turns thinking off.
    reparsed: bool = False  # The host sends a call's arguments as JavaScript has parsed them.

    @property
    def style(self) -> tuple[object, ...]:
        """The settings that decide a turn's token count. Equal styles give equal counts."""
        return is_v4(self.model), bool(self.tools), self.effort, self.reparsed

    @property
    def opening_tokens(self) -> int:
        """The start marker, the line on reasoning effort and the reply marker."""
        if is_v4(self.model):
            opening = 0 if self.effort == "off" else _V4_EFFORT_LINES.get(self.effort or "", 79)
        else:
            opening = 1 + (0 if self.effort == "off" else 25)
        return 3 + opening

    def fixed_tokens(self, system: str) -> int:
        """Tokens outside the turns: the opening, the system prompt and the tools."""
        tools = price_tools(self.tools, self.model, system).tokens
        return self.opening_tokens + count(system) + tools

    def turn_tokens(self, turns: Sequence[Turn]) -> int:
        """What `turns` add to a prompt that ends before a reply or after one."""
        return _count(self._conversation(turns))

    def reply_tokens(self, turn: Turn) -> tuple[int, int, int]:
        """The tokens of a reply's text with its markers, of its reasoning, and of its calls."""
        text = _count(self._reply(Turn(turn.role, turn.text)))
        reasoning = _count(_grounded(turn.reasoning)) if self._keeps_reasoning else 0
        end = Turn(turn.role, _last_word(turn.text))
        calls = _count(self._reply(end._replace(calls=turn.calls))) - _count(self._reply(end))
        return text, reasoning, calls

    @property
    def _keeps_reasoning(self) -> bool:
        return bool(self.tools) and self.effort != "off"

    def _conversation(self, turns: Sequence[Turn]) -> _Pieces:
        spoken = (turn for turn in turns if turn.role != "system")
        for replies, run in groupby(spoken, key=lambda turn: turn.role == "assistant"):
            if replies:
                for turn in run:
                    yield from self._reply(turn)
            else:
                yield from (_MARKER, "\n\n".join(map(input_text, run)))
        for turn in turns:
            if turn.role == "system":
                yield from (_MARKER, turn.text)

    def _reply(self, turn: Turn) -> _Pieces:
        yield _MARKER
        if self._keeps_reasoning:
            yield _MARKER
            yield from _grounded(turn.reasoning)
        yield _MARKER
        yield from _grounded(turn.text)
        if turn.calls:
            yield from self._calls(turn.calls)
        yield _MARKER

    def _calls(self, calls: Iterable[Call]) -> _Pieces:
        v4 = is_v4(self.model)
        group, gap = ("tool_calls", "") if v4 else (" calls", " ")
        yield from ("\n\n<", _MARKER, f"{group}>\n")
        for call in calls:
            yield from ("<", _MARKER, f'{gap}invoke name="{call.name}">\n')
            arguments = self._arguments(call)
            for name, value in arguments.items():
                plain = isinstance(value, str)
                opening = f'{gap}parameter name="{name}" string="{str(plain).lower()}">'
                yield from ("<", _MARKER, opening, value if plain else to_json(value, self.model))
                yield from ("</", _MARKER, f"{gap}parameter>\n")
            yield from ("</" if arguments or v4 else "\n</", _MARKER, f"{gap}invoke>\n")
        yield from ("</", _MARKER, f"{group}>")

    def _arguments(self, call: Call) -> Schema:
        try:
            arguments = json.loads(call.arguments, parse_float=_number if self.reparsed else float)
        except (ValueError, RecursionError):
            arguments = None
        if isinstance(arguments, dict):
            return arguments
        return {} if self.reparsed else {"arguments": call.arguments}


def join(end: str | None, turn: Turn) -> tuple[int, str]:
    """What a user's message or a result adds besides its text, and the new `end`.

    `end` is the last word of the run of such messages that it joins, or None if it starts one.
    """
    text = input_text(turn)
    if end is None:
        return MARKER_TOKENS, _last_word(text)
    start = re.split(_TOKEN_EDGE, text, maxsplit=1)[0]
    tokens = count(f"{end}\n\n{start}") - count(end) - count(start)
    return tokens, _last_word(f"{end}\n\n{text}")


def _last_word(text: str) -> str:
    before = re.match(f"(?s).*(?:{_TOKEN_EDGE})", text)
    return text[before.end() :] if before else text


def _count(pieces: _Pieces) -> int:
    runs = groupby(pieces, key=lambda piece: piece is _MARKER)
    return sum(
        len(list(run)) if marks else count("".join(filter(None, run))) for marks, run in runs
    )


def _number(text: str) -> float:
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 1e21 else value


def input_text(turn: Turn) -> str:
    return f"<tool_result>{turn.text}</tool_result>" if turn.role == "tool" else turn.text


def _grounded(text: str) -> _Pieces:
    first, *rest = re.split(_GROUNDING, text)
    yield first
    for piece in rest:
        yield from (_MARKER, piece)
