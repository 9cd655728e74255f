"""What fills a conversation: the values, and the accumulator that each host's reader feeds.

Nothing here holds a conversation's text. Sizes are in tokens.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from heapq import nlargest
from typing import Literal, NamedTuple, get_args

from msgspec.structs import replace

from context_doctor.core.model import Value

PartKind = Literal[
    "user",
    "reply",
    "reasoning",
    "tool-call",
    "tool-result",
    "skill",  # The body of a skill that was loaded.
    "summary",
    "note",  # Added by the host or a hook as the conversation goes on, such as a reminder.
    "remainder",  # Billed, but not found in the log.
]

_LISTED = 10
_TARGET_CHARACTERS, _SCANNED_CHARACTERS, _PATH_CHARACTERS = 80, 2_000, 4_096
_QUOTED = r""" "(?:\\.|[^"\\])*"? | '[^']*'? """
# The parts of a shell command that can hold free text.
_FREE_TEXT = rf"""(?x)
    (?P<quoted> {_QUOTED} )
  | (?P<lead> \b(?:echo|printf)\s ) (?: {_QUOTED} | [^;&|>)\s] | \s(?![;&|>]) )*
  | (?<!\S) \# .*
"""


class Group(Value, frozen=True):
    kind: PartKind
    tokens: int


class Results(Value, frozen=True):
    """The combined results of one tool's calls for one file or command."""

    tool: str
    target: str  # A path, or a masked and shortened command; empty if the call has neither.
    count: int
    tokens: int


class Conversation(Value, frozen=True):
    groups: tuple[Group, ...] = ()  # Largest first, as are the next two.
    heaviest: tuple[Results, ...] = ()
    repeated_reads: tuple[Results, ...] = ()  # Files that were read more than once.
    growth: tuple[int, ...] = ()  # What each turn added and is still carried, oldest first.

    def fitted(self, tokens: int) -> "Conversation":
        """Make the groups add up to `tokens`: add a remainder, or scale down counts that exceed it.

        Counts exceed the bill where they are estimates.
        """
        counted = sum(group.tokens for group in self.groups)
        if counted <= tokens:
            rest = Group("remainder", tokens - counted)
            return replace(self, groups=_largest_first([*self.groups, rest]))

        def scaled(size: int) -> int:
            return size * tokens // counted

        def rows(results: tuple[Results, ...]) -> tuple[Results, ...]:
            return tuple(replace(r, tokens=size) for r in results if (size := scaled(r.tokens)))

        first, *others = (replace(group, tokens=scaled(group.tokens)) for group in self.groups)
        first = replace(first, tokens=tokens - sum(group.tokens for group in others))
        return Conversation(
            _largest_first([first, *others]),
            rows(self.heaviest),
            rows(self.repeated_reads),
            tuple(map(scaled, self.growth)) if tokens else (),
        )


class Call(NamedTuple):
    """The tool call to which a result belongs."""

    tool: str
    path: str = ""
    command: str = ""  # As the model wrote it. It is masked before it is shown.
    reads: bool = False  # The result is the content of `path`.


class _Part(NamedTuple):
    kind: PartKind
    tokens: int
    turn: int
    key: Hashable
    call: Call | None


class Contents:
    """The parts that the next request carries, apart from the resident context."""

    def __init__(self) -> None:
        self._turn = 0
        self._clear()

    def _clear(self) -> None:
        """Reset the running totals. They spare a live update a pass over every part."""
        self._parts: list[_Part] = []
        self._kinds, self._turns = Counter[PartKind](), Counter[int]()
        self._sizes, self._counts = Counter[Call](), Counter[Call]()
        self._repeated: dict[Call, None] = {}

    def start_turn(self) -> None:
        self._turn += 1

    def add(
        self, kind: PartKind, tokens: int, *, call: Call | None = None, key: Hashable = None
    ) -> None:
        """Add a part.

        A tool result needs its `call`. `key` names the part's message for `retain`.
        """
        call = call._replace(command="") if call and call.path else call
        self._take(_Part(kind, tokens, self._turn, key, call))

    def _take(self, part: _Part) -> None:
        self._parts.append(part)
        self._kinds[part.kind] += part.tokens
        self._turns[part.turn] += part.tokens * (part.kind != "summary")
        if call := part.call:
            self._sizes[call] += part.tokens
            self._counts[call] += 1
            if call.reads and self._counts[call] > 1:
                self._repeated[call] = None

    def retain(self, keep: Callable[[Hashable], bool]) -> None:
        """Drop the parts whose key fails the test, as a compaction does."""
        kept = [part for part in self._parts if keep(part.key)]
        if len(kept) < len(self._parts):
            self._clear()
            for part in kept:
                self._take(part)

    @property
    def tokens(self) -> int:
        return self._kinds.total()

    def conversation(self) -> Conversation:
        kinds, sizes, counts = self._kinds, self._sizes, self._counts

        def listed(calls: Iterable[Call]) -> tuple[Results, ...]:
            top = nlargest(_LISTED, calls, key=sizes.__getitem__)
            return tuple(Results(c.tool, _target(c), counts[c], sizes[c]) for c in top)

        return Conversation(
            groups=_largest_first(Group(kind, kinds[kind]) for kind in get_args(PartKind)),
            heaviest=listed(sizes),
            repeated_reads=listed(self._repeated),
            growth=tuple(filter(None, self._turns.values())),
        )


def _largest_first(groups: Iterable[Group]) -> tuple[Group, ...]:
    return tuple(sorted((g for g in groups if g.tokens), key=lambda group: -group.tokens))


def _target(call: Call) -> str:
    """The call's path, or its command's first line: later lines often hold a file's text."""
    from context_doctor.core.secrets import mask_name, mask_strictly

    if call.path:
        return mask_name(call.path[:_PATH_CHARACTERS])
    first, _, rest = call.command.strip().partition("\n")
    if len(first) > _SCANNED_CHARACTERS:  # Whole words only: half a secret would not be masked.
        first, rest = first[:_SCANNED_CHARACTERS].rpartition(" ")[0], "more"
    line = re.sub(_FREE_TEXT, _without_text, " ".join(mask_strictly(first).split())).strip()
    cut = bool(rest) or len(line) > _TARGET_CHARACTERS
    return line[: _TARGET_CHARACTERS - 1].removesuffix("…") + "…" if cut else line


def _without_text(match: re.Match[str]) -> str:
    """Leave out a comment, what is printed, and a quoted phrase such as a commit message."""
    if quoted := match["quoted"]:
        return quoted if quoted.isascii() and " " not in quoted else f"{quoted[0]}…{quoted[0]}"
    return f"{match['lead']}…" if match["lead"] else ""
