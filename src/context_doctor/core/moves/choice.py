"""Finds the sections that are worth moving, and those that must not move."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from context_doctor.core.generated import GENERATED, generated_regions
from context_doctor.core.model import Phrase, Vocabulary
from context_doctor.core.moves.content import Kind, kind_of_content, rule_share
from context_doctor.core.moves.rewrite import Mover, subtree
from context_doctor.core.moves.signs import FOLDER
from context_doctor.core.repeats import IMPORTED, directory_of, is_rule
from context_doctor.core.sections import Section, split_sections
from context_doctor.core.tokens import count

LEAST_SAVING = 60  # In tokens. A smaller one is not worth a file.
_LARGE = 2_500  # In tokens. The model should not have to read more to find one fact.
_POINTER = rf"\]\([./]*{FOLDER}/"


class Candidate(NamedTuple):
    path: str
    section: Section
    kind: Kind
    rule_share: float
    saving: int  # In one copy of the file.


def obstacle(path: str, text: str, section: Section) -> Phrase | None:
    if not (directory_of(path) or is_rule(path)):
        return IMPORTED
    regions = generated_regions(text)
    if any(region.start < section.end and section.start < region.stop for region in regions):
        return GENERATED
    return None


def price(mover: Mover, path: str, section: Section, vocabulary: Vocabulary) -> Candidate:
    text = mover.text(path)
    parts = subtree(text, section)
    before = count(text[section.start : section.end], vocabulary)
    saving = before - count(mover.remainder(path, section), vocabulary)
    return Candidate(path, section, kind_of_content(parts), rule_share(parts), saving)


def in_order(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Reference sections, the dearest first; then mixed ones, those with fewer rules first."""
    return sorted(
        candidates,
        key=lambda c: (c.kind != "reference" and 1 + int(c.rule_share * 5), -c.saving, c.path),
    )


def candidates(mover: Mover, path: str, vocabulary: Vocabulary) -> list[Candidate]:
    """Sections that do not overlap. One that is mostly rules is never among them."""
    text = mover.text(path)
    outermost = [section for section in split_sections(text) if len(section.headings) == 1]

    def best(section: Section, *, is_title: bool = False) -> list[Candidate]:
        parts, own = subtree(text, section), text[section.start : section.end]
        depth = len(section.headings) + 1
        children = [part.section for part in parts if len(part.section.headings) == depth]

        def divided() -> list[Candidate]:
            return [found for child in children for found in best(child)]

        copies = mover.copies(path, section).items()
        if (
            kind_of_content(parts) == "rules"
            or re.search(_POINTER, own)
            or any(obstacle(file, mover.text(file), copy) for file, copy in copies)
        ):
            return divided()
        if is_title and parts[0].size * 2 < len(own):  # The introduction stays.
            return divided()
        whole = price(mover, path, section, vocabulary)
        if whole.saving < LEAST_SAVING:
            return divided()
        has_rules = any(kind_of_content(subtree(text, child)) == "rules" for child in children)
        if children and (has_rules or whole.saving > _LARGE):
            pieces = divided()
            if sum(piece.saving for piece in pieces) >= whole.saving * 0.75:
                return pieces
        return [whole]

    def is_title(section: Section) -> bool:
        return section is outermost[0] and (section.level == 1 or len(outermost) == 1)

    return [found for section in outermost for found in best(section, is_title=is_title(section))]
