"""Moves sections to linked files. Their headings and hard rules stay, under a pointer."""

import os
from collections.abc import Iterator, Sequence
from functools import cache, partial

from context_doctor.core.model import Context, InstructionFile, Phrase
from context_doctor.core.sections import Section
from context_doctor.edits.moves.choice import obstacle
from context_doctor.edits.moves.content import subtree
from context_doctor.edits.moves.links import linked_anchors
from context_doctor.edits.moves.rewrite import Move, Mover
from context_doctor.features.fix.edit import Edit, EditKind, Refusal
from context_doctor.features.fix.project import BOM
from context_doctor.features.fix.survey import Place, Survey, cut_files
from context_doctor.features.wording import grouped
from context_doctor.repository.overlay import Overlay
from context_doctor.rules.movable import unusable_target
from context_doctor.rules.wording import shown

_GROWS = Phrase(
    "A request would grow: a host would send a twin that it skips now, or load the linked file.",
    "某个请求会变大：宿主会发送目前跳过的孪生文件，或加载被链接的文件。",
)
_LOSES_TEXT = Phrase(
    "A host's budget would then cut a hard rule or the pointer.",
    "移动后，宿主的预算会截去硬性规则或指引行。",
)


def open_mover(survey: Survey) -> Mover:
    def read(path: str) -> str:
        text = movable_text(survey, path)
        return text if isinstance(text, str) else ""

    anchors = linked_anchors(survey.project.references)
    return Mover(Overlay(survey.local.tree, survey.texts), survey.root, cache(read), anchors)


def movable_text(survey: Survey, path: str) -> str | Phrase:
    return survey.texts.get(path) or survey.project.text(path)


def refusal(survey: Survey, mover: Mover, path: str, section: Section) -> Phrase | None:
    if isinstance(text := movable_text(survey, path), Phrase):
        return text
    target, tree = mover.target(path, section), survey.local.tree
    return obstacle(mover, path, section) or unusable_target(tree, target, survey.root)


def kind_for(mover: Mover, refusals: Sequence[Refusal] = ()) -> EditKind:
    return EditKind(
        name="move",
        rule="instructions-size",
        propose=lambda survey: [*_edits(mover, survey.root), *refusals],
        affects=partial(_affects, mover),
        helps=lambda _edit, before, after: after.tokens < before.tokens or bool(cut_files(before)),
        harm=_Judge(mover).harm,
    )


def _edits(mover: Mover, root: str) -> Iterator[Edit]:
    """One edit for each folder of linked files, since its moves may rewrite the same file."""
    texts = mover.texts()
    for moves in grouped(mover.moves, lambda move: os.path.dirname(move.target)):
        paths = [path for move in moves for path in (*move.paths, move.target)]
        first, folder = moves[0], shown(os.path.dirname(moves[0].target), root) + "/"
        what = Phrase(
            f"{len(moves)} section{'s' * (len(moves) > 1)} moved to {folder}",
            f"{len(moves)} 个章节移到了 {folder}",
        )
        yield Edit(first.path, first.section.line, {path: texts[path] for path in paths}, what)


def _affects(mover: Mover, survey: Survey, edit: Edit) -> set[Place]:
    sources = {path for move in mover.moves for path in move.paths}.intersection(edit.texts)
    return {place for path in sources for place in survey.readers(path)}


class _Judge:
    def __init__(self, mover: Mover) -> None:
        self._mover = mover
        self._loses_text = cache(self._compare)  # Most requests hold the same files.

    def harm(self, before: Context, after: Context) -> Phrase | None:
        if self._loses_text(before.instructions.files, after.instructions.files):
            return _LOSES_TEXT
        # Moves that make room under a host's budget may let more text in.
        grows = after.tokens > before.tokens and not cut_files(before)
        return _GROWS if grows else None

    def _compare(
        self, before: tuple[InstructionFile, ...], after: tuple[InstructionFile, ...]
    ) -> bool:
        """Whether a sent line is lost.

        A line may go only if it is no hard rule and its pointer is sent.
        """
        sent = "\n".join(file.sent for file in after)
        unchanged, lines = {file.sent for file in after}, _lines(sent)
        for file in (file for file in before if file.sent not in unchanged):
            lost = _lines(file.sent) - lines
            for move in self._mover.moves:
                if file.real_path in move.paths and self._mover.address(move) in sent:
                    lost -= self._leaving(move)
            # A budget cuts through a line, so the rest may be the start of one that is covered.
            if any(line not in sent and line in _lines(file.text) for line in lost):
                return True
        return False

    def _leaving(self, move: Move) -> set[str]:
        text = self._mover.text(move.path)
        staying = (kept for part in subtree(text, move.section) for kept in part.staying.values())
        return _lines(text[move.section.start : move.section.end]) - _lines("\n".join(staying))


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.removeprefix(BOM).split("\n")}
