"""What plugins add to a request that was sent, by name."""

from collections.abc import Iterator, Sequence
from functools import cache

from context_doctor.core.model import Carried, PromptPart
from context_doctor.hosts.dsh.log.blocks import PLUGIN_MESSAGE, SYSTEM_SECTIONS
from context_doctor.hosts.dsh.observed import Block, Observed, Piece
from context_doctor.hosts.dsh.settings import Line
from context_doctor.hosts.dsh.stock import costs
from context_doctor.hosts.dsh.tokens import count_recent

_OWN_SECTIONS = ("deployment:", "harness:", "mcp:", "plan:", "team:", "tools:")


def shares(block: Block) -> Iterator[tuple[str, int]]:
    """The tokens of each piece, by its name. They add up to those of the block."""
    *others, last = block.pieces
    sizes = [(piece.name, count_recent(f"{piece.text}\n\n")) for piece in others]
    yield from sizes
    yield last.name, count_recent(block.text) - sum(tokens for _, tokens in sizes)


def carried(blocks: Sequence[Block]) -> Iterator[Carried]:
    """Each text that plugins added.

    A section becomes outdated when a later block has one of the same name. A message never does.
    """
    named = [block for block in blocks if block.pieces]
    newest = {piece.name: n for n, block in enumerate(named) for piece in block.pieces}
    for n, block in enumerate(named):
        kind = block.source["kind"]
        for name, tokens in shares(block):
            outdated = kind != PLUGIN_MESSAGE and n < newest[name]
            yield Carried(
                "system" if kind == SYSTEM_SECTIONS else "plugin", tokens, outdated, name=name
            )


def texts(observed: Observed) -> tuple[tuple[str, str], ...]:
    """The name and text of each plugin's addition. Outdated ones are still sent, so count."""
    pieces = [*_sections(observed), *(p for block in observed.blocks or () for p in block.pieces)]
    return tuple(dict.fromkeys((piece.name, piece.text) for piece in pieces))


def prompt_sections(observed: Observed) -> Iterator[PromptPart]:
    for piece in _sections(observed):
        yield PromptPart(None, count_recent(f"{piece.text}\n\n"), piece.name)


def _sections(observed: Observed) -> Iterator[Piece]:
    system = "".join(observed.system[-1:])
    for piece in observed.sections:
        own = piece.name.startswith(_OWN_SECTIONS) or piece.name in _stock_names(observed.line)
        if piece.text and not own and piece.text in system:
            yield piece


@cache
def _stock_names(line: Line) -> frozenset[str]:
    return frozenset(part.name for part in costs(line).parts)
