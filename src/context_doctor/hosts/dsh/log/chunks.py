"""Read a plain or zstd-compressed log in chunks of whole lines."""

from collections.abc import Iterator
from typing import BinaryIO

import zstandard

from context_doctor.core.model import Phrase

MAX_LINE_BYTES = 32 * 2**20
MAX_EXPANSION = 1_000  # Real logs expand about fourfold.

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_READ_BYTES = 1_024  # Small, so that one read expands to at most 32 MiB.
_CHUNK_BYTES = 2**18

# Reused: creating one, with DSH's 2 MiB window, costs more than reading a short log.
_IDLE_CONTEXTS: list[zstandard.ZstdDecompressor] = []

TORN = Phrase("its unfinished end was skipped", "末尾未写完的部分已跳过")
_DAMAGED = Phrase("damaged data; the rest was skipped", "数据损坏，其后的内容已跳过")
_LONG_LINE = Phrase(
    f"a line is over the limit of {MAX_LINE_BYTES >> 20} MiB; the rest was skipped",
    f"有一行超过 {MAX_LINE_BYTES >> 20} MiB 的上限，其后的内容已跳过",
)
_BOMB = Phrase(
    f"it expands more than {MAX_EXPANSION:,} times; the rest was skipped",
    f"解压后膨胀超过 {MAX_EXPANSION:,} 倍，其后的内容已跳过",
)


class CutShortError(Exception):
    """The file cannot be read past this point."""

    def __init__(self, reason: Phrase) -> None:
        self.reason = reason


def read_chunks(file: BinaryIO, offset: int) -> Iterator[tuple[bytes, int]]:
    """Yield chunks of lines, each with the offset at which a later read can resume.

    Only a plain file's last chunk can lack its newline.
    """
    compressed = _ZSTD_MAGIC.startswith(file.read(len(_ZSTD_MAGIC)))
    file.seek(offset)
    rest = b""
    for piece, piece_end in _frames(file, offset) if compressed else _plain(file):
        cut = piece.rfind(b"\n") + 1
        if len(rest) + (piece.find(b"\n") if cut else len(piece)) > MAX_LINE_BYTES:
            raise CutShortError(_LONG_LINE)
        if not cut:
            rest += piece
            continue
        lines, rest = rest + piece[:cut], piece[cut:]
        if not compressed:
            offset = file.tell() - len(rest)
        elif piece_end and not rest:
            offset = piece_end
        yield lines, offset
    if rest:
        yield rest, offset


def _plain(file: BinaryIO) -> Iterator[tuple[bytes, int | None]]:
    while piece := file.read(_CHUNK_BYTES):
        yield piece, None


def _frames(file: BinaryIO, offset: int) -> Iterator[tuple[bytes, int | None]]:
    """Yield whole frames and where they end, or part of a frame that is too large to hold."""
    try:
        context = _IDLE_CONTEXTS.pop()
    except IndexError:
        context = zstandard.ZstdDecompressor()
    frame, parts = context.decompressobj(), []
    whole = size = total = 0  # Parts that belong to finished frames; bytes held; bytes in all.
    position = frame_end = offset
    wanted = 1  # Yield the header at once: many callers need nothing else.
    data, fault = b"", TORN
    try:
        while True:
            if not data:
                if not (data := file.read(_READ_BYTES)):
                    break
                position += len(data)
            part = frame.decompress(data)
            parts.append(part)
            size += len(part)
            if finished := frame.eof:
                data, frame = frame.unused_data, context.decompressobj()
                whole, frame_end = len(parts), position - len(data)
            else:
                data = b""
            if size >= (wanted if finished else 4 * _CHUNK_BYTES):
                total += size
                if total > max(MAX_LINE_BYTES, (position - offset) * MAX_EXPANSION):
                    raise CutShortError(_BOMB)
                yield b"".join(parts), frame_end if finished else None
                parts, whole, size, wanted = [], 0, 0, _CHUNK_BYTES
    except zstandard.ZstdError:
        fault = _DAMAGED
    finally:
        _IDLE_CONTEXTS.append(context)
    if whole:
        yield b"".join(parts[:whole]), frame_end
    if frame_end != position:
        raise CutShortError(fault)
