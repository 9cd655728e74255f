"""What DSH accepts as a text file."""

from context_doctor.core.model import Phrase

_NUL_WINDOW = 8_192


class NotText(Exception):
    def __init__(self, reason: Phrase, line: int) -> None:
        self.reason, self.line = reason, line


def decode(data: bytes) -> str:
    """The file's text without its BOM."""
    if (nul := data.find(0, 0, _NUL_WINDOW)) >= 0:
        reason = Phrase(
            "It holds a NUL byte, as UTF-16 files do, so DSH takes it for binary. Save as UTF-8.",
            "文件含有 NUL 字节（UTF-16 文件即是如此），DSH 视其为二进制。请另存为 UTF-8。",
        )
        raise NotText(reason, data.count(b"\n", 0, nul) + 1)
    try:
        return data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        reason = Phrase(
            "It is not valid UTF-8, so DSH skips it. Save it as UTF-8.",
            "文件不是有效的 UTF-8，DSH 会跳过它。请另存为 UTF-8。",
        )
        raise NotText(reason, error.object.count(b"\n", 0, error.start) + 1) from error
