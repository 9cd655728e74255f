"""Columns, wrapping, bars and colour for text that people read in a terminal."""

import os
import re
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

from context_doctor.core.tree import is_within
from context_doctor.output.escape import plain

Style = Literal["bold", "dim", "red", "yellow", "green"]

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33}
# A line may break at a space, in a word too long for it, or at a wide character that is not
# closing punctuation.
_WORD = r" *(?:[\x21-\u10ff]{1,%d}|.)[，。；：、）！？”]*"


class Screen(NamedTuple):
    columns: int = 80
    colour: bool = False

    def paint(self, text: str, style: Style) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self.colour else text

    def wrap(self, text: str, indent: int = 0) -> list[str]:
        """Escape `text` and break it into lines that start at column `indent`."""
        lines = [""]
        for word in re.findall(_WORD % (self.columns - indent), plain(text)):
            if lines[-1] and indent + width(lines[-1] + word) > self.columns:
                lines.append(word.lstrip())
            else:
                lines[-1] += word
        return [" " * indent + line for line in lines]


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(c) in "WF") for c in text)


def cell(text: str, columns: int) -> str:
    """Escape `text` and make it exactly `columns` wide, keeping the end of a long one."""
    text = plain(text)
    if width(text) > columns:
        text = text[-columns:]
        while width(text) >= columns:
            text = text[1:]
        text = f"…{text}"
    return text + " " * (columns - width(text))


def bar(share: float, columns: int) -> str:
    filled = min(columns, max(round(share * columns), share > 0))
    return "█" * filled + "░" * (columns - filled)


def short_path(path: str, root: str) -> str:
    """Relative to the project root, else to the home, else as it is."""
    if is_within(path, root):
        return os.path.relpath(path, root)
    home = os.path.expanduser("~")
    return os.path.join("~", os.path.relpath(path, home)) if is_within(path, home) else path
