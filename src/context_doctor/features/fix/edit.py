"""An edit, and the files that may be edited."""

import os
import re
from typing import Literal, NamedTuple

from context_doctor.core.model import Phrase
from context_doctor.core.tree import chain, is_within, kind_of
from context_doctor.features.fix.survey import Survey

Kind = Literal["copy", "twin", "repair"]

BOM = "\ufeff"
LARGEST = 256 * 1024  # The time to align two texts grows faster than their size.
_GENERATED = (
    r"(?i)<!--[^>]{0,200}?"
    r"(generated (by|from|file)|auto-?generated|do not edit|自动生成|勿.{0,2}(修改|编辑))"
)


class Edit(NamedTuple):
    kind: Kind
    path: str
    text: str  # The whole new file.
    what: Phrase


class Omission(NamedTuple):
    """An edit that is sound but cannot be shown."""

    path: str
    line: int


def editable_text(survey: Survey, path: str) -> str | None:
    """The file as it stands, with any BOM; None unless it is the project's own to edit by hand."""
    if path in survey.texts:
        return survey.texts[path]
    disk = survey.setups[True].tree
    if not is_within(path, survey.root) or disk.real(path) != path or _foreign(survey, path):
        return None
    try:
        entry = disk.stat(path)
        if entry.kind != "file" or entry.size > LARGEST:
            return None
        text = disk.read(path, entry.size).decode()
    except (OSError, UnicodeDecodeError):
        return None
    return None if "\0" in text or re.search(_GENERATED, text) else text


def _foreign(survey: Survey, path: str) -> bool:
    """Inside `.git`, or inside another repository."""
    disk = survey.setups[True].tree
    folders = chain(survey.root, os.path.dirname(path))[1:]
    return any(
        os.path.basename(folder) == ".git" or kind_of(disk, os.path.join(folder, ".git"))
        for folder in folders
    )
