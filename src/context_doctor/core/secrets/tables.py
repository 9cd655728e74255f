"""The cells of a column whose title is a keyword, in a Markdown table or in CSV."""

import re
from collections.abc import Iterator

from context_doctor.core.secrets.keywords import (
    ALSO_VERBS,
    Keyword,
    find_keywords,
)
from context_doctor.core.secrets.values import (
    Secret,
    is_key,
    is_password,
    is_reference,
    is_strong_password,
)


def in_tables(text: str, keywords: list[Keyword]) -> Iterator[Secret]:
    end = 0
    for keyword in keywords:
        if keyword.start < end:
            continue
        if "|" in text[max(0, keyword.start - 40) : keyword.end + 40]:
            table, separator = _table_under(text, keyword), "|"
        else:
            table, separator = _csv_under(text, keyword), ","
        if table:
            end = table.end()
            yield from _in_columns(text, table, separator)


def _csv_under(text: str, keyword: Keyword) -> re.Match[str] | None:
    """The CSV rows below a header with the keyword. A space after a comma means prose."""
    before, after = text[keyword.start - 1 : keyword.start], text[keyword.end : keyword.end + 2]
    if before != "," and not (after.startswith(",") and after[1:].isalpha()):
        return None
    rows = r"[\w,-]{0,400}+\r?\n((?:[^\n,]*+,[^\n]*+\n?)++)"
    return re.compile(rows).match(text, keyword.end)


def _table_under(text: str, keyword: Keyword) -> re.Match[str] | None:
    """The rows of the Markdown table in whose header the keyword stands."""
    rows = r"[^\n]{0,400}+\n[ \t]*+\|?[ :]*+-[-: ]*+\|[-:| \r]*+\n((?:[^\n|]*+\|[^\n]*+\n?)++)"
    return re.compile(rows).match(text, keyword.end)


def _in_columns(text: str, table: re.Match[str], separator: str) -> Iterator[Secret]:
    header = text[text.rfind("\n", 0, table.start()) + 1 : text.index("\n", table.start())]
    kinds = [
        {
            kind
            for start, end, kind in find_keywords(cell)
            if cell[start:end].lower() not in ALSO_VERBS or "user" in header.lower()
        }
        for cell in header.split(separator)
    ]
    start = table.start(1)
    for row in table[1].split("\n"):
        position, start = start, start + len(row) + 1
        for cell, expected in zip(row.split(separator), kinds, strict=False):
            value = cell.strip(" \t\r`*\"'")
            if expected and value and " " not in value and not is_reference(value):
                first = position + cell.index(value)
                if "password" in expected and value.isascii():
                    yield Secret(first, first + len(value), is_password(value, literal="`" in cell))
                elif is_key(value) or is_strong_password(value, symbol=True):
                    yield Secret(
                        first, first + len(value), expected != {"name"} or len(value) >= 20
                    )
            position += len(cell) + 1
