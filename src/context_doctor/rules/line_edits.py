"""Builds a finding's edits, and works out what they make of the files."""

from collections.abc import Iterable, Sequence

from context_doctor.core.model import LineEdit
from context_doctor.core.tree import Tree


def removals(path: str, text: str, spans: Iterable[range], to: str | None) -> tuple[LineEdit, ...]:
    """The edits that remove `spans`: sorted character ranges of whole lines.

    Neighbours are joined.
    """
    joined: list[range] = []
    for span in spans:
        start = joined.pop().start if joined and joined[-1].stop == span.start else span.start
        joined.append(range(start, span.stop))
    edits, line, counted = [], 1, 0
    for span in joined:
        line, counted = line + text.count("\n", counted, span.start), span.start
        edits.append(LineEdit(path, line, text.count("\n", span.start, span.stop - 1) + 1, to))
    return tuple(edits)


def edited_texts(tree: Tree, edits: Sequence[LineEdit]) -> dict[str, str]:
    """The new text of each file that the edits change or create. They cut from one file."""
    path = edits[0].path
    *whole, last = tree.read(path, tree.stat(path).size).decode(errors="replace").split("\n")
    lines = [*(f"{line}\n" for line in whole), last]
    texts: dict[str, str] = {}
    for edit in edits:
        cut = slice(edit.line - 1, edit.line - 1 + edit.line_count)
        if edit.move_to:
            texts[edit.move_to] = texts.get(edit.move_to, "") + "".join(lines[cut])
        lines[cut] = [""] * edit.line_count
    return texts | {path: "".join(lines)}


def line_ranges(edits: Iterable[LineEdit]) -> str:
    return ", ".join(f"{edit.line}-{edit.line + edit.line_count - 1}" for edit in edits)
