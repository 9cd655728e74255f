"""The MCP servers that a client is set up with, and what their tools add to a request."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from context_doctor.core.json_text import json_text
from context_doctor.core.model import (
    OffSwitch,
    Phrase,
    Server,
    Tool,
    Tools,
    Unknown,
    Value,
    Vocabulary,
    Withheld,
)
from context_doctor.core.tokens import byte_size, count
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.mcp import Listing, ServerSpec, learn

NOT_FOR_THE_MODEL = Phrase(
    'Its server leaves "model" out of _meta.ui.visibility. Only the server can change that.',
    '其服务器的 _meta.ui.visibility 不含 "model"。只有服务器能修改这一点。',
)


class Configured(Value, frozen=True):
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
    return json_text(value, compact=True)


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
    configured: Collection[Configured],
    price: Callable[[str, Listing], Priced],
    shared_tokens: int = 0,
) -> Served:
    """Build the request's `Tools`, for a host that prices each server on its own."""
    listings, unknown = learn_enabled(setup, configured)
    priced = {name: price(name, listing) for name, listing in listings.items()}
    return Served(tool_section(stock, configured, listings, priced, shared_tokens), tuple(unknown))


def learn_enabled(
    setup: Setup, configured: Collection[Configured], refused: Collection[str] = ()
) -> tuple[dict[str, Listing], list[Unknown]]:
    """`refused` names the servers that are set up, and that the host skips or forbids."""
    enabled = {server.spec.name: server.spec for server in configured if server.enabled}
    off = {*refused, *(server.spec.name for server in configured)} - enabled.keys()
    return learn(setup, list(enabled.values()), off)


def tool_section(
    stock: Sequence[Tool],
    configured: Collection[Configured],
    listings: Mapping[str, Listing],
    priced: Mapping[str, Priced],
    shared_tokens: int = 0,
) -> Tools:
    """Build the request's `Tools`. `shared_tokens` are paid once if any server has its own text."""
    enabled = {server.spec.name: server for server in configured if server.enabled}
    for name in listings:
        enabled.setdefault(name, Configured(ServerSpec(name)))
    with_text = [name for name in enabled if name in priced and priced[name].own_tokens]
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
    withheld = [_turned_off(server) for server in configured if not server.enabled]
    return Tools(tuple(items), tuple(servers), tokens, withheld=tuple(withheld))


def _turned_off(server: Configured) -> Withheld:
    reason = Phrase("It is turned off. Turn it on again.", "它已被关闭。请重新启用。")
    if server.off:
        keys = ", ".join(change.key for change in server.off.changes)
        reason = Phrase(
            f"The key {keys} in {server.off.file} turns it off. Change that to use it.",
            f"{server.off.file} 中的 {keys} 关闭了它。如需使用，请修改该键。",
        )
    return Withheld("server", server.spec.name, "hidden", reason, server.path, line=server.line)
