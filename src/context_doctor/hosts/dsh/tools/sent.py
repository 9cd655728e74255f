"""Take apart a system prompt and tool list that the host really sent."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from msgspec.structs import replace

from context_doctor.hosts.dsh.code_mode import TRANSPORT, split_declarations
from context_doctor.hosts.dsh.framing import Schema
from context_doctor.hosts.dsh.settings import Line
from context_doctor.hosts.dsh.stock import Section, StockTool, costs
from context_doctor.hosts.dsh.tools.draft import (
    SERVER_HEADING,
    SERVER_LIST,
    SERVERS_ORDER,
    Draft,
    Placed,
    as_declaration,
    as_schema,
    server_list,
    server_section,
)

_SERVER_LIST = r'^## MCP resource servers\n\n.*: \["([\w",-]+)"\]\.$'


def dissect(
    line: Line,
    model: str,
    system: str,
    schemas: Sequence[Schema],
    configured: Iterable[str],
    suffixes: Iterable[str],
) -> Draft:
    """Split a sent request into parts.

    `configured` helps to tell a server's name. `suffixes` are texts that may end the prompt.
    """
    placed = [as_schema(schema, model) for schema in schemas]
    if any(schema["name"] == TRANSPORT for schema in schemas):
        system, declared = _split_declarations(system)
        placed += [as_declaration(name, lines) for name, lines in declared.items()]
    paragraph = re.search(_SERVER_LIST, system, re.MULTILINE)
    listed = paragraph[1].split('","') if paragraph else []
    # A server's own name can hold `__`, so take the longest match.
    known = sorted(listed or configured, key=len, reverse=True)
    tools = [attributed(item, line, known) for item in placed]
    servers = {*listed, *(item.tool.server for item in tools if item.tool.server)}
    openings = (*_openings(line), *(text[:20] for text in suffixes))
    sections = _sections(system, paragraph, listed, sorted(servers), openings)
    return Draft(model, sections, tools, sorted(servers))


_split_declarations = lru_cache(maxsize=4)(split_declarations)


def attributed(item: Placed, line: Line, servers: list[str]) -> Placed:
    name = item.tool.name
    if not name.startswith("mcp__"):
        return item._replace(tool=replace(item.tool, stock=name in _stock_names(line)))
    server = next((s for s in servers if name.startswith(f"mcp__{s}__")), name.split("__")[1])
    return item._replace(tool=replace(item.tool, server=server))


def _sections(
    system: str,
    paragraph: re.Match[str] | None,
    listed: list[str],
    servers: list[str],
    openings: Iterable[str],
) -> list[Section]:
    """Cut the prompt around the server list and each server's instructions, at blank lines."""
    text, starts = f"\n\n{system}", {}
    if paragraph and text.startswith("\n\n", paragraph.start()):
        starts[paragraph.start()] = SERVER_LIST
    for server in servers:
        start = text.find(f"\n\n{SERVER_HEADING}{server}\n\n", max(starts, default=0))
        if start >= 0:
            starts[start] = server
    if starts:
        last = max(starts)
        if paragraph and starts[last] == SERVER_LIST:
            ends = [paragraph.end() + 2]
        else:
            ends = [text.rfind(f"\n\n{opening}", last + 1) for opening in openings]
        if end := min((end for end in ends if end > 0), default=0):
            starts[end] = ""
    cuts = sorted({0, *(start for start in starts if text.startswith("\n\n", start))})
    sections = []
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        piece, name = text[start + 2 : end], starts.get(start, "")
        if name == SERVER_LIST:
            piece = piece.replace(server_list(listed), '["{{servers}}"]')
            sections.append(Section(SERVER_LIST, SERVERS_ORDER, piece))
        else:
            sections.append(server_section(name, piece) if name else Section("", 0, piece))
    return sections


@cache
def _stock_names(line: Line) -> frozenset[str]:
    return frozenset(part.name for part in costs(line).parts if isinstance(part, StockTool))


@cache
def _openings(line: Line) -> frozenset[str]:
    """The opening words of the built-in sections that follow the servers' instructions."""
    recorded = (part.opening for part in costs(line).parts if isinstance(part, Section))
    return frozenset(filter(None, recorded))
