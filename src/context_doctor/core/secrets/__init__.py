"""Finds credentials in text, so that a rule can report them and no output shows them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from context_doctor.core.secrets.assigned import assigned_to
from context_doctor.core.secrets.formats import by_format
from context_doctor.core.secrets.keywords import find_keywords
from context_doctor.core.secrets.nearby import near
from context_doctor.core.secrets.syntax import by_syntax, in_urls
from context_doctor.core.secrets.tables import in_tables
from context_doctor.core.secrets.values import Secret, password_like_words, unlabelled_passwords

__all__ = [
    "MASK",
    "Secret",
    "find_possible_secrets",
    "find_secrets",
    "mask",
    "mask_name",
    "mask_strictly",
]

MASK = "[masked]"


@lru_cache(maxsize=32)  # The rules and the search for moves scan the same files.
def find_secrets(text: str) -> list[Secret]:
    """The secrets found by their format, a keyword or their position. Sorted, without overlaps."""
    finders = (by_format, in_urls, by_syntax, _by_keyword, unlabelled_passwords)
    return _merged(chain.from_iterable(find(text) for find in finders))


def find_possible_secrets(text: str) -> list[Secret]:
    """`find_secrets`, plus every word that looks like a password. For text that we will print."""
    return _merged(chain(find_secrets(text), password_like_words(text)))


def mask(text: str) -> str:
    """Mask every secret. Do so before shortening a text, as half a secret is hard to recognise."""
    return _masked(text, find_secrets(text))


def mask_strictly(text: str) -> str:
    """Mask possible secrets too. For previews and commands, where hiding too much costs little."""
    return _masked(text, find_possible_secrets(text))


def mask_name(text: str) -> str:
    """Mask only known secret formats and URL credentials, so that a path or name stays usable."""
    return _masked(text, _merged(chain(by_format(text), in_urls(text))))


def _by_keyword(text: str) -> Iterator[Secret]:
    keywords = sorted(set(find_keywords(text)))
    for keyword in keywords:
        yield from assigned_to(text, keyword)
        yield from near(text, keyword)
    yield from in_tables(text, keywords)


def _merged(secrets: Iterable[Secret]) -> list[Secret]:
    merged: list[Secret] = []
    for secret in sorted(secrets):
        if merged and secret.start < (last := merged[-1]).end:
            certain = last.certain or secret.certain
            merged[-1] = Secret(last.start, max(last.end, secret.end), certain)
        else:
            merged.append(secret)
    return merged


def _masked(text: str, secrets: list[Secret]) -> str:
    kept, position = [], 0
    for secret in secrets:
        kept.append(text[position : secret.start])
        position = secret.end
    return MASK.join([*kept, text[position:]])
