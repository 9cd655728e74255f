"""Tools that cost more than they are likely to be worth."""

from collections.abc import Iterator

from msgspec.structs import replace

from context_doctor.core.model import Finding, Phrase, Server, Tool, Tools, Vocabulary
from context_doctor.rules.duplicates import same_signature
from context_doctor.rules.on_demand import could_load_on_demand, try_first
from context_doctor.rules.wording import figure

SERVER_TOKENS = 4_000
SERVER_TOOLS = 20
ADDED_TOOLS = 40


def tool_sizes(tools: Tools, vocabulary: Vocabulary) -> Iterator[Finding]:
    """Report tools and servers that are too large or too many. Deferred tools do not count."""
    added = [tool for tool in tools.items if not tool.stock and not _is_deferred(tools, tool)]
    first = try_first(tools)
    yield from could_load_on_demand(tools)
    by_server: dict[str | None, list[Tool]] = {}
    for tool in added:
        by_server.setdefault(tool.server, []).append(tool)
    for name, own in by_server.items():
        tokens = sum(tool.tokens for tool in own)
        if name and (tokens > SERVER_TOKENS or len(own) > SERVER_TOOLS):
            server = _server(tools, name)
            cost, more = figure(tokens, vocabulary), Phrase("", "")
            if server.saves_tokens > tokens:
                whole = figure(server.saves_tokens, vocabulary)
                more = Phrase(
                    f", or {whole} with what the host adds for it",
                    f"，连同宿主为它添加的内容共 {whole}",
                )
            text = Phrase(
                f"The MCP server {name} adds {len(own):,} tools and {cost} tokens to every "
                f"request{more.en}. {first.en}Turn it off where you do not need it, or have it "
                "list fewer tools.",
                f"MCP 服务器 {name} 给每次请求增加 {len(own):,} 个工具、{cost} token{more.zh}。"
                f"{first.zh}请在用不到的地方关闭它，或让它少提供一些工具。",
            )
            yield _turn_off(server, "server-size", text, subject=name)
    if len(added) > ADDED_TOOLS:
        server = _server(tools, max(by_server, key=lambda name: len(by_server[name])) or "")
        most = Phrase("", "")
        if server.name:
            most = Phrase(f" Start with {server.name}.", f"可先关闭 {server.name}。")
        text = Phrase(
            f"{len(added):,} tools come on top of the host's own, and the more there are, the "
            f"worse a model chooses. {first.en}Turn servers or plugins off to get to "
            f"{ADDED_TOOLS}.{most.en}",
            f"除宿主自带的工具外还有 {len(added):,} 个，工具越多，模型越容易选错。"
            f"{first.zh}请关闭部分服务器或插件，减到 {ADDED_TOOLS} 个以内。{most.zh}",
        )
        yield _turn_off(server, "tool-count", text, subject="")


def repeated_tools(tools: Tools) -> Iterator[Finding]:
    for first, *others in same_signature(tool for tool in tools.items if not tool.stock):
        for tool in others:
            server = _server(tools, tool.server or "")
            text = Phrase(
                f"{tool.name} has the same description and parameters as {first.name}. "
                "Turn one off, unless you need both.",
                f"{tool.name} 与 {first.name} 的描述和参数完全相同。若非两个都需要，请关闭其一。",
            )
            yield Finding(
                "duplicate-tool", "medium", text, server.path, server.line, subject=tool.name
            )


def _is_deferred(tools: Tools, tool: Tool) -> bool:
    """Whether the tool loads on demand, in this request or from the next session on."""
    covered = tools.deferral is not None and tools.deferral.covers(tool.name)
    return covered or tool.on_demand_tokens > 0 or tool.tokens == 0


def _turn_off(server: Server, rule: str, text: Phrase, *, subject: str) -> Finding:
    """A finding that advises turning the server off, with the saving that the host measured."""
    finding = Finding(rule, "medium", text, server.path, server.line, subject=subject)
    if not server.name:
        return finding
    return replace(finding, saves_tokens=server.saves_tokens, names=(server.name,))


def _server(tools: Tools, name: str) -> Server:
    return next((server for server in tools.servers if server.name == name), Server(name, None))
