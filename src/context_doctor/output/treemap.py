"""A zoomable treemap, as data. plugin/src/page/data.ts has the same types, and draws them."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from context_doctor.output.document import Note

Mark = Literal["over", "cut", "unsent"]


class Row(Struct, frozen=True, omit_defaults=True):
    label: str
    figure: str
    share: float = 0  # The length of its bar, from 0 to 1.
    remark: str = ""
    marks: Sequence[Mark] = ()
    target: str = ""  # The path of the tile that a click opens.


class Rows(Struct, frozen=True):
    title: str
    rows: Sequence[Row]


class Tile(Struct, omit_defaults=True):
    """A rectangle of the map. Its area is its own `size` plus that of its children."""

    kind: Literal["folder", "file", "part"]
    name: str
    figure: str
    size: int = 0
    path: str = ""  # Unique in a layer. A part of a file has a `line` in its place.
    line: int = 0
    heat: float = 0  # Of a folder: the depth of its colour, from 0 to 1.
    marks: Sequence[Mark] = ()
    children: list["Tile"] = []
    remarks: Sequence[str] = ()
    tables: Sequence[Rows] = ()
    notes: list[Note] = []


class Layer(Struct, frozen=True):
    """One view of the map, which the user picks with the switch above it."""

    name: str
    title: str
    cards: Sequence[Row]  # The headline figures.
    root: Tile


class Labels(Struct, frozen=True, kw_only=True):
    title: str
    switch: str
    trail: str
    details: str
    notes: str
    children: str
    more: str
    empty: str
    help: str
    units: Mapping[str, str]  # What the figure counts, by the kind of tile.
    legend: Mapping[str, str]  # By mark, and for "heat", "loses" and "notes".


class Treemap(Struct, frozen=True):
    labels: Labels
    layers: Sequence[Layer]
