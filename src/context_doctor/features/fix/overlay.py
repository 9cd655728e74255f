"""A tree as it would be with some files rewritten."""

from collections.abc import Mapping

from context_doctor.core.tree import Entry, Tree, kind_of


class Overlay:
    def __init__(self, below: Tree, texts: Mapping[str, str]) -> None:
        """`texts` is by real path, so a link to a rewritten file shows the new text too."""
        self._below = below
        self._files = {
            path: text.encode() for path, text in texts.items() if kind_of(below, path) == "file"
        }
        self.entries, self.real, self.is_link = below.entries, below.real, below.is_link

    def stat(self, path: str) -> Entry:
        entry = self._below.stat(path)
        data = self._files.get(self.real(path)) if entry.kind == "file" else None
        return entry if data is None else Entry("file", len(data))

    def read(self, path: str, limit: int) -> bytes:
        data = self._files.get(self.real(path))
        return self._below.read(path, limit) if data is None else data[:limit]
