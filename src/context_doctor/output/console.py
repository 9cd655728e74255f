"""Standard output and error that may lack characters, or be closed or full."""

import errno
import os
import sys
from io import TextIOWrapper
from typing import TextIO

from context_doctor.output.escape import plain

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_READER_GONE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


def prepare() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # Closed by a caller who wants the exit status alone.
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def use_utf8() -> None:
    """Write UTF-8 with LF line ends, so that saved output is the same on every system."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def print_error(message: str) -> None:
    try:
        print(f"context-doctor: {plain(message)}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def exit_status(error: OSError) -> int:
    """The exit status for output that cannot be written. Any other error is raised again."""
    if error.filename is not None or error.errno not in (*_FULL, *_READER_GONE):
        raise error
    _discard(sys.stdout)
    if error.errno in _FULL:
        print_error(f"cannot write the output: {error.strerror}")
        return 2
    _discard(sys.stderr)
    return 141  # As a shell reports SIGPIPE.


def _discard(stream: TextIO) -> None:
    """Send the stream to the null device, or Python's flush at exit would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def columns() -> int:
    """The terminal's width. Importing `shutil` for it would load three compression libraries."""
    if (given := os.environ.get("COLUMNS", "")).isdecimal() and int(given):
        return int(given)
    try:
        return os.get_terminal_size(1).columns or 80
    except OSError:
        return 80
