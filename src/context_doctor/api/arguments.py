"""Checks on the arguments that several features take."""

import os

from context_doctor.model import InputError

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


def require_dsh(host: str | None, feature: str) -> None:
    if host not in (None, "dsh"):
        raise InputError(f"{feature} reads DSH's session logs only, so --host {host} cannot use it")
