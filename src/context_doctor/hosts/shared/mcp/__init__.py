"""Learn the tools of MCP servers, for any host: from `--tools` files, or by asking them."""

from collections.abc import Container, Sequence

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase, Unknown
from context_doctor.hosts.interface import Probe, Setup
from context_doctor.hosts.shared.mcp.listing import Listing, ServerSpec, read_listing, server_name

__all__ = ["Listing", "ServerSpec", "learn", "server_name", "unlisted"]


def learn(
    setup: Setup, specs: Sequence[ServerSpec], off: Container[str] = ()
) -> tuple[dict[str, Listing], list[Unknown]]:
    """The listings by server name, and an `Unknown` for each that is missing or partial.

    A `--tools` file stands for the server named by its stem, configured or not, unless it is one
    of those that the host does not start: `off`. The other servers are started only if the user
    asked for that.
    """
    listings: dict[str, Listing] = {}
    for path in setup.tools_files:
        if (name := server_name(path)) in listings:
            cause = Phrase(
                f"another --tools file already names the server {name!r}",
                f"另一个 --tools 文件已使用服务器名 {name!r}",
            )
            raise InputError(cause, path)
        listings[name] = read_listing(setup.tree, path)
    listings = {name: listing for name, listing in listings.items() if name not in off}
    missing = [spec for spec in specs if spec.name not in listings]
    answers = _ask(setup.probe, missing) if setup.probe else {}
    unknown = []
    for spec in missing:
        if isinstance(answer := answers.get(spec.name), Listing):
            listings[spec.name] = answer
        elif setup.repository_only:
            unknown.append(_not_saved(spec.name))
        elif answer or spec.approved:
            unknown.append(unlisted(spec.name, answer))
        else:
            unknown.append(_not_approved(spec.name))
    unknown += [_rest_of(name) for name, listing in listings.items() if listing.partial]
    return listings, unknown


def _ask(wish: Probe, specs: Sequence[ServerSpec]) -> dict[str, Listing | Phrase]:
    from context_doctor.hosts.shared.mcp.announce import announcement
    from context_doctor.hosts.shared.mcp.probe import probe

    allowed = [s for s in specs if s.name in wish.named or (wish.approved and s.approved)]
    if wish.announce:
        for spec in allowed:
            wish.announce(announcement(spec))
    return probe(allowed)


def unlisted(name: str, cause: Phrase | None = None) -> Unknown:
    """A server whose tools are not known: it was not asked, or gave no list because of `cause`."""
    if cause is None:
        why = Phrase(
            f"It was not asked. Run with --probe-mcp, or --tools {name}.json.",
            f"未向它查询。请加上 --probe-mcp，或 --tools {name}.json。",
        )
    else:
        why = Phrase(
            f"The probe failed: {cause.en}. Fix that, or run with --tools {name}.json.",
            f"探测失败：{cause.zh}。请解决该问题，或加上 --tools {name}.json。",
        )
    return Unknown(_tools_of(name), why)


def _not_saved(name: str) -> Unknown:
    why = Phrase(
        f"Save its tools/list result as {name}.json, and name that file under tools in "
        "context-doctor.toml, or with --tools.",
        f"请把它的 tools/list 结果保存为 {name}.json，并写入 context-doctor.toml 的 tools，"
        "或交给 --tools。",
    )
    return Unknown(_tools_of(name), why)


def _not_approved(name: str) -> Unknown:
    why = Phrase(
        "It was not started: it comes from the repository, and you have not approved it. "
        f"Read its entry, then approve it in the host or run with --probe-server {name}.",
        "未启动：它来自仓库，而你尚未批准它。"
        f"请先查看其配置，再在宿主中批准，或加上 --probe-server {name}。",
    )
    return Unknown(_tools_of(name), why)


def _tools_of(name: str) -> Phrase:
    return Phrase(f"The tools of MCP server {name}", f"MCP 服务器 {name} 的工具")


def _rest_of(name: str) -> Unknown:
    return Unknown(
        Phrase(f"The rest of the tools of MCP server {name}", f"MCP 服务器 {name} 的其余工具"),
        Phrase(
            "Its list is partial: it ends in a nextCursor. Give every page's tools to --tools.",
            "工具列表不完整：末尾还有 nextCursor。请把所有分页的工具合并后交给 --tools。",
        ),
    )
