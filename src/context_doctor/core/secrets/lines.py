"""The lines that a diff must not print, since a diff cannot be masked."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from context_doctor.core.secrets import find_possible_secrets, find_secrets
from context_doctor.core.secrets.values import is_generated

_MIXED = r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)"
# A link, a call, `3-Tier`, or a name such as `Uint8Array`.
_ORDINARY = r"\]\(|^[\w.]+[(\[]|^\d+-[A-Z][a-z]+$|^(?:IPv|Uint|Int|Float|Base)\d\d?[A-Z+/]|_v[N\d]"


@lru_cache(maxsize=64)
def secret_lines(text: str) -> set[int]:
    """Counted from 0. Words like `sub-100ms` must not hold a diff back."""
    words = ((found, text[found.start : found.end]) for found in find_possible_secrets(text))
    guesses = (s for s, word in words if _looks_random(word) and not re.search(_ORDINARY, word))
    ends = list(accumulate(len(line) + 1 for line in text.split("\n")))
    return {
        line
        for secret in (*find_secrets(text), *guesses)
        for line in range(bisect_right(ends, secret.start), bisect_right(ends, secret.end - 1) + 1)
    }


def _looks_random(word: str) -> bool:
    """Of the words that look like a password, those that could hardly be anything else."""
    return bool(re.match(_MIXED, word)) or word.isalpha() or is_generated(word)
