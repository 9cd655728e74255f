"""The settings in Codex's `config.toml` that shape a request."""

import os
from typing import Annotated, Any

from msgspec import Meta, Struct

from context_doctor.core.model import Loss, LossKind, Phrase, Value
from context_doctor.hosts.shared.files import line_with

SYSTEM_FOLDER = (
    os.path.join(os.environ.get("PROGRAMDATA", ""), "OpenAI", "Codex")
    if os.name == "nt"
    else "/etc/codex"
)

Table = dict[str, Any]


class Switch(Struct, frozen=True):
    enabled: bool = True


class SkillRule(Switch, frozen=True):
    name: str | None = None
    path: str | None = None


class Skills(Struct, frozen=True):
    include_instructions: bool = True
    max_context_tokens: Annotated[int, Meta(gt=0)] | None = None
    bundled: Switch = Switch()
    config: tuple[SkillRule, ...] = ()


class Features(Struct, frozen=True):
    omit_skill_descriptions: bool = True
    memories: bool = False
    plugins: bool = True
    hooks: bool = True


class Project(Struct, frozen=True):
    trust_level: str | None = None


class McpServer(Switch, frozen=True):
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] | None = None
    env_vars: tuple[Any, ...] = ()
    cwd: str | None = None
    url: str | None = None
    bearer_token_env_var: str | None = None
    http_headers: dict[str, str] | None = None
    env_http_headers: dict[str, str] | None = None
    enabled_tools: tuple[str, ...] | None = None
    disabled_tools: tuple[str, ...] = ()
    omit_tools_from: tuple[str, ...] = ()


class PluginEntry(Switch, frozen=True):
    mcp_servers: dict[str, Table] | None = None


class Config(Struct, frozen=True):
    """The keys that shape a request, under Codex's own names."""

    model: str | None = None
    model_provider: str = "openai"
    model_catalog_json: str | None = None
    instructions: str | None = None
    model_context_window: int | None = None
    model_auto_compact_token_limit: int | None = None
    model_auto_compact_token_limit_scope: str = "total"
    model_post_turn_compact_threshold_percent: int = 0
    model_instructions_file: str | None = None
    developer_instructions: str = ""
    project_doc_max_bytes: Annotated[int, Meta(ge=0)] = 32_768
    project_doc_fallback_filenames: tuple[str, ...] = ()
    project_root_markers: tuple[str, ...] = (".git",)
    skills: Skills = Skills()
    features: Features = Features()
    projects: dict[str, Project] | None = None
    mcp_servers: dict[str, McpServer] | None = None
    plugins: dict[str, PluginEntry] | None = None
    hooks: Table | None = None
    agents: Table | None = None
    forced_chatgpt_workspace_id: str | list[str] | None = None  # Only checked: it has two types.


class Layer(Value, frozen=True):
    """One TOML file. Its table lacks the keys that Codex rejects or ignores."""

    path: str
    text: str
    table: Table
    losses: tuple[Loss, ...] = ()

    def loss(self, kind: LossKind, key: str, text: Phrase) -> Loss:
        last = key.rpartition(".")[2]
        spellings = (f"[{key}]", f"{key} =", f"{key}=", f"{last} =", f"{last}=", last)
        return Loss(kind, text, self.path, line_with(self.text, *spellings) or 1, key)


def value_at(table: Table, key: str) -> Any:
    """The value of a dotted key, or None."""
    value: Any = table
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value


def stops_codex(cause: Phrase) -> Phrase:
    return Phrase(f"Codex does not start: {cause.en}.", f"Codex 无法启动：{cause.zh}。")


def ignores(key: str, remedy: Phrase) -> Phrase:
    return Phrase(f"Codex ignores {key}. {remedy.en}", f"Codex 会忽略 {key}。{remedy.zh}")
