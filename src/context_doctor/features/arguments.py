"""Checks on the arguments that several features take."""

import os
from collections.abc import Iterable
from typing import get_args

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.hosts import HOSTS

StrPath = str | os.PathLike[str]


def working_directory(path: StrPath) -> str:
    """The directory with its links resolved, as a host sees it."""
    name = os.fspath(path)
    try:
        real = os.path.realpath(name, strict=True)
    except OSError as error:
        zh = "目录不存在" if isinstance(error, FileNotFoundError) else f"无法打开：{error.strerror}"
        raise InputError(Phrase(str(error.strerror), zh), name) from error
    except ValueError as error:
        raise InputError(Phrase("not a valid path", "不是有效的路径"), name) from error
    if not os.path.isdir(real):
        raise InputError(Phrase("not a directory", "不是目录"), name)
    return real


def tool_files(tools: StrPath | Iterable[StrPath]) -> tuple[str, ...]:
    """Absolute paths of one file or several, without duplicates."""
    files = [tools] if isinstance(tools, str | os.PathLike) else tools
    return tuple(dict.fromkeys(os.path.abspath(file) for file in files))


def require_choice(name: str, value: object, choices: object) -> None:
    """Raise `InputError` unless the value is a member of `choices`, a `Literal` type."""
    if value not in (allowed := get_args(choices)):
        raise InputError(
            Phrase(
                f"unknown {name} {value!r}: choose from {', '.join(allowed)}",
                f"{name} 的值 {value!r} 无效，可选：{'、'.join(allowed)}",
            )
        )


def require_logs(host: str, feature: str) -> None:
    """Refuse a host whose session logs cannot be read."""
    readable = [name for name, entry in HOSTS.items() if entry.has_logs]
    if host not in readable:
        cause = Phrase(
            f"{feature} cannot use --host {host}: choose from {', '.join(readable)}",
            f"{feature} 不能与 --host {host} 同用，可选：{'、'.join(readable)}",
        )
        raise InputError(cause)
