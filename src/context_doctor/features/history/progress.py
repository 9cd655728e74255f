"""The progress bar that a terminal shows while logs are read."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from context_doctor.core.model import Language, Phrase
from context_doctor.output.terminal import stdout_screen

_QUIET_SECONDS = 0.5


class _ProgressBar:
    """Appears only when a scan takes longer than half a second."""

    def __init__(self, lang: Language) -> None:
        self._label = Phrase("Reading logs", "正在读取日志").say(lang)
        self._next = time.monotonic() + _QUIET_SECONDS
        self._shown = False

    def show(self, done: int, total: int) -> None:
        if (now := time.monotonic()) >= self._next and total:
            self._next, self._shown = now + 0.1, True
            line = f"\r{self._label} {stdout_screen().bar(done / total, 30)} {done / total:4.0%}"
            print(line, end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown:
            print("\r" + " " * 50, end="\r", file=sys.stderr, flush=True)


@contextmanager
def progress_bar(lang: Language) -> Iterator[Callable[[int, int], None] | None]:
    bar = _ProgressBar(lang)
    try:
        yield bar.show if sys.stderr.isatty() else None
    finally:
        bar.clear()
