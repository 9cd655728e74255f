"""Judges one value by its looks: a reference, an example, a password or a generated key."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Secret(NamedTuple):
    start: int
    end: int
    certain: bool  # Enough to report. One that is only likely is still masked.


# Patterns here and in the other modules are strings: `re` compiles each at its first use.
_REFERENCE = (
    r"\$(?:[{(]|[A-Z_][A-Z0-9_]*(?!\w)|[a-z_]+(?:[A-Z][a-z]+)*(?![\w!@#$%^&*])|\d$)"  # $NAME
    r"|[{\[]|\([a-z-]+\)?$|<[^>]*>|<[\w-]+$|[\]>]"  # A blank to fill in.
    r"|[%#]\{|%\(|%[\w()]+%|%s$|\*+$|\.\.\.|…"
    r"|--?[a-z][A-Za-z-]*(?:=|$)|[~.]{0,2}/[\w.-]+(?:/|$)|[a-z]+://|arn:"  # A flag or a path.
    r"|(?:process|os|env|self|this|config|settings|secrets|vars?|req|request|data)[.\[:]"
    r"|[A-Za-z_][A-Za-z_.:]*(?:\d\d[A-Za-z_.]*)?"  # A function's name, and then its arguments.
    r"[(\[](?:[A-Za-z_., =]*(?:[)\]'\"(]|$)|\d+\)+$)"
    r"|[A-Z][A-Z0-9]*(?:_(?!\d\d)[A-Z0-9]+)+$"  # The name of a variable.
)
_ADDRESS = (
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}"  # E-mail.
    r"|@?[a-z][a-z0-9/$._*-]*@(?:v\d\w*|[\^~]?\d{1,2}(?:\.[\w.-]+)?)"
    r"|[v^~]?\d+(?:[./]\d+)+[\w.+-]*"  # A version, a date or a ratio.
    r"|[\w./@*-]+\.(?:[a-z]{1,4}|json[cl5])(?::[\d:-]+|#[\w-]+)?"  # A file or a host.
)
_CODE = (
    r"[(\[{]$|\\[\\s$.]|\.\*|\w::\w|\w\|\w+[|)]|\)->|A-Z|\(\$"  # A call or a pattern.
    r"|^\$[A-Za-z]+\$$|^\$\d[\d,.]*[KMk]?(?:-|$)|\d%$|/.*@\d"  # A variable, an amount, a version.
    r"|\$\([a-z][\w-]* "  # The output of a shell command.
)
_TERM = (
    r"(?i)(?:argon|sha|md|base|utf|oauth|aes|rsa|pbkdf|pkcs|ed|[hre]s|u?int|float|ipv|https?|python"
    r"|win|arm|amd|x|iso|rfc|fido|auth|log|neo|web|gpt|v)-?\d[\d._-]*[a-z]{0,3}|1password"
)
_BLANKS = (
    *("example", "your", "dummy", "fake", "sample", "changeme", "change-me", "change_me"),
    *("placeholder", "redacted", "masked", "replace", "xxxx", "****", "...", "_here", "-here"),
)
_SEQUENCES = ("123456", "abcdef")
# A value made only of these words and of digits in order is a placeholder password.
_STOCK_WORDS = (
    r"(?:pass(?:word|wd|phrase)?|pwd?|secret|secure|strong|super|test(?:ing)?|demo|dev|local|my|new"
    r"|old|wrong|user|admin|root|guest|default|postgres|mysql|redis|mongo|minio|key|token|value|db"
    r"|hunter2|repo#|foo|bar|abc|(?:in)?valid|some|the|string|required|optional|hashed"
    r"|123\d*|[-_. ])++"
)
_LETTERS_AND_DIGITS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
_UNLABELLED = (
    r"(?![A-Za-z0-9]{1,24}@\d\d?\b)"  # A name and its version.
    r"(?=[a-z0-9!#$@]{0,23}[A-Z])(?=[A-Z0-9!#$@]{0,23}[a-z])(?=[A-Za-z!#$@]{0,23}\d)"
    r"""[A-Za-z0-9!#$@]{8,24}+(?=[.,]?(?:[\s`'"|]|$))"""
)
_SYMBOLS = frozenset("!@#$%^&*?+~()")


def is_reference(value: str) -> bool:
    """Whether it only points to a secret: a variable, a call, a path or a placeholder."""
    return bool(re.match(_REFERENCE, value))


def is_example(value: str) -> bool:
    lowered = value.lower()
    return any(word in lowered for word in _BLANKS + _SEQUENCES) or len(set(value)) < 8


def is_generated(value: str) -> bool:
    """Whether it looks random: it often switches between digits, capitals and lower case."""
    if len(value) < 24 and not any(map(str.isdigit, value)):
        return False
    parts = _parts(value)
    changes = len(re.findall(r"[0-9]+|[A-Z]?[a-z]+|[A-Z]+", " ".join(parts))) - len(parts)
    return changes >= max(3, len("".join(parts)) / 5.5) and not is_example(value)


def is_opaque(value: str) -> bool:
    """Whether it has a long run that is no word: with a digit, or with many inner capitals."""
    runs = (part for part in _parts(value) if len(part) >= 12)
    return any(not r.isalpha() or 4 <= sum(map(str.isupper, r)) < len(r) for r in runs)


def is_key(value: str) -> bool:
    """Whether it looks enough like a key to report beside a vague keyword such as "token"."""
    return (
        len(value) >= 12
        and (is_generated(value) or is_strong_password(value, symbol=True))
        and not _is_known(value)
    )


def is_password(value: str, *, literal: bool = False) -> bool:
    """Whether to report the value where a password is expected.

    Plain words count only as a `literal`: in quotes, or in a place that holds nothing else.
    """
    lowered = value.lower()
    if len(value) < 6 or len(set(value)) < 2 or any(word in lowered for word in _BLANKS):
        return False
    if re.fullmatch(_STOCK_WORDS, lowered) or _is_known(value):
        return False
    if re.search(r"\d", value) and (" " not in value or (literal and _SYMBOLS.intersection(value))):
        return not re.fullmatch(r"\d{1,3}[-+][\w-]*|[a-z]+[-_=]?\d", value) or len(value) >= 10
    if re.search(r"(?i)pass|secret|token|key|hash|value|\w\.\w", value):
        return (
            literal and len(value) >= 24 and value.isalpha() and value.islower()
        )  # Else its name.
    if " " not in value and _SYMBOLS.intersection(value[1:-1]):
        return True
    return literal and len(value) >= 8 and not (" " in value and value != lowered)


def is_strong_password(value: str, *, symbol: bool = False) -> bool:
    """Whether it looks like a password by itself: letters, digits, and a symbol or capitals."""
    if len(value) < 8 or not (re.search(r"\d", value) and re.search(r"[A-Za-z]", value)):
        return False
    marked = re.search(r"[A-Za-z0-9][!@#$%^&*]|^[!$%^&][A-Za-z0-9]", value.strip("*"))
    worded = not symbol and (
        re.fullmatch(r"[A-Z][A-Za-z]{3,}[-_.]?\d{2,}", value) or is_generated(value)
    )
    return bool(marked or worded) and is_password(value)


def unlabelled_passwords(text: str) -> Iterator[Secret]:
    """Words with both cases, a digit and a symbol, which are almost always passwords."""
    for symbol in re.finditer(r"[!#$@](?<=[A-Za-z0-9].)", text):
        before = text[max(0, symbol.start() - 24) : symbol.start()]
        start = symbol.start() - len(before) + len(before.rstrip(_LETTERS_AND_DIGITS))
        if text[start - 1 : start] not in " \t\n`'\":：":
            continue
        match = re.compile(_UNLABELLED).match(text, start)
        if match and is_generated(re.sub(r"[!#$@]", "0", match[0])) and is_password(match[0]):
            yield Secret(*match.span(), certain=True)


def password_like_words(text: str, only: Callable[[str], bool] = bool) -> Iterator[Secret]:
    """Words that mix letters with digits or symbols, long numbers, and opaque runs."""
    for match in re.finditer(r"[!#-&(-+\--;?-_a-{}~]{6,}", text):
        word = match[0].lstrip("([{*").rstrip(".:;)]}*?")
        if only(word) and _is_password_like(word):
            start = match.start() + match[0].index(word)
            yield Secret(start, start + len(word), certain=False)


def _is_password_like(word: str) -> bool:
    if word.isalpha() or is_opaque(word):
        return is_opaque(word) or (len(word) >= 12 and _is_unpronounceable(word))
    if "/" in word or ":" in word:  # A path, a URL, or a user and a password.
        return any(map(is_strong_password, re.split(r"[/:]", word)))
    if len(word) < 6 or _is_known(word) or re.fullmatch(r"v?\d+(?:[.-]\d+)+\S{0,8}", word):
        return False
    if not re.search(r"\d", word):
        return bool(re.search(r"[A-Za-z][!@#$%^&]+[A-Za-z]", word))
    # In small letters, a short number between words is usually a version or a step.
    return not re.fullmatch(r"(?:(?:[a-z]+|[a-z]?\d[a-z]?)(?:[-_.]|$))++", word)


def _is_unpronounceable(word: str) -> bool:
    return bool(re.search(r"[b-df-hj-np-tv-xz]{7}", word))


def _is_known(value: str) -> bool:
    """Whether it is harmless: a reference, code, an address or a technical term."""
    if is_reference(value) or re.search(_CODE, value[:200]):
        return True
    return any(re.fullmatch(pattern, value[:200]) for pattern in (_ADDRESS, _TERM))


def _parts(value: str) -> list[str]:
    return re.findall(r"[0-9A-Za-z]+", value[:200])
