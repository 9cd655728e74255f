"""The MCP servers that Claude Code is set up with, and which entry of a name counts."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from msgspec import ValidationError, convert

from context_doctor.core.model import Loss, OffSwitch, Phrase, State, Value, Withheld
from context_doctor.core.setting_syntax import Setting
from context_doctor.hosts.claude.config_file import ConfigFile, Json, strings, table
from context_doctor.hosts.claude.launch import Launcher, McpServer
from context_doctor.hosts.claude.plugins import Plugin
from context_doctor.hosts.claude.schema import ignored_key
from context_doctor.hosts.claude.settings import Settings
from context_doctor.hosts.shared.files import line_with
from context_doctor.hosts.shared.servers import Configured
from context_doctor.hosts.shared.understood import read_understood

_REMOTE_TYPES = ("http", "streamable-http", "sse", "ws")
_HOW = Phrase("Add this key to the file's top level.", "把这个键加入该文件的顶层。")
_HOW_IN_STATE = Phrase(
    "Turn the server off in /mcp, which writes this key under the project's entry.",
    "在 /mcp 中关闭该服务器，它会把这个键写入本项目的条目。",
)
_SAME_NAME = Phrase(
    "Another server of this name comes first. Rename one of them.",
    "另一个同名服务器优先。请给其中一个改名。",
)
_SAME_SERVER = Phrase(
    "You have set up the same server yourself, so the plugin's is dropped.",
    "你已自行配置了同一个服务器，因此插件的那个被丢弃。",
)
_REFUSED = Phrase(
    "disabledMcpjsonServers lists it, in a settings file or in .claude.json. Remove it there.",
    "设置文件或 .claude.json 的 disabledMcpjsonServers 列出了它。请从中删除。",
)
_POLICY = Phrase(
    "deniedMcpServers covers it, or allowedMcpServers does not. Change that setting.",
    "deniedMcpServers 包含它，或 allowedMcpServers 不包含它。请修改该设置。",
)
_TURNED_OFF = Phrase(
    "disabledMcpServers in .claude.json lists it. Turn it on in /mcp.",
    ".claude.json 的 disabledMcpServers 列出了它。请在 /mcp 中启用。",
)


class Servers(Value, frozen=True):
    configured: dict[str, Configured]
    always_loaded: set[str]
    losses: list[Loss]
    not_modelled: list[str]
    withheld: list[Withheld]
    named: set[str]  # Every server that a file names, also those that are skipped or forbidden.


class _Source(Value, frozen=True):
    file: ConfigFile
    servers: Json
    shared: bool = False  # A project's `.mcp.json`.
    plugin: Plugin | None = None


def find_servers(
    launcher: Launcher,
    settings: Settings,
    state: ConfigFile,
    project_files: Sequence[ConfigFile],
    plugins: Sequence[Plugin],
) -> Servers:
    """Find the servers. `project_files` are the `.mcp.json` files from the working directory up."""
    own = settings.project_state
    refused = {
        *settings.joined("disabledMcpjsonServers"),
        *strings(own.get("disabledMcpjsonServers")),
    }
    found = Servers(
        configured={}, always_loaded=set(), losses=[], not_modelled=[], withheld=[], named=set()
    )
    addresses = set[object]()
    for source in _sources(settings, state, project_files, plugins):
        found.losses.extend(_file_losses(source))
        for key, entry in source.servers.items():
            name = f"plugin:{source.plugin.name}:{key}" if source.plugin else key
            found.named.add(name)
            if isinstance(server := _parse(entry), Phrase):
                found.losses.append(_skipped(source.file, key, server))
                continue
            address = server.url or (server.command, server.args)
            line = line_with(source.file.text, f'"{key}":')
            enabled = name not in strings(own.get("disabledMcpServers"))
            causes: list[tuple[object, State, Phrase]] = [
                (name in found.configured, "shadowed", _SAME_NAME),
                (source.plugin and address in addresses, "duplicate", _SAME_SERVER),
                (source.shared and name in refused, "hidden", _REFUSED),
                (not _policy_allows(settings, name, server), "hidden", _POLICY),
            ]
            if cause := next((cause[1:] for cause in causes if cause[0]), None):
                found.withheld.append(Withheld("server", name, *cause, source.file.path, line))
                continue
            if not enabled:
                off = Withheld("server", name, "hidden", _TURNED_OFF, source.file.path, line=line)
                found.withheld.append(off)
            folder = source.plugin.folder.path if source.plugin else None
            found.configured[name] = Configured(
                launcher.spec(name, server, shared=source.shared, plugin_folder=folder),
                enabled=enabled,
                path=source.file.path,
                line=line,
                off=_off_switch(name, source, settings, state),
            )
            addresses.update([address] if enabled and not source.plugin else [])
            found.always_loaded.update([name] if server.always_load else [])
            other_keys = read_understood(__file__)["server"].other_keys(entry)
            found.not_modelled.extend(f"mcpServers.{key}.{other}" for other in other_keys)
            if enabled and entry.get("disabled") is True:
                remedy = Phrase("Turn the server off in /mcp.", "请在 /mcp 中关闭该服务器。")
                found.losses.append(ignored_key(source.file, f"{key}.disabled", remedy))
    return found


def _sources(
    settings: Settings, state: ConfigFile, files: Sequence[ConfigFile], plugins: Sequence[Plugin]
) -> Iterator[_Source]:
    """The config tables that define servers, in order of precedence."""
    yield _Source(state, table(settings.project_state, "mcpServers"))
    yield from (_Source(file, table(file.data, "mcpServers"), shared=True) for file in files)
    yield _Source(state, table(state.data, "mcpServers"))
    for plugin in plugins:
        for file in plugin.server_files[::-1]:  # Its file may leave out the key `mcpServers`.
            yield _Source(file, table(file.data.get("mcpServers", file.data)), plugin=plugin)


def _file_losses(source: _Source) -> tuple[Loss, ...]:
    file = source.file
    if source.shared and file.data and not isinstance(file.data.get("mcpServers"), dict):
        cause = Phrase('it has no "mcpServers" object', '其中没有 "mcpServers" 对象')
        return file.rejected(cause).losses
    return file.losses


def _parse(entry: object) -> McpServer | Phrase:
    """The entry, or why Claude Code skips it."""
    try:
        server = convert(entry, McpServer)
    except ValidationError as error:
        return Phrase(f"its entry is malformed ({error})", f"配置格式有误（{error}）")
    except UnicodeEncodeError:
        return Phrase("a key is not valid Unicode", "有键名不是有效的 Unicode")
    if (
        server.url
        if server.type in _REMOTE_TYPES
        else server.command and server.type in (None, "stdio")
    ):
        return server
    return Phrase(
        'it needs a "command", or a "url" and a "type" such as "http"',
        '它需要 "command"，或者 "url" 加上 "type"（如 "http"）',
    )


def _skipped(file: ConfigFile, key: str, cause: Phrase) -> Loss:
    text = Phrase(
        f"Claude Code skips the MCP server {key}: {cause.en}. Correct it.",
        f"Claude Code 会跳过 MCP 服务器 {key}：{cause.zh}。请修正。",
    )
    return file.loss("dropped-server", key, text)


def _policy_allows(settings: Settings, name: str, server: McpServer) -> bool:
    def rules(key: str) -> list[Json]:
        return [
            table(r) for value in settings.values(key) if isinstance(value, list) for r in value
        ]

    def covers(rule: Json) -> bool:
        return (
            rule.get("serverName") == name
            or rule.get("serverCommand") == [server.command, *server.args]
            or any(fnmatchcase(server.url or "", url) for url in strings(rule.get("serverUrl")))
        )

    if any(map(covers, rules("deniedMcpServers"))):
        return False
    if not list(settings.values("allowedMcpServers")):
        return True
    # Once the list names a command or a URL, a name alone no longer admits a server of that kind.
    allowed, kind = rules("allowedMcpServers"), "serverUrl" if server.url else "serverCommand"
    return any(map(covers, [rule for rule in allowed if kind in rule] or allowed))


def _off_switch(name: str, source: _Source, settings: Settings, state: ConfigFile) -> OffSwitch:
    if source.shared:
        local = os.path.join(settings.project, ".claude", "settings.local.json")
        change = Setting("disabledMcpjsonServers", (name,))
        return OffSwitch(local, "json", (change,), _HOW, all_projects=False)
    change = Setting("disabledMcpServers", (name,))
    return OffSwitch(state.path, "json", (change,), _HOW_IN_STATE, all_projects=False)
