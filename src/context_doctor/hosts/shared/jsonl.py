"""Streams the records of a JSON-lines log. A damaged or huge one is skipped and named."""

import os
import stat
from collections.abc import Callable, Iterator
from math import inf
from typing import IO, Generic, TypeVar

from msgspec import DecodeError, ValidationError

from context_doctor.core.errors import InputError
from context_doctor.core.formats import replace_lone_surrogates
from context_doctor.core.model import Phrase

_T = TypeVar("_T")

MAX_LINE_BYTES = 32 << 20
_BUFFER_BYTES = 1 << 18
_NAMED_LINES = 3
_OPENING_LINES = 100
_TORN = Phrase("not valid JSON", "不是合法的 JSON")
_UNKNOWN = Phrase("a record of an unknown form", "记录格式未知")
_HUGE = Phrase(f"over {MAX_LINE_BYTES >> 20} MiB", f"超过 {MAX_LINE_BYTES >> 20} MiB")


def open_log(path: str) -> IO[bytes]:
    """Open a log. It must be a regular file, since a pipe would block."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise InputError(Phrase("not a regular file", "不是普通文件"), path)
        return open(path, "rb", buffering=_BUFFER_BYTES)
    except OSError as error:
        cause = Phrase(str(error.strerror), f"无法读取：{error.strerror}")
        raise InputError(cause, path) from error


class Records(Generic[_T]):
    """Each pass yields what the log has gained since the last one.

    `decode` may return None for a line of no interest. `offset` may lie inside a line, which is
    then passed over. `opener` can decompress.
    """

    def __init__(
        self,
        path: str,
        decode: Callable[[bytes], _T | None],
        *,
        offset: int = 0,
        opener: Callable[[str], IO[bytes]] = open_log,
    ) -> None:
        self.path, self.offset, self._decode, self._open = path, offset, decode, opener
        self.line = 0  # The number of the last line that was read.
        self._inside_line = offset > 0
        self._skipped: dict[Phrase, list[int]] = {}
        self._unfinished = False

    def __iter__(self) -> Iterator[_T]:
        return self._read()

    def first(self) -> _T | None:
        """The record that opens the log. A file of another kind is not read to its end."""
        return next(self._read(last_line=_OPENING_LINES), None)

    def _read(self, last_line: float = inf) -> Iterator[_T]:
        decode, self._unfinished = self._decode, False
        with self._open(self.path) as file:
            if self.offset:
                file.seek(self.offset)
            while self.line < last_line and (data := file.readline(MAX_LINE_BYTES)):
                whole = data[-1] == 10
                if self._inside_line or len(data) == MAX_LINE_BYTES:
                    self._pass_over(data, whole=whole)
                    continue
                self.line += 1
                try:
                    record = decode(data)
                except (DecodeError, UnicodeError, RecursionError):
                    record, fault = self._repaired(data)
                    if fault and not whole:  # The host may still be writing it.
                        self.line, self._unfinished = self.line - 1, True
                        return
                    if fault:
                        self.skip(fault)
                self.offset += len(data)
                self._inside_line = not whole
                if record is not None:
                    yield record

    def skip(self, cause: Phrase = _UNKNOWN) -> None:
        """Record the line that was just read as skipped."""
        self._skipped.setdefault(cause, []).append(self.line)

    @property
    def damage(self) -> tuple[Phrase, ...]:
        return tuple(_named(cause, lines) for cause, lines in self._skipped.items())

    @property
    def problems(self) -> tuple[Phrase, ...]:
        """The damaged lines, including an unfinished last one."""
        last = _named(Phrase("cut short", "不完整"), [self.line + 1])
        return (*self.damage, last) if self._unfinished else self.damage

    def _pass_over(self, data: bytes, *, whole: bool) -> None:
        if not self._inside_line:
            self.line += 1
            self.skip(_HUGE)
        self.offset += len(data)
        self._inside_line = not whole

    def _repaired(self, data: bytes) -> tuple[_T | None, Phrase | None]:
        """Decode a line again, tolerating a BOM, a blank line, a stray byte or a lone surrogate."""
        text = replace_lone_surrogates(data.decode("utf-8-sig", errors="replace"))
        try:
            return self._decode(text.encode()) if text.strip() else None, None
        except ValidationError:
            return None, _UNKNOWN
        except (DecodeError, RecursionError):
            return None, _TORN


def _named(cause: Phrase, lines: list[int]) -> Phrase:
    numbers, rest = ", ".join(map(str, lines[:_NAMED_LINES])), len(lines) - _NAMED_LINES
    en = f"line {numbers}" if len(lines) == 1 else f"lines {numbers}"
    more = Phrase(f" and {rest:,} more", f"及另外 {rest:,} 行") if rest > 0 else Phrase("", "")
    return Phrase(f"{en}{more.en}: {cause.en}", f"第 {numbers} 行{more.zh}：{cause.zh}")
