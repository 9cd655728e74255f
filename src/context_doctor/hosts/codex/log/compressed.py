"""Streams a `.jsonl.zst` log. Codex compresses a log only once it is no longer written."""

import io
import os
from typing import IO, TYPE_CHECKING

import zstandard

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_MAX_EXPANSION = 1_000
_READ_BYTES = 1_024  # Small, so that one read expands to at most 32 MiB.
_DAMAGED = Phrase("damaged or incomplete compressed data", "压缩数据损坏或不完整")
_TOO_LARGE = Phrase(
    f"it expands more than {_MAX_EXPANSION:,} times", f"解压后膨胀超过 {_MAX_EXPANSION:,} 倍"
)


class Decompressed(io.RawIOBase):
    """A zstd stream that seeks only forwards. Unlike the library's, it notices truncation."""

    def __init__(self, file: IO[bytes], path: str) -> None:
        self._file, self._path, self._position = file, path, 0
        self._limit = os.fstat(file.fileno()).st_size * _MAX_EXPANSION
        self._context = zstandard.ZstdDecompressor()
        self._frame = self._context.decompressobj()
        self._ready = memoryview(b"")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        while whence == os.SEEK_SET and self._take(offset - self._position):
            pass
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        target = memoryview(buffer)
        data = self._take(len(target))
        target[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._file.close()
        super().close()

    def _take(self, size: int) -> memoryview:
        while not self._ready:
            unused = self._frame.unused_data if self._frame.eof else b""
            if not (data := unused or self._file.read(_READ_BYTES)):
                if not self._frame.eof:
                    raise InputError(_DAMAGED, self._path)
                break
            if self._frame.eof:
                self._frame = self._context.decompressobj()
            try:
                self._ready = memoryview(self._frame.decompress(data))
            except zstandard.ZstdError:
                raise InputError(_DAMAGED, self._path) from None
        taken, self._ready = self._ready[:size], self._ready[size:]
        self._position += len(taken)
        if self._position > self._limit:
            raise InputError(_TOO_LARGE, self._path)
        return taken
