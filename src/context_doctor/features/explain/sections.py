"""The sections of an instruction file, for the command and for the panel."""

from collections import defaultdict, deque
from functools import lru_cache

from context_doctor.core.model import InstructionFile, Phrase, Vocabulary
from context_doctor.core.sections import split_sections
from context_doctor.edits.moves.content import price_sections
from context_doctor.edits.moves.names import plain
from context_doctor.features.explain.result import SectionRow
from context_doctor.rules.wording import preview

KIND_NAMES = {
    "reference": Phrase("reference", "参考资料"),
    "mixed": Phrase("mixed", "混合"),
    "rules": Phrase("rules", "规则"),
}


def sections_of(file: InstructionFile, vocabulary: Vocabulary) -> tuple[SectionRow, ...]:
    """The sections of the text that is sent, which add up to the file's tokens."""
    return section_rows(file.text, file.sent, vocabulary)


@lru_cache(maxsize=256)
def section_rows(text: str, sent: str, vocabulary: Vocabulary) -> tuple[SectionRow, ...]:
    """Prices `sent`, from which a host may have taken comments. Lines are those of `text`."""
    lines: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for section in split_sections(text):
        lines[section.headings[-1:]].append(section.line)
    return tuple(
        SectionRow(
            heading=preview(plain("".join(own := section.headings[-1:]))),
            line=lines[own].popleft() if lines[own] else section.line,
            tokens=tokens,
            level=section.level,
            kind=kind,
        )
        for section, tokens, kind in price_sections(sent, vocabulary)
    )
