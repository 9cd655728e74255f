"""A Document as text for a terminal."""

from collections.abc import Iterator, Sequence

from context_doctor.output.columns import table_lines
from context_doctor.output.document import Block, Code, Document, Items, Note, Style, Table, Text
from context_doctor.output.escape import code_lines
from context_doctor.output.terminal import Screen, stdout_screen, width

_TAG_COLUMNS = 10
_DIFF_STYLES: dict[str, Style] = {"+": "green", "-": "red", "@": "dim", "d": "bold"}


def render(document: Document, screen: Screen | None = None) -> str:
    screen = screen or stdout_screen()
    paragraphs = [
        _title(document, screen) + _section("", document.summary, screen),
        *(_section(section.heading, section.blocks, screen) for section in document.sections),
    ]
    return "\n".join("\n".join(lines) + "\n" for lines in paragraphs if lines)


def _title(document: Document, screen: Screen) -> list[str]:
    if not (document.title and document.title_in_terminal):
        return []
    lines = screen.wrap(document.title)
    *first, last = (screen.paint(screen.paint(line, "bold"), document.style) for line in lines)
    if not document.aside:
        return [*first, last]
    aside = screen.wrap(f"({document.aside})")
    if width(f"{lines[-1]} {aside[0]}") <= screen.columns:
        last += f" {aside.pop(0)}"
    return [*first, last, *aside]


def _section(heading: str, blocks: Sequence[Block], screen: Screen) -> list[str]:
    lines: list[str] = []
    for block in blocks:
        if not lines and isinstance(block, Table) and block.header and not block.columns[0].title:
            # The heading takes the table's empty corner, which saves a line.
            lines += table_lines(block, screen, corner=heading)
            heading = "" if lines else heading
        else:
            lines += _block(block, screen)
    if not (lines and heading):
        return lines
    return [*(screen.paint(line, "bold") for line in screen.wrap(heading)), *lines]


def _block(block: Block, screen: Screen) -> Iterator[str]:
    match block:
        case str():
            yield from screen.wrap(block)
        case Text(text, style, indent):
            yield from (screen.paint(line, style) for line in screen.wrap(text, 2 * indent))
        case Table():
            yield from table_lines(block, screen)
        case Items(items):
            for item in items:
                yield from _item(item, screen)
        case Code(text, language, indent):
            for line in code_lines(text):
                style = _DIFF_STYLES.get(line[:1]) if language == "diff" else "green"
                yield screen.paint("  " * indent + line, style)


def _item(item: str | Note, screen: Screen) -> list[str]:
    if isinstance(item, str):
        first, *rest = screen.wrap(item, 4) or [""]
        return [first[2:], *rest]
    indent = _TAG_COLUMNS + 2
    first, *rest = screen.wrap(item.head, indent) or [""]
    tag = screen.paint(screen.cell(item.tag, _TAG_COLUMNS), item.style)
    return [f"  {tag}{first[indent:]}", *rest, *screen.wrap(item.text, indent)]
