"""Claude Code's tools: its own, and those of the MCP servers that it is set up with."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from operator import add
from typing import NamedTuple

from msgspec import ValidationError, convert
from msgspec.structs import replace

from context_doctor.core.model import OffSwitch, Phrase, Unknown
from context_doctor.core.setting_syntax import Setting
from context_doctor.core.tokens import byte_size, count
from context_doctor.hosts.claude.launch import Launcher
from context_doctor.hosts.claude.plugins import Plugin
from context_doctor.hosts.claude.settings import McpFile, McpServer, Settings, SettingsReader
from context_doctor.hosts.claude.stock import stock
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import checked, config_text, line_with, read_json
from context_doctor.hosts.shared.javascript import clip, length
from context_doctor.hosts.shared.mcp import Listing
from context_doctor.hosts.shared.servers import Configured, Priced, Served, price_tool, serve
from context_doctor.hosts.shared.stock import Size, stock_tools

_MAX_TEXT, _CUT = 4_096, "… [truncated]"
_HOW = Phrase("Add this key to the file's top level.", "把这个键加入该文件的顶层。")
_HOW_IN_STATE = Phrase(
    "Turn the server off in /mcp, which writes this key under the project's entry.",
    "在 /mcp 中关闭该服务器，它会把这个键写入本项目的条目。",
)


class _Source(NamedTuple):
    path: str
    servers: Mapping[str, object]
    shared: bool = False  # A project's `.mcp.json`.
    plugin: Plugin | None = None


def predict_tools(
    setup: Setup,
    reader: SettingsReader,
    settings: Settings,
    mcp_files: Sequence[str],
    plugins: Sequence[Plugin],
) -> Served:
    """`mcp_files` are the `.mcp.json` files at and above the working directory, nearest first."""
    state = reader.project_state(settings.project)
    sources = [
        _Source(reader.state_path, state.mcp_servers),
        *(_Source(p, read_json(setup.tree, p, McpFile).mcp_servers, True) for p in mcp_files),
        _Source(reader.state_path, reader.state.mcp_servers),
        *(_plugin_source(setup, plugin) for plugin in plugins),
    ]
    refused = {*settings.refused_servers, *state.disabled_mcpjson_servers}
    configured: dict[str, Configured] = {}
    resident, malformed = set(), list[Unknown]()
    for source in sources:
        for name, server, entry in _configured(setup, reader, settings, source, malformed):
            if name not in configured and not (source.shared and name in refused):
                configured[name] = entry._replace(enabled=name not in state.disabled_mcp_servers)
                resident.update([name] if server.always_load else [])
    own, price = stock_tools(_own_sizes(settings)), partial(_price, settings, resident)
    tools, unknown = serve(setup, own, configured.values(), price, stock().server_heading)
    return Served(tools, (*unknown, *malformed))


def _own_sizes(settings: Settings) -> dict[str, Size]:
    model = settings.model
    sizes = dict(stock().tool_sets[model.tools if settings.tool_search else model.all_tools])
    if not settings.lists_built_in("workflow-authoring"):
        for name in sizes.keys() & stock().without_skills:
            sizes[name] = Size(*map(add, sizes[name], stock().without_skills[name]))
    return {name: size for name, size in sizes.items() if name not in settings.denied}


def _plugin_source(setup: Setup, plugin: Plugin) -> _Source:
    """A plugin's file may leave out the `mcpServers` around its servers."""
    table = read_json(
        setup.tree, path := os.path.join(plugin.folder, ".mcp.json"), dict[str, object]
    )
    servers = checked(path, table.get("mcpServers", table), dict[str, object])
    return _Source(path, servers, plugin=plugin)


def _configured(
    setup: Setup,
    reader: SettingsReader,
    settings: Settings,
    source: _Source,
    malformed: list[Unknown],
) -> Iterator[tuple[str, McpServer, Configured]]:
    text = config_text(setup.tree, source.path) if source.servers else ""
    launcher, folder = (
        Launcher(setup, reader, settings),
        source.plugin.folder if source.plugin else None,
    )
    for key, entry in source.servers.items():
        name = f"plugin:{source.plugin.name}:{key}" if source.plugin else key
        try:
            server = convert(entry, McpServer)
        except (ValidationError, UnicodeEncodeError) as error:
            malformed.append(_malformed(name, os.path.basename(source.path), error))
            continue
        change = Setting("disabledMcpServers", (name,))
        off = OffSwitch(reader.state_path, "json", (change,), _HOW_IN_STATE, all_projects=False)
        if source.shared:
            local = os.path.join(settings.project, ".claude", "settings.local.json")
            change = Setting("disabledMcpjsonServers", (name,))
            off = OffSwitch(local, "json", (change,), _HOW, all_projects=False)
        line = line_with(text, f'"{key}":')
        spec = launcher.spec(name, server, shared=source.shared, plugin_folder=folder)
        yield name, server, Configured(spec, True, source.path, line, off)


def _malformed(name: str, file: str, error: Exception) -> Unknown:
    """Claude Code passes over such an entry and starts the other servers."""
    cause = str(error) if isinstance(error, ValidationError) else "not valid Unicode"
    return Unknown(
        Phrase(f"MCP server {name}", f"MCP 服务器 {name}"),
        Phrase(
            f"Claude Code skips its entry in {file}, which is malformed ({cause}). Mend it.",
            f"它在 {file} 中的配置格式有误（{cause}），Claude Code 会跳过它。请修正。",
        ),
        rough=True,
    )


def _price(settings: Settings, resident: set[str], name: str, listing: Listing) -> Priced:
    prefix, tools = f"mcp__{_identifier(name)}", []
    for listed in listing.tools:
        full = f"{prefix}__{_identifier(listed['name'])}"
        if settings.denied & {prefix, f"{prefix}__*", full}:
            continue
        description = _clipped(listed.get("description") or "")
        definition = {
            "name": full,
            "description": description,
            "input_schema": listed["inputSchema"],
        }
        tool = price_tool(definition, full, name, "estimate")
        if settings.tool_search and name not in resident:
            tokens, size = count(f"{full}\n", "estimate"), byte_size(full) + 1
            tool = replace(tool, tokens=tokens, bytes=size, on_demand_tokens=tool.tokens)
        tools.append(tool)
    text = _clipped(listing.instructions).replace("<", "&lt;")
    return Priced(tools, count(f"## {name}\n{text}\n\n", "estimate") if text else 0)


def _clipped(text: str) -> str:
    return text if length(text) <= _MAX_TEXT else clip(text, _MAX_TEXT, "") + _CUT


def _identifier(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name, flags=re.ASCII)
