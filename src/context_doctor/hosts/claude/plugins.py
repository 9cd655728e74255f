"""The plugins that are turned on, and where each keeps its parts."""

import os
from collections.abc import Iterator

from msgspec.structs import replace

from context_doctor.core.model import Loss, Phrase, Value
from context_doctor.core.tree import Tree, entries, is_within, kind_of
from context_doctor.hosts.claude.config_file import ConfigFile, Json, read_config, strings, table
from context_doctor.hosts.claude.folders import Folder
from context_doctor.hosts.claude.settings import Settings

_MANIFEST = os.path.join(".claude-plugin", "plugin.json")
_CATALOG = os.path.join(".claude-plugin", "marketplace.json")
_SKIPS_PLUGIN = Phrase("Claude Code does not load this plugin", "Claude Code 不会加载这个插件")
# The manifest's key for each standard folder.
_KINDS = {"commands": "commands", "agents": "agents", "workflows": "workflows"}
_KINDS |= {"outputStyles": "output-styles", "skills": "skills"}


class Plugin(Value, frozen=True):
    name: str
    folder: Folder
    keys: Json  # Of its manifest and its marketplace entry.
    server_files: tuple[ConfigFile, ...]
    hook_events: frozenset[str]


class Plugins(Value, frozen=True):
    items: tuple[Plugin, ...] = ()
    losses: tuple[Loss, ...] = ()
    files: tuple[str, ...] = ()  # The config files that were looked for.


class PluginFinder:
    def __init__(self, tree: Tree, claude_home: str) -> None:
        self._tree, self._home = tree, claude_home
        self._files: dict[str, ConfigFile] = {}

    def find(self, settings: Settings) -> Plugins:
        switches = settings.merged("enabledPlugins")
        found, missing = [], []
        for key in (key for key, on in switches.items() if on and not _is_local(key)):
            if place := self._locate(key, settings):
                found.append(place)
            else:
                missing.append(key)
        plugins, manifests, losses = [], [], list(_not_installed(settings, missing))
        for path, entry in [*found, *((path, {}) for path in self._in_skill_folders(settings))]:
            manifest = read_config(self._tree, os.path.join(path, _MANIFEST), effect=_SKIPS_PLUGIN)
            name = str(manifest.data.get("name") or entry.get("name") or os.path.basename(path))
            losses += manifest.losses
            manifests.append(manifest.path)
            if not manifest.losses and (entry or switches.get(f"{name}@skills-dir", True)):
                plugins.append(self._plugin(name, path, manifest, entry))
        return Plugins(tuple(plugins), tuple(losses), (*self._files, *manifests))

    def _read(self, path: str) -> ConfigFile:
        if path not in self._files:
            self._files[path] = read_config(self._tree, path)
        return self._files[path]

    def _store(self, name: str) -> Json:
        return self._read(os.path.join(self._home, "plugins", name)).data

    def _locate(self, key: str, settings: Settings) -> tuple[str, Json] | None:
        """The plugin's folder and its marketplace entry. Without the entry it is not loaded."""
        name, _, market_name = key.partition("@")
        declared = settings.merged("extraKnownMarketplaces") | settings.merged(
            "additionalMarketplaces"
        )
        market = table(self._store("known_marketplaces.json"), market_name) or table(
            declared, market_name
        )
        source = table(market, "source")
        is_local = source.get("source") == "directory"
        location = market.get("installLocation") or (is_local and source.get("path"))
        if not isinstance(location, str):
            return None
        location = os.path.normpath(os.path.join(settings.project, location))
        is_file = kind_of(self._tree, location) == "file"
        listed = self._read(location if is_file else os.path.join(location, _CATALOG)).data
        entry = next((e for e in _objects(listed.get("plugins")) if e.get("name") == name), None)
        if entry is None:
            return None
        if is_local and isinstance(entry.get("source"), str):  # It is read in place, not copied.
            return os.path.normpath(os.path.join(location, entry["source"])), entry
        for copy in _objects(table(self._store("installed_plugins.json"), "plugins").get(key)):
            path, project = copy.get("installPath"), str(copy.get("projectPath", settings.project))
            if (
                isinstance(path, str)
                and is_within(project, settings.project)
                and kind_of(self._tree, path)
            ):
                return path, entry
        return None

    def _in_skill_folders(self, settings: Settings) -> Iterator[str]:
        """The folders under `skills/` that have a plugin manifest. A project must be trusted."""
        bases = [self._home]
        if settings.project_state.get("hasTrustDialogAccepted"):
            bases.append(os.path.join(settings.project, ".claude"))
        for folder in (os.path.join(base, "skills") for base in dict.fromkeys(bases)):
            for name in sorted(entries(self._tree, folder)):
                if is_plugin(self._tree, path := os.path.join(folder, name)):
                    yield path

    def _plugin(self, name: str, path: str, manifest: ConfigFile, entry: Json) -> Plugin:
        def paths(owner: Json, key: str) -> list[str]:
            joined = (
                os.path.normpath(os.path.join(path, part)) for part in strings(owner.get(key))
            )
            return [place for place in joined if is_within(place, path)]

        def configs(key: str, standard: str) -> list[ConfigFile]:
            files = [os.path.join(path, standard), *paths(manifest.data, key), *paths(entry, key)]
            inline = (t for owner in (manifest.data, entry) for t in _objects(owner.get(key)))
            return [*map(self._read, files), *(replace(manifest, data=t) for t in inline)]

        custom = {}
        for key, kind in _KINDS.items():
            standard, own, listed = (
                os.path.join(path, kind),
                paths(manifest.data, key),
                paths(entry, key),
            )
            if kind != "skills":  # The manifest's places replace the standard one.
                places = [*(own or [standard]), *listed]
            elif listed and entry.get("source") in (".", "./"):
                places = (
                    listed  # Plugins that share their marketplace's folder each list their own.
                )
            elif own or listed or kind_of(self._tree, standard):
                places = [standard, *own, *listed]
            else:
                places = [path] if kind_of(self._tree, os.path.join(path, "SKILL.md")) else []
            custom[kind] = tuple(dict.fromkeys(places))
        hooks = configs("hooks", os.path.join("hooks", "hooks.json"))
        events = (event for file in hooks for event in table(file.data, "hooks") or file.data)
        return Plugin(
            name,
            Folder("plugin", path, f"{name}:", tuple(custom.items())),
            keys=entry | manifest.data,
            server_files=tuple(configs("mcpServers", ".mcp.json")),
            hook_events=frozenset(events),
        )


def is_plugin(tree: Tree, folder: str) -> bool:
    return kind_of(tree, os.path.join(folder, _MANIFEST)) is not None


def _is_local(key: str) -> bool:
    return key.endswith(("@skills-dir", "@builtin"))


def _objects(value: object) -> list[Json]:
    """The objects of a list. One object counts as a list of one."""
    return [item for item in (value if isinstance(value, list) else [value]) if type(item) is dict]


def _not_installed(settings: Settings, keys: list[str]) -> Iterator[Loss]:
    by_file: dict[str, list[str]] = {}
    for key in keys:
        by_file.setdefault(settings.file_with("enabledPlugins", key).path, []).append(key)
    for first, *others in by_file.values():
        names = ", ".join([first, *others])
        text = Phrase(
            f"Enabled but not installed, so not loaded: {names}. Install with /plugin, or remove.",
            f"已启用但未安装，因此不会加载：{names}。请用 /plugin 安装，或将其删除。",
        )
        yield settings.file_with("enabledPlugins", first).loss("ignored-key", first, text)
