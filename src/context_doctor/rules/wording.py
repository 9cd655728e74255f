"""How findings name places and show users' text."""

import os
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from zlib import crc32

from context_doctor.core.model import Vocabulary, is_estimate
from context_doctor.core.secrets import mask_strictly
from context_doctor.core.tree import is_within

_PREVIEW = 160


def shown(path: str, root: str) -> str:
    """Relative inside the project, so that a message is the same on every machine."""
    return os.path.relpath(path, root).replace(os.sep, "/") if is_within(path, root) else path


def preview(text: str) -> str:
    line = " ".join(mask_strictly(text).split())
    return line if len(line) <= _PREVIEW else line[: _PREVIEW - 1] + "…"


def figure(tokens: int, vocabulary: Vocabulary) -> str:
    return f"~{tokens:,}" if is_estimate(vocabulary) else f"{tokens:,}"


def place(path: str, line: int, root: str) -> str:
    return f"{shown(path, root)}:{line}"


def fingerprint(text: str) -> str:
    """A checksum that identifies a finding's text without showing it."""
    return f"{crc32(text.encode(errors='replace')):08x}"


def line_finder(text: str) -> Callable[[int], int]:
    """Gives the line of an offset in `text`."""
    ends = list(accumulate(len(line) + 1 for line in text.split("\n")))
    return lambda offset: bisect_right(ends, offset) + 1
