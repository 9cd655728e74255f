"""The lines that a diff must not print, since a diff cannot be masked."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from context_doctor.core.secrets import find_secrets
from context_doctor.core.secrets.values import is_generated, password_like_words

_MAY_BE_RANDOM = re.compile(r"\d|[A-Za-z]{12}")  # Spares most words the slow tests.
_PRONOUNCEABLE = r"(?=..)(?:[b-df-hj-np-tv-xz]{0,4}[aeiouy]++)++[b-df-hj-np-tv-xz]{0,4}"
_MIXED = r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)"
# A link, a call, `3-Tier`, `2-vCPU`, an HTTP header, or a name such as `Uint8Array`.
_ORDINARY = r"UTF-8|SHA-\d|\]\(|^[\w.]+[(\[]|^\d+-[A-Z][a-z]+$|_v[N\d]"
_ORDINARY += r"|^\d\d?-[a-z][A-Z]{2,3}$"
_ORDINARY += r"|^(?:IPv|Uint|Int|Float|Base)\d\d?[A-Z+/]|^Context7$|^X(?:-[A-Z][a-z]+)+-\d+$"
_ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})"
_LOGIN = (
    r"(?i)\b(?:pass(?:word|phrase|wd|code)s?|pwd?|(?:log|sign)[ -]?in (?:as|with)|credentials:)"
    r"(?!\w)|密码|口令|账号"
)
_HINTS = ("pass", "pw", "in as", "in with", "credentials:", "密码", "口令", "账号")
_LOGIN_REACH = 60  # In characters.


@lru_cache(maxsize=64)
def secret_lines(whole: str, start: int = 0, end: int | None = None) -> set[int]:
    """The lines of `whole[start:end]`, from 0, that may hold a secret. `sub-100ms` is none."""
    text = whole[start:end]
    lines = text.split("\n")
    ends = list(accumulate(len(line) + 1 for line in lines))
    spans = (
        (bisect_right(ends, s.start - start), bisect_right(ends, s.end - 1 - start))
        for s in find_secrets(whole)  # One scan serves all parts of a file.
        if start < s.end and s.start < start + len(text)
    )
    found = {line for first, last in spans for line in range(first, last + 1)}
    after_logins = (bisect_right(ends, at) for at in _words_after_logins(text))
    return {*found, *after_logins} | {n for n, line in enumerate(lines) if _has_random_word(line)}


@lru_cache(maxsize=8192)  # The old text, the new one and a linked file share most lines.
def _has_random_word(line: str) -> bool:
    if "\\" in line:  # JSON and YAML may spell a letter such as "é" with digits.
        line = re.sub(_ESCAPE, "é", line)
    likely = " ".join(word for word in line.split() if _MAY_BE_RANDOM.search(word))
    return any(password_like_words(likely, only=_looks_random)) if likely else False


def _words_after_logins(text: str) -> Iterator[int]:
    """After "log in as", a word such as `BlueTigerRunsFast` is not taken for a name in the code."""
    lowered = text.lower()
    for login in re.finditer(_LOGIN, text) if any(hint in lowered for hint in _HINTS) else ():
        window = text[login.end() : login.end() + _LOGIN_REACH]
        yield from (login.end() + word.start for word in password_like_words(window, str.isalpha))


def _looks_random(word: str) -> bool:
    """Whether a password-like word is so random that it can hardly be anything else."""
    if _is_identifier(word):
        return False
    is_random = re.match(_MIXED, word) or word.isalpha() or is_generated(word)
    return bool(is_random) and not re.search(_ORDINARY, word)


def _is_identifier(word: str) -> bool:
    """Whether it is like `fileURLToPath`: pronounceable words, and at most one acronym."""
    if not word.isalpha():
        return False
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", word)
    words = [part for part in parts if re.fullmatch(_PRONOUNCEABLE, part[0].lower() + part[1:])]
    others = [part for part in parts if part not in words]
    is_acronym = len(others) <= 1 and all(1 < len(part) <= 5 for part in others)
    return len(parts) > 1 and is_acronym and len(word) >= len(parts) * 3.2
