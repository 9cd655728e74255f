"""What each section of an instruction file holds, and what it costs."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from context_doctor.core.blocks import Block, split_blocks
from context_doctor.core.model import Vocabulary
from context_doctor.core.sections import Section, split_sections
from context_doctor.core.tokens import count
from context_doctor.edits.moves.outline import between, ending_by
from context_doctor.edits.moves.signs import (
    concerns_every_task,
    gives_advice,
    has_hard_rule,
    heads_an_overview,
    heads_conventions,
    heads_hard_rules,
    is_foreign,
    is_habit,
    sets_a_persona,
)
from context_doctor.edits.moves.staying import announces_rules, staying

Kind = Literal["reference", "mixed", "rules"]

# Shares of a section's characters. Advice counts half as much as a hard rule.
_MOST_IN_REFERENCE, _LEAST_IN_RULES = 0.15, 0.7
_LONG_BLOCK, _OPENING, _LONGEST_HABIT, _ALL_HABITS = 400, 600, 120, 600  # In characters.


class Content(NamedTuple):
    """A section's own text, without its heading and subsections."""

    section: Section
    blocks: Sequence[Block]
    staying: dict[int, str]  # By index in `blocks`: what a move leaves in place.
    size: int
    rule_size: int
    is_for_every_task: bool = False


class SectionCost(NamedTuple):
    section: Section
    tokens: int  # Of its heading and own text, so a file's sections add up.
    kind: Kind


def price_sections(text: str, vocabulary: Vocabulary) -> list[SectionCost]:
    """Every section in order, after any text that comes before the first heading."""
    return [
        SectionCost(part.section, count(own, vocabulary), kind_of_content([part]))
        for part in contents(text)
        if (own := text[part.section.start : part.section.own_end])
    ]


def kind_of_content(parts: Iterable[Content]) -> Kind:
    share = rule_share(parts)
    if share <= _MOST_IN_REFERENCE:
        return "reference"
    return "rules" if share >= _LEAST_IN_RULES else "mixed"


def rule_share(parts: Iterable[Content]) -> float:
    sizes, rule_sizes = zip(*((part.size, part.rule_size) for part in parts), strict=True)
    return float(sum(rule_sizes) / max(1, sum(sizes)))


def contents(text: str) -> list[Content]:
    """The `Content` of each section in `split_sections(text)`."""
    return [_content(text, section) for section in split_sections(text)]


def subtree(text: str, section: Section) -> list[Content]:
    """The `Content` of the section and of its subsections.

    A subsection that every task needs stays whole, unless the section itself is such.
    """
    inside = between(split_sections(text), section.start, section.end)
    parts = [_content(text, ending_by(each, section.end)) for each in inside]
    return [
        part._replace(staying=_all_of(part.blocks))
        if part.is_for_every_task and not parts[0].is_for_every_task
        else part
        for part in parts
    ]


def _all_of(blocks: Sequence[Block]) -> dict[int, str]:
    return {n: block.text for n, block in enumerate(blocks)}


@lru_cache(maxsize=4096)
def _content(text: str, section: Section) -> Content:
    blocks = _own_blocks(text, section)
    size = sum(len(block.text) for block in blocks)
    words = "\n".join(block.text for block in blocks if block.kind != "code")
    is_hard = any(map(heads_hard_rules, section.headings)) or _is_announced(text, section)
    if is_hard or is_foreign(words):
        return Content(section, blocks, _all_of(blocks), size, size)
    kept = staying(blocks, [*_introduction(section, blocks), *_habits(section, blocks)])
    # A title such as "Security toolkit" says nothing about the sections under it.
    headings = section.headings[1:] if len(section.headings) > 2 else section.headings[-1:]
    if any(map(concerns_every_task, headings)) or sets_a_persona(words):
        return Content(section, blocks, kept, size, size, is_for_every_task=True)
    rule_size = sum(_rule_size(block, kept.get(n)) for n, block in enumerate(blocks))
    return Content(section, blocks, kept, size, rule_size)


def _own_blocks(text: str, section: Section) -> list[Block]:
    blocks, end = between(split_blocks(text), section.body, section.own_end), section.own_end
    if blocks and blocks[-1].end > end:  # Markdown lets a tag continue a paragraph or an item.
        blocks[-1] = replace(blocks[-1], end=end, text=text[blocks[-1].start : end].rstrip())
    return blocks


def _is_announced(text: str, section: Section) -> bool:
    return any(r.start <= section.start < r.stop for r in _announced(text))


@lru_cache(maxsize=16)
def _announced(text: str) -> list[range]:
    parents = (s for s in split_sections(text) if s.own_end < s.end)
    return [range(s.own_end, s.end) for s in parents if announces_rules(_own_blocks(text, s))]


def _introduction(section: Section, blocks: Sequence[Block]) -> list[int]:
    """The short paragraph that says what the project is, which every task needs."""
    opens = blocks and blocks[0].kind == "paragraph" and len(blocks[0].text) <= _OPENING
    if not opens or not 0 < len(section.headings) <= 2 or blocks[0].text.endswith((":", "：")):
        return []
    return [0] if heads_an_overview(section.headings[-1]) else []


def _habits(section: Section, blocks: Sequence[Block]) -> list[int]:
    """The short everyday rules, such as "Use pnpm", which stay when the section moves.

    A few cost little. A long list of them is a style guide, and is moved.
    """
    short = {
        n: block
        for n, block in enumerate(blocks)
        if block.kind in ("item", "paragraph") and len(block.text) <= _LONGEST_HABIT
        if not block.text.rstrip("*").endswith((":", "：")) and not block.text[0].isdigit()
    }
    choices = [[n for n, block in short.items() if is_habit(block.text)]]
    if section.headings and heads_conventions(section.headings[-1]):
        choices.insert(0, [n for n in short if short[n].kind == "item" or n in choices[0]])
    return next((c for c in choices if sum(len(short[n].text) for n in c) <= _ALL_HABITS), [])


def _rule_size(block: Block, kept: str | None) -> int:
    if kept and len(kept) > _LONG_BLOCK:  # One "never" does not make a long account a rule.
        rules = filter(has_hard_rule, re.split(r"(?<=[.!?])\s|[。！]", kept))
        return min(len(kept), max(_LONG_BLOCK, sum(map(len, rules))))
    if kept:
        return len(kept)
    is_advice = block.kind in ("paragraph", "item") and gives_advice(block.text)
    return len(block.text) // 2 if is_advice else 0
