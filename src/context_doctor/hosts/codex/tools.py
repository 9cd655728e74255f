"""Codex's tools: its own, and those of the MCP servers in its config."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from context_doctor.core.model import OffSwitch, Phrase
from context_doctor.core.setting_syntax import Setting, toml_key
from context_doctor.core.tokens import count
from context_doctor.hosts.codex.config import Layered, McpServer
from context_doctor.hosts.codex.schema import rewritten
from context_doctor.hosts.codex.stock import Model
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import line_with
from context_doctor.hosts.shared.mcp import Listing, ServerSpec
from context_doctor.hosts.shared.servers import Configured, Priced, Served, price_tool, serve, wire
from context_doctor.hosts.shared.stock import stock_tools

_MAX_SUMMARY = 250
_HOW = Phrase("Add the last line to the server's table.", "把最后一行加入该服务器的配置表。")


def predict_tools(setup: Setup, layered: Layered, model: Model, own_paths: set[str]) -> Served:
    settings = layered.config.mcp_servers or {}
    configured = list(_configured(setup, layered, own_paths))
    any_server = setup.tools_files or any(server.enabled for server in configured)
    stock = stock_tools(model.tools | (model.resource_tools if any_server else {}))
    return serve(setup, stock, configured, partial(_price, settings, model))


def _configured(setup: Setup, layered: Layered, own_paths: set[str]) -> Iterator[Configured]:
    for name, server in (layered.config.mcp_servers or {}).items():
        layer = [it for it in layered.layers if name in it.table.get("mcp_servers", ())][-1]
        key = toml_key(name)
        line = line_with(layer.text, f"mcp_servers.{key}]", f'mcp_servers."{name}"', "mcp_servers")
        setting = Setting("enabled", False, table=("mcp_servers", name))
        off = OffSwitch(layer.path, "toml", (setting,), _HOW, all_projects=layer.path in own_paths)
        yield Configured(_spec(name, server, setup.environ), server.enabled, layer.path, line, off)


def _spec(name: str, server: McpServer, environ: Mapping[str, str]) -> ServerSpec:
    env = {key: value for key, value in environ.items() if key in server.env_vars}
    variables = (server.env_http_headers or {}).items()
    headers = {header: environ[variable] for header, variable in variables if variable in environ}
    if token := environ.get(server.bearer_token_env_var or ""):
        headers["Authorization"] = f"Bearer {token}"
    env, headers = env | (server.env or {}), (server.http_headers or {}) | headers
    return ServerSpec(name, server.command, server.args, env, server.cwd, server.url, headers)


def _price(settings: dict[str, McpServer], model: Model, name: str, listing: Listing) -> Priced:
    server, namespace = settings.get(name, McpServer()), f"mcp__{_identifier(name)}"
    tools = []
    for tool in sorted(listing.tools, key=lambda tool: _identifier(tool["name"])):
        allowed = server.enabled_tools is None or tool["name"] in server.enabled_tools
        if allowed and tool["name"] not in server.disabled_tools:
            definition = {
                "type": "function",
                "name": _identifier(tool["name"]),
                "description": tool.get("description") or "",
                "strict": False,
                "parameters": rewritten(tool["inputSchema"]),
            }
            tools.append(
                price_tool(definition, f"{namespace}__{definition['name']}", name, "o200k")
            )
    if not tools:
        return Priced((), 0)
    instructions = listing.instructions.strip()
    if not model.defers:
        description = instructions or f"Tools in the {namespace} namespace."
        frame = {"type": "namespace", "name": namespace, "description": description, "tools": []}
        return Priced(tools, count(wire(frame), "o200k"))
    summary = instructions.partition("\n")[0].strip()
    if len(summary) > _MAX_SUMMARY:
        summary = f"{summary[: _MAX_SUMMARY - 3]}..."
    line = f"- {namespace}: {summary}\n" if summary else f"- {namespace}\n"
    deferred = [replace(tool, tokens=0, bytes=0, on_demand_tokens=tool.tokens) for tool in tools]
    return Priced(deferred, count(line, "o200k"))


def _identifier(name: str) -> str:
    return re.sub(r"\W", "_", name, flags=re.ASCII)
