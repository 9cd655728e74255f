"""Finds the text that another one was copied from, in time linear in their total size."""

import re
from collections import Counter
from itertools import pairwise

Shingles = frozenset[int]

_FIRST_IDEOGRAPH = "\u2e80"
_ONLY_WORDS = bytes(n if chr(n).isalnum() or n == ord("_") else ord(" ") for n in range(256))
_CANDIDATES = 3


def words(text: str) -> list[str]:
    """The text's words, in lower case and without punctuation. A Chinese character is a word."""
    if text.isascii():  # The same words as below, in a third of the time.
        return text.encode().lower().translate(_ONLY_WORDS).decode().split()
    return [part for word in re.findall(r"\w+", text.lower()) for part in _parts(word)]


def _parts(word: str) -> list[str]:
    if word.isascii() or max(word) < _FIRST_IDEOGRAPH:
        return [word]
    return re.findall(r"[a-z0-9_]+|.", word)


def shingles(text: str) -> Shingles:
    """A hash of each pair of neighbouring words."""
    return frozenset(map(hash, pairwise(words(text))))


def likeness(one: Shingles, other: Shingles) -> float:
    """Dice's coefficient, from 0 to 1."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


class Index:
    """Maps each shingle to the first text that has it, so many similar texts stay cheap."""

    def __init__(self) -> None:
        self._texts: list[Shingles] = []
        self._owners: dict[int, int] = {}

    def add(self, text: Shingles) -> None:
        self._owners.update(dict.fromkeys(text.difference(self._owners), len(self._texts)))
        self._texts.append(text)

    def closest(self, text: Shingles, floor: float) -> tuple[float, int] | None:
        """The likeness and position of the nearest text, if it reaches `floor`."""
        known = self._owners.keys() & text
        if 2 * len(known) < floor * (len(known) + len(text)) or not known:
            return None
        votes = Counter(sorted(map(self._owners.__getitem__, known)))  # Sorted, to break ties.
        scored = ((likeness(text, self._texts[n]), n) for n, _ in votes.most_common(_CANDIDATES))
        best = max(scored, key=lambda pair: pair[0])
        return best if best[0] >= floor else None
