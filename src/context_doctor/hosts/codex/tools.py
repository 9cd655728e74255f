"""Codex's tools: its own, and those of the MCP servers in its config and plugins."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from context_doctor.core.model import (
    Loss,
    LossKind,
    OffSwitch,
    Phrase,
    Tools,
    Unknown,
    Value,
    Withheld,
)
from context_doctor.core.setting_syntax import Setting, toml_key
from context_doctor.core.tokens import byte_size, count
from context_doctor.hosts.codex.config import McpServer, ignores, value_at
from context_doctor.hosts.codex.declarations import declaration
from context_doctor.hosts.codex.invalid_tools import invalid_field, list_dropped
from context_doctor.hosts.codex.layers import Configs, Layered
from context_doctor.hosts.codex.plugins import Plugin
from context_doctor.hosts.codex.schema import rewritten
from context_doctor.hosts.codex.stock import Model
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import line_with
from context_doctor.hosts.shared.mcp import Listing, ServerSpec
from context_doctor.hosts.shared.servers import (
    NOT_FOR_THE_MODEL,
    Configured,
    Priced,
    price_tool,
    serve,
    wire,
)
from context_doctor.hosts.shared.stock import Size, stock_tools
from context_doctor.hosts.shared.understood import read_understood

_MAX_SUMMARY = 250
_VALID_NAME = r"[\w:@/.-]+"
_HOW = Phrase("Add the last line to the server's table.", "把最后一行加入该服务器的配置表。")
_BAD_NAME = Phrase(
    "Codex does not start a server with this name. Use letters, digits, - and _.",
    "Codex 不会启动使用这个名称的服务器。请只用字母、数字、- 和 _。",
)
_NO_SUCH_TOOL = Phrase("The server lists no tool of this name.", "该服务器没有这个名称的工具。")
_FILTERED = Phrase(
    "disabled_tools lists it, or enabled_tools does not. Change that in the server's table.",
    "disabled_tools 列出了它，或 enabled_tools 未列出它。请在该服务器的配置表中修改。",
)


class Predicted(Value, frozen=True):
    tools: Tools
    unknown: tuple[Unknown, ...]
    other_names: list[str]  # Settings and annotations that are not modelled.
    losses: list[Loss]


class _Server(Value, frozen=True):
    settings: McpServer
    configured: Configured
    plugin: str | None = None

    def loss(self, kind: LossKind, text: Phrase, detail: str = "") -> Loss:
        it = self.configured
        return Loss(kind, text, it.path, it.line, f"{it.spec.name}{detail}")


def predict_tools(
    setup: Setup,
    configs: Configs,
    layered: Layered,
    model: Model,
    own_tools: dict[str, Size],
    plugins: Sequence[Plugin],
) -> Predicted:
    servers = {it.configured.spec.name: it for it in _servers(setup, configs, layered, plugins)}
    pricer = _Pricer(servers, layered, model)
    enabled = {name: it for name, it in servers.items() if it.settings.enabled}
    stock = stock_tools(own_tools | (model.resource_tools if enabled or setup.tools_files else {}))
    for name in [name for name in enabled if not re.fullmatch(_VALID_NAME, name, re.ASCII)]:
        pricer.losses.append(servers.pop(name).loss("dropped-server", _BAD_NAME))
    tools, unknown = serve(setup, stock, [it.configured for it in servers.values()], pricer.price)
    tools = replace(tools, withheld=(*tools.withheld, *pricer.withheld))
    return Predicted(tools, unknown, pricer.other_names, pricer.losses)


def _servers(
    setup: Setup, configs: Configs, layered: Layered, plugins: Sequence[Plugin]
) -> Iterator[_Server]:
    """The servers of the plugins, then of the config. Of two with one name, the later counts."""
    own_paths = {layer.path for layer in configs.user.layers}

    def configured(server: McpServer, table: tuple[str, ...]) -> Configured:
        layer, (section, name) = layered.source(*table[:2]), table[:2]
        line = line_with(layer.text, f"{section}.{toml_key(name)}]", f'{section}."{name}"', section)
        setting = Setting("enabled", False, table=table)
        off = OffSwitch(layer.path, "toml", (setting,), _HOW, all_projects=layer.path in own_paths)
        spec = _spec(table[-1], server, setup.environ)
        return Configured(spec, server.enabled, layer.path, line, off)

    for plugin in reversed(plugins):
        for name, server in plugin.servers.items():
            table = ("plugins", plugin.key, "mcp_servers", name)
            yield _Server(server, configured(server, table), plugin.title)
    for name, server in (layered.config.mcp_servers or {}).items():
        yield _Server(server, configured(server, ("mcp_servers", name)))


def _spec(name: str, server: McpServer, environ: Mapping[str, str]) -> ServerSpec:
    env = {key: value for key, value in environ.items() if key in server.env_vars}
    variables = (server.env_http_headers or {}).items()
    headers = {header: environ[variable] for header, variable in variables if variable in environ}
    if token := environ.get(server.bearer_token_env_var or ""):
        headers["Authorization"] = f"Bearer {token}"
    env, headers = env | (server.env or {}), (server.http_headers or {}) | headers
    spec = ServerSpec(
        name, server.command, server.args, env=env, cwd=server.cwd, url=server.url, headers=headers
    )
    return replace(spec, drops_invalid_list=True)


class _Pricer:
    def __init__(self, servers: dict[str, _Server], layered: Layered, model: Model) -> None:
        self._servers, self._model = servers, model
        direct = value_at(layered.table, "features.code_mode.direct_only_tool_namespaces")
        self._direct = direct if isinstance(direct, list) else []
        self.other_names: list[str] = []
        self.losses: list[Loss] = []
        self.withheld: list[Withheld] = []

    def price(self, name: str, listing: Listing) -> Priced:
        server = self._servers.get(name) or _Server(McpServer(), Configured(ServerSpec(name)))
        if field := listing.invalid_field or invalid_field(listing.tools):
            self.losses.append(server.loss("dropped-server", list_dropped(name, field)))
            return Priced((), 0)
        namespace = f"mcp__{identifier(name)}"
        definitions = [_definition(tool, server.plugin) for tool in self._offered(server, listing)]
        tools = [price_tool(it, f"{namespace}__{it['name']}", name, "o200k") for it in definitions]
        if not tools:
            return Priced((), 0)
        instructions, omitted = listing.instructions.strip(), server.settings.omit_tools_from
        in_code = "functions" in self._model.tools and namespace not in self._direct
        # A declaration also holds the tool's output schema, which is not priced.
        has_output = in_code and any("outputSchema" in tool for tool in listing.tools)
        if omitted and (has_output or omitted != ("deferred",)):
            self.other_names.append(f"mcp_servers.{name}.omit_tools_from")
        if in_code and "deferred" in omitted:
            texts = [
                declaration(tool.name, it) for tool, it in zip(tools, definitions, strict=True)
            ]
            sizes = ((count(wire(text), "o200k"), byte_size(text)) for text in texts)
            declared = [
                replace(t, tokens=n, bytes=b) for t, (n, b) in zip(tools, sizes, strict=True)
            ]
            return Priced(declared, count(wire(f"## {namespace}\n{instructions}"), "o200k"))
        if not self._model.defers or "deferred" in omitted or namespace in self._direct:
            text = instructions or f"Tools in the {namespace} namespace."
            frame = {"type": "namespace", "name": namespace, "description": text, "tools": []}
            return Priced(tools, count(wire(frame), "o200k"))
        summary = instructions.partition("\n")[0].strip()
        if len(summary) > _MAX_SUMMARY:
            summary = f"{summary[: _MAX_SUMMARY - 3]}..."
        if summary != instructions:
            self.losses.append(server.loss("cut-server-text", _cut(name, summary, instructions)))
        line = f"- {namespace}: {summary}\n" if summary else f"- {namespace}\n"
        deferred = [replace(it, tokens=0, bytes=0, on_demand_tokens=it.tokens) for it in tools]
        return Priced(deferred, count(line, "o200k"))

    def _offered(self, server: _Server, listing: Listing) -> Iterator[dict[str, Any]]:
        allowed, denied = server.settings.enabled_tools, server.settings.disabled_tools
        listed = {tool["name"] for tool in listing.tools}
        for name in (*(allowed or ()), *denied) if not listing.partial else ():
            if name not in listed:
                text = ignores(name, _NO_SUCH_TOOL)
                self.losses.append(server.loss("ignored-key", text, f":{name}"))
        for tool in sorted(listing.tools, key=lambda tool: identifier(tool["name"])):
            viewers = value_at(tool, "_meta.ui.visibility")
            hidden = isinstance(viewers, list) and "model" not in viewers
            if (allowed is None or tool["name"] in allowed) and tool["name"] not in denied:
                others = read_understood(__file__)["tool"].other_keys(tool)
                self.other_names += (f"{server.configured.spec.name}:{key}" for key in others)
                if not hidden:
                    yield tool
                    continue
            it = server.configured
            name = f"mcp__{identifier(it.spec.name)}__{identifier(tool['name'])}"
            reason = NOT_FOR_THE_MODEL if hidden else _FILTERED
            self.withheld.append(Withheld("tool", name, "hidden", reason, it.path, line=it.line))


def _definition(tool: dict[str, Any], plugin: str | None) -> dict[str, Any]:
    description = tool.get("description") or ""
    if plugin:
        description = (
            f"{description.strip().removesuffix('.')}. This tool is part of plugin `{plugin}`."
        )
    return {
        "type": "function",
        "name": identifier(tool["name"]),
        "description": description,
        "strict": False,
        "parameters": rewritten(tool["inputSchema"]),
    }


def _cut(name: str, sent: str, whole: str) -> Phrase:
    return Phrase(
        f"Until its tools are loaded, the model gets {len(sent):,} of the {len(whole):,} "
        f"characters of {name}'s instructions: the first line, up to {_MAX_SUMMARY}. "
        "Put what it must always know in AGENTS.md.",
        f"在加载 {name} 的工具之前，模型只收到其说明 {len(whole):,} 个字符中的 {len(sent):,} 个："
        f"第一行，最多 {_MAX_SUMMARY} 个。请把必须始终知道的内容写入 AGENTS.md。",
    )


def identifier(name: str) -> str:
    return re.sub(r"\W", "_", name, flags=re.ASCII)
