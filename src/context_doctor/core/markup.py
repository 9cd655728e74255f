"""The one place that parses Markdown."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

# In characters. A stored event takes about 500 bytes, and a table has over one a character.
_LARGEST_CACHED = 64 * 1024


def events(text: str) -> Iterable[tuple[Any, Any]]:
    """pulldown-cmark's events, each with its `start` and `end` in UTF-8 bytes. Iterate once."""
    return _cached(text) if len(text) <= _LARGEST_CACHED else _parse(text)


@lru_cache(maxsize=4)  # A host and the rules ask about the same file in turn.
def _cached(text: str) -> list[tuple[Any, Any]]:
    return list(_parse(text))


def _parse(text: str) -> Iterable[tuple[Any, Any]]:
    import pyromark

    options = pyromark.Options.ENABLE_TABLES
    if text.startswith("---"):  # The option takes any text between two rules for front matter.
        options |= pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    return pyromark.events_with_range(text, options=options)
