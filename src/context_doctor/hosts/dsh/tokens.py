"""Token counts in DeepSeek's vocabulary."""

import re
from functools import lru_cache
from itertools import pairwise

from context_doctor.core import tokens

_PARAGRAPH_START = r"\n\n(?=\S)"


def count(text: str) -> int:
    return tokens.count(text, "deepseek")


@lru_cache(maxsize=256)
def count_recent(text: str) -> int:
    """`count` with a cache, for text that many requests repeat."""
    return count(text)


def count_edited(text: str) -> int:
    """`count` with a cache for each paragraph, for text that recurs with small edits.

    No token spans a blank line and the start of the next paragraph, so their counts add up.
    """
    starts = [0, *(blank.end() for blank in re.finditer(_PARAGRAPH_START, text))]
    return sum(count_recent(text[start:end]) for start, end in pairwise([*starts, len(text)]))


def count_between(before: str, text: str, after: str) -> int:
    """`count(before + text + after)`, for a file that is counted with several texts around it.

    Its inner paragraphs are counted once.
    """
    if not (starts := [blank.end() for blank in re.finditer(_PARAGRAPH_START, text)]):
        return count(before + text + after)
    first, inner, last = text[: starts[0]], text[starts[0] : starts[-1]], text[starts[-1] :]
    return count(before + first) + count_recent(inner) + count(last + after)
