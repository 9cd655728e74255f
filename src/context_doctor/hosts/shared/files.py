"""Read a host's instruction, skill and config files, within size limits."""

import os
from typing import TypeVar

import msgspec

from context_doctor.core.errors import InputError
from context_doctor.core.formats import parse_json
from context_doctor.core.model import Phrase, Value
from context_doctor.core.tree import Tree, kind_of, read_input

MAX_BYTES = 4 * 1_048_576
MAX_CONFIG_BYTES = 64 * 1_048_576

_T = TypeVar("_T")
ABSENT = (FileNotFoundError, NotADirectoryError, ValueError)  # ValueError: a NUL in the path.
NOT_A_FILE = Phrase("It is not a regular file.", "它不是普通文件。")
DANGLING = Phrase("It is a link to nothing.", "链接的目标不存在。")


class Loaded(Value, frozen=True):
    data: bytes  # Cut at the limit; `size` is that of the whole file.
    size: int


def load(tree: Tree, path: str, limit: int = MAX_BYTES) -> Loaded | Phrase | None:
    """The file, or why the host cannot use it. None if nothing has that name."""
    try:
        kind, size = tree.stat(path)
        if kind != "file":
            return NOT_A_FILE
        return Loaded(tree.read(path, min(size, limit)), size)
    except ABSENT:
        return DANGLING if tree.is_link(path) else None
    except OSError as error:
        return Phrase(f"It cannot be read ({error.strerror}).", f"无法读取（{error.strerror}）。")


def real_child(tree: Tree, real_directory: str, name: str) -> str:
    """The real path of an entry, without resolving its directory again."""
    path = f"{real_directory}{os.sep}{name}"
    return tree.real(path) if tree.is_link(path) else path


def main_checkout(tree: Tree, root: str) -> str:
    """The checkout that a git worktree belongs to; any other root is its own."""
    pointer = load(tree, os.path.join(root, ".git"))
    if not isinstance(pointer, Loaded):
        return root
    target = os.fsdecode(pointer.data).removeprefix("gitdir:").strip()
    worktrees = os.path.dirname(os.path.normpath(os.path.join(root, target)))
    git, folder = os.path.split(worktrees)
    return (
        os.path.dirname(git) if (os.path.basename(git), folder) == (".git", "worktrees") else root
    )


def config_text(tree: Tree, path: str) -> str:
    """A config file's text. Empty if there is no such file."""
    return read_input(tree, path, MAX_CONFIG_BYTES) if kind_of(tree, path) else ""


def read_json(tree: Tree, path: str, shape: type[_T]) -> _T:
    text = config_text(tree, path)
    return checked(path, parse_json(text, path) if text.strip() else {}, shape)


def checked(path: str, value: object, shape: type[_T]) -> _T:
    """Check a parsed value's types. `shape` must hold no Literal or Enum: msgspec quotes those."""
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        cause = Phrase(f"a setting has the wrong type ({error})", f"设置的类型有误（{error}）")
        raise InputError(cause, path) from None


def line_with(text: str, *spellings: str) -> int | None:
    """The line of the first spelling that `text` holds."""
    starts = (text.find(spelling) for spelling in spellings)
    return next((text.count("\n", 0, start) + 1 for start in starts if start >= 0), None)


def read_packaged(beside: str, name: str, shape: type[_T]) -> _T:
    """Decode one of our own JSON files, from the folder of the module file `beside`."""
    with open(os.path.join(os.path.dirname(beside), name), "rb") as file:
        return msgspec.json.decode(file.read(), type=shape)
