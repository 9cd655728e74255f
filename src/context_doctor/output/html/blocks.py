"""A Document's sections and blocks as HTML elements."""

from collections.abc import Iterable
from html import escape

from context_doctor.output.document import (
    Bar,
    Block,
    Cell,
    Code,
    Column,
    Items,
    Note,
    Section,
    Table,
    Text,
)
from context_doctor.output.escape import code_lines, plain

_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def escaped(text: str) -> str:
    return escape(plain(text))


def element(tag: str, markup: str, *classes: str | None) -> str:
    """An HTML element, or an empty string if it would have no content."""
    return markup and f"<{tag}{_classes(*classes)}>{markup}</{tag}>"


def section(part: Section) -> str:
    if not (content := blocks(part.blocks)):
        return ""
    heading = element("h2", escaped(part.heading))
    if part.folded:
        return f'<details class="card"><summary>{heading}</summary>{content}</details>'
    is_remark = not heading and all(isinstance(block, str | Text) for block in part.blocks)
    return element("section", heading + content, None if is_remark else "card")


def blocks(content: Iterable[Block]) -> str:
    return "\n".join(filter(None, map(_block, content)))


def _classes(*names: str | None) -> str:
    joined = " ".join(filter(None, names))
    return joined and f' class="{joined}"'


def _block(block: Block) -> str:
    match block:
        case str():
            return element("p", escaped(block))
        case Text(text, style):
            return element("p", escaped(text), style)
        case Table():
            return _table(block)
        case Items(items):
            return element("ul", "\n".join(map(_item, items)))
        case Code(text, language):
            lines = (_code_line(line, language) for line in code_lines(text))
            return text and '<pre tabindex="0"><code>' + "\n".join(lines) + "</code></pre>"


def _code_line(line: str, language: str) -> str:
    style = _DIFF_STYLES.get(line[:1]) if language == "diff" else None
    return element("span", escape(line), style) if style else escape(line)


def _item(item: str | Note) -> str:
    if isinstance(item, str):
        return element("li", escaped(item))
    tag = element("span", escaped(item.tag), "tag", item.style)
    body = element("b", escaped(item.head)) + element("p", escaped(item.text))
    return element("li", f"{tag} <div>{body}</div>", "note")


def _table(table: Table) -> str:
    if not (filled := table.filled_columns()):
        return ""
    head = ""
    if any(column.title for column, _ in filled):
        titles = (
            _cell(column, column.title, "th" if column.title else "td") for column, _ in filled
        )
        head = f"<thead><tr>{''.join(titles)}</tr></thead>"
    columns = ([_cell(column, cell) for cell in cells] for column, cells in filled)
    rows = "\n".join(f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
    # On a narrow screen it scrolls sideways, which the keyboard can do only with focus.
    return f'<div class="table" tabindex="0"><table>{head}<tbody>{rows}</tbody></table></div>'


def _cell(column: Column, cell: Cell, tag: str = "td") -> str:
    if isinstance(cell, Bar):
        # An attribute sets the length, as the page's policy forbids inline styles.
        bar = f'<rect width="{min(max(cell.share, 0), 1):.1%}" height="100%" rx="3"/>'
        return f'<td{_classes("bar", cell.style)}><svg aria-hidden="true">{bar}</svg></td>'
    text, style = (cell, None) if isinstance(cell, str) else (cell.text, cell.style)
    indented = text.startswith(" ")
    classes = _classes("right" * column.right, "path" * column.shorten, "inner" * indented, style)
    return f"<{tag}{classes}>{escaped(text)}</{tag}>"
