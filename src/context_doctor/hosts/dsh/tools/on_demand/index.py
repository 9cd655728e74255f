"""The index of tools in the description of `load_tools`, as the plugin's `tool-index.ts` has it.

create_goal (a hint), get_goal
mcp__git__*: git_add, git_commit
mcp__large__*: (500 tools)
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from context_doctor.core.model import Value
from context_doctor.hosts.dsh.framing import Schema
from context_doctor.hosts.shared.files import read_packaged

_SERVER = r"mcp__.+?__(?=.)"
_WORD = "[A-Za-z0-9\u00c0-\u024f\u0370-\u052f\u3040-\ud7a3'/-]+"
_READ_CHARACTERS = 200  # Of a description, in UTF-16 units.


class Definition(Value, frozen=True):
    """The definition of `load_tools`, from the JSON file that the plugin also uses."""

    name: str
    introduction: str
    parameters: dict[str, Any]
    max_index_characters: int
    hint_words: int
    hint_characters: int
    always_sent: frozenset[str]
    hints: dict[str, str]


class Entry(NamedTuple):
    """A tool in the index. A line with only a count is one entry, named `PREFIX*`."""

    name: str
    description: str


class _Line(NamedTuple):
    prefix: str
    tools: int
    text: str

    def counted(self) -> "_Line":
        return self._replace(text=f"{self.prefix}*: ({self.tools} tools)")


@cache
def definition() -> Definition:
    return read_packaged(__file__, "load_tools.json", Definition)


def loader(entries: Iterable[Entry]) -> Schema:
    tool = definition()
    description = f"{tool.introduction}\n{_index(entries)}"
    return {"name": tool.name, "description": description, "parameters": tool.parameters}


def listed_in(schemas: Iterable[Schema]) -> list[Entry]:
    """The index among a request's tools; empty if it has none."""
    tool = definition()
    for schema in schemas:
        introduction, _, index = schema["description"].partition("\n")
        if schema["name"] == tool.name and introduction == tool.introduction:
            return [entry for line in index.splitlines() for entry in _entries(line)]
    return []


def _entries(line: str) -> Iterator[Entry]:
    prefix, _, entries = line.rpartition("*: ")
    if count := re.fullmatch(r"\(([0-9]{1,9}) tools\)", entries):
        yield Entry(f"{prefix}*", count[1])
        return
    for entry in entries.split(", "):
        name, _, hint = entry.partition(" ")
        yield Entry(prefix + name, hint[1:-1])


def _index(entries: Iterable[Entry]) -> str:
    """Write the index.

    While it is too long, the longest line is reduced to a count. As a last resort, servers share a
    line.
    """
    groups: dict[str, list[Entry]] = {}
    for entry in sorted(entries):
        groups.setdefault(_prefix(entry.name), []).append(entry)
    lines = {prefix: _line(prefix, tuple(groups[prefix])) for prefix in sorted(groups)}
    limit = definition().max_index_characters
    excess = sum(len(line.text) for line in lines.values()) - limit
    servers = [line for line in lines.values() if line.prefix]
    too_long = [line for line in lines.values() if not line.prefix and len(line.text) > limit]
    for line in [*too_long, *sorted(servers, key=lambda line: -len(line.text))]:
        if excess <= 0:
            break
        lines[line.prefix] = line.counted()
        excess -= len(line.text) - len(lines[line.prefix].text)
    if excess > 0:
        shared = _Line("mcp__", sum(line.tools for line in servers), "").counted()
        lines = {"": lines[""], "mcp__": shared} if "" in lines else {"mcp__": shared}
    return "\n".join(line.text for line in lines.values())


# Cached, because each server's saving is measured on the index without it.
@lru_cache(maxsize=8192)
def _prefix(name: str) -> str:
    if name.endswith("*"):
        return name[:-1]
    server = re.match(_SERVER, name)
    return server[0] if server else ""


@lru_cache(maxsize=512)
def _line(prefix: str, entries: tuple[Entry, ...]) -> _Line:
    if entries[0].name == f"{prefix}*":
        return _Line(prefix, int(entries[0].description), "").counted()
    names = ", ".join(_named(entry, entry.name[len(prefix) :]) for entry in entries)
    return _Line(prefix, len(entries), f"{prefix}*: {names}" if prefix else names)


def _named(entry: Entry, short: str) -> str:
    hint = definition().hints.get(entry.name)
    if hint is None and re.fullmatch("[A-Za-z][a-z0-9]*", short):
        hint = _hint(entry.description)
    return f"{short} ({hint})" if hint else short


def _hint(description: str) -> str:
    """The first words of the first sentence, without the characters that the format uses."""
    units = description[:_READ_CHARACTERS].encode("utf-16-le", "replace")[: 2 * _READ_CHARACTERS]
    sentence = re.split(r"\.[ \n]|。", units.decode("utf-16-le", "ignore"), maxsplit=1)[0]
    tool = definition()
    return " ".join(re.findall(_WORD, sentence)[: tool.hint_words])[: tool.hint_characters].rstrip()
