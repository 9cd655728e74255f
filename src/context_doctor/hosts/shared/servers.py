"""The MCP servers that a client is set up with, and what their tools add to a request."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from context_doctor.core.model import OffSwitch, Server, Tool, Tools, Unknown, Vocabulary
from context_doctor.core.tokens import byte_size, count
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.mcp import Listing, ServerSpec, learn


class Configured(NamedTuple):
    spec: ServerSpec
    enabled: bool = True
    path: str | None = None
    line: int | None = None
    off: OffSwitch | None = None


class Priced(NamedTuple):
    tools: Sequence[Tool]
    own_tokens: int


class Served(NamedTuple):
    tools: Tools
    unknown: tuple[Unknown, ...]


def wire(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def price_tool(
    definition: Mapping[str, Any], name: str, server: str, vocabulary: Vocabulary
) -> Tool:
    """A tool whose whole definition is sent."""
    from hashlib import sha256

    text = wire(definition)
    signature = wire({**definition, "name": ""}).encode()
    hashed = sha256(signature).hexdigest()
    return Tool(name, count(text, vocabulary), byte_size(text), hashed, server)


def serve(
    setup: Setup,
    stock: Sequence[Tool],
    configured: Iterable[Configured],
    price: Callable[[str, Listing], Priced],
    shared_tokens: int = 0,
) -> Served:
    """The whole tool section. `shared_tokens` are paid once if any server has text of its own."""
    named = {server.spec.name: server for server in configured}
    listings, unknown = learn(setup, [s.spec for s in named.values() if s.enabled])
    for name in listings:
        named.setdefault(name, Configured(ServerSpec(name)))
    enabled = {name: server for name, server in named.items() if server.enabled}
    priced = {name: price(name, listings[name]) for name in enabled if name in listings}
    with_text = [name for name, cost in priced.items() if cost.own_tokens]
    items, servers = list(stock), []
    for name, server in enabled.items():
        tools, own = priced.get(name, Priced((), 0))
        own += shared_tokens if with_text[:1] == [name] else 0
        saves = own + sum(tool.tokens for tool in tools)
        if with_text[:1] == [name] and len(with_text) > 1:
            saves -= shared_tokens
        origin = listings[name].origin if name in listings else None
        servers.append(
            Server(
                name,
                origin,
                saves,
                path=server.path,
                line=server.line,
                off=server.off,
                own_tokens=own,
            )
        )
        items += tools
    tokens = sum(tool.tokens for tool in items) + sum(server.own_tokens for server in servers)
    return Served(Tools(tuple(items), tuple(servers), tokens), tuple(unknown))
