"""Learn the tools of MCP servers, for any host: from `--tools` files, or by asking them."""

from collections.abc import Sequence

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase, Unknown
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.mcp.listing import Listing, ServerSpec, read_listing, server_name

__all__ = ["Listing", "ServerSpec", "learn", "server_name", "unlisted"]


def learn(setup: Setup, specs: Sequence[ServerSpec]) -> tuple[dict[str, Listing], list[Unknown]]:
    """The listings by server name, and what went wrong: a failed probe or a partial list.

    A file stands for the server named by its stem, configured or not. With `--probe-mcp` the
    other servers are started and asked. Without it they are the caller's to report: `unlisted`.
    """
    listings: dict[str, Listing] = {}
    for path in setup.tools_files:
        if (name := server_name(path)) in listings:
            raise InputError(f"{path}: another --tools file already names the server {name!r}")
        listings[name] = read_listing(path)
    unknown = []
    if setup.probe_mcp:
        from context_doctor.hosts.shared.mcp.probe import probe

        for name, answer in probe([spec for spec in specs if spec.name not in listings]).items():
            if isinstance(answer, Listing):
                listings[name] = answer
            else:
                unknown.append(unlisted(name, answer))
    unknown += [_rest_of(name) for name, listing in listings.items() if listing.partial]
    return listings, unknown


def unlisted(name: str, cause: Phrase | None = None) -> Unknown:
    """A server whose tools are not known: it was not asked, or gave no list because of `cause`."""
    what = Phrase(f"The tools of MCP server {name}", f"MCP 服务器 {name} 的工具")
    if cause is None:
        return Unknown(
            what,
            Phrase(
                f"It was not asked. Run with --probe-mcp, or --tools {name}.json.",
                f"未向它查询。请加上 --probe-mcp，或 --tools {name}.json。",
            ),
        )
    return Unknown(
        what,
        Phrase(
            f"The probe failed: {cause.en}. Mend the server, or run with --tools {name}.json.",
            f"探测失败：{cause.zh}。请修复该服务器，或加上 --tools {name}.json。",
        ),
    )


def _rest_of(name: str) -> Unknown:
    return Unknown(
        Phrase(f"The rest of the tools of MCP server {name}", f"MCP 服务器 {name} 的其余工具"),
        Phrase(
            "Its list is partial: it ends in a nextCursor. Give every page's tools to --tools.",
            "工具列表不完整：末尾还有 nextCursor。请把所有分页的工具合并后交给 --tools。",
        ),
    )
