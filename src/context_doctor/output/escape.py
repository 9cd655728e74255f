"""Escapes users' text for a terminal and for Markdown."""

import re

_MARKUP = r"[\\`*_\[\]<>|&~$@#!]|:(?=//)|(?<=www)\."


def plain(text: str) -> str:
    """Write control characters, line breaks and direction marks as backslash escapes."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def markdown(text: str) -> str:
    """Text that is safe in a paragraph or a table cell: no markup, link or mention."""
    # A comment after `@` stops GitHub from making a mention. A backslash does not.
    return re.sub(_MARKUP, lambda m: "@<!---->" if m[0] == "@" else f"\\{m[0]}", plain(text))


def code_lines(text: str) -> list[str]:
    """The lines of a diff or a setting, safe to show. Tabs become spaces."""
    lines = text.removesuffix("\n").split("\n") if text else []
    return [plain(line.removesuffix("\r").expandtabs()) for line in lines]
