"""Where a repository's files come from. Paths here are git's: relative, with forward slashes."""

import os
import stat
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

from context_doctor.core.tree import Disk
from context_doctor.repository.git import Git, is_repository

_LINK, _SUBMODULE = "120000", "160000"
_LARGEST_TEXT = 8 * 1024 * 1024  # No host reads an instruction file of this size whole.
_INSTALLED = (".git", "node_modules", ".venv")


class Node(NamedTuple):
    kind: Literal["file", "directory", "link", "submodule", "other"]
    size: int = 0
    data: bytes | None = None  # A link's target, or a file's content if it is at hand.


class Source(Protocol):
    marked: bool  # Whether its root holds a `.git`, without which each directory is a project.

    @property
    def paths(self) -> list[str]:
        """Sorted; directories are implied."""

    def node(self, path: str) -> Node | None:
        """One of `paths`; None if it has been deleted."""

    def read(self, path: str, limit: int) -> bytes: ...


class Commit:
    marked = True

    def __init__(self, git: Git, commit: str) -> None:
        self._git = git
        self._listing = git.begin("ls-tree", "-r", "-z", commit)

    @cached_property
    def _records(self) -> dict[str, str]:
        return _by_path(self._listing())

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._records)

    def node(self, path: str) -> Node:
        mode, _, name = self._records[path].split(maxsplit=3)[:3]
        return _stored(self._git, mode, name, path)

    def read(self, path: str, limit: int) -> bytes:
        return self._git.blob(self._records[path].split()[2], path)[:limit]


class Folder:
    """A project that git does not manage: all that it holds, but for installed packages."""

    def __init__(self, root: str) -> None:
        self._root = root
        self.marked = os.path.exists(os.path.join(root, ".git"))

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._walk())

    def node(self, path: str) -> Node | None:
        absolute = os.path.join(self._root, path)
        try:
            status = os.lstat(absolute)
        except (FileNotFoundError, NotADirectoryError):
            return None
        if stat.S_ISLNK(status.st_mode):
            return Node("link", data=os.fsencode(os.readlink(absolute)))
        return Node("file", status.st_size) if stat.S_ISREG(status.st_mode) else Node("other")

    def read(self, path: str, limit: int) -> bytes:
        return Disk().read(os.path.join(self._root, path), limit)

    def _walk(self) -> Iterator[str]:
        pending = [""]
        while pending:
            prefix = pending.pop()
            try:
                entries = list(os.scandir(os.path.join(self._root, prefix)))
            except OSError:  # No host can start in a directory that cannot be opened.
                continue
            if prefix and any(entry.name == ".git" for entry in entries):
                continue  # Another project.
            for entry in entries:
                if entry.name in _INSTALLED:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    pending.append(f"{prefix}{entry.name}/")
                else:
                    yield prefix + entry.name


class Checkout(Folder):
    """What `git add --all` would commit, whatever this machine's git made of it on the way out."""

    def __init__(self, git: Git, *, stored_line_ends: bool) -> None:
        super().__init__(git.root)
        self._git, self._stored_line_ends = git, stored_line_ends
        self._tracked = git.begin("ls-files", "-z", "-t", "--stage")
        self._new = git.begin("ls-files", "-z", "--others", "--exclude-standard")

    @cached_property
    def _records(self) -> dict[str, str]:
        return _by_path(self._tracked())

    @cached_property
    def paths(self) -> list[str]:
        tracked = self._records
        # A trailing slash marks another repository inside this one.
        new = (path for path in self._new().split("\0") if path and not path.endswith("/"))
        return sorted([*tracked, *new])

    def node(self, path: str) -> Node | None:
        node = super().node(path)
        if path not in self._records:
            return node
        tag, mode, name = self._records[path].split(maxsplit=3)[:3]
        if mode == _SUBMODULE or (node is None and tag == "S"):  # S: outside a sparse checkout.
            return _stored(self._git, mode, name, path)
        if node is None or node.kind != "file" or node.size > _LARGEST_TEXT:
            return node
        if mode == _LINK:  # Without core.symlinks, git writes a link's target into a plain file.
            link = _stored(self._git, mode, name, path)
            return link if link.data == self.read(path, node.size) else node
        if not (self._stored_line_ends and path.endswith(".md")):
            return node
        data = self.read(path, node.size)
        if b"\r\n" in data and b"\r\n" not in self._git.blob(name, path):
            data = data.replace(b"\r\n", b"\n")
        return Node("file", len(data), data)


def working_files(git: Git, *, stored_line_ends: bool) -> Source:
    if is_repository(git.root):
        return Checkout(git, stored_line_ends=stored_line_ends)
    return Folder(git.root)


def ignored_paths(git: Git) -> Callable[[], list[str]]:
    """Starts listing what git ignores here; a directory that is ignored whole is not entered."""
    if not is_repository(git.root):
        return list
    words = ("--others", "--ignored", "--exclude-standard", "--directory")
    listing = git.begin("ls-files", "-z", *words)
    return lambda: listing().split("\0")


def _by_path(listing: str) -> dict[str, str]:
    """Each record is some fields, a tab and a path."""
    return {record[record.index("\t") + 1 :]: record for record in listing.split("\0")[:-1]}


def _stored(git: Git, mode: str, name: str, path: str) -> Node:
    if mode == _SUBMODULE:
        return Node("submodule")
    # Any file may be asked about, a large binary too; Markdown is about to be read.
    if not path.endswith(".md") and (size := git.size(name, path)) > _LARGEST_TEXT:
        return Node("file", size)
    data = git.blob(name, path)
    return Node("link" if mode == _LINK else "file", len(data), data)
