"""Two files of one directory that differ only by lines that one adds are made identical.

A host that reads both then sends one, and a host that reads the shorter loses nothing.
"""

import os
from collections.abc import Iterator
from itertools import permutations

from context_doctor.core.model import InstructionFile, Phrase
from context_doctor.features.fix.edit import BOM, Edit, editable_text
from context_doctor.features.fix.survey import Survey
from context_doctor.rules.ignores import in_instructions

_RULE = "twin-files"


def twin_edits(survey: Survey) -> Iterator[Edit]:
    edited: set[str] = set()
    for shorter, longer in _pairs(survey):
        if edited.isdisjoint((shorter.path, longer.path)) and _extends(longer.text, shorter.text):
            old = editable_text(survey, shorter.path)
            if old is not None and not _ignored(longer.text):
                edited.update((shorter.path, longer.path))
                name = os.path.basename(longer.path)
                what = Phrase(f"made identical to {name}", f"改为与 {name} 完全相同")
                yield Edit("twin", shorter.path, BOM * old.startswith(BOM) + longer.text, what)


def _pairs(survey: Survey) -> list[tuple[InstructionFile, InstructionFile]]:
    """Only files that every clone has, so that no private line is copied into a shared file."""
    pairs = {}
    for place in survey.places:
        if not place.here:
            files = survey.at(place).instructions.files
            own = [f for f in files if f.scope == "project" and _folder(f) == place.directory]
            pairs.update({(a.path, b.path): (a, b) for a, b in permutations(own, 2)})
    return [pairs[paths] for paths in sorted(pairs)]


def _folder(file: InstructionFile) -> str:
    return os.path.dirname(file.path)


def _extends(longer: str, shorter: str) -> bool:
    """With the same line ends, and adding less than the two share: more is another document."""
    remaining = iter(_lines(longer))
    return (
        all(line in remaining for line in _lines(shorter))
        and ("\r\n" in longer) == ("\r\n" in shorter)
        and len(shorter) < len(longer) < 2 * len(shorter)
    )


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def _ignored(text: str) -> bool:
    return any(ignore.rule == _RULE for ignore in in_instructions(text))
