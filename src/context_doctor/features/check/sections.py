"""The sections of an instruction file, with their tokens."""

from typing import NamedTuple

from context_doctor.core.model import Vocabulary
from context_doctor.core.sections import split_sections
from context_doctor.core.tokens import count


class Priced(NamedTuple):
    heading: str  # Empty for the text before the first heading.
    level: int
    line: int
    text: str  # With its heading and without its subsections, so a file's sections add up.
    tokens: int


def priced_sections(text: str, vocabulary: Vocabulary) -> list[Priced]:
    return [
        Priced("".join(part.headings[-1:]), part.level, part.line, own, count(own, vocabulary))
        for part in split_sections(text)
        if (own := text[part.start : part.own_end])
    ]
