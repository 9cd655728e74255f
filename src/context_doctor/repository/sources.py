"""Where a repository's files come from. Paths here are git's: relative, with forward slashes."""

import os
import stat
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.core.tree import Disk
from context_doctor.repository.git import Git, is_repository

_LINK, _SUBMODULE = "120000", "160000"
_LARGEST_TEXT = 8 * 1024 * 1024  # No host reads an instruction file of this size whole.
_INSTALLED = (".git", "node_modules", ".venv")
_UNMERGED = Phrase("it has a merge conflict; resolve and stage it", "它有合并冲突；请解决后暂存")


class Node(NamedTuple):
    kind: Literal["file", "directory", "link", "submodule", "other"]
    size: int = 0
    data: bytes | None = None  # A link's target, or a file's content if it is at hand.


class Source(Protocol):
    marked: bool  # Whether its root holds a `.git`, without which each directory is a project.

    @property
    def paths(self) -> list[str]:
        """The files' paths, sorted. Directories are not listed."""

    def is_deleted(self, path: str) -> bool:
        """Whether one of `paths` is gone. Asking this of every file would be slow."""

    def node(self, path: str) -> Node | None:
        """The entry for one of `paths`; None if it has been deleted."""

    def read(self, path: str, limit: int) -> bytes: ...


class _Stored:
    """A source of files that git has stored, each known by its mode and object name."""

    marked = True
    _git: Git

    @cached_property
    def _records(self) -> dict[str, str]:
        """For each path: its mode, a field that is not used, and its object name."""
        raise NotImplementedError

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._records)

    def is_deleted(self, path: str) -> bool:
        return False

    def node(self, path: str) -> Node:
        mode, _, name = self._records[path].split(maxsplit=3)[:3]
        return _stored(self._git, mode, name, path)

    def read(self, path: str, limit: int) -> bytes:
        return self._git.blob(self._records[path].split()[2], path)[:limit]


class Commit(_Stored):
    def __init__(self, git: Git, commit: str) -> None:
        self._git = git
        self._listing = git.begin("ls-tree", "-r", "-z", commit)

    @cached_property
    def _records(self) -> dict[str, str]:
        return _by_path(self._listing())


class Index(_Stored):
    """The staged files: what `git commit` would commit."""

    def __init__(self, git: Git) -> None:
        self._git = git
        # Unlike `ls-files`, this omits what `git add --intent-to-add` has only announced.
        words = ("diff-index", "-z", "--cached", "--ita-invisible-in-index", git.empty_tree())
        self._listing = git.begin(*words, index=git.hook_index())

    @cached_property
    def _records(self) -> dict[str, str]:
        fields = self._listing().split("\0")
        records = dict(zip(fields[1::2], fields[::2], strict=False))
        for path, record in records.items():
            if record.endswith("U"):
                raise InputError(_UNMERGED, os.path.join(self._git.root, path))
        return {path: record.partition(" ")[2] for path, record in records.items()}


class Empty(_Stored):
    """A repository before its first commit."""

    @cached_property
    def _records(self) -> dict[str, str]:
        return {}


class Folder:
    """A project that git does not manage: all that it holds, but for installed packages."""

    def __init__(self, root: str) -> None:
        self._root = root
        self.marked = os.path.exists(os.path.join(root, ".git"))

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._walk())

    def is_deleted(self, path: str) -> bool:
        return False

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
    """The files that `git add --all` would commit.

    With `stored_line_ends` their content is what git would store, and otherwise what is on disk.
    """

    def __init__(self, git: Git, *, stored_line_ends: bool) -> None:
        super().__init__(git.root)
        self._git, self._stored_line_ends = git, stored_line_ends
        self._tracked = git.begin("ls-files", "-z", "-v", "--stage")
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

    def is_deleted(self, path: str) -> bool:
        return not os.path.lexists(f"{self._root}/{path}") and self.node(path) is None

    def node(self, path: str) -> Node | None:
        node = super().node(path)
        if path in self._records:
            tag, mode, name = self._records[path].split(maxsplit=3)[:3]
            # `git add` passes over a file marked skip-worktree (S) or assume-unchanged (h, s).
            skipped = tag in "Shs" and (node is None or self._stored_line_ends)
            if mode == _SUBMODULE or skipped:
                return _stored(self._git, mode, name, path)
            if mode == _LINK and node and node.kind == "file":
                # Without core.symlinks, git writes a link's target into a plain file.
                link = _stored(self._git, mode, name, path)
                if link.data == self.read(path, _LARGEST_TEXT):
                    return link
        if not (self._stored_line_ends and path.endswith(".md")):
            return node
        if node is None or node.kind != "file" or node.size > _LARGEST_TEXT:
            return node
        data = self.read(path, node.size)  # Its stored size matters: hosts cut by bytes.
        return Node("file", len(data), data)

    def read(self, path: str, limit: int) -> bytes:
        data = super().read(path, limit)
        if self._stored_line_ends and b"\r\n" in data and self._converts_to_lf(path, data):
            return data.replace(b"\r\n", b"\n")
        return data

    def _converts_to_lf(self, path: str, data: bytes) -> bool:
        """Whether git stores the file with LF, by "text" and "eol" in gitattributes(5)."""
        text, eol = self._git.attributes(path, "text", "eol")
        if text in ("set", "unset"):
            return text == "set"
        if text != "auto" and eol in ("lf", "crlf"):
            return True
        if b"\0" in data or not (text == "auto" or self._autocrlf):
            return False
        record = self._records.get(path)
        return not record or b"\r\n" not in self._git.blob(record.split()[2], path)

    @cached_property
    def _autocrlf(self) -> bool:
        return self._git.ask("config", "--type=bool-or-str", "core.autocrlf") in ("true", "input")


def working_files(git: Git, *, stored_line_ends: bool) -> Source:
    if is_repository(git.root):
        return Checkout(git, stored_line_ends=stored_line_ends)
    return Folder(git.root)


def object_name(source: Source, path: str) -> str | None:
    """Git's name for the content that it last stored for a file, if it has stored any."""
    record = source._records.get(path) if isinstance(source, _Stored | Checkout) else None
    return record and record.split()[2]


def ignored_paths(git: Git) -> Callable[[], list[str]]:
    """Starts listing what git ignores here; a directory that is ignored whole is not entered."""
    if not is_repository(git.root):
        return list
    words = ("--others", "--ignored", "--exclude-standard", "--directory")
    listing = git.begin("ls-files", "-z", *words)
    return lambda: listing().split("\0")


def _by_path(listing: str) -> dict[str, str]:
    """Index git's NUL-separated records by the path that follows their tab."""
    return {record[record.index("\t") + 1 :]: record for record in listing.split("\0")[:-1]}


def _stored(git: Git, mode: str, name: str, path: str) -> Node:
    if mode == _SUBMODULE:
        return Node("submodule")
    # Any file may be asked about, a large binary too; Markdown is about to be read.
    if not path.endswith(".md") and (size := git.size(name, path)) > _LARGEST_TEXT:
        return Node("file", size)
    data = git.blob(name, path)
    return Node("link" if mode == _LINK else "file", len(data), data)
