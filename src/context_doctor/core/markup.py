"""The one place that parses Markdown."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyromark import Options

# In characters. A stored event takes about 500 bytes, and a table has over one a character.
_LARGEST_CACHED = 64 * 1024


def events(text: str) -> Iterable[tuple[Any, Any]]:
    """pulldown-cmark's events, each with its `start` and `end` in UTF-8 bytes. Iterate once."""
    return _cached(text) if len(text) <= _LARGEST_CACHED else _parse(text)


def may_show(text: str, pattern: str) -> bool:
    """False only if the pattern matches nowhere outside code, in the text as HTML.

    It takes a fraction of the time of `events`, which makes several objects for each.
    """
    import pyromark

    if "<code" in text:  # The text's own tags would pass for Markdown's.
        return True
    html = pyromark.html(text, options=_options(text))
    return bool(re.search(pattern, re.sub(r"<code[^>]*>[^<]*", " ", html)))


@lru_cache(maxsize=4)  # A host and the rules ask about the same file in turn.
def _cached(text: str) -> list[tuple[Any, Any]]:
    return list(_parse(text))


def _parse(text: str) -> Iterable[tuple[Any, Any]]:
    import pyromark

    return pyromark.events_with_range(text, options=_options(text))


def _options(text: str) -> "Options":
    from pyromark import Options

    if text.startswith("---"):  # The option takes any text between two rules for front matter.
        return Options.ENABLE_TABLES | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    return Options.ENABLE_TABLES
