"""The priced pieces of one request's resident context."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from context_doctor.core.model import (
    Phrase,
)
from context_doctor.hosts.claude.log.pieces import Entry, Piece, Pricer, family_of
from context_doctor.hosts.claude.log.thread import HOOKS, Attached, HookOutput, Sent
from context_doctor.hosts.claude.stock import Family

_SCHEMAS = Phrase("the system prompt and tool schemas", "系统提示词和工具定义")
_FILES = Phrase("instruction files", "指令文件")
_LISTING = Phrase("the skill listing", "技能列表")


class Priced(NamedTuple):
    attached: Attached
    piece: Piece


class Resident:
    def __init__(self, sent: Sent, pricer: Pricer, before: "Resident | None" = None) -> None:
        """`before` is an earlier request of the session, whose prices are used again."""
        self.sent, self._pricer = sent, pricer
        self.family: Family = family_of(sent.model)
        vocabulary = self.family.vocabulary
        self.shape = pricer.shape(sent.shape, vocabulary) if sent.shape else Piece(b"")
        priced = before.pieces if before and before.family is self.family else ()
        known = {id(each.attached): each for each in priced}
        self.pieces: list[Priced] = [
            known.get(id(each)) or Priced(each, pricer.attachment(each, vocabulary))
            for each in sent.attached
        ]

    @property
    def tokens(self) -> int:
        schemas = sum(tool.tokens for tool in self.shape.tools)
        attached = sum(piece.tokens for _, piece in self.pieces)
        return self.shape.tokens + schemas + attached + self._hook_tokens()

    def hook_pieces(self) -> list[Piece]:
        late = [self._price(output) for output in _newest_first(self.sent.hooks)]
        return self.of_kind(*HOOKS) + late[::-1]

    def _price(self, output: HookOutput) -> Piece:
        return self._pricer.attachment(output.attached, self.family.vocabulary)

    def _hook_tokens(self) -> int:
        """The tokens of all hook output so far.

        Totals are cached, so only new output is counted.
        """
        new = takewhile(lambda output: output.total is None, _newest_first(self.sent.hooks))
        for output in reversed(list(new)):
            output.total = self._price(output).tokens + _total(output.earlier)
        return _total(self.sent.hooks)

    @property
    def lacks(self) -> tuple[Phrase, ...]:
        if self.sent.shape:
            return ()
        kinds = {attached.kind for attached in self.sent.attached}
        missing = {_FILES: "instructions", _LISTING: "skill_listing"}
        return (_SCHEMAS, *(what for what, kind in missing.items() if kind not in kinds))

    def of_kind(self, *kinds: str) -> list[Piece]:
        return [piece for attached, piece in self.pieces if attached.kind in kinds]

    def listed(self, kind: str) -> list[Entry]:
        """The entries that are in effect after all additions and removals of this kind."""
        entries: dict[str, Entry] = {}
        for piece in self.of_kind(kind):
            for name in piece.removed:
                entries.pop(name, None)
            entries.update((entry.name, entry) for entry in piece.entries)
        return list(entries.values())


def _newest_first(output: HookOutput | None) -> Iterator[HookOutput]:
    while output:
        yield output
        output = output.earlier


def _total(output: HookOutput | None) -> int:
    return (output.total or 0) if output else 0
