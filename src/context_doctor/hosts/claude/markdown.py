"""How Claude Code reads a Markdown file: it repairs front matter, and drops block comments."""

import re
from collections.abc import Iterator
from typing import Any

from context_doctor.core.markup import events
from context_doctor.core.model import Value
from context_doctor.hosts.shared import front_matter
from context_doctor.hosts.shared.imports import COMMENT
from context_doctor.hosts.shared.javascript import SPACE

_OPENING = r"\ufeff?---[^\S\n]*\n"
_FIELD = r"(?m)^([a-zA-Z_-]+):[^\S\r\n]++([^\r\n]+)\r?$"
_ITEM = r"(?:\{[^{}]*\}|[^,])+"  # A comma between braces belongs to a glob.
_SPECIAL = r"[{}\[\]*&#!|>%@`]|: "
# With CRLF line ends the second try repairs less.
_NOT_REPAIRED = r"(?m)^[a-zA-Z_-]+: ++(?=.*\r)(?:[*&!|>]|[^'\"].* #)"


class Document(Value, frozen=True):
    yaml: str
    fields: dict[Any, Any]
    body: str
    broken: bool = False  # The front matter is not valid YAML, even after the repair.

    def text(self, key: str) -> str:
        """A scalar as JavaScript prints it; empty for anything else."""
        match value := self.fields.get(key):
            case str():
                return value.strip(SPACE)
            case bool():
                return str(value).lower()
            case int() | float():
                return str(value).removesuffix(".0")
        return ""

    def items(self, key: str) -> list[str]:
        """The strings of a list, or of a comma-separated string."""
        value = self.fields.get(key)
        parts = re.findall(_ITEM, value) if isinstance(value, str) else value
        found = (
            (part.strip() for part in parts if isinstance(part, str)) if type(parts) is list else ()
        )
        return list(filter(None, found))

    @property
    def scoped(self) -> bool:
        """Whether `paths` keeps it out of the request until a matching file is read."""
        return any(glob.removesuffix("/**") not in ("", "**") for glob in self.items("paths"))

    def key_line(self, key: str) -> int:
        return front_matter.key_line(self.yaml, key)


def parse_document(text: str) -> Document:
    """Split front matter from body.

    The front matter ends at the next `---`, even inside a line. A file without front matter keeps
    its BOM.
    """
    opening = re.match(_OPENING, text)
    if not opening or (end := text.find("---", opening.end())) < 0:
        return Document("", {}, text)
    yaml = text[opening.end() : end]
    fields = _fields(yaml)
    broken = fields is None and ":" in yaml
    return Document(yaml, fields or {}, text[end + 3 :].lstrip(SPACE), broken)


def _fields(yaml: str) -> dict[Any, Any] | None:
    """Parse the front matter. Broken YAML is tried again with its prose values in quotes."""
    fields = _parsed(yaml)
    if fields is None and not re.search(_NOT_REPAIRED, yaml):
        spaced = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), yaml)
        fields = _parsed(re.sub(_FIELD, _quoted, spaced))
    return fields


def _parsed(yaml: str) -> dict[Any, Any] | None:
    try:
        return front_matter.parse(yaml, last_key_wins=True)
    except front_matter.BadYaml:
        return None


def _quoted(field: re.Match[str]) -> str:
    key, value = field.groups()
    in_quotes = value[0] in "\"'" and value[0] == value[-1]
    if in_quotes or not re.search(_SPECIAL, value) or (value[0] == "[" and _parsed(field[0])):
        return field[0]
    return '{}: "{}"'.format(key, value.replace("\\", "\\\\").replace('"', '\\"'))


def without_comments(text: str) -> str:
    """Only a comment that opens a top-level block goes, and with it the blank lines after it.

    If any does, the file's line ends also become LF.
    """
    if "<!--" not in text:
        return text
    unified = text.replace("\r\n", "\n").replace("\r", "\n")
    data = unified.encode()
    kept, copied = [], 0
    for start, end in _html_blocks(unified, data):
        if data[start:end].lstrip().startswith(b"<!--") and b"-->" in data[start:end]:
            while data[end : end + 1] == b"\n":
                end += 1
            rest = re.sub(COMMENT, lambda m: "" if m[1] else m[0], data[start:end].decode())
            kept += [data[copied:start].decode(), rest if rest.strip() else ""]
            copied = end
    return "".join(kept) + data[copied:].decode() if kept else text


def _html_blocks(text: str, data: bytes) -> Iterator[tuple[int, int]]:
    """The byte ranges, in whole lines, of the HTML blocks outside lists and quotes."""
    depth, paragraph_end = 0, -1
    for event, span in events(text):
        if event == {"Start": "HtmlBlock"} and not depth:
            start = data.rfind(b"\n", 0, span["start"]) + 1
            # Unlike CommonMark, Claude Code lets an indented one continue a paragraph.
            if start != paragraph_end or data[start : start + 1] != b" ":
                yield start, span["end"]
        if event == {"End": "Paragraph"}:
            paragraph_end = span["end"]
        if isinstance(event, dict):
            depth += ("Start" in event) - ("End" in event)
