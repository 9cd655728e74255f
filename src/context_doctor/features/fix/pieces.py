"""Cuts a file into the pieces that can go without leaving their neighbours unsound."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, takewhile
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
_INSTEAD = r"(?i)[^.。\n]{0,80}(\binstead\b(?! of)|改用|改为)"
_FORWARD_REFERENCE = r"(?i)\b(below|the following)\b|以下|如下|下列|下面"
_FIELD = r"\s*[-*+] +[^\n:：,，.。]{1,30}(:[*_]* |：)"  # One line of a record, such as `- Tool: x`.
# A heading in all but name: a bold line, or a step of a procedure.
_LABEL = r"(?i)\*\*[^*]+\*\*[:：]?\Z|[*_]*((step|phase|stage|example) \w{1,3}\b|第.{1,3}步|步骤)"
_TAG = r"<(/?)([A-Za-z][\w-]*+)(?:\s[^<>]*+)?>|<!--([^<>]*+)>"
_OPENS, _CLOSES = r"(?i)(?<![a-z])(start|begin)(?![a-z])", r"(?i)(?<![a-z])end(?![a-z])|^\s*/"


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
    found, enclosed = [], _enclosed(blocks)
    for run in (run for run in _runs(blocks) if enclosed.isdisjoint(run.blocks)):
        section = blocks[run.blocks[0]].headings[untitled]
        keys = [block_key(blocks[n]) for n in run.blocks]
        found.append(Piece(run.blocks, tuple(keys), section, run))
        lead = [] if run.lead is None else keys[:1]
        for n in _loose_bullets(blocks, run):
            found.append(Piece(range(n, n + 1), (*lead, block_key(blocks[n])), section, run))
    return tuple(found)


def has_title(blocks: tuple[Block, ...]) -> bool:
    """Whether the first heading encloses all the others, and so names the file."""
    headings = [block for block in blocks if block.kind == "heading"]
    return (
        bool(headings)
        and not headings[0].text.lstrip().startswith("##")
        and all(heading.headings for heading in headings[1:])
    )


def _enclosed(blocks: tuple[Block, ...]) -> set[int]:
    """Those from `<tag>` to `</tag>`, which scopes them, or from `<!-- x:start -->` to its end.

    Such comments mark the text that some tool owns, and will write again or copy elsewhere.
    """
    opened: dict[str, list[int]] = defaultdict(list)
    steps = [0] * (len(blocks) + 1)
    for n, block in enumerate(blocks):
        for slash, name, comment in re.findall(_TAG, block.text) if block.kind != "code" else ():
            if slash or re.search(_CLOSES, comment):
                if opened[name] and (first := opened[name].pop()) < n:
                    steps[first] += 1
                    steps[n + 1] -= 1
            elif name or re.search(_OPENS, comment):
                opened[name].append(n)
    return {n for n, depth in enumerate(accumulate(steps)) if depth}


def _runs(blocks: tuple[Block, ...]) -> Iterator[Run]:
    start = None
    for n, block in enumerate([*blocks, None]):
        if start is not None and not (block and _continues(blocks[start], blocks[n - 1], block)):
            leads = blocks[start].kind == "paragraph" and n > start + 1
            yield Run(range(start, n), start if leads else None)
            start = None
        if start is None and block and block.kind in ("paragraph", *_FOLLOWERS):
            start = n


def _continues(first: Block, previous: Block, block: Block) -> bool:
    if block.kind != "paragraph":
        return block.kind in _FOLLOWERS
    if re.search(_FORWARD_REFERENCE, first.text) and not _introduces(first):
        return True  # There is no telling how far down it points.
    if re.match(_LABEL, first.text):
        return not re.match(_LABEL, block.text)
    return _introduces(previous) or _refers_back(block)


def _loose_bullets(blocks: tuple[Block, ...], run: Run) -> Iterator[int]:
    """Those of the run's first list on whose place no other block depends."""
    followers = run.blocks[run.lead is not None :]
    for n in takewhile(lambda n: _is_bullet(blocks[n]), followers if len(followers) > 1 else ()):
        bullet, last = blocks[n], n == followers[-1]
        leads = not last and (not _is_bullet(blocks[n + 1]) or _refers_back(blocks[n + 1]))
        tied = _refers_back(bullet) or re.match(_FIELD, bullet.text) or _introduces(bullet)
        if not leads and not tied:
            yield n


def _introduces(block: Block) -> bool:
    return block.text.rstrip("*_").endswith((":", "："))


def _is_bullet(block: Block) -> bool:
    return block.kind == "item" and block.text.lstrip()[0] in "-*+"


def _refers_back(block: Block) -> bool:
    return bool(re.match(_BACK_REFERENCE, block.text) or re.match(_INSTEAD, block.text))
