"""Checks on the arguments that several features take."""

import os
from collections.abc import Iterable
from typing import get_args

from context_doctor.core.errors import InputError

StrPath = str | os.PathLike[str]


def working_directory(path: StrPath) -> str:
    """The real path, from which a host's command line starts too."""
    try:
        real = os.path.realpath(path, strict=True)
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{os.fspath(path)}: not a valid path") from error
    if not os.path.isdir(real):
        raise InputError(f"{os.fspath(path)}: not a directory")
    return real


def tool_files(tools: StrPath | Iterable[StrPath]) -> tuple[str, ...]:
    """One file may stand for a list of one. A file that is named twice counts once."""
    files = [tools] if isinstance(tools, str | os.PathLike) else tools
    return tuple(dict.fromkeys(os.path.abspath(file) for file in files))


def require_choice(name: str, value: object, choices: object) -> None:
    """`choices` is a `Literal` type."""
    if value not in (allowed := get_args(choices)):
        raise InputError(f"unknown {name} {value!r}: choose from {', '.join(allowed)}")


def require_dsh(host: str | None, feature: str) -> None:
    if host not in (None, "dsh"):
        raise InputError(f"{feature} reads DSH's session logs only, so --host {host} cannot use it")
