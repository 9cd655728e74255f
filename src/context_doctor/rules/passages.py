"""The blocks of an instruction file that are sent and say enough to be worth comparing."""

import os
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from context_doctor.core.blocks import Block, split_blocks
from context_doctor.core.model import Context, InstructionFile, Value, Vocabulary
from context_doctor.core.tokens import count
from context_doctor.rules.ignores import without_comments

_FEWEST_BYTES = 40  # Shorter lines repeat by chance, and cost next to nothing.
_PROSE = ("", ".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst")
_COMPARED = ("paragraph", "item", "code", "table", "quote")


class Passage(Value, frozen=True):
    block: Block
    key: str  # Equal for copies that differ only in wrapping, line ends or list marker.


class Copy(NamedTuple):
    file: InstructionFile
    block: Block

    def tokens(self, vocabulary: Vocabulary) -> int:
        return count(self.file.text[self.block.start : self.block.end], vocabulary)


def current_files(context: Context) -> tuple[InstructionFile, ...]:
    """The request's instruction files, without outdated copies, which no edit can change."""
    files = (*context.instructions.files, *context.joined_files)
    return tuple(file for file in files if not file.superseded)


def is_prose(file: InstructionFile) -> bool:
    """Whether the file is prose. Imported source code is expected to repeat itself."""
    return os.path.splitext(file.path)[1].lower() in _PROSE


def block_key(block: Block) -> str:
    if block.kind == "code":  # Its spacing has meaning.
        return block.text.replace("\r\n", "\n")
    words = without_comments(block.text).split()
    return " ".join(words[1:] if block.kind == "item" else words)


@lru_cache(maxsize=128)
def sent_blocks(text: str, sent: str) -> tuple[Block, ...]:
    """The file's blocks, without those that the host cuts off or strips."""
    sent = sent.removeprefix("\ufeff")  # A host may send the BOM, which `text` never has.
    if sent.strip() == text.strip():
        return split_blocks(text)
    if text.startswith(sent) and not text[len(sent) :].lstrip().startswith("<!--"):
        return split_blocks(sent)[:-1]  # The cut may have gone through the last one.
    kept = {block_key(block) for block in split_blocks(sent)}
    return tuple(block for block in split_blocks(text) if block_key(block) in kept)


@lru_cache(maxsize=128)
def passages(text: str, sent: str) -> tuple[Passage, ...]:
    found = (Passage(b, block_key(b)) for b in sent_blocks(text, sent) if b.kind in _COMPARED)
    return tuple(p for p in found if len(p.key.encode(errors="replace")) >= _FEWEST_BYTES)


def identical_copies(files: Iterable[InstructionFile]) -> list[list[Copy]]:
    """Each passage that is sent more than once, with its copies in load order."""
    groups: dict[str, list[Copy]] = {}
    for file in files:
        for passage in passages(file.text, file.sent):
            groups.setdefault(passage.key, []).append(Copy(file, passage.block))
    return [copies for copies in groups.values() if len(copies) > 1]
