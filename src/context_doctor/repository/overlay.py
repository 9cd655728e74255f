"""A tree as it would be with some files rewritten or created."""

import os
from collections import defaultdict
from collections.abc import Mapping

from context_doctor.core.tree import Entry, Tree, kind_of


class Overlay:
    def __init__(self, below: Tree, texts: Mapping[str, str]) -> None:
        """`texts` maps real paths to new texts, so that links show the new text too."""
        self._below = below
        self._files = {path: text.encode() for path, text in texts.items()}
        self._created: dict[str, set[str]] = defaultdict(set)  # New names, by folder.
        for path in texts:
            while not kind_of(below, path):
                path, name = os.path.split(path)
                self._created[path].add(name)
        self.real, self.is_link = below.real, below.is_link

    def stat(self, path: str) -> Entry:
        if not self._created and (entry := self._below.stat(path)).kind != "file":
            return entry  # Most questions end here, before the slow search for links.
        real = self.real(path)
        if real in self._files:
            return Entry("file", len(self._files[real]))
        return Entry("directory", 0) if real in self._created else self._below.stat(path)

    def read(self, path: str, limit: int) -> bytes:
        data = self._files.get(self.real(path))
        return self._below.read(path, limit) if data is None else data[:limit]

    def entries(self, path: str) -> list[str]:
        if not self._created or not (created := self._created.get(self.real(path))):
            return self._below.entries(path)
        return [
            *(self._below.entries(path) if kind_of(self._below, path) else ()),
            *sorted(created),
        ]
