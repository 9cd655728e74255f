"""Text as a JavaScript host trims and measures it."""

import re
import unicodedata

# JavaScript's whitespace: Python's also has U+001C to U+001F and U+0085, and lacks U+FEFF.
SPACE = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
_PUNCTUATION_ORDER = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_RANKS = {ord(mark): rank for rank, mark in enumerate(_PUNCTUATION_ORDER)}


def one_line(text: str) -> str:
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return re.sub(f"[{SPACE}]+", " ", text).strip(" ")


def clip(text: str, limit: int, mark: str = "...") -> str:
    """Shorten to `limit` UTF-16 units, `mark` included. That can cut an emoji in half."""
    if length(text) <= limit:
        return text
    units = text.encode("utf-16-le", "surrogatepass")
    return units[: 2 * (limit - len(mark))].decode("utf-16-le", "surrogatepass") + mark


def dictionary_order(text: str) -> tuple[str, str, str]:
    """The sort key of `localeCompare`: letters first, then accents, then case."""
    plain = unicodedata.normalize("NFKD", text)
    letters = lower = plain.lower()
    if not lower.isascii():
        letters = "".join(c for c in lower if not unicodedata.combining(c))
    return letters.translate(_RANKS), lower, plain.swapcase()


def length(text: str) -> int:
    """The length in UTF-16 units, as JavaScript counts it."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2
