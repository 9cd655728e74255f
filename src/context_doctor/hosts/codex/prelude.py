"""The part of Codex's request that depends on its config alone: system prompt and tools."""

import os
from collections.abc import Iterator

from context_doctor.core.errors import InputError
from context_doctor.core.model import Loss, Phrase, PromptPart, Tools, Unknown, Value
from context_doctor.core.tokens import byte_size, count
from context_doctor.core.tree import read_input
from context_doctor.hosts.codex import effects, unknown
from context_doctor.hosts.codex.agents import read_roles
from context_doctor.hosts.codex.approved_commands import approved_commands
from context_doctor.hosts.codex.ignored import ignored_entries
from context_doctor.hosts.codex.layers import Configs, Layered
from context_doctor.hosts.codex.memory import memory_summary
from context_doctor.hosts.codex.models import Choice, unreadable, without_personality
from context_doctor.hosts.codex.plugins import Plugins
from context_doctor.hosts.codex.stock import Effect, stock
from context_doctor.hosts.codex.tools import predict_tools
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import MAX_BYTES
from context_doctor.hosts.shared.servers import wire
from context_doctor.hosts.shared.stock import Size

_SPAWN_TOOLS = ("collaboration", "multi_agent_v1")
_ALSO_READ = ("hooks.json", "agents", "rules")  # A folder changes when a file is removed.
_LISTS_RULES = ("on-request", "auto-review", "granular")


class Prelude(Value, frozen=True):
    system_tokens: int
    cwd_mentions: int  # How often the prompt names the working directory.
    system_parts: tuple[PromptPart, ...]
    tools: Tools
    stock_tokens: int
    unknown: tuple[Unknown, ...]
    losses: tuple[Loss, ...]
    config_files: tuple[str, ...]


def predict_prelude(
    setup: Setup,
    configs: Configs,
    layered: Layered,
    *,
    choice: Choice,
    plugins: Plugins,
    trust: str | None,
) -> Prelude:
    tree, table, model = setup.tree, layered.table, choice.model
    rules, roles = approved_commands(tree, layered.folders), read_roles(tree, layered)
    losses = [*layered.losses, *choice.losses, *plugins.losses, *rules.losses, *roles.losses]
    losses += (loss for folder in layered.folders for loss in ignored_entries(tree, folder))
    try:
        own_prompt = _own_prompt(setup, layered, choice)
    except InputError as error:
        own_prompt = None
        losses.append(unreadable(layered, "model_instructions_file", error))
    parts = [*filter(None, [own_prompt]), *_additions(configs, layered, trust)]
    parts += memory_summary(tree, configs.home, layered)
    parts += rules.parts if effects.approval(table, trust) in _LISTS_RULES else ()
    if model.explains_plugins and any(it.skill_folders or it.servers for it in plugins.installed):
        parts.append(PromptPart(layered.source("plugins").path, stock().effects["plugins"].prompt))
    active = list(effects.active_effects(table, choice, trust, own_prompt=bool(own_prompt)))
    system = model.other_prompts + sum(effect.prompt for effect in active)
    if not own_prompt:
        system += model.base_prompt - model.personality * (table.get("personality") == "none")
    own_tools = effects.changed_tools(model.tools, active)
    with_roles = effects.changed_tools(own_tools, _role_effects(roles.text, own_tools))
    served = predict_tools(
        setup, configs, layered, model=model, own_tools=with_roles, plugins=plugins.installed
    )
    others = (*choice.unknown, *rules.unknown, *served.other_names)
    files = [layer.path for layer in layered.layers] + [part.path for part in parts if part.path]
    files += (os.path.join(it, name) for it in layered.folders for name in _ALSO_READ)
    return Prelude(
        system_tokens=system + sum(part.tokens for part in parts),
        cwd_mentions=sum(effect.paths for effect in (stock().effects["cwd"], *active)),
        system_parts=tuple(parts),
        tools=served.tools,
        stock_tokens=system + sum(size.tokens for size in own_tools.values()),
        unknown=(
            *served.unknown,
            *unknown.additions(setup, layered, plugins, others),
            unknown.counting(layered.config.model_provider, choice.name),
        ),
        losses=(*losses, *served.losses),
        config_files=(*files, *roles.files),
    )


def _own_prompt(setup: Setup, layered: Layered, choice: Choice) -> PromptPart | None:
    """The user's own prompt, if one replaces Codex's base prompt."""
    config = layered.config
    if path := config.model_instructions_file:
        if not (text := read_input(setup.tree, path, MAX_BYTES).strip()):
            raise InputError(Phrase("it is empty", "文件为空"), path)
    elif config.instructions is not None:
        path, text = layered.source("instructions").path, config.instructions
    elif choice.prompt is not None and (path := config.model_catalog_json):
        plain = layered.table.get("personality") == "none"
        text = without_personality(choice.prompt) if plain else choice.prompt
    else:
        return None
    return PromptPart(path, count(text, "o200k"))


def _additions(configs: Configs, layered: Layered, trust: str | None) -> Iterator[PromptPart]:
    if text := layered.config.developer_instructions:
        yield PromptPart(layered.source("developer_instructions").path, count(text, "o200k"))
    if roots := effects.writable_roots(layered.table, trust):
        each = stock().effects["writable-root"]
        paths = (configs.resolve(configs.home, root) for root in roots)
        tokens = sum(each.prompt + each.paths * count(path, "o200k") for path in paths)
        yield PromptPart(layered.source("sandbox_workspace_write").path, tokens)


def _role_effects(text: str, tools: dict[str, Size]) -> Iterator[Effect]:
    """What the user's roles add. With any of them, Codex also describes its built-in roles."""
    for name in (name for name in _SPAWN_TOOLS if text and name in tools):
        [frame] = stock().effects["roles"].tools.values()
        yield Effect(tools={name: frame})
        yield Effect(tools={name: Size(byte_size(wire(text)), count(wire(text), "o200k"))})
