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
from context_doctor.core.secrets.lines import secret_lines
from context_doctor.core.sections import Section, split_sections
from context_doctor.core.tokens import count

_LEAST_SAVING = 60  # In tokens. A smaller one is not worth a file.
_LARGE = 2_500  # In tokens. The model should not have to read more to find one fact.
_LEAST_SHARE = 0.15  # Of the section. All that stays is then in two files.
_DIFF_CONTEXT = 3
_POINTER = rf"\]\([./]*{FOLDER}/"


class Candidate(NamedTuple):
    path: str
    section: Section
    kind: Kind
    rule_share: float
    tokens: int
    saving: int  # In one copy of the file.


def obstacle(mover: Mover, path: str, section: Section) -> Phrase | None:
    """Why the section must stay, here or in a twin."""
    if not (directory_of(path) or is_rule(path)):
        return IMPORTED
    for file, copy in mover.copies(path, section).items():
        text = mover.text(file)
        if any(r.start < copy.end and copy.start < r.stop for r in generated_regions(text)):
            return GENERATED
        after = copy.line + text.count("\n", copy.start, copy.end) - 1
        shown = range(copy.line - 1 - _DIFF_CONTEXT, after + _DIFF_CONTEXT + 1)
        if lines := [line + 1 for line in secret_lines(text) if line in shown]:
            return Phrase(
                f"A diff would print line {min(lines)}, which seems to hold a secret.",
                f"diff 会显示第 {min(lines)} 行，而该行疑似含有密钥。",
            )
    return None


def price(mover: Mover, path: str, section: Section, vocabulary: Vocabulary) -> Candidate:
    text = mover.text(path)
    parts = subtree(text, section)
    before = count(text[section.start : section.end], vocabulary)
    saving = before - count(mover.remainder(path, section), vocabulary)
    return Candidate(path, section, kind_of_content(parts), rule_share(parts), before, saving)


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

        if kind_of_content(parts) == "rules" or re.search(_POINTER, own):
            return divided()
        if is_title and parts[0].size * 2 < len(own):  # The introduction stays.
            return divided()
        whole = price(mover, path, section, vocabulary)
        least = max(_LEAST_SAVING, min(_LARGE, whole.tokens) * _LEAST_SHARE)
        if whole.saving < least or obstacle(mover, path, section):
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
