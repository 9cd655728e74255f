"""The tools of a logged request. When they are updated, the old definitions are still sent."""

from msgspec.structs import replace

from context_doctor.core.model import Context, Phrase, Server, Tool, Tools
from context_doctor.hosts.codex.log.calls import tool_name
from context_doctor.hosts.codex.log.texts import deferred_servers, namespaces, removed_tools
from context_doctor.hosts.codex.log.thread import Sent
from context_doctor.hosts.codex.tools import identifier

_FROM_LOG = Phrase("from the session's log", "来自会话日志")


class Toolset:
    def __init__(self, sent: Sent, today: Context) -> None:
        self._today = today.tools
        self._configured = {f"mcp__{identifier(it.name)}": it for it in today.tools.servers}
        self.logged = False  # The log has the definitions.
        self.tools: dict[str, dict[str, Tool]] = {}  # By namespace, then by name.
        self.roles: dict[str, int] = {}
        self._frames: dict[str, Tool] = {}  # Each namespace without its tools.
        self._lines: dict[str, int] = {}  # Of deferred servers.
        defined = 0
        for kind, text in sent.pieces:
            if kind == "tools":
                defined += self._define(text)
            elif kind == "tool-update":
                self._remove(removed_tools(text))
            elif kind == "deferred":
                for namespace, tokens, removes in deferred_servers(text):
                    self._lines[namespace] = 0 if removes else tokens
        self.line_tokens = sum(self._lines.values())
        self.outdated_tokens = defined - sum(self._whole(name).tokens for name in self.tools)

    def server_name(self, namespace: str) -> str | None:
        if known := self._configured.get(namespace):
            return known.name
        return namespace.removeprefix("mcp__") if namespace.startswith("mcp__") else None

    def section(self) -> Tools:
        """The request's `Tools`. As in the prediction, a built-in namespace counts as one tool."""
        items = [] if self.logged else [tool for tool in self._today.items if tool.stock]
        own = {namespace: tokens for namespace, tokens in self._lines.items() if tokens}
        for namespace, tools in self.tools.items():
            if server := self.server_name(namespace):
                items += (replace(tool, server=server) for tool in tools.values())
                own[namespace] = own.get(namespace, 0) + self._frames[namespace].tokens
            else:
                items.append(self._whole(namespace))
        servers = tuple(self._server(namespace, tokens) for namespace, tokens in own.items())
        return Tools(tuple(items), servers, sum(tool.tokens for tool in items) + sum(own.values()))

    def _define(self, text: str) -> int:
        self.logged = True
        for whole, tools, roles in namespaces(text):
            self.tools.setdefault(whole.name, {}).update((tool.name, tool) for tool in tools)
            self.roles.update(roles)
            self._frames[whole.name] = replace(
                whole,
                tokens=whole.tokens - sum(tool.tokens for tool in tools),
                bytes=whole.bytes - sum(tool.bytes for tool in tools),
            )
        return sum(namespace.whole.tokens for namespace in namespaces(text))

    def _remove(self, names: list[str]) -> None:
        for namespace, dot, name in (name.partition(".") for name in names):
            if dot:
                self.tools.get(namespace, {}).pop(tool_name(namespace, name), None)
            else:
                self.tools.pop(namespace, None)

    def _whole(self, namespace: str) -> Tool:
        parts = [self._frames[namespace], *self.tools[namespace].values()]
        tokens, size = sum(part.tokens for part in parts), sum(part.bytes for part in parts)
        return replace(parts[0], tokens=tokens, bytes=size, server=None, stock=True)

    def _server(self, namespace: str, own: int) -> Server:
        server = self._configured.get(namespace) or Server(namespace.removeprefix("mcp__"), None)
        tools = sum(tool.tokens for tool in self.tools.get(namespace, {}).values())
        return replace(server, listing=_FROM_LOG, saves_tokens=own + tools, own_tokens=own)
