"""Compares two versions of an instruction file, section by section."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from context_doctor.core.model import Vocabulary
from context_doctor.edits.moves.signs import has_hard_rule
from context_doctor.features.check.sections import Priced, priced_sections
from context_doctor.features.check.texts import Texts, bare_words, statements

_REWORDED = 0.6  # The share of its words that a reworded line keeps.
_COMMON = 50  # A word in more new lines than this is too common to identify one.
_NEGATION = (
    r"(?i)(?<![a-z-])(?:never|not?|cannot|dont|avoid|refrain|forbid\w*|prohibited|banned"
    r"|disallowed)(?![a-z-])|n['’]t|[不勿禁别別忌❌🚫⛔✗]|杜绝"
)


class SectionDiff(NamedTuple):
    before: Priced | None
    after: Priced | None
    reordered: bool
    missing: dict[str, int]  # The old lines that the file no longer has, with their numbers.

    @property
    def tokens(self) -> int:
        return (self.after.tokens if self.after else 0) - (self.before.tokens if self.before else 0)


def changed_sections(old: str, new: str, vocabulary: Vocabulary) -> Iterator[SectionDiff]:
    before, after = priced_sections(old, vocabulary), priced_sections(new, vocabulary)
    partners, is_sent = _partners(before, after), Texts([new])
    in_order = _longest_rise([partners[n] for n in sorted(partners)])
    for number, section in enumerate(before):
        partner = after[partners[number]] if number in partners else None
        reordered = partner is not None and partners[number] not in in_order
        if reordered or partner is None or partner.text.strip() != section.text.strip():
            missing = {
                line: section.line + offset - 1
                for line, offset in statements(_body(section)).items()
                if not is_sent.has_words(line)
            }
            yield SectionDiff(section, partner, reordered, missing)
    paired = set(partners.values())
    yield from (SectionDiff(None, s, False, {}) for n, s in enumerate(after) if n not in paired)


def _body(section: Priced) -> str:
    """The section's text with its heading line blanked, so that line numbers stay right."""
    return re.sub(r"\A.*", "", section.text) if section.level else section.text


def _partners(before: list[Priced], after: list[Priced]) -> dict[int, int]:
    """Pairs sections by their whole text, else by heading, else by the text under the heading."""
    partners: dict[int, int] = {}
    keys: list[Callable[[Priced], Hashable]] = [
        lambda section: section.text.strip(),
        lambda section: section.heading,
        lambda section: _body(section).strip() or section,
    ]
    for key in keys:
        taken, waiting = set(partners.values()), defaultdict(list)
        for number in reversed(range(len(after))):
            if number not in taken:
                waiting[key(after[number])].append(number)
        for number, section in enumerate(before):
            if number not in partners and (candidates := waiting.get(key(section))):
                partners[number] = candidates.pop()
    return partners


def _longest_rise(numbers: list[int]) -> set[int]:
    """The longest increasing subsequence. The sections outside it are those that moved."""
    tails: list[int] = []
    previous: dict[int, int | None] = {}
    for number in numbers:
        length = bisect_left(tails, number)
        previous[number] = tails[length - 1] if length else None
        tails[length : length + 1] = [number]
    rise, last = set(), tails[-1] if tails else None
    while last is not None:
        rise.add(last)
        last = previous[last]
    return rise


class Rewordings:
    """Indexes a file's added lines, to tell a reworded line from a removed one."""

    def __init__(self, old: str, new: str) -> None:
        known = statements(old)
        self._holders: dict[str, list[str]] = defaultdict(list)
        for line in statements(new):
            for word in () if line in known else _vocabulary(line):
                self._holders[word].append(line)

    def of(self, line: str) -> list[str]:
        """The new lines that keep most of this one's words, the closest first."""
        own = _vocabulary(line)
        rare = (lines for word in own if len(lines := self._holders.get(word, [])) <= _COMMON)
        return [
            match
            for match, _ in Counter(new for lines in rare for new in lines).most_common(3)
            if len(own & _vocabulary(match)) >= _REWORDED * len(own)
        ]


def keeps_force(old: str, new: str) -> bool:
    """Whether a rewording leaves a hard rule hard, a ban a ban, and a duty a duty."""
    if not has_hard_rule(old):
        return True
    return has_hard_rule(new) and bool(re.search(_NEGATION, old)) == bool(re.search(_NEGATION, new))


def _vocabulary(line: str) -> set[str]:
    return set(bare_words(line.lower()))
