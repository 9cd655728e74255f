"""Compare the configured MCP servers with those that a running host has tools from."""

from collections.abc import Collection

from msgspec.structs import replace

from context_doctor.core.model import Context, Loss, Phrase
from context_doctor.hosts.dsh.config import Profile, Row
from context_doctor.hosts.dsh.tools.servers import server_rows


def with_server_states(
    context: Context, profile: Profile, callable_tools: Collection[str]
) -> Context:
    """Report each configured server that has no tools as failed, and drop the turned-off ones."""
    rows = server_rows(profile)

    def is_down(server: str) -> bool:
        return not any(tool.startswith(f"mcp__{server}__") for tool in callable_tools)

    servers = tuple(
        replace(server, turned_off=server.name not in rows and is_down(server.name))
        for server in context.tools.servers
    )
    failed = (_failed(name, row) for name, row in rows.items() if is_down(name))
    tools = replace(context.tools, servers=servers)
    return replace(context, tools=tools, losses=(*context.losses, *failed))


def _failed(name: str, row: Row) -> Loss:
    text = Phrase(
        f"The MCP server {name} offers no tools: it failed to start, is still starting, or has "
        "none. Check its command or URL; `context-doctor --probe-mcp` shows the error.",
        f"MCP 服务器 {name} 未提供任何工具：它启动失败、仍在启动，或本来就没有工具。"
        "请检查它的命令或 URL；`context-doctor --probe-mcp` 会显示错误原因。",
    )
    return row.loss("dropped-server", text, name)
