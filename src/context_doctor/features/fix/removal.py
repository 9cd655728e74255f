"""Takes pieces out of a text, and leaves every other block as it was."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from context_doctor.features.fix.diff import CONTEXT, secret_lines
from context_doctor.features.fix.pieces import Piece, has_title
from context_doctor.rules.blocks import Block, split_blocks


class Removal(NamedTuple):
    text: str
    blocks: set[int]  # Those that are gone.
    withheld: list[int]  # Lines at which a cut was not made, since its hunk would show a secret.


def remove(text: str, spare: Mapping[Piece, bool]) -> Removal:
    """`spare` tells for each piece whether its headings may go with it."""
    blocks = split_blocks(text)
    gone = {n for piece in spare for n in piece.blocks}
    for run in {piece.run for piece in spare}:
        if run.lead is not None and gone.issuperset(run.blocks[1:]):
            gone.add(run.lead)
    pinned = {piece.run.blocks[0]: piece.run for piece, goes in spare.items() if not goes}
    if "](#" in text:  # A link may point at any heading.
        pinned = {piece.run.blocks[0]: piece.run for piece in spare}
    for heading, body in _sections(blocks):
        if body and gone.issuperset(body):
            if kept := next((pinned[n] for n in body if n in pinned), None):
                gone.difference_update(kept.blocks)  # No heading is left with nothing under it.
            else:
                gone.add(heading)
    secrets = secret_lines(text)
    withheld = [cut for cut in _cuts(gone) if not secrets.isdisjoint(_printed(text, blocks, cut))]
    gone.difference_update(*withheld)
    new = _without(text, blocks, gone)
    kept_blocks = [(b.kind, b.text) for n, b in enumerate(blocks) if n not in gone]
    if [(b.kind, b.text) for b in split_blocks(new)] != kept_blocks:
        return Removal(text, set(), [])  # Two blocks that the cut brought together have merged.
    return Removal(new, gone, [blocks[cut[0]].line for cut in withheld])


def _sections(blocks: tuple[Block, ...]) -> Iterator[tuple[int, list[int]]]:
    """Each heading but the title, with all that is said under it; the innermost first."""
    headings = [n for n, block in enumerate(blocks) if block.kind == "heading"]
    for n in reversed(headings[has_title(blocks) :]):
        stop = n + 1
        while stop < len(blocks) and len(blocks[stop].headings) > len(blocks[n].headings):
            stop += 1
        yield n, [under for under in range(n + 1, stop) if not _is_silent(blocks[under])]


def _is_silent(block: Block) -> bool:
    """A dividing line, a link definition or a comment."""
    return block.kind == "other" or (block.kind == "html" and block.text.endswith("-->"))


def _cuts(gone: set[int]) -> Iterator[list[int]]:
    for _, group in groupby(enumerate(sorted(gone)), lambda pair: pair[1] - pair[0]):
        yield [n for _, n in group]


def _printed(text: str, blocks: tuple[Block, ...], cut: list[int]) -> range:
    """The lines, from 0, that the hunk of a cut can show; a blank one before it may go too."""
    first, last = blocks[cut[0]], blocks[cut[-1]]
    stop = last.line + text.count("\n", last.start, last.end - 1)
    return range(first.line - 2 - CONTEXT, stop + CONTEXT)


def _without(text: str, blocks: tuple[Block, ...], gone: set[int]) -> str:
    kept, position = [], 0
    for cut in _cuts(gone):
        start, end = blocks[cut[0]].start, blocks[cut[-1]].end
        if cut[0]:
            # Of the blank lines before and after the cut, those stay that part its neighbours.
            before, after = (
                _last_line_end(text, blocks[cut[0] - 1]),
                _last_line_end(text, blocks[cut[-1]]),
            )
            if end == len(text) or before == start:
                start, end = before, after
        kept.append(text[position:start])
        position = end
    return "".join([*kept, text[position:]])


def _last_line_end(text: str, block: Block) -> int:
    return text.find("\n", block.start + len(block.text), block.end) + 1 or block.end
