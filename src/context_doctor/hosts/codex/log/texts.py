"""Takes Codex's resident texts apart: the skill catalog, tool definitions and deferred tools."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Raw

from context_doctor.core.model import Tool
from context_doctor.core.tokens import count
from context_doctor.hosts.codex.log.calls import skill_folders, tool_name
from context_doctor.hosts.codex.log.records import decoded
from context_doctor.hosts.shared.servers import price_tool, wire

_CACHED = 128  # Sessions that follow each other share most of their texts.


@lru_cache(maxsize=_CACHED)
def tokens_of(text: str) -> int:
    return count(text, "o200k")


class Listed(NamedTuple):
    name: str
    description: str
    path: str
    tokens: int
    saves_tokens: int  # Without it. The line of a skill root goes with the root's only skill.
    folder: str  # The name of the one that holds its file.


class Namespace(NamedTuple):
    """One tool definition in a request. It may group several tools."""

    whole: Tool
    tools: tuple[Tool, ...]
    roles: tuple[tuple[str, int], ...]  # The sub-agents that a tool describes, and their tokens.


@lru_cache(maxsize=_CACHED)
def listed_skills(catalog: str) -> tuple[Listed, ...]:
    roots = dict(re.findall(r"(?m)^- `(r\d+)` = `(.*)`$", catalog))
    aliases = Counter(re.findall(r"(?m) \(file: (r\d+)/.*\)$", catalog))
    skills = []
    for line in catalog.split("\n"):
        head, _, place = line.rpartition(" (file: ")
        if head.startswith("- ") and place.endswith(")"):
            name, _, description = f"{head[2:]} ".partition(": ")
            alias, slash, rest = place[:-1].partition("/")
            path = os.path.normpath(roots.get(alias, alias) + slash + rest)
            saves = tokens = count(f"{line}\n", "o200k")
            if alias in roots and aliases[alias] == 1:
                saves += count(f"- `{alias}` = `{roots[alias]}`\n", "o200k")
            folder = next(skill_folders(path), "")
            skills.append(Listed(name, description.strip(), path, tokens, saves, folder))
    return tuple(skills)


def deferred_servers(text: str) -> Iterator[tuple[str, int, bool]]:
    """Each MCP namespace, the tokens of its line, and whether the line removes it."""
    removes = False
    for line in text.split("\n"):
        if line.startswith("- mcp__"):
            yield line[2:].partition(":")[0], tokens_of(f"{line}\n"), removes
        elif not line.startswith("- "):
            removes = line.startswith("Removed")


def removed_tools(text: str) -> list[str]:
    return re.findall(r"(?m)^- (\S+)$", text)


@lru_cache(maxsize=_CACHED)
def namespaces(definitions: str) -> tuple[Namespace, ...]:
    found = []
    for definition in _objects(decoded(Raw(definitions))):
        name = _name(definition)
        members = _objects(definition.get("tools"))
        tools = [price_tool(it, tool_name(name, _name(it)), "", "o200k") for it in members]
        whole = price_tool(definition, name, "", "o200k")
        roles = (role for it in members if _name(it) == "spawn_agent" for role in _roles(it))
        found.append(Namespace(whole, tuple(tools or [whole]), tuple(roles)))
    return tuple(found)


def _objects(value: object) -> list[dict[str, Any]]:
    return [it for it in value if isinstance(it, dict)] if isinstance(value, list) else []


def _name(definition: dict[str, Any]) -> str:
    return str(definition.get("name") or definition.get("type"))


def _roles(spawn_tool: dict[str, Any]) -> Iterator[tuple[str, int]]:
    """The name and tokens of each sub-agent role in the tool's description."""
    for entry in wire(spawn_tool).split("\\n}")[:-1]:
        before, opens, description = entry.partition(": {\\n")
        if opens:
            name = before.rpartition("\\n")[2]
            yield name, count(f"{name}{opens}{description}\\n}}\\n", "o200k")
