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


def literal_ranges(text: str) -> list[tuple[int, int]]:
    """The byte ranges of code, front matter and HTML comments, in order."""
    return [(span["start"], span["end"]) for event, span in events(text) if _is_literal(event)]


def _is_literal(event: Any) -> bool:
    match event:
        case {"Code": _} | {"Start": {"CodeBlock": _} | {"MetadataBlock": _} | "HtmlBlock"}:
            return True
        case {"InlineHtml": str(html)}:
            return html.startswith("<!--")
    return False
