"""The plugins that Codex has installed and enabled: their skills, servers and hooks."""

import os
import re
from typing import Any

import msgspec

from context_doctor.core.errors import InputError
from context_doctor.core.model import Loss, Phrase, Value
from context_doctor.core.tree import Tree, entries, kind_of, read_if_there
from context_doctor.hosts.codex.config import McpServer, PluginEntry, Table
from context_doctor.hosts.codex.layers import Layered
from context_doctor.hosts.codex.skills import MANIFEST_FOLDERS
from context_doctor.hosts.shared.files import MAX_BYTES, checked, read_json
from context_doctor.hosts.shared.understood import read_understood


class Plugin(Value, frozen=True):
    key: str  # `name@marketplace`
    title: str
    skill_folders: tuple[str, ...]
    servers: dict[str, McpServer]
    hooks: str  # The text of its hook settings.
    other_keys: tuple[str, ...]


class Plugins(Value, frozen=True):
    installed: list[Plugin]
    missing: list[str]  # Codex may install these when it starts.
    losses: list[Loss]


def find_plugins(tree: Tree, home: str, layered: Layered) -> Plugins:
    found, config = Plugins([], [], []), layered.config
    for key, entry in sorted((config.plugins or {}).items()) if config.features.plugins else ():
        if not entry.enabled or home not in layered.folders:
            continue
        name, _, marketplace = key.rpartition("@")
        folder = os.path.join(home, "plugins", "cache", marketplace, name)
        versions = [v for v in entries(tree, folder) if entries(tree, os.path.join(folder, v))]
        try:
            if not re.fullmatch(r"\w[\w.-]*@\w[\w.-]*", key):
                raise InputError(Phrase("write it as name@marketplace", "请写成 名称@市场"))
            if versions:
                root = os.path.join(folder, max(versions, key=_version_order))
                found.installed.append(_read(tree, key, root, entry))
            else:
                found.missing.append(key)
        except InputError as error:
            en, zh = error.cause
            text = Phrase(f"Codex cannot load {key}: {en}.", f"Codex 无法加载 {key}：{zh}。")
            found.losses.append(layered.loss("rejected-config", ("plugins", key), text))
    return found


def _version_order(version: str) -> tuple[bool, list[int], str]:
    release = re.fullmatch(r"(\d+)\.(\d+)\.(\d+)(?:[-+].*)?", version)
    return version == "local", [int(n) for n in release.groups()] if release else [], version


def _read(tree: Tree, key: str, root: str, entry: PluginEntry) -> Plugin:
    paths = (os.path.join(root, folder, "plugin.json") for folder in MANIFEST_FOLDERS)
    if not (path := next((path for path in paths if kind_of(tree, path)), None)):
        if kind_of(tree, os.path.join(root, "plugin.json")):  # A format that was not recorded.
            return Plugin(
                key, key, skill_folders=(), servers={}, hooks="", other_keys=("plugin.json",)
            )
        raise InputError(Phrase("it has no plugin.json", "缺少 plugin.json"))
    manifest = read_json(tree, path, Table)

    def places(field: str, default: str) -> list[str]:
        value = manifest.get(field)
        given = [
            str(it) for it in (value if isinstance(value, list) else [value]) if _is_inside(it)
        ]
        return [os.path.normpath(os.path.join(root, it)) for it in given or [default]]

    servers = manifest.get("mcpServers")
    if not isinstance(servers, dict):
        servers = read_json(tree, places("mcpServers", ".mcp.json")[0], Table)
    hooks = (read_if_there(tree, it, MAX_BYTES) for it in places("hooks", "hooks/hooks.json"))
    others = list(read_understood(__file__)["plugin"].other_keys(manifest))
    others += [".app.json"] if kind_of(tree, os.path.join(root, ".app.json")) else []
    interface = manifest.get("interface")
    title = interface.get("displayName") if isinstance(interface, dict) else None
    return Plugin(
        key,
        title=str(title or manifest.get("name") or key.rpartition("@")[0]),
        skill_folders=tuple(it for it in places("skills", "skills") if entries(tree, it)),
        servers=_servers(checked(path, servers.get("mcpServers", servers), Table), root, entry),
        hooks="".join(hooks) + msgspec.json.encode(manifest.get("hooks")).decode(),
        other_keys=tuple(others),
    )


def _is_inside(path: object) -> bool:
    return isinstance(path, str) and path.startswith("./") and ".." not in path.split("/")


def _servers(tables: dict[str, Any], root: str, entry: PluginEntry) -> dict[str, McpServer]:
    servers = {}
    for name, table in tables.items():
        settings = checked(root, table, Table) | (entry.mcp_servers or {}).get(name, {})
        server = checked(root, settings, McpServer)
        cwd = server.cwd and os.path.normpath(os.path.join(root, server.cwd))
        servers[name] = msgspec.structs.replace(server, cwd=cwd)
    return servers
