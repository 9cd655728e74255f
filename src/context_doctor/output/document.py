"""What a view returns: content without layout. All text is raw, and each format escapes it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

if TYPE_CHECKING:
    from context_doctor.output.treemap import Treemap

Style = Literal["bold", "dim", "red", "yellow", "green"]


class Text(Struct, frozen=True):
    """A paragraph, or a table cell that has a style."""

    text: str
    style: Style | None = None
    indent: int = 0  # In levels. Only a terminal indents.


class Bar(Struct, frozen=True):
    """A table cell that draws a share from 0 to 1."""

    share: float
    style: Style | None = None
    width: int = 20  # In characters, if there is room.


Cell = str | Text | Bar


class Column(Struct, frozen=True):
    title: str = ""
    right: bool = False  # Aligned to the right, as figures are.
    shorten: bool = False  # A narrow terminal may cut the start of its cells, as of a path.
    width: int = 0  # Padded to this if a terminal has room, so that several tables line up.


class Table(Struct, frozen=True):
    """Each row has a cell for each column. A column whose cells are all empty is not shown."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    header: bool = False  # Whether a terminal shows the column titles. Other formats always do.

    def filled_columns(self) -> list[tuple[Column, Sequence[Cell]]]:
        by_column = zip(self.columns, zip(*self.rows, strict=True), strict=bool(self.rows))
        return [
            (column, cells)
            for column, cells in by_column
            if any(cell.text if isinstance(cell, Text) else cell for cell in cells)
        ]


class Note(Struct, frozen=True):
    """A list item with a short tag, such as a severity, then a subject and its explanation."""

    tag: str
    head: str
    text: str
    style: Style = "dim"  # Of the tag.


class Items(Struct, frozen=True):
    """A list."""

    items: Sequence[str | Note]


class Code(Struct, frozen=True):
    """Lines to copy, which are never wrapped. A terminal colours the language `diff`."""

    text: str
    language: str = ""
    indent: int = 0


Block = str | Text | Table | Items | Code  # A `str` is a plain paragraph.


class Section(Struct, frozen=True):
    """Blocks under a heading, which may be empty. A section with no content is not shown."""

    heading: str
    blocks: Sequence[Block]
    folded: bool = False  # A page shows only the heading until it is clicked.


class Document(Struct, frozen=True, kw_only=True):
    title: str = ""
    aside: str = ""  # A short remark beside the title.
    style: Style | None = None  # Of the title.
    summary: Sequence[Block] = ()  # Directly below the title.
    sections: Sequence[Section] = ()
    title_in_terminal: bool = True  # False for a title that only names the page.
    level: int = 1  # Of the title's heading. A pull-request comment starts lower.
    lang: str = "en"
    treemap: "Treemap | None" = None  # Below the summary. Only a page can draw it.
