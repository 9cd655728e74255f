"""The one place that parses Markdown."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any


@lru_cache(maxsize=8)  # A host and the rules ask about the same file in turn.
def events(text: str) -> Sequence[tuple[Any, Any]]:
    """pulldown-cmark's events, each with its `start` and `end` in UTF-8 bytes."""
    import pyromark

    options = pyromark.Options.ENABLE_TABLES
    if text.startswith("---"):  # The option takes any text between two rules for front matter.
        options |= pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    return list(pyromark.events_with_range(text, options=options))
