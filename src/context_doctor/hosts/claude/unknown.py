"""What may be in Claude Code's request, and is not in the prediction."""

import os
from collections.abc import Iterable, Iterator, Sequence

from context_doctor.core.model import Phrase, Unknown
from context_doctor.core.tree import Tree, entries, kind_of
from context_doctor.hosts.claude import settings_reader
from context_doctor.hosts.claude.folders import Folder
from context_doctor.hosts.claude.plugins import Plugin
from context_doctor.hosts.claude.settings import AGENTS_MD_PLUGIN, FALSE, TRUE, Settings
from context_doctor.hosts.shared.omissions import hook_output
from context_doctor.hosts.shared.understood import not_modelled, read_understood

_HOW_TO_CHECK = Phrase("Claude Code's /context shows it.", "可在 Claude Code 中用 /context 查看。")
_OWN_PREFIXES = ("CLAUDE_", "ANTHROPIC_")
# In the shell, such a name may belong to any program. In `env` it is meant for Claude Code.
_CONFIGURED_PREFIXES = ("ENABLE_", "DISABLE_", "MCP_", "FORCE_")
_FORKS = "CLAUDE_CODE_FORK_SUBAGENT"
_MODELLED_MODES = ("default", "manual", "acceptEdits", "dontAsk", "auto", "plan")


def unknowns(
    settings: Settings, plugins: Sequence[Plugin], others: Iterable[str]
) -> Iterator[Unknown]:
    """What the prediction may miss. `others` names further inputs that are not modelled."""
    if not settings.get("disableAllHooks", False) and not settings.minimal:
        events = {event for event, hooks in _hooks(settings) if hooks}
        yield from hook_output(events.union(*(plugin.hook_events for plugin in plugins)))
    names = [*_settings(settings), *_variables(settings), *_plugin_keys(plugins), *others]
    yield from not_modelled(names, _HOW_TO_CHECK)
    if not settings.choice.recorded:
        name = settings.choice.name
        yield Unknown(
            Phrase(f"The prompt and vocabulary of the model {name}", f"模型 {name} 的提示词和词表"),
            Phrase(
                f"It was not recorded, so a Claude model's figures are used. {_HOW_TO_CHECK.en}",
                f"未记录过这个模型，因此以 Claude 模型代替。{_HOW_TO_CHECK.zh}",
            ),
            rough=True,
        )


def _hooks(settings: Settings) -> Iterator[tuple[str, object]]:
    for hooks in settings.values("hooks"):
        yield from hooks.items() if isinstance(hooks, dict) else ()


def _settings(settings: Settings) -> Iterator[str]:
    for source, file, _ in settings.layers:
        yield from read_understood(__file__)["settings"].other_keys(file.data) if file.data else ()
        # Claude Code keeps the valid parts of a managed file, by rules that were not recorded.
        if source == "managed" and any(loss.kind == "rejected-config" for loss in file.losses):
            yield file.path
    built_in = (key for key in settings.merged("enabledPlugins") if key.endswith("@builtin"))
    yield from (f"enabledPlugins.{key}" for key in built_in if key != AGENTS_MD_PLUGIN)
    if settings.merged("sandbox").get("enabled"):
        yield "sandbox.enabled"
    if settings.get("ultracode", False):
        yield "ultracode"
    if settings.permission_mode not in _MODELLED_MODES:
        yield "permissions.defaultMode"


def _variables(settings: Settings) -> Iterator[str]:
    """The variables that are not modelled. The known list may name one value: `NAME=on`."""
    if settings.flag("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS") and settings.env.get(_FORKS):
        yield _FORKS  # The two rewrite the same text, so their effects do not add up.
    for name, value in settings.env.items():
        configured = name in settings.configured_env and name.startswith(_CONFIGURED_PREFIXES)
        if value and (configured or name.startswith(_OWN_PREFIXES)):
            known = read_understood(__file__)["variables"]
            state = "on" if value.lower() in TRUE else "off" if value.lower() in FALSE else ""
            if name not in known and f"{name}={state}" not in known:
                yield name


def _plugin_keys(plugins: Sequence[Plugin]) -> Iterator[str]:
    for plugin in plugins:
        keys = read_understood(__file__)["plugin"].other_keys(plugin.keys)
        yield from (f"{plugin.name}:{key}" for key in keys)


def other_entries(tree: Tree, folder: Folder) -> list[str]:
    """What a config folder holds that this release of Claude Code, or a later one, may read."""
    if folder.source == "plugin":
        has_settings = kind_of(tree, os.path.join(folder.path, "settings.json"))
        return [f"{folder.prefix}settings.json"] if has_settings else []
    known = read_understood(__file__)["folders"]
    names = (name for name in sorted(entries(tree, folder.path)) if name not in known)
    return [f".claude/{name}/" for name in names if entries(tree, os.path.join(folder.path, name))]


def other_managed_entries(tree: Tree) -> list[str]:
    folder = settings_reader.MANAGED_FOLDER
    names = (
        "managed-mcp.json",
        *(os.path.join(".claude", n) for n in ("skills", "agents", "commands")),
    )
    return [path for name in names if kind_of(tree, path := os.path.join(folder, name))]
