"""`@file` imports, as Claude Code reads them. The other hosts send the line as it stands."""

import os
import re
from collections.abc import Iterator

from context_doctor.core.markup import events, may_show
from context_doctor.core.model import Import
from context_doctor.core.tree import Tree, kind_of

COMMENT = r"(?s)<!--.*?(-->|\Z)"

_START = r"@(?=[a-zA-Z0-9_./-]|~/)"
_OUTSIDE_A_WORD = r"@(?<![a-zA-Z0-9]@)"
_NEXT_BLOCK = rb"(?m)^[ \t]*+(?:\r?$|(?:[-*+]|#++|\d++[.)])\s)"
_MENTION = rf"{_START}(?<!\S@)((?:\\ |[^\s\\])+)"


def find_imports(tree: Tree, path: str, text: str, home: str | None) -> Iterator[Import]:
    """Each existing file that `text`, read from `path`, imports outside code and comments."""
    mentions = find_mentions(path, text, home)
    return (item for item in mentions if kind_of(tree, item.target) == "file")


def find_mentions(path: str, text: str, home: str | None) -> Iterator[Import]:
    """Each `@path` outside code and comments, whether or not the file exists."""
    if not (re.search(_START, text) and may_show(text, _OUTSIDE_A_WORD)):
        return
    data = text.encode()
    line, counted = 1, 0
    for start, end in _prose(text, data):
        if data.find(b"@", start, end) < 0:
            continue
        run = re.sub(
            COMMENT, lambda comment: "\n" * comment[0].count("\n"), data[start:end].decode()
        )
        line, counted = line + data.count(b"\n", counted, start), start
        for number, row in enumerate(run.split("\n"), line):
            for spelling in re.findall(_MENTION, row):
                if target := _resolve(spelling, os.path.dirname(path), home):
                    yield Import(number, target)


def _prose(text: str, data: bytes) -> list[tuple[int, int]]:
    """Byte ranges of plain text, unbroken by markup, and of blocks that open with a comment.

    It skips what cannot hold an import: code, and each element without an `@`.
    """
    runs: list[tuple[int, int]] = []
    skip_until, comment_end, next_sign = 0, 0, data.find(b"@")
    for event, span in events(text):
        if (start := span["start"]) < skip_until:
            continue
        end = span["end"]
        if 0 <= next_sign < start:
            next_sign = data.find(b"@", start)
        match event:
            case {"Text": _} if runs and runs[-1][1] == start != comment_end:
                runs[-1] = runs[-1][0], end
            case {"Text": _}:
                runs.append((start + (data[start - 1 : start + 1] == b"\\@"), end))
            case _ if next_sign < 0:
                break
            case _ if next_sign >= end and data.find(b"<!--", start, end) < 0:
                skip_until = end
            case {"Start": "HtmlBlock"} if data[start:end].lstrip().startswith(b"<!--"):
                skip_until = comment_end = _end_of_comment(data, start, end)
                runs.append((start, comment_end))
            case {"Start": {"CodeBlock": _} | {"MetadataBlock": _} | {"Image": _}}:
                skip_until = end
    return runs


def _end_of_comment(data: bytes, start: int, end: int) -> int:
    """Unlike CommonMark, Claude Code lets a list item's comment run on to unindented lines."""
    in_quote = b">" in data[data.rfind(b"\n", 0, start) + 1 : start]
    if in_quote or b"-->" in data[start:end]:
        return end
    next_block = re.compile(_NEXT_BLOCK).search(data, start)
    return max(end, next_block.start()) if next_block else len(data)


def _resolve(spelling: str, directory: str, home: str | None) -> str | None:
    name = spelling.partition("#")[0].replace("\\ ", " ")
    if (bare := name.rstrip(".,;:!?)]}")).lower().endswith(".md"):
        name = bare
    if name.startswith("~/"):
        return home and os.path.normpath(os.path.join(home, name[2:]))
    target = os.path.normpath(os.path.join(directory, name))
    drive = os.path.splitdrive(target)[0]
    # On Windows, even a `stat` of `//machine/share` signs in to that machine.
    return None if drive.startswith("\\") and not directory.startswith(drive) else target
