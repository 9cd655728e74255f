"""Splits Markdown into paragraphs, list items, tables and other blocks."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any, Literal

from context_doctor.core.markup import events
from context_doctor.core.model import Value

Kind = Literal[
    "heading", "paragraph", "item", "code", "table", "quote", "html", "front-matter", "other"
]
_KINDS: dict[str, Kind] = {
    "Heading": "heading",
    "Paragraph": "paragraph",
    "Item": "item",
    "CodeBlock": "code",
    "Table": "table",
    "BlockQuote": "quote",
    "HtmlBlock": "html",
    "MetadataBlock": "front-matter",
}


class Block(Value, frozen=True):
    """Whole lines of a file: a top-level block, or one item of a list with all that it nests."""

    kind: Kind
    start: int  # In characters.
    end: int  # The next block's start: a block owns the blank lines after it, so counts add up.
    line: int
    text: str  # Without those blank lines.
    headings: tuple[str, ...]  # The enclosing headings, outermost first.


@lru_cache(maxsize=128)
def split_blocks(text: str) -> tuple[Block, ...]:
    """Every non-blank line is in exactly one block."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    openings = list(_openings(text, lines))
    ends = [*(starts[first] for first, _, _ in openings[1:]), len(text)]
    blocks: list[Block] = []
    levels = [0]
    headings: tuple[str, ...] = ()
    for (first, kind, level), end in zip(openings, ends, strict=False):
        start = starts[first]
        own = text[start:end].rstrip()
        while level and levels[-1] >= level:
            levels, headings = levels[:-1], headings[:-1]
        blocks.append(Block(kind, start, end, line=first + 1, text=own, headings=headings))
        if level:
            levels, headings = [*levels, level], (*headings, lines[first].strip("# \t\r"))
    return tuple(blocks)


def _openings(text: str, lines: list[str]) -> Iterator[tuple[int, Kind, int]]:
    """The first line of each block, its kind, and its level if it is a heading."""
    data = text.encode(errors="replace")  # Half a surrogate pair, from a log, becomes "?".
    position = line = free = 0  # `free` is the first line that no block has taken.
    for tag, start, end in _top_level(data.decode()):
        line += data.count(b"\n", position, start)
        position = start
        if line >= free:
            yield from _unparsed(lines, free, line)
            name = tag if isinstance(tag, str) else next(iter(tag))
            level = int(tag[name]["level"][1]) if name == "Heading" else 0
            yield line, _KINDS.get(name, "other"), level
        free = line + data[start:end].rstrip().count(b"\n") + 1
    yield from _unparsed(lines, free, len(lines))


def _unparsed(lines: list[str], first: int, stop: int) -> Iterator[tuple[int, Kind, int]]:
    """Blocks for link definitions, for which the parser gives no event."""
    return ((number, "other", 0) for number in range(first, stop) if lines[number].strip())


def _top_level(text: str) -> Iterator[tuple[Any, int, int]]:
    taken = 0
    for event, span in events(text):
        if span["start"] < taken:
            continue
        tag = event if isinstance(event, str) else event.get("Start")
        if tag and not (isinstance(tag, dict) and "List" in tag):
            taken = span["end"]
            yield tag, span["start"], taken
