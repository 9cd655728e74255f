"""Everything that a request names, sent or not, in one form."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from context_doctor.core.model import Context, Phrase, Server
from context_doctor.features.explain.result import Kind, Outcome
from context_doctor.hosts.shared.mcp import unlisted


class Entry(NamedTuple):
    name: str
    path: str | None
    state: Outcome = "sent"
    reason: Phrase | None = None
    line: int | None = None
    tokens: int = 0
    on_demand_tokens: int = 0
    blame: str | None = None
    remedy: Phrase | None = None


def entries(context: Context, kind: Kind) -> Iterator[Entry]:
    """The request's items of one kind, sent ones first. A partly sent item appears twice."""
    tools = context.tools
    match kind:
        case "instruction":
            for file in context.instructions.files:
                yield Entry(os.path.basename(file.path), file.path, tokens=file.tokens)
            for part in context.system_parts:
                if part.path:
                    yield Entry(os.path.basename(part.path), part.path, tokens=part.tokens)
        case "skill":
            yield from (
                Entry(s.name, s.origin.path, tokens=s.tokens) for s in context.catalog.skills
            )
        case "agent":
            yield from (Entry(a.name, a.path, tokens=a.tokens) for a in context.agents.items)
        case "tool":
            for tool in tools.items:
                deferred = tool.on_demand_tokens
                yield Entry(tool.name, None, tokens=tool.tokens, on_demand_tokens=deferred)
        case "server":
            yield from (_server(context, server) for server in tools.servers)
    for i in context.left_out:
        if i.kind == kind:
            yield Entry(i.name, i.path, i.state, i.reason, i.line, blame=i.blame)
    for w in (*tools.withheld, *context.agents.withheld):
        if w.kind == kind:
            yield Entry(w.name, w.path, w.state, w.reason, w.line)
    for loss in context.losses if kind in ("tool", "server") else ():
        is_tool = loss.subject.startswith("mcp__")
        if loss.kind == "dropped-server" and loss.subject and is_tool == (kind == "tool"):
            yield Entry(loss.subject, loss.path, "invalid", loss.text, loss.line)


def _server(context: Context, server: Server) -> Entry:
    entry = Entry(server.name, server.path, line=server.line)
    if server.listing is None:
        gap = unlisted(server.name)
        what, why = gap.what, next((u.why for u in context.unknown if u.what == gap.what), gap.why)
        reason = Phrase(
            f"It is set up, but its tools are not known. {why.en}",
            f"已配置，但{what.zh}未知。{why.zh}",
        )
        return entry._replace(state="unknown", reason=reason)
    tools = [tool for tool in context.tools.items if tool.server == server.name]
    return entry._replace(
        reason=Phrase(
            f"Tools: {len(tools):,} ({server.listing.en}).",
            f"工具：{len(tools):,} 个（{server.listing.zh}）。",
        ),
        tokens=server.own_tokens + sum(tool.tokens for tool in tools),
        on_demand_tokens=sum(tool.on_demand_tokens for tool in tools),
    )
