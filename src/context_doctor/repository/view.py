"""A file tree that holds one repository and nothing else."""

import errno
import os
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from context_doctor.core.tree import Entry, is_within
from context_doctor.repository.sources import Node, Source

_MOST_LINKS = 40  # As on Linux.
_DIRECTORY = Node("directory")


class _Place(NamedTuple):
    real: str
    inside: str | None  # Its path in the source: "" for the root, None outside the repository.
    node: Node | None
    error: int = errno.ENOENT  # Why there is no node.


class View:
    """The source's files, mounted at `root`. An empty `.git` stands in for the real one."""

    def __init__(self, source: Source, root: str, *, as_checkout: bool = False) -> None:
        """With `as_checkout` there is a `.git` even if the source has none."""
        self.source, self.root = source, root
        self._marked = as_checkout or source.marked
        self.opened: dict[str, bytes] = {}  # Each file read and link followed, with its content.
        self.unseen: set[str] = set()  # Submodules entered, and links followed out of the root.
        self._places = {root: _Place(root, "", _DIRECTORY)}

    def stat(self, path: str) -> Entry:
        _, node = self._existing(path)
        if node.kind == "file":
            return Entry("file", node.size)
        return Entry("other" if node.kind == "other" else "directory", 0)

    def read(self, path: str, limit: int) -> bytes:
        inside, node = self._existing(path)
        if inside is None or node.kind != "file":
            raise _failure(errno.EISDIR, path)
        data = self.source.read(inside, limit) if node.data is None else node.data[:limit]
        real = self.real(path)
        self.opened[real] = max(data, self.opened.get(real, b""), key=len)
        return data

    def entries(self, path: str) -> list[str]:
        inside, node = self._existing(path)
        if node.kind in ("file", "other"):
            raise _failure(errno.ENOTDIR, path)
        if inside is None:
            return []
        if node.kind == "submodule":
            self.unseen.add(inside)
        return list(self._children(f"{inside}/" if inside else ""))

    def real(self, path: str) -> str:
        return self._find(path).real

    def is_link(self, path: str) -> bool:
        folder, name = os.path.split(path)
        parent, place = self._find(folder), self._find(path)
        led_away = place.real != os.path.join(parent.real, name) or place.error == errno.ELOOP
        return parent.node is not None and led_away

    def _existing(self, path: str) -> tuple[str | None, Node]:
        _, inside, node, error = self._find(path)
        if node is None:
            raise _failure(error, path)
        return inside, node

    def _find(self, path: str, links: int = 0) -> _Place:
        missing = []
        while (place := self._places.get(path)) is None:
            parent, name = os.path.split(path)
            if parent == path:
                place = _Place(path, None, _DIRECTORY)
                break
            missing.append((path, name))
            path = parent
        for path, name in reversed(missing):
            place = self._step(place, name, links)
            if place.error != errno.ELOOP:  # With fewer links before it, it may resolve.
                self._places[path] = place
        return place

    def _step(self, parent: _Place, name: str, links: int) -> _Place:
        real = os.path.join(parent.real, name)
        if parent.node is None:
            return _Place(real, None, None, parent.error)
        if parent.node.kind in ("file", "other"):
            return _Place(real, None, None, errno.ENOTDIR)
        if name in ("", ".", ".."):
            return self._find(os.path.normpath(real), links)
        if parent.inside is None:
            if real == self.root:
                return self._places[real]
            return _Place(real, None, _DIRECTORY if is_within(self.root, real) else None)
        if parent.node.kind == "submodule":
            self.unseen.add(parent.inside)
        inside = f"{parent.inside}/{name}" if parent.inside else name
        try:
            node = self._node(inside)
        except OSError as error:
            return _Place(real, inside, None, error.errno or errno.EIO)
        if node is None or node.kind != "link":
            return _Place(real, inside, node)
        self.opened[real] = node.data or b""
        if links == _MOST_LINKS:
            return _Place(real, inside, None, errno.ELOOP)
        place = self._find(os.path.join(parent.real, os.fsdecode(node.data or b"")), links + 1)
        if not is_within(place.real, self.root):
            self.unseen.add(inside)
        return place

    def _node(self, inside: str) -> Node | None:
        paths = self.source.paths
        index = bisect_left(paths, inside)
        nearest = paths[index] if index < len(paths) else ""
        if not nearest.startswith(inside) and inside != ".git":
            return None  # Most names that a host looks for are not there.
        if nearest == inside:
            node = self.source.node(inside)
            if node and node.kind != "other":  # A directory may have replaced a tracked file.
                return node
        below = range(
            bisect_left(paths, f"{inside}/", index), bisect_left(paths, f"{inside}0", index)
        )
        if not all(self.source.is_deleted(paths[n]) for n in below):
            return _DIRECTORY
        return _DIRECTORY if inside == ".git" and self._marked else None

    def _children(self, prefix: str) -> Iterator[str]:
        paths = self.source.paths
        index = bisect_left(paths, prefix)
        while index < len(paths) and paths[index].startswith(prefix):
            name, slash, _ = paths[index][len(prefix) :].partition("/")
            # "0" sorts right after "/", so this skips the directory's contents.
            stop = bisect_left(paths, f"{prefix}{name}0", index) if slash else index + 1
            if not all(self.source.is_deleted(paths[n]) for n in range(index, stop)):
                yield name
            index = stop


def _failure(code: int, path: str) -> OSError:
    return OSError(code, os.strerror(code), path)
