"""Standard output and error that may lack characters, or be closed or full."""

import codecs
import errno
import os
import sys
from io import TextIOWrapper
from typing import TextIO

from context_doctor.output.escape import plain

_STAND_INS = {"█": "#", "░": ".", "…": "~", "×": "x"}  # Of one column each, so tables stay aligned.
_HANDLER = "context-doctor"
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_READER_GONE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


def prepare() -> None:
    codecs.register_error(_HANDLER, _stand_in)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # Closed by a caller who wants the exit status alone.
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), TextIOWrapper):
            stream.reconfigure(errors=_HANDLER)


def write_a_document() -> None:
    """Markdown goes to a file or a forge, so it is the same bytes on every system."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=_HANDLER, newline="\n")


def complain(message: str) -> None:
    try:
        print(f"context-doctor: {plain(message)}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def give_up(error: OSError) -> int:
    """The exit status for output that cannot be written. Any other error is raised again."""
    if error.filename is not None or error.errno not in (*_FULL, *_READER_GONE):
        raise error
    _discard(sys.stdout)
    if error.errno in _FULL:
        complain(f"cannot write the output: {error.strerror}")
        return 2
    _discard(sys.stderr)
    return 141  # As a shell reports SIGPIPE.


def _discard(stream: TextIO) -> None:
    """Python flushes once more as it exits, and would report the failure again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_STAND_INS.get(c) or ascii(c)[1:-1] for c in lacking), error.end
