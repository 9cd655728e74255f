"""The tools that a real request named in its index, without their schemas."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from context_doctor.core.deferral import LOAD_TOOLS
from context_doctor.core.model import Tool
from context_doctor.hosts.dsh.settings import Line
from context_doctor.hosts.dsh.tools.draft import Draft, Placed
from context_doctor.hosts.dsh.tools.on_demand.index import Entry
from context_doctor.hosts.dsh.tools.sent import attributed


def unsized(listed: Iterable[Entry]) -> list[Placed]:
    return [Placed(Tool(name, 0, 0, name), lambda: 0, text) for name, text in listed]


def sized(tools: Sequence[Placed], known: Sequence[Placed]) -> list[Placed]:
    """`tools`, with missing sizes filled in from `known`."""
    sizes = {p.tool.name: p for p in known if p.tool.tokens and p.closing is not None}
    found = {p.tool.name: p if p.tool.tokens else sizes.get(p.tool.name, p) for p in tools}
    for counted in [name for name in found if name.endswith("*")]:
        members = {name: p for name, p in sizes.items() if name.startswith(counted[:-1])}
        if str(len(members)) == found[counted].description:
            del found[counted]
            found = members | found
    return list(found.values())


def with_waiting(
    sent: Draft, waiting: Iterable[Placed], line: Line, configured: Iterable[str]
) -> Draft:
    """All of the session's tools: those sent, except `load_tools`, and those still on demand."""
    servers = sorted({*sent.servers, *configured}, key=len, reverse=True)
    tools = {p.tool.name: p for p in sent.tools if p.tool.name != LOAD_TOOLS}
    for placed in waiting:
        shared = placed.tool.name == "mcp__*"  # One count for all servers.
        tools.setdefault(placed.tool.name, placed if shared else attributed(placed, line, servers))
    named = {*sent.servers, *(p.tool.server for p in tools.values() if p.tool.server)}
    return replace(sent, tools=list(tools.values()), servers=sorted(named))
