"""Tells whether a line occurs in some texts, whatever their spacing and wrapping."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from context_doctor.core.model import InstructionFile

_RUN = 4  # A line was only rewrapped if each run of this many words is in the text.
_CJK = "\u2e80-\ua4cf"  # Written without spaces, so each character counts as a word.
_WORD = rf"[^\W{_CJK}]+|[^\s>]"  # Without `>`, which starts each line of a wrapped quotation.
_NO_STATEMENT = r"\W*|[`~]{3,}\S*|<!--.*-->"  # A rule, a code fence or a comment.


class Texts:
    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = tuple(texts)

    def has_line(self, line: str) -> bool:
        return any(line in statements(text) for text in self.texts)

    def has_words(self, line: str) -> bool:
        """Like `has_line`, but the words may be part of a longer line, or spread over several."""
        if self.has_line(line):
            return True
        own = re.findall(_WORD, line)
        length = min(len(own), _RUN)
        runs = set(_runs(own, length))
        return any(runs <= _runs_of(text, length) for text in self.texts)


@lru_cache(maxsize=256)
def statements(text: str) -> dict[str, int]:
    """Each line with content, its spaces collapsed, and the line number where it first occurs."""
    found: dict[str, int] = {}
    says_nothing = re.compile(_NO_STATEMENT).fullmatch
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        if not says_nothing(line := " ".join(line.split())):
            found.setdefault(line, number)
    return found


def bare_words(text: str) -> list[str]:
    """The words of the text, without punctuation."""
    return re.findall(rf"[^\W{_CJK}]+|\w", text)


def word_runs(text: str) -> list[int]:
    """A hash of each run of four words. These survive rewrapping and changes to a link's path."""
    return list(_runs(bare_words(text), _RUN))


def cut_offset(file: InstructionFile) -> int:
    """Where a host cuts a truncated file's text, moved back to the start of the word."""
    kept = file.sent.removeprefix("\ufeff").rstrip("\ufffd")  # The cut may split a character.
    text, offset = file.text, len(kept)
    while offset and re.fullmatch(rf"[^\W{_CJK}]{{2}}", text[offset - 1 : offset + 1]):
        offset -= 1
    return offset


@lru_cache(maxsize=64)
def _runs_of(text: str, length: int) -> frozenset[int]:
    return frozenset(_runs(re.findall(_WORD, text), length))


def _runs(words: list[str], length: int) -> Iterator[int]:
    return map(hash, zip(*(words[n:] for n in range(length)), strict=False))
