"""Finds the sections that are worth moving, and those that must not move."""

import re
from collections.abc import Iterable

from context_doctor.core.model import Phrase, Value, Vocabulary
from context_doctor.core.secrets.lines import secret_lines
from context_doctor.core.sections import Section, split_sections
from context_doctor.core.tokens import count
from context_doctor.edits.generated import GENERATED, generated_regions
from context_doctor.edits.moves.content import Kind, kind_of_content, rule_share, subtree
from context_doctor.edits.moves.occasions import is_miscellany
from context_doctor.edits.moves.outline import MOST_HEADINGS, outermost, up_to_a_tag
from context_doctor.edits.moves.rewrite import Mover
from context_doctor.edits.moves.signs import FOLDER, heads_an_outline, sets_a_persona
from context_doctor.edits.places import IMPORTED, directory_of, is_rule

_LEAST_SAVING = 60  # In tokens. A smaller one is not worth a file.
_LARGE = 2_500  # In tokens. The model should not have to read more to find one fact.
_LEAST_SHARE = 0.15  # Of the section. All that stays is then in two files.
_ENOUGH_IN_PIECES = 0.75
_FAIR_PIECE = 500  # In tokens. One long file is better than many that are smaller than this.
_DIFF_CONTEXT = 3
_POINTER = rf"\]\([./]*{FOLDER}/"


class Candidate(Value, frozen=True):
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
    if len(split_sections(mover.text(path))) > MOST_HEADINGS + 1:
        return Phrase(
            f"It has over {MOST_HEADINGS:,} headings.", f"它的标题超过 {MOST_HEADINGS:,} 个。"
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


def candidates(
    mover: Mover, path: str, section: Section, vocabulary: Vocabulary
) -> list[Candidate]:
    """The section itself, or some of its subsections. None of them is mostly rules."""
    text = mover.text(path)

    def within(start: int, end: int) -> list[Candidate]:
        inner = outermost(text, start, end)
        return [found for child in inner for found in candidates(mover, path, child, vocabulary)]

    own = up_to_a_tag(text, section)
    parts = subtree(text, own)
    # The subsections of a persona describe it too.
    if sets_a_persona("".join(block.text for block in parts[0].blocks[:1])) and section.level > 1:
        return []
    if heads_an_outline(section.headings[-1]):  # It is of no use in another file.
        return within(section.body, section.end)
    if re.search(_POINTER, text[own.start : own.end]) or kind_of_content(parts) == "rules":
        return within(section.body, section.end)
    whole = price(mover, path, own, vocabulary)
    if whole.saving < max(_LEAST_SAVING, min(_LARGE, whole.tokens) * _LEAST_SHARE):
        return within(section.body, section.end)
    # Pieces are better where one file would be long, or would mostly repeat what stays.
    is_varied = whole.saving > _FAIR_PIECE and is_miscellany(parts)
    if is_varied or whole.saving > _LARGE or whole.saving * 2 < whole.tokens:
        pieces = within(section.body, section.end)
        saving = sum(piece.saving for piece in pieces)
        are_many = not is_varied and saving < (len(pieces) - 2) * _FAIR_PIECE
        if saving >= whole.saving * _ENOUGH_IN_PIECES and not are_many:
            return pieces
    if obstacle(mover, path, own):
        return within(section.body, section.end)
    return [whole, *within(own.end, section.end)]
