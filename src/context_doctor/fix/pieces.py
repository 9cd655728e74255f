"""Cuts a file into the pieces that can go without leaving their neighbours unsound."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from context_doctor.rules.blocks import Block, split_blocks
from context_doctor.rules.passages import block_key

_FOLLOWERS = ("item", "code", "table", "quote")
_BACK_REFERENCE = (
    r"(?i)(?:[-*+] +)?(?:(?:this|that|these|those|it|they|such|then|also|but|however|otherwise"
    r"|instead|except|exception|unless|so|therefore|for example|e\.g|if so|if not|if it|if that"
    r"|if this|in that case|afterwards?|the same)\b"
    r"|这|那|它|该|此|其中|否则|但|不过|然后|之后|另外|例如|例外|除非|因此|所以|上述|以上|同样)"
)


class Run(NamedTuple):
    """Blocks that are read together: a paragraph, and the list, code or sequel that it leads to."""

    blocks: range
    lead: int | None  # The paragraph that opens it, if others follow.


class Piece(NamedTuple):
    """A whole run, or one bullet of it."""

    blocks: range
    words: tuple[str, ...]  # Equal for copies. A bullet's start with those of its lead.
    section: tuple[str, ...]  # The headings above it, but for the file's title.
    run: Run


@lru_cache(maxsize=2048)
def pieces(text: str) -> tuple[Piece, ...]:
    blocks = split_blocks(text)
    untitled = slice(int(has_title(blocks)), None)
    found = []
    for run in _runs(blocks):
        section = blocks[run.blocks[0]].headings[untitled]
        keys = [block_key(blocks[n]) for n in run.blocks]
        found.append(Piece(run.blocks, tuple(keys), section, run))
        lead = [] if run.lead is None else keys[:1]
        for n, key in zip(run.blocks, keys, strict=True):
            if len(run.blocks) > len(lead) + 1 and _is_loose_bullet(blocks, n, run):
                found.append(Piece(range(n, n + 1), (*lead, key), section, run))
    return tuple(found)


def has_title(blocks: tuple[Block, ...]) -> bool:
    """Whether the first heading encloses all the others, and so names the file."""
    headings = [block for block in blocks if block.kind == "heading"]
    return (
        bool(headings)
        and not headings[0].text.lstrip().startswith("##")
        and all(heading.headings for heading in headings[1:])
    )


def _runs(blocks: tuple[Block, ...]) -> Iterator[Run]:
    start = None
    for n, block in enumerate([*blocks, None]):
        if start is not None and not (block and _continues(blocks[n - 1], block)):
            leads = blocks[start].kind == "paragraph" and n > start + 1
            yield Run(range(start, n), start if leads else None)
            start = None
        if start is None and block and block.kind in ("paragraph", *_FOLLOWERS):
            start = n


def _continues(previous: Block, block: Block) -> bool:
    if block.kind != "paragraph":
        return block.kind in _FOLLOWERS
    label = re.fullmatch(r"\*\*[^*]+\*\*", previous.text)  # A heading in all but name.
    return previous.text.rstrip("*_").endswith((":", "：")) or bool(label) or _refers_back(block)


def _is_loose_bullet(blocks: tuple[Block, ...], n: int, run: Run) -> bool:
    """In a plain list, where no other block depends on its place."""
    first = run.blocks[0] + (run.lead is not None)
    return (
        _is_bullet(blocks[n])
        and blocks[first].kind == "item"
        and (n == first or _is_bullet(blocks[n - 1]))
        and not _refers_back(blocks[n])
        and (n + 1 not in run.blocks or (_is_bullet(blocks[n + 1]) and not _continued(blocks, n)))
    )


def _continued(blocks: tuple[Block, ...], n: int) -> bool:
    return blocks[n].text.endswith((":", "：")) or _refers_back(blocks[n + 1])


def _is_bullet(block: Block) -> bool:
    return block.kind == "item" and block.text.lstrip()[0] in "-*+"


def _refers_back(block: Block) -> bool:
    return bool(re.match(_BACK_REFERENCE, block.text))
