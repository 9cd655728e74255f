"""What may be in Codex's request, and is not in the prediction."""

import os
import re
from collections.abc import Iterable, Iterator

from context_doctor.core.model import Phrase, Unknown
from context_doctor.core.tree import Tree, entries, read_if_there
from context_doctor.hosts.codex.config import SYSTEM_FOLDER, Table, value_at
from context_doctor.hosts.codex.effects import PROFILES
from context_doctor.hosts.codex.layers import Layered
from context_doctor.hosts.codex.plugins import Plugins
from context_doctor.hosts.codex.stock import stock
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import MAX_BYTES
from context_doctor.hosts.shared.omissions import hook_output
from context_doctor.hosts.shared.understood import not_modelled, read_understood

_LOOK = Phrase(
    "Codex's /status shows the provider's own count.", "Codex 的 /status 会显示服务商的实际计数。"
)
# Files that can override settings, or replace the table of models.
_OTHER_FILES = (
    "requirements.toml",
    "managed_config.toml",
    "environments.toml",
    "models_cache.json",
)
_ON_BY_DEFAULT = (
    *("include_permissions_instructions", "include_environment_context"),
    "include_environment_context_time",
)


def additions(
    setup: Setup, layered: Layered, plugins: Plugins, others: Iterable[str]
) -> Iterator[Unknown]:
    """What the prediction may miss. `others` names further inputs that are not modelled."""
    tree = setup.tree
    if missing := ", ".join(plugins.missing):
        yield Unknown(
            Phrase(f"What plugins add: {missing}", f"插件添加的内容：{missing}"),
            Phrase(
                "They are enabled, but not installed here. `codex plugin list` shows their state.",
                "它们已启用，但未安装在本机。可用 `codex plugin list` 查看状态。",
            ),
        )
    yield from printing_hooks(tree, layered, plugins)
    names = [*_settings(layered.table), *others]
    names += (f"{it.key}:{key}" for it in plugins.installed for key in it.other_keys)
    names += (name for folder in layered.folders for name in _other_entries(tree, folder))
    if not setup.repository_only:
        names += _other_entries(tree, SYSTEM_FOLDER)
        names += (name for name, value in setup.environ.items() if value and _is_unknown(name))
    yield from not_modelled(names, _LOOK)


def printing_hooks(tree: Tree, layered: Layered, plugins: Plugins) -> Iterator[Unknown]:
    if layered.config.features.hooks:
        # Codex ignores a corrupt hooks.json, so it is only searched for the names of events.
        paths = (os.path.join(folder, "hooks.json") for folder in layered.folders)
        texts = [read_if_there(tree, path, MAX_BYTES) for path in paths]
        texts += (plugin.hooks for plugin in plugins.installed)
        yield from hook_output({*(layered.config.hooks or ()), *"".join(texts).split('"')})


def _is_unknown(variable: str) -> bool:
    return variable.startswith("CODEX_") and variable not in read_understood(__file__)["variables"]


def _settings(table: Table) -> Iterator[str]:
    if not table:
        return
    defaults: dict[str, bool] = dict.fromkeys(_ON_BY_DEFAULT, True)
    defaults |= {f"features.{name}": True for name in stock().features_on}
    defaults |= {f"features.{name}": False for name in stock().features_off}
    for key in read_understood(__file__)["settings"].other_keys(table):
        if key not in defaults or value_at(table, key) is not defaults[key]:
            yield key
    if table.get("default_permissions", ":workspace") not in PROFILES:
        yield "default_permissions"
    # Providers that Codex has built in come with models and tools of their own.
    if table.get("model_provider", "openai") not in ("openai", *table.get("model_providers", ())):
        yield "model_provider"


def _other_entries(tree: Tree, folder: str) -> Iterator[str]:
    for name in sorted(entries(tree, folder)):
        path = os.path.join(folder, name)
        if name in _OTHER_FILES:
            yield name
        elif name not in read_understood(__file__)["folders"] and entries(tree, path):
            yield f"{os.path.basename(folder)}/{name}/"


def counting(provider: str, model: str) -> Unknown:
    """Why Codex's totals are never exact."""
    if provider == "openai" and re.match(r"gpt-5(?:$|[.-])", model):
        what = Phrase("The provider's framing of tools and messages", "服务商对工具和消息的包装")
        cause = Phrase(
            "It is not published, so tools are counted as JSON.", "未公开，工具按 JSON 计数。"
        )
    else:
        model = model if provider == "openai" else f"{model} ({provider})"
        what = Phrase(f"The vocabulary of {model}", f"{model} 的词表")
        cause = Phrase(
            "Codex publishes none for it, so o200k is used.", "Codex 未公布其词表，按 o200k 计数。"
        )
    return Unknown(what, Phrase(f"{cause.en} {_LOOK.en}", cause.zh + _LOOK.zh), rough=True)
