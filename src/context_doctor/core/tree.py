"""The files that a host reads: the disk, or anything that can stand in for it."""

import os
import stat
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal, NamedTuple, Protocol

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase


class Entry(NamedTuple):
    kind: Literal["file", "directory", "other"]
    size: int


class Tree(Protocol):
    """Paths are absolute, links are followed, and a failure is the `OSError` the disk gives."""

    def stat(self, path: str) -> Entry: ...

    def read(self, path: str, limit: int) -> bytes:
        """Read at most `limit` bytes. Call `stat` first: reading a FIFO would block."""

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


def entries(tree: Tree, directory: str) -> list[str]:
    """A folder's names, in the file system's order. One that cannot be listed counts as empty."""
    try:
        return tree.entries(directory)
    except (OSError, ValueError):
        return []


def read_input(tree: Tree, path: str, limit: int) -> str:
    """Read a required config or data file. Any failure is an `InputError`."""
    try:
        return read_bytes(tree, path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        cause = Phrase(
            f"not UTF-8 (byte {error.start}); save it as UTF-8",
            f"不是 UTF-8 编码（第 {error.start} 字节），请另存为 UTF-8",
        )
        raise InputError(cause, path) from error


def read_bytes(tree: Tree, path: str, limit: int) -> bytes:
    try:
        entry = tree.stat(path)
        if entry.kind != "file":
            raise InputError(Phrase("not a regular file", "不是普通文件"), path)
        if entry.size > limit:
            cause = Phrase(
                f"{entry.size:,} bytes is over the limit of {limit:,}",
                f"大小为 {entry.size:,} 字节，超过上限 {limit:,}",
            )
            raise InputError(cause, path)
        return tree.read(path, entry.size)
    except OSError as error:
        raise InputError(
            Phrase(f"{error.strerror}", f"无法读取：{error.strerror}"), path
        ) from error
    except ValueError as error:
        raise InputError(Phrase("not a valid path", "不是有效的路径"), path) from error


def read_if_there(tree: Tree, path: str, limit: int) -> str:
    """The first `limit` bytes of an optional file; empty if it cannot be read."""
    try:
        kind, size = tree.stat(path)
        data = tree.read(path, min(size, limit)) if kind == "file" else b""
    except (OSError, ValueError):
        return ""
    return data.decode("utf-8-sig", "replace")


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
