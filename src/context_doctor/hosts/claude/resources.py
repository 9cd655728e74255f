"""The tools that Claude Code adds, once, if any MCP server offers resources."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from context_doctor.core.model import Phrase, Tools, Unknown
from context_doctor.hosts.claude.settings import Settings
from context_doctor.hosts.shared.mcp import Listing
from context_doctor.hosts.shared.stock import Size


def tools_for(listings: Mapping[str, Listing], settings: Settings) -> dict[str, Size]:
    return _allowed(settings) if _offering(listings) else {}


def charged_to_servers(tools: Tools, listings: Mapping[str, Listing], settings: Settings) -> Tools:
    """Count the resource tools as the user's cost, and as a saving if one server needs them."""
    if not (offering := _offering(listings)):
        return tools
    added = settings.family.resource_tools
    tokens = sum(tool.tokens for tool in tools.items if tool.name in added)
    return replace(
        tools,
        items=tuple(replace(t, stock=False) if t.name in added else t for t in tools.items),
        servers=tuple(
            replace(s, saves_tokens=s.saves_tokens + tokens) if offering == [s.name] else s
            for s in tools.servers
        ),
    )


def unknown(listings: Mapping[str, Listing], settings: Settings) -> Iterator[Unknown]:
    names = ", ".join(name for name, listing in listings.items() if listing.has_resources is None)
    if names and _allowed(settings) and not _offering(listings):
        yield Unknown(
            Phrase("The tools for MCP resources", "用于 MCP 资源的工具"),
            Phrase(
                f"Claude Code adds them if {names} offers resources. Probe the server, or add "
                'its "capabilities" to the --tools file.',
                f"若 {names} 提供资源，Claude Code 会添加这些工具。请探测该服务器，"
                '或把它的 "capabilities" 加入 --tools 文件。',
            ),
        )


def _offering(listings: Mapping[str, Listing]) -> list[str]:
    return [name for name, listing in listings.items() if listing.has_resources]


def _allowed(settings: Settings) -> dict[str, Size]:
    return {n: size for n, size in settings.family.resource_tools.items() if not settings.denies(n)}
