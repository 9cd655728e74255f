"""Tells whether two similar passages say the same, disagree, or are about different things."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal, TypeVar

from context_doctor.core.model import Value
from context_doctor.rules.similarity import words

Relation = Literal["same", "negation", "number", "command", "parallel"]
Bag = TypeVar("Bag", frozenset[str], Counter[str])

_CODE = r"`([^`]++)`"
_ADDRESS = (
    r"\]\([^\s()]*+\)|https?://[!-~]*+"
    r"|(?a:(?<![\w./-])(?:[\w.-]++/)++[\w-]++\.[a-z]{1,4}\b)"  # A file's path without backticks.
)
_NUMBER = r"(?<![A-Za-z0-9_.])[0-9]++(?:[.,][0-9]++)*+"
_TICKET = r"\([^()]{0,60}?(?:#|\b[A-Z]{2,10}-)[0-9][^()]{0,60}\)"  # An aside: (see ABC-12).
_COMMAND = r"[a-z][a-z0-9-]*+|[a-z./][\w./-]*+ .+"
_LABEL = r"\*\*[^*]{1,60}\*\*|[^:：`]{1,60}(?:: |：)"
_NEGATIONS = frozenset(
    ("not", "no", "never", "cannot", "without", "avoid", "不", "禁", "勿", "别", "无", "没")
)
# Words that replace or accompany a negation, as "always" and "must" do. "No X" is "Do not use X".
_MODALS = frozenset(
    ("always", "must", "should", "shall", "do", "does", "can", "may", "will", "please", "to", "use")
) | frozenset("要得能应该可以必须需请严止切务允许始终总是")
_COUNTS = {
    word: str(value)
    for value, word in enumerate(("two", "three", "four", "five", "six", "seven", "eight"), 2)
}
_RUNNERS = frozenset(("npm", "pnpm", "yarn", "bun", "npx", "bunx", "pip", "uv", "poetry"))


class _Statement(Value, frozen=True):
    prose: frozenset[str]  # Its words, but for those that the other fields hold.
    denied: frozenset[tuple[str, ...]]  # The three words after each negation.
    affirmed: frozenset[tuple[str, ...]]
    numbers: Counter[str]
    commands: Counter[str]
    names: frozenset[str]  # Paths, addresses and identifiers.


def prose_length(text: str) -> float:
    """The length in words, without code and addresses. Two Chinese characters count as a word."""
    return sum(1 if w < "\u2e80" else 0.5 for w in words(re.sub(f"{_CODE}|{_ADDRESS}", " ", text)))


def relate(one: str, other: str, *, topic: list[str], siblings: bool) -> Relation:
    """How two passages relate.

    `topic` has the words of `one`'s folder and heading. `siblings` says that they share a list.
    """
    a, b = _read(one), _read(other)
    reworded = _swapped(a.prose, b.prose)
    short = min(prose_length(one), prose_length(other)) < 20
    if _swapped(a.names, b.names) and (short or siblings):
        return "parallel"
    if siblings and _swapped(_label(one), _label(other)):
        return "parallel"
    if reworded and (siblings or not _stems(topic).isdisjoint(_stems(a.prose - b.prose))):
        return "parallel"
    relation: Relation = "same"
    if (a.denied - b.denied) & b.affirmed or (b.denied - a.denied) & a.affirmed:
        relation = "negation"
    elif _swapped(a.commands, b.commands):
        relation = "command"
    elif _swapped(a.numbers, b.numbers):
        relation = "number"
    # "Unit tests get 5 seconds" and "Browser tests get 60 seconds" are both true.
    return "parallel" if relation != "same" and reworded and short else relation


def _label(text: str) -> frozenset[str]:
    """What a list item is about, if it opens with that in bold or before a colon."""
    match = re.match(_LABEL, text)
    return frozenset(words(match[0] if match else "")) - _NEGATIONS - _MODALS


def _stems(found: Iterable[str]) -> set[str]:
    return {word[:6] for word in found if len(word) > 3}


def _swapped(one: Bag, other: Bag) -> bool:
    """Whether each has something that the other lacks. An addition alone contradicts nothing."""
    return bool(one - other and other - one)


def _read(text: str) -> _Statement:
    text = _spelled_out(text)
    spans = [span.strip() for span in re.findall(_CODE, text)]
    commands = [span for span in spans if re.fullmatch(_COMMAND, span)]
    names = {span for span in spans if not re.fullmatch(_NUMBER, span)}.difference(commands)
    prose = words(re.sub(f"{_CODE}|{_ADDRESS}|{_NUMBER}", " ", text))
    numbers = re.findall(_NUMBER, re.sub(_TICKET, " ", text))
    denied, affirmed = _polarity(words(text))
    return _Statement(
        prose=frozenset(prose) - _NEGATIONS - _MODALS - _RUNNERS - _COUNTS.keys(),
        denied=denied,
        affirmed=affirmed,
        numbers=Counter(numbers + [_COUNTS[w] for w in prose if w in _COUNTS]),
        commands=Counter(commands + [word for word in prose if word in _RUNNERS]),
        names=frozenset(names.union(re.findall(_ADDRESS, text))),
    )


def _spelled_out(text: str) -> str:
    return re.sub(r"(?i)\b(?:ca|wo|([a-z]+?))n['’]t\b", r"\1 not", text).replace("避免", "不")


def _polarity(found: list[str]) -> tuple[frozenset[tuple[str, ...]], frozenset[tuple[str, ...]]]:
    plain: list[str] = []
    after_negation = set()
    for word in found:
        if word in _NEGATIONS:
            after_negation.add(len(plain))
        elif word not in _MODALS:
            plain.append(word)
    starts = [tuple(plain[n : n + 3]) for n in range(len(plain) + 1)]
    denied = frozenset(starts[n] for n in after_negation)
    return denied, frozenset(starts) - denied
