"""Text as DSH, a JavaScript program, reads and measures it."""

import re

from context_doctor.model import Phrase

# JavaScript's whitespace: Python's also has U+001C to U+001F and U+0085, and lacks U+FEFF.
SPACE = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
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
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        reason = Phrase(
            "It is not valid UTF-8, so DSH skips it. Save it as UTF-8.",
            "文件不是有效的 UTF-8，DSH 会跳过它。请另存为 UTF-8。",
        )
        raise NotText(reason, error.object.count(b"\n", 0, error.start) + 1) from error


def one_line(text: str) -> str:
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return re.sub(f"[{SPACE}]+", " ", text).strip(" ")


def clip(text: str, limit: int) -> str:
    """Shorten to `limit` UTF-16 units, dots included. That can cut an emoji in half."""
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) <= 2 * limit:
        return text
    return units[: 2 * (limit - 3)].decode("utf-16-le", "surrogatepass") + "..."
