"""The files that a host reads: the disk, or anything that can stand in for it."""

import os
import stat
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal, NamedTuple, Protocol

from context_doctor.core.errors import InputError


class Entry(NamedTuple):
    kind: Literal["file", "directory", "other"]
    size: int


class Tree(Protocol):
    """Paths are absolute, links are followed, and a failure is the `OSError` the disk gives."""

    def stat(self, path: str) -> Entry: ...

    def read(self, path: str, limit: int) -> bytes:
        """At most `limit` bytes. Ask `stat` first: reading a FIFO would block."""

    def entries(self, path: str) -> list[str]: ...

    def real(self, path: str) -> str: ...

    def is_link(self, path: str) -> bool: ...


class Disk:
    def stat(self, path: str) -> Entry:
        status = os.stat(path)
        if stat.S_ISREG(status.st_mode):
            return Entry("file", status.st_size)
        return Entry("directory" if stat.S_ISDIR(status.st_mode) else "other", 0)

    def read(self, path: str, limit: int) -> bytes:
        with open(path, "rb") as file:
            return file.read(limit)

    def entries(self, path: str) -> list[str]:
        return os.listdir(path)

    def real(self, path: str) -> str:
        return path if "\0" in path else os.path.realpath(path)

    def is_link(self, path: str) -> bool:
        return os.path.islink(path)


def kind_of(tree: Tree, path: str) -> str | None:
    """What `path` leads to, or None if it leads nowhere."""
    try:
        return tree.stat(path).kind
    except (OSError, ValueError):  # ValueError: a NUL in the path.
        return None


def read_input(tree: Tree, path: str, limit: int) -> str:
    """Read a config or data file that the job cannot do without."""
    try:
        entry = tree.stat(path)
        if entry.kind != "file":
            raise InputError(f"{path}: not a regular file")
        if entry.size > limit:
            raise InputError(f"{path}: {entry.size:,} bytes is over the limit of {limit:,}")
        return tree.read(path, entry.size).decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 (byte {error.start}); save it as UTF-8") from error
    except ValueError as error:
        raise InputError(f"{path}: not a valid path") from error


def read_if_there(tree: Tree, path: str, limit: int) -> str:
    """The start of a file that the job can do without; empty if it cannot be read."""
    try:
        kind, size = tree.stat(path)
        data = tree.read(path, min(size, limit)) if kind == "file" else b""
    except (OSError, ValueError):
        return ""
    return data.decode("utf-8-sig", "replace")


def expand_home(path: str, home: str) -> str:
    """The absolute form of a configured path, which may start with `~`."""
    if path == "~" or path.startswith(("~/", "~\\")):
        path = f"{home}{os.sep}{path[2:]}"
    return os.path.abspath(path)


def upward(directory: str) -> Iterator[str]:
    """`directory`, then each one above it."""
    yield directory
    while (parent := os.path.dirname(directory)) != directory:
        directory = parent
        yield directory


def is_within(path: str, directory: str) -> bool:
    path, directory = os.path.normcase(path), os.path.normcase(directory)
    return path == directory or path.startswith(os.path.join(directory, ""))


def project_root(tree: Tree, cwd: str, markers: tuple[str, ...] = (".git",)) -> str:
    """The nearest directory at or above `cwd` that holds a marker, else `cwd`."""
    for directory in upward(cwd):
        if any(kind_of(tree, os.path.join(directory, marker)) for marker in markers):
            return directory
    return cwd


def chain(root: str, cwd: str) -> list[str]:
    """The directories from `root` down to `cwd`; none if `cwd` lies elsewhere."""
    if not is_within(cwd, root):
        return []
    return list(takewhile(lambda directory: len(directory) >= len(root), upward(cwd)))[::-1]
