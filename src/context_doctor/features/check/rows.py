"""Folds any number of directories into a short table that leaves none of them out."""

import posixpath
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from context_doctor.features.check.result import Request
from context_doctor.features.wording import grouped

ROWS = 14


class Directory(NamedTuple):
    name: str
    requests: list[Request]  # Of the hosts that have files of their own here.

    @property
    def worst(self) -> Request:
        return min(self.requests, key=_rank)


class Row(NamedTuple):
    """A group of directories, shown with the figures of its worst."""

    directories: list[Directory]  # Worst first.
    same_change: bool = False

    @property
    def folder(self) -> str:
        """The deepest folder that contains all of the row's directories. Empty for the root."""
        return posixpath.commonpath([directory.name for directory in self.directories])


def table_rows(requests: Sequence[Request]) -> list[Row]:
    """The rows: the root, then the worst first. With a base, unchanged directories are left out."""
    listed = sorted((request for request in requests if request.change != 0), key=_rank)
    directories = [Directory(g[0].directory, g) for g in grouped(listed, lambda r: r.directory)]
    rows = [Row(group, same_change=True) for group in grouped(directories, _change)]
    if len(rows) > ROWS:
        root = [Row([d]) for d in directories if d.name == "."]
        rows = root + _by_folder([d for d in directories if d.name != "."], ROWS - len(root))
    return sorted(rows, key=lambda r: (r.directories[0].name != ".", _rank(r.directories[0].worst)))


def _rank(request: Request) -> tuple[bool, int, int]:
    return not request.fails, -abs(request.change or 0), -request.tokens


def _change(directory: Directory) -> Hashable:
    """A key that is equal for directories whose requests changed in the same way."""
    if directory.worst.change is None or directory.worst.renamed_from:
        return directory.name
    return frozenset((r.host, r.change, r.fails) for r in directory.requests)


def _by_folder(directories: list[Directory], room: int) -> list[Row]:
    """Splits the row with the most directories into its subfolders, while there is room.

    No split takes over half of the rows, so that one wide folder does not hide the others.
    """
    rows, done = [Row(directories)], list[Row]()
    while rows and (free := room - len(rows) - len(done)):
        rows.remove(row := max(rows, key=lambda row: len(row.directories)))
        parts = _subfolders(row)
        if len(parts) == 1:
            done.append(row)
            continue
        apart = min(free, room // 2)
        if len(parts) > apart + 1:
            # Large folders and failures get rows of their own, and the rest share one.
            parts.sort(key=lambda part: (not part[0].worst.fails, -len(part)))
            rest = [directory for part in parts[apart:] for directory in part]
            rest.sort(key=lambda directory: _rank(directory.worst))
            has_groups = len(rest) > len(parts) - apart
            (rows if has_groups else done).append(Row(rest))
            del parts[apart:]
        rows += map(Row, parts)
    return rows + done


def _subfolders(row: Row) -> list[list[Directory]]:
    depth = len(row.folder.split("/")) if row.folder else 0
    return grouped(row.directories, lambda directory: tuple(directory.name.split("/")[: depth + 1]))
