"""The installed plugins that are turned on."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import field

from context_doctor.core.model import Value
from context_doctor.core.tree import Tree, is_within, kind_of
from context_doctor.hosts.claude.settings import Settings
from context_doctor.hosts.shared.files import read_json

_OWN_PLACES = ("skills", "commands", "agents", "mcpServers", "hooks")


class Plugin(NamedTuple):
    name: str
    folder: str
    whole: bool  # False if it has hooks, or keeps parts outside the standard folders.


class _Install(Value, frozen=True):
    install_path: str
    project_path: str | None = None


class _Installed(Value, frozen=True):
    plugins: dict[str, list[_Install] | _Install] = field(default_factory=dict)


def enabled_plugins(tree: Tree, claude_home: str, settings: Settings) -> Iterator[Plugin]:
    if not any(settings.plugins.values()):
        return
    store = os.path.join(claude_home, "plugins")
    markets = read_json(tree, os.path.join(store, "known_marketplaces.json"), dict[str, Any])
    installed = read_json(tree, os.path.join(store, "installed_plugins.json"), _Installed).plugins
    for key, enabled in settings.plugins.items():
        name, _, market = key.partition("@")
        copies = copies if isinstance(copies := installed.get(key, []), list) else [copies]
        here = (
            c for c in copies if is_within(c.project_path or settings.project, settings.project)
        )
        if enabled and market in markets and (copy := next(here, None)):
            folder = copy.install_path
            manifest = os.path.join(folder, ".claude-plugin", "plugin.json")
            keys = read_json(tree, manifest, dict[str, Any]).keys()
            hooks = kind_of(tree, os.path.join(folder, "hooks", "hooks.json"))
            yield Plugin(name, folder, not hooks and not keys & _OWN_PLACES)
