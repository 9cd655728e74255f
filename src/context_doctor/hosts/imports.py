"""`@file` imports. Some hosts expand them; the others send the line as it stands."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator

from context_doctor.markup import literal_ranges
from context_doctor.model import Import
from context_doctor.tree import Tree, kind_of

_MENTION = rb"@(?<!\S@)((?:\\ |[^\s\\])+)"


def find_imports(tree: Tree, path: str, text: str, home: str | None) -> Iterator[Import]:
    """Each existing file that `text`, read from `path`, imports outside code and comments."""
    data = text.encode()
    literal: list[tuple[int, int]] | None = None
    line, counted = 1, 0
    for mention in re.finditer(_MENTION, data):
        target = _resolve(mention[1].decode(), os.path.dirname(path), home)
        if target is None or kind_of(tree, target) != "file":
            continue
        if literal is None:
            literal = literal_ranges(text)
        before = bisect_right(literal, mention.start(), key=lambda span: span[0])
        if not before or literal[before - 1][1] <= mention.start():
            line, counted = line + data.count(b"\n", counted, mention.start()), mention.start()
            yield Import(line, target)


def _resolve(spelling: str, directory: str, home: str | None) -> str | None:
    name = spelling.partition("#")[0].rstrip(".,").replace("\\ ", " ")
    if name.startswith("~/"):
        return home and os.path.normpath(os.path.join(home, name[2:]))
    return os.path.normpath(os.path.join(directory, name))
