"""A Document as Markdown."""

import re
from collections.abc import Iterable

from context_doctor.output.document import (
    Bar,
    Block,
    Cell,
    Code,
    Document,
    Items,
    Note,
    Table,
    Text,
)
from context_doctor.output.escape import code_lines, markdown
from context_doctor.output.terminal import Screen

# At the start of a line, these would begin a list or a rule.
_BLOCK_START = r"^(\d+(?=[.)](?: |$))|(?=[-+](?: |$)|[- ]+$))"


def render(document: Document) -> str:
    paragraphs = [_heading(document.title, document.level), _paragraph(document.aside)]
    paragraphs += map(_block, document.summary)
    for section in document.sections:
        if any(blocks := [_block(block) for block in section.blocks]):
            paragraphs += [_heading(section.heading, document.level + 1), *blocks]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _heading(text: str, level: int) -> str:
    return text and f"{'#' * level} {markdown(text)}"


def _paragraph(text: str) -> str:
    return re.sub(_BLOCK_START, r"\1\\", markdown(text).strip())


def _block(block: Block) -> str:
    match block:
        case str():
            return _paragraph(block)
        case Text(text, style):
            return f"**{_paragraph(text)}**" if text and style == "bold" else _paragraph(text)
        case Table():
            return _table(block)
        case Items(items):
            return "\n".join(f"- {_item(item)}" for item in items)
        case Code(text, language):
            fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
            return text and "\n".join([fence + language, *code_lines(text), fence])


def _item(item: str | Note) -> str:
    if isinstance(item, str):
        return _paragraph(item)
    return f"**{_cell(item.tag)}** " + "<br>".join(filter(None, map(_cell, (item.head, item.text))))


def _table(table: Table) -> str:
    if not (filled := table.filled_columns()):
        return ""
    head, *rows = map(_row, zip(*([c.title, *cells] for c, cells in filled), strict=True))
    rule = "".join("--:|" if column.right else "---|" for column, _ in filled)
    return "\n".join([head, f"|{rule}", *rows])


def _row(cells: Iterable[Cell]) -> str:
    return f"| {' | '.join(map(_cell, cells))} |"


def _cell(cell: Cell) -> str:
    if isinstance(cell, Bar):
        return Screen().bar(cell.share, cell.width)
    return markdown(cell if isinstance(cell, str) else cell.text).strip()
