"""Columns, wrapping, bars and colour for text that people read in a terminal."""

import os
import re
import sys
from unicodedata import category, east_asian_width

from msgspec import Struct

from context_doctor.core.tree import is_within
from context_doctor.output import console
from context_doctor.output.document import Style
from context_doctor.output.escape import plain

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33}
_MARKS, _ASCII_MARKS = "█░…", "#.~"
# A line may break at a space, in a word too long for it, or at a wide character that is not
# closing punctuation.
_WORD = r" *(?:[\x21-\u10ff]{1,%d}|.)[，。；：、）！？”]{0,2}"


class Screen(Struct, frozen=True):
    columns: int = 80
    colour: bool = False
    marks: str = _MARKS  # For the full and the empty part of a bar, and for cut text.

    def paint(self, text: str, style: Style | None) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self.colour and style and text else text

    def wrap(self, text: str, indent: int = 0) -> list[str]:
        """Escape `text` and break it into lines that start at column `indent`."""
        lines = [""] if text else []
        for word in re.findall(_WORD % (self.columns - indent), plain(text)):
            if lines[-1] and indent + width(lines[-1] + word) > self.columns:
                lines.append(word.lstrip())
            else:
                lines[-1] += word
        return [" " * indent + line for line in lines]

    def shorten(self, text: str, columns: int) -> str:
        """Escape `text`, and keep only its end if it is wider than `columns`."""
        if width(text := plain(text)) <= columns:
            return text
        text = text[-4 * columns :]  # Enough for letters that have three accents each.
        while text and (width(text) >= columns or not _character_width(text[0])):
            text = text[1:]
        return self.marks[2] + text

    def cell(self, text: str, columns: int) -> str:
        """Escape `text` and make it exactly `columns` wide."""
        text = self.shorten(text, columns)
        return text + " " * (columns - width(text))

    def bar(self, share: float, columns: int) -> str:
        filled = min(columns, max(round(share * columns), share > 0))
        return self.marks[0] * filled + self.marks[1] * (columns - filled)


def stdout_screen() -> Screen:
    """The width, colour and characters that standard output can show."""
    marks = _ASCII_MARKS if b"?" in _MARKS.encode(sys.stdout.encoding, "replace") else _MARKS
    if not sys.stdout.isatty():
        return Screen(marks=marks)
    columns = min(max(console.columns(), 60), 100)
    return Screen(columns, colour=not os.environ.get("NO_COLOR"), marks=marks)


def width(text: str) -> int:
    """How many columns printable text takes."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def _character_width(character: str) -> int:
    # Accents join the letter before them, and so do the vowels and finals of decomposed Hangul.
    if category(character) in ("Mn", "Me") or "\u1160" <= character <= "\u11ff":
        return 0
    return 2 if east_asian_width(character) in "WF" else 1


def short_path(path: str, root: str) -> str:
    """Relative to the project root, else to the home, else as it is."""
    if is_within(path, root):
        return os.path.relpath(path, root)
    home = os.path.expanduser("~")
    return os.path.join("~", os.path.relpath(path, home)) if is_within(path, home) else path
