"""The model of a session: one that Codex knows, or an entry of `model_catalog_json`."""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.formats import parse_json
from context_doctor.core.model import Loss, Phrase, Value
from context_doctor.core.tree import Tree, read_input
from context_doctor.hosts.codex.config import stops_codex
from context_doctor.hosts.codex.layers import Layered
from context_doctor.hosts.codex.stock import Model, find_model, stock
from context_doctor.hosts.shared.files import MAX_CONFIG_BYTES, checked
from context_doctor.hosts.shared.understood import read_understood

_KEY = "model_catalog_json"
_WITH_SEARCH = "gpt-5.5"  # The known model that has tool search and plain function tools.
_NOT_LISTED = Phrase(
    "The catalog has no entry for the chosen model, so Codex uses its fallback settings. Add one.",
    "模型目录中没有所选模型的条目，Codex 会使用后备设置。请添加该条目。",
)


class Choice(Value, frozen=True):
    name: str
    model: Model
    prompt: str | None = None  # The catalog's own base prompt.
    has_shell: bool = True
    unknown: tuple[str, ...] = ()
    losses: tuple[Loss, ...] = ()


class _Entry(Struct):
    """An entry of `model_catalog_json`. Codex requires the fields that have no default here."""

    slug: str
    display_name: str
    supported_reasoning_levels: list[Any]
    shell_type: str
    visibility: str
    supported_in_api: bool
    priority: int
    support_verbosity: bool
    truncation_policy: dict[str, Any]
    experimental_supported_tools: list[str]
    base_instructions: str = ""
    model_messages: dict[str, Any] | None = None
    supports_search_tool: bool = False
    apply_patch_tool_type: str | None = None
    tool_mode: str | None = None
    multi_agent_version: str | None = None
    include_skills_usage_instructions: bool = False
    include_plugin_usage_instructions: bool = False
    context_window: int | None = None
    max_context_window: int | None = None


class _Catalog(Struct):
    models: list[_Entry]


def choose_model(tree: Tree, layered: Layered, name: str | None = None) -> Choice:
    name, path = name or layered.config.model, layered.config.model_catalog_json
    known = Choice(name or stock().default_model, stock().model(name or stock().default_model))
    if not path:
        return known
    try:
        data = parse_json(read_input(tree, path, MAX_CONFIG_BYTES), path)
        listed = checked(path, data, _Catalog).models
        if not listed:
            raise InputError(Phrase("it lists no model", "其中没有任何模型"), path)
    except InputError as error:
        return replace(known, losses=(unreadable(layered, _KEY, error),))
    name = name or min(listed, key=lambda it: (it.visibility != "list", it.priority)).slug
    slugs = [entry.slug for entry in listed]
    if (slug := find_model(name, slugs)) is None:
        loss = layered.loss("ignored-key", (_KEY,), _NOT_LISTED)
        return Choice(name, stock().models[""], unknown=(_KEY,), losses=(loss,))
    return _described(name, listed[slugs.index(slug)], data["models"][slugs.index(slug)])


def unreadable(layered: Layered, key: str, error: InputError) -> Loss:
    cause = Phrase(f"the file of {key}: {error.cause.en}", f"{key} 的文件：{error.cause.zh}")
    return layered.loss("rejected-config", (key,), stops_codex(cause))


def _described(name: str, entry: _Entry, fields: dict[str, Any]) -> Choice:
    models, messages = stock().models, entry.model_messages or {}
    present = {key: value for key, value in fields.items() if value}
    present["model_messages"] = {key: value for key, value in messages.items() if value}
    others = list(read_understood(__file__)["model"].other_keys(present))
    model = models[_WITH_SEARCH if entry.supports_search_tool else ""]
    tools = {key: size for key, size in model.tools.items() if key != "apply_patch"}
    if entry.apply_patch_tool_type:
        tools["apply_patch"] = models[_WITH_SEARCH].tools["apply_patch"]
    model = replace(model, tools=tools)
    if entry.tool_mode == "code_mode_only":  # The nearest known model stands in.
        model = models.get(entry.slug, models[stock().default_model])
    window = entry.context_window or entry.max_context_window or model.window
    model = replace(
        model,
        window=window,
        max_window=entry.max_context_window or window,
        wrapper="long" if entry.include_skills_usage_instructions else "short",
        explains_plugins=entry.include_plugin_usage_instructions,
    )
    prompt = str(messages.get("instructions_template") or entry.base_instructions)
    others += ["instructions_template"] if "{{" in prompt else []
    unknown = tuple(f"{_KEY}:{key}" for key in others)
    return Choice(name, model, prompt, entry.shell_type != "disabled", unknown)


def without_personality(prompt: str) -> str:
    return re.sub(r"(?ms)^# Personality$.*?(?=^# |\Z)", "", prompt, count=1)
