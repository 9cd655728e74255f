"""Fits a table of any number of columns to a terminal."""

from collections.abc import Iterator, Sequence

from context_doctor.output.document import Bar, Cell, Column, Table, Text
from context_doctor.output.escape import plain
from context_doctor.output.terminal import Screen, width

_GAP = 2  # Before each column.
_LEAST_TEXT, _LEAST_BAR = 16, 8  # Nothing is shortened below these widths.


class _Column:
    """A column's cells, title first, with the width that it wants and the least that it needs."""

    def __init__(self, column: Column, cells: Sequence[Cell], title: str) -> None:
        self.right, self.cells = column.right, [title, *cells]
        texts = (c.text if isinstance(c, Text) else c for c in cells if not isinstance(c, Bar))
        text = max((width(plain(text)) for text in texts), default=0)
        bar = max((cell.width for cell in cells if isinstance(cell, Bar)), default=0)
        self.width = max(width(plain(title)), text, bar, column.width)
        self.least = max(
            width(plain(title)),
            min(text, _LEAST_TEXT) if column.shorten else text,
            min(bar, _LEAST_BAR),
        )


def table_lines(table: Table, screen: Screen, corner: str = "") -> Iterator[str]:
    """The table's lines. `corner` is a heading that replaces the first column's title."""
    filled = table.filled_columns()
    titles = [column.title if table.header else "" for column, _ in filled]
    if not filled:
        return
    if corner:  # It starts in the margin, so it needs that much less of its column.
        titles[0] = " " * (width(plain(corner)) - _GAP)
    columns = [_Column(*pair, title) for pair, title in zip(filled, titles, strict=True)]
    for n, band in enumerate(_bands(columns, screen) if table.header else [columns]):
        widths = _widths(band, screen)
        header, *rows = (
            [_cell(c, row, w, screen) for c, w in zip(band, widths, strict=True)]
            for row in range(len(table.rows) + 1)
        )
        if corner:
            header[0] = screen.cell(corner, widths[0] + _GAP)
        if n:
            yield ""
        if table.header:
            yield screen.paint("".join(header).rstrip(), "bold")
        yield from ("".join(row).rstrip() for row in rows)


def _bands(columns: list[_Column], screen: Screen) -> list[list[_Column]]:
    """Split the columns into tables that fit the screen. Each repeats the first column."""
    bands = [columns[:2]]
    for column in columns[2:]:
        if sum(_GAP + c.least for c in [*bands[-1], column]) > screen.columns:
            bands.append(columns[:1])
        bands[-1].append(column)
    return bands


def _widths(columns: list[_Column], screen: Screen) -> list[int]:
    """Narrow the widest column until the table fits, or no column can give more."""
    widths = [max(min(column.width, screen.columns), column.least) for column in columns]
    for _ in range(sum(widths) + _GAP * len(widths) - screen.columns):
        spare = [n for n, column in enumerate(columns) if widths[n] > column.least]
        if not spare:
            break
        widths[max(spare, key=widths.__getitem__)] -= 1
    return widths


def _cell(column: _Column, row: int, room: int, screen: Screen) -> str:
    cell = column.cells[row]
    if isinstance(cell, Bar):
        text = screen.bar(cell.share, min(cell.width, room))
    else:
        text = screen.shorten(cell.text if isinstance(cell, Text) else cell, room)
    padding = " " * (room - width(text))
    text = text if isinstance(cell, str) else screen.paint(text, cell.style)
    return " " * _GAP + (padding + text if column.right else text + padding)
