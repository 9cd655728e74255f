"""Removes a copy where another that says the same reaches everyone who read it."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from context_doctor.core.model import InstructionFile, Phrase
from context_doctor.core.tree import chain, is_within, kind_of
from context_doctor.features.fix.edit import BOM, Edit, Omission, editable_text
from context_doctor.features.fix.pieces import Piece, pieces
from context_doctor.features.fix.removal import remove
from context_doctor.features.fix.survey import Survey
from context_doctor.rules.blocks import split_blocks
from context_doctor.rules.ignores import in_instructions
from context_doctor.rules.passages import block_key, passages, sent_blocks
from context_doctor.rules.similarity import Index, shingles

_RULE = "duplicate-paragraph"
_ALIKE = 0.5
# Words whose meaning depends on where they stand: in the file, or in the project.
_IN_FILE = (
    r"(?i)\b(above|below|previous|preceding|next section|this section)\b|[上下][文面述方]|本节"
)
_IN_PROJECT = (
    r"(?i)\b(here|(this|current) (file|document|directory|folder|package|module|crate|app|service"
    r"|library|component|workspace|subtree))\b|(本|此|该|当前)(文件|文档|目录|包|模块|应用|服务|组件)"
    r"|这里|\.\.?/|\]\((?!\w+:)|\]\[|(?<!\S)@\S"
)
_PATH = r"[\w.-]+(?:/[\w.-]*)+|[\w-]*\.\w+|(?<=`)[\w-]+(?=`)"
# What these folders hold is copied elsewhere or compared with something, without its parents.
_STANDALONE = r"(?i)_*(template|preset|starter|example|sample|fixture|snapshot|vendor|skill)s?_*"

Words = tuple[str, ...]


def copy_edits(survey: Survey) -> Iterator[Edit | Omission]:
    removed: dict[str, set[int]] = defaultdict(set)
    for path in _files_with_copies(survey):
        text = editable_text(survey, path)
        if text is None:
            continue
        bare = text.removeprefix(BOM)
        spare = _spare_pieces(survey, path, bare, removed)
        result = remove(bare, spare)
        removed[path] = result.blocks
        yield from (Omission(path, line) for line in result.withheld)
        if result.blocks:
            what = Phrase("repeated text removed", "删除了重复的内容")
            yield Edit("copy", path, BOM * text.startswith(BOM) + result.text, what)


def _files_with_copies(survey: Survey) -> list[str]:
    """The narrowest first, so that the copy which most directories share is the one to stay."""
    rank = {}
    # By directory, so that the hosts ask about a file while its parse is still at hand.
    for place in sorted(survey.places, key=lambda place: place.directory):
        earlier: list[frozenset[str]] = []
        for file in survey.at(place).instructions.files:
            keys, repeats_itself = _keys(file.text, file.sent)
            if repeats_itself or not all(map(keys.isdisjoint, earlier)):
                rank[file.path] = file.scope == "local", file.path.count(os.sep)
            earlier.append(keys)
    return sorted(rank, key=lambda path: (rank[path], path), reverse=True)


@lru_cache(maxsize=4096)
def _keys(text: str, sent: str) -> tuple[frozenset[str], bool]:
    found = passages(text, sent)
    keys = frozenset(passage.key for passage in found)
    return keys, len(keys) < len(found)


def _spare_pieces(
    survey: Survey, path: str, text: str, removed: dict[str, set[int]]
) -> dict[Piece, bool]:
    """Each piece that can go, and whether its headings survive with the other copy."""
    chains = {survey.at(place).instructions.files for place in survey.readers(path)}
    readings = [
        (file, files, [f for f in files if f is file or _may_survive(survey, f, file)])
        for files in chains
        for file in files
        if file.real_path == path
    ]
    spare, gone = {}, removed[path]
    for piece in sorted(
        pieces(text), key=lambda p: (-p.run.blocks[0], -len(p.blocks), -p.blocks[0])
    ):
        if not gone.isdisjoint(piece.blocks) or not _is_movable(text, piece):
            continue
        sections = []
        for file, files, others in readings:
            if piece.blocks[0] in _sent(file.text, file.sent):
                section = _surviving_section(survey, piece, file, others, removed)
                if section is None or any(_varies(piece, f) for f in files if f is not file):
                    break
                sections.append(section)
        else:
            if sections:
                spare[piece] = all(section == piece.section for section in sections)
                gone.update(piece.blocks)
    return spare


def _may_survive(survey: Survey, other: InstructionFile, file: InstructionFile) -> bool:
    """A file that every clone has, and that speaks for all of a directory that holds `file`.

    An imported file or a rule is about the topic in its name, so it speaks only for itself.
    """
    folder = os.path.dirname(other.path)
    if os.path.basename(folder) in survey.landmarks:
        folder = os.path.dirname(folder)
    between = chain(folder, os.path.dirname(file.path))[1:]
    return (
        other.scope == "project"
        and other.real_path != file.real_path
        and os.path.basename(other.path) in survey.landmarks
        and is_within(file.path, folder)
        and kind_of(survey.setups[False].tree, other.path) == "file"
        and not any(re.fullmatch(_STANDALONE, os.path.basename(step)) for step in between)
    )


def _surviving_section(
    survey: Survey,
    piece: Piece,
    file: InstructionFile,
    others: list[InstructionFile],
    removed: dict[str, set[int]],
) -> Words | None:
    """The headings over a copy that stays: those over `piece`, or fewer. Others would narrow it."""
    depth = len(piece.section)
    wider = (piece.section[a : a + n] for n in range(depth, -1, -1) for a in range(depth - n + 1))
    for section in wider:
        for other in others:
            for copy in _standing(other.text, other.sent).get((piece.words, section), ()):
                if removed[other.real_path].isdisjoint(copy.blocks) and (
                    copy != piece if other is file else _reads_alike(survey, piece, file, other)
                ):
                    return section
    return None


def _reads_alike(
    survey: Survey, piece: Piece, file: InstructionFile, other: InstructionFile
) -> bool:
    folder = os.path.dirname(file.path)
    if folder == os.path.dirname(other.path):
        return True
    said, tree = " ".join(piece.words), survey.setups[True].tree
    return not re.search(_IN_PROJECT, said) and not any(
        kind_of(tree, os.path.join(folder, name.rstrip("."))) for name in re.findall(_PATH, said)
    )


def _varies(piece: Piece, other: InstructionFile) -> bool:
    """Whether `other` says it differently. The nearest file wins, so the copy may overrule it."""
    keys, index = _wording(other.text, other.sent)
    return other.scope != "global" and any(
        key not in keys and index.closest(shingles(key), _ALIKE) for key in piece.words
    )


@lru_cache(maxsize=1024)
def _wording(text: str, sent: str) -> tuple[set[str], Index]:
    keys, index = [block_key(block) for block in sent_blocks(text, sent)], Index()
    for key in keys:
        index.add(shingles(key))
    return set(keys), index


def _is_movable(text: str, piece: Piece) -> bool:
    """Long enough to matter, and tied neither to its place nor to a comment."""
    blocks = split_blocks(text)
    first = piece.blocks[0]
    return (
        not _weighty(text).isdisjoint(piece.blocks)
        and not re.search(_IN_FILE, " ".join(piece.words))
        and not (first and blocks[first - 1].kind == "html")
        and not _is_ignored(text, piece)
    )


def _is_ignored(text: str, piece: Piece) -> bool:
    return any(
        ignore.rule == _RULE and split_blocks(text)[n].line in ignore.covers
        for ignore in in_instructions(text)
        for n in piece.blocks
    )


@lru_cache(maxsize=1024)
def _standing(text: str, sent: str) -> dict[tuple[Words, Words], list[Piece]]:
    """The pieces that reach the model whole, by their words and headings."""
    found, reached = defaultdict(list), _sent(text, sent)
    for piece in pieces(text):
        if reached.issuperset(piece.blocks) and not _is_ignored(text, piece):
            found[piece.words, piece.section].append(piece)
    return dict(found)


@lru_cache(maxsize=1024)
def _sent(text: str, sent: str) -> frozenset[int]:
    return _numbers(text, {block.start for block in sent_blocks(text, sent)})


@lru_cache(maxsize=8)
def _weighty(text: str) -> frozenset[int]:
    return _numbers(text, {passage.block.start for passage in passages(text, text)})


def _numbers(text: str, starts: set[int]) -> frozenset[int]:
    return frozenset(n for n, block in enumerate(split_blocks(text)) if block.start in starts)
