"""The folders that hold skills, commands, sub-agents, workflows and output styles."""

import os
from collections.abc import Iterable, Iterator

from context_doctor.core.model import Value
from context_doctor.core.tree import Tree, entries, kind_of
from context_doctor.hosts.claude.markdown import Document, parse_document
from context_doctor.hosts.shared.files import Loaded, load, real_child

_MAX_DEPTH = 100


class Folder(Value, frozen=True):
    """The user's home for Claude Code, a project's `.claude`, or a plugin."""

    source: str  # user, project or plugin
    path: str
    prefix: str = ""  # Of the names of a plugin's items.
    custom: tuple[tuple[str, tuple[str, ...]], ...] = ()  # A plugin's own places, by kind.

    def places(self, kind: str) -> tuple[str, ...]:
        """The files and folders that hold one kind of item, such as `skills`."""
        return dict(self.custom).get(kind, (os.path.join(self.path, kind),))


def files_below(tree: Tree, folder: str, suffix: str = ".md") -> Iterator[tuple[str, str]]:
    """The path and real path of each file below `folder`, in directory order."""
    seen = set()

    def below(path: str, real: str, depth: int) -> Iterator[tuple[str, str]]:
        seen.add(real)
        for name in entries(tree, real):
            child, target = f"{path}{os.sep}{name}", real_child(tree, real, name)
            kind = kind_of(tree, target)
            if kind == "directory" and target not in seen and depth < _MAX_DEPTH:
                yield from below(child, target, depth + 1)
            elif kind == "file" and name.endswith(suffix):
                yield child, target

    kind = kind_of(tree, folder)
    if kind == "directory":
        yield from below(folder, tree.real(folder), 0)
    elif kind == "file" and folder.endswith(suffix or ".md"):
        yield folder, tree.real(folder)


def documents(tree: Tree, places: Iterable[str]) -> Iterator[tuple[str, str, Document]]:
    """Each Markdown file in `places`: its path from its place, its whole path and its content."""
    for place in places:
        for path, _ in files_below(tree, place):
            if isinstance(loaded := load(tree, path), Loaded):
                relative = path[len(place) + 1 :] or os.path.basename(path)
                yield relative, path, parse_document(loaded.data.decode(errors="replace"))
