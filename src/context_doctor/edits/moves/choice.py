"""Finds the sections that are worth moving, and those that must not move."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from context_doctor.core.model import Phrase, Vocabulary
from context_doctor.core.secrets.lines import secret_lines
from context_doctor.core.sections import Section, split_sections
from context_doctor.core.tokens import count
from context_doctor.edits.generated import GENERATED, generated_regions
from context_doctor.edits.moves.content import Content, Kind, kind_of_content, rule_share, subtree
from context_doctor.edits.moves.rewrite import Mover
from context_doctor.edits.moves.signs import FOLDER, sets_a_persona
from context_doctor.edits.repeats import IMPORTED, directory_of, is_rule

_LEAST_SAVING = 60  # In tokens. A smaller one is not worth a file.
_LARGE = 2_500  # In tokens. The model should not have to read more to find one fact.
_LEAST_SHARE = 0.15  # Of the section. All that stays is then in two files.
_ENOUGH_IN_PIECES = 0.75
_LONGEST_INTRODUCTION = 2_000  # In characters.
_MOST_HEADINGS = 1_000
_DIFF_CONTEXT = 3
_TAG_LINE = r"(?m)^<(/?)(?!br\b|hr\b)([\w-]+)(?: [^<>\n]*)?(?<!/)>[ \r]*$"
_POINTER = rf"\]\([./]*{FOLDER}/"


class Candidate(NamedTuple):
    path: str
    section: Section
    kind: Kind
    rule_share: float
    tokens: int
    saving: int  # In one copy of the file.


def obstacle(mover: Mover, path: str, section: Section) -> Phrase | None:
    """Why the section cannot be moved from this file or from its identical copy, if it cannot."""
    if not (directory_of(path) or is_rule(path)):
        return IMPORTED
    if len(split_sections(mover.text(path))) > _MOST_HEADINGS + 1:
        return Phrase(
            f"It has over {_MOST_HEADINGS:,} headings.", f"它的标题超过 {_MOST_HEADINGS:,} 个。"
        )
    for file, copy in mover.copies(path, section).items():
        text = mover.text(file)
        if any(r.start < copy.end and copy.start < r.stop for r in generated_regions(text)):
            return GENERATED
        if line := _secret_near(text, copy):
            return Phrase(
                f"A diff would print line {line}, which seems to hold a secret.",
                f"diff 会显示第 {line} 行，而该行疑似含有密钥。",
            )
    return None


def _secret_near(text: str, section: Section) -> int | None:
    """The line of a secret that a diff of the section would print, context lines included."""
    start, end = section.start, section.end
    for _ in range(_DIFF_CONTEXT):
        start, end = (
            text.rfind("\n", 0, max(0, start - 1)) + 1,
            text.find("\n", end) + 1 or len(text),
        )
    lines = secret_lines(text, start, end)
    return section.line - text.count("\n", start, section.start) + min(lines) if lines else None


def price(mover: Mover, path: str, section: Section, vocabulary: Vocabulary) -> Candidate:
    text = mover.text(path)
    parts = subtree(text, section)
    before = count(text[section.start : section.end], vocabulary)
    saving = before - count(mover.remainder(path, section), vocabulary)
    return Candidate(
        path,
        section,
        kind=kind_of_content(parts),
        rule_share=rule_share(parts),
        tokens=before,
        saving=saving,
    )


def in_order(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Sort for moving: reference sections, largest first, then mixed ones, fewest rules first."""
    return sorted(
        candidates,
        key=lambda c: (c.kind != "reference" and 1 + int(c.rule_share * 5), -c.saving, c.path),
    )


def main_sections(text: str) -> list[Section]:
    """The outermost sections. Under a single title, those one level down."""
    sections = split_sections(text)
    outermost = [section for section in sections if len(section.headings) == 1]
    if len(sections) > _MOST_HEADINGS + 1:
        return []
    if not outermost or (outermost[0].level > 1 and len(outermost) > 1):
        return outermost
    title = outermost[0]
    if title.own_end - title.start > max(_LONGEST_INTRODUCTION, (title.end - title.start) / 2):
        return outermost  # The text under the title is too long to be an introduction.
    return [s for s in sections if len(s.headings) == 2 and s.start < title.end] + outermost[1:]


def candidates(
    mover: Mover, path: str, section: Section, vocabulary: Vocabulary
) -> list[Candidate]:
    """The section itself, or some of its subsections. None of them is mostly rules."""
    text = mover.text(path)
    parts, depth = subtree(text, section), len(section.headings) + 1
    children = [part.section for part in parts if len(part.section.headings) == depth]

    def divided() -> list[Candidate]:
        return [found for child in children for found in candidates(mover, path, child, vocabulary)]

    has_pointer = re.search(_POINTER, text[section.start : section.end])
    # The subsections of a persona describe it too.
    if sets_a_persona("".join(block.text for block in parts[0].blocks[:1])) and section.level > 1:
        return []
    if has_pointer or kind_of_content(parts) == "rules" or _crosses_a_tag(parts):
        return divided()
    whole = price(mover, path, section, vocabulary)
    if whole.saving < max(_LEAST_SAVING, min(_LARGE, whole.tokens) * _LEAST_SHARE):
        return divided()
    has_rules = any(kind_of_content(subtree(text, child)) == "rules" for child in children)
    if has_rules or whole.saving > _LARGE:
        pieces = divided()
        if sum(piece.saving for piece in pieces) >= whole.saving * _ENOUGH_IN_PIECES:
            return pieces
    return divided() if obstacle(mover, path, section) else [whole]


def _crosses_a_tag(parts: Iterable[Content]) -> bool:
    """Whether a tag such as `<TESTING>` starts another topic inside the section."""
    prose = "\n".join(b.text for part in parts for b in part.blocks if b.kind != "code")
    unmatched: list[re.Match[str]] = []
    for tag in re.finditer(_TAG_LINE, prose) if "<" in prose else ():
        if tag[1] and unmatched and unmatched[-1].groups() == ("", tag[2]):
            unmatched.pop()
        else:
            unmatched.append(tag)
    return bool(unmatched and re.sub(_TAG_LINE, "", prose[unmatched[0].end() :]).strip())
