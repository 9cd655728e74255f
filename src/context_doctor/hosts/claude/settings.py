"""Claude Code's settings files, and the state that it keeps in `.claude.json`."""

import os
import re
import sys
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any

from msgspec import Meta, field

from context_doctor.core.model import Value
from context_doctor.core.tree import kind_of
from context_doctor.hosts import host_home
from context_doctor.hosts.claude.stock import stock
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import checked, main_checkout, read_json

MANAGED_FOLDER = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}.get(sys.platform, "/etc/claude-code")

_TRUE, _FALSE = ("1", "true", "yes", "on"), ("0", "false", "no", "off")
_OFF = ("off", "user-invocable-only")
_LONG_WINDOW, _SHORT_WINDOW = 1_000_000, 200_000


class McpServer(Value, frozen=True):
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict)
    url: str | None = None
    headers: dict[str, str] = field(default_factory=dict)
    headers_helper: str | None = None
    type: str | None = None
    always_load: bool = False


class McpFile(Value, frozen=True):
    mcp_servers: dict[str, Any] = field(default_factory=dict)  # Each is checked on its own.


class ProjectState(McpFile, frozen=True):
    disabled_mcp_servers: tuple[str, ...] = ()
    disabled_mcpjson_servers: tuple[str, ...] = ()
    has_claude_md_external_includes_approved: bool = False


class Usage(Value, frozen=True):
    usage_count: float = 0
    last_used_at: float = 0


class State(McpFile, frozen=True):
    projects: dict[str, Any] = field(default_factory=dict)
    skill_usage: dict[str, Usage] = field(default_factory=dict)


class _Permissions(Value, frozen=True):
    deny: tuple[str, ...] = ()


class _PluginConfig(Value, frozen=True):
    options: dict[str, Any] = field(default_factory=dict)


class _File(Value, frozen=True):
    """The keys that shape a request."""

    model: str | None = None
    output_style: str | None = None
    language: str | None = None
    auto_memory_enabled: bool | None = None
    include_git_instructions: bool | None = None
    disable_all_hooks: bool | None = None
    disable_bundled_skills: bool | None = None
    skill_listing_max_desc_chars: Annotated[int, Meta(gt=0)] | None = None
    skill_listing_budget_fraction: float | None = None
    claude_md_excludes: tuple[str, ...] = ()
    disabled_mcpjson_servers: tuple[str, ...] = ()
    permissions: _Permissions = _Permissions()
    env: dict[str, Any] = field(default_factory=dict)
    hooks: dict[str, Any] = field(default_factory=dict)
    skill_overrides: dict[str, str] = field(default_factory=dict)
    enabled_plugins: dict[str, Any] = field(default_factory=dict)
    plugin_configs: dict[str, _PluginConfig] = field(default_factory=dict)


class Settings:
    """The sum of a stack of files, in one project. Directories with the same stack share one."""

    def __init__(self, setup: Setup, files: Sequence[_File], own: _File, project: str) -> None:
        self.project, self._files = project, files
        self.env = {} if setup.repository_only else dict(setup.environ)
        self.env |= {k: str(v) for file in files for k, v in file.env.items()}
        self.excludes = [glob for file in files for glob in file.claude_md_excludes]
        self.denied = {_plain(rule) for file in files for rule in file.permissions.deny}
        self.refused_servers = {name for file in files for name in file.disabled_mcpjson_servers}
        self.overrides = {k: v for file in files for k, v in file.skill_overrides.items()}
        self.plugins = {k: v for file in files for k, v in file.enabled_plugins.items()}
        self.hooks = {event for file in files for event, hooks in file.hooks.items() if hooks}
        if self._last("disable_all_hooks", False):
            self.hooks.clear()
        self._bundled = not self._last("disable_bundled_skills", False)
        self._bundled &= not self.flag("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS")
        self.max_description: int = self._last("skill_listing_max_desc_chars", 1_536)
        self.output_style: str = self._last("output_style", "default")
        self.auto_memory = self._last("auto_memory_enabled", True)
        self.auto_memory &= not self.flag("CLAUDE_CODE_DISABLE_AUTO_MEMORY")
        self.tool_search = self.env.get("ENABLE_TOOL_SEARCH", "").lower() not in _FALSE
        self.tool_search &= "ToolSearch" not in self.denied
        self._model: str = self.env.get("ANTHROPIC_MODEL") or self._last("model", "default")
        self.model_name = stock().model_name(self._model)
        self.model = stock().model(self.model_name)
        options = own.plugin_configs.get("agents-md@builtin", _PluginConfig()).options
        self.instruction_files = options.get("instructionFiles")

    def flag(self, variable: str) -> bool:
        return self.env.get(variable, "").lower() in _TRUE

    def hides(self, skill: str) -> bool:
        return self.overrides.get(skill) in _OFF

    def lists_built_in(self, name: str) -> bool:
        exists = self._bundled or not stock().skills[name].bundled
        return exists and not self.hides(name) and "Skill" not in self.denied

    @property
    def rewording(self) -> list[str]:
        """The settings in use that change the stock text in ways that were not recorded."""
        used = {
            "includeGitInstructions": not self._last("include_git_instructions", True),
            "language": self._last("language", None),
            "permissions.deny": self.denied & {"Agent", "Bash"},
        }
        return [name for name, value in used.items() if value]

    @property
    def listing_budget(self) -> int:
        """In characters."""
        chosen = self.env.get("SLASH_COMMAND_TOOL_CHAR_BUDGET", "")
        if chosen.isdecimal() and len(chosen) < 20 and int(chosen):
            return int(chosen)
        window = _LONG_WINDOW if self._model.endswith("[1m]") else self.model.window
        if self.flag("CLAUDE_CODE_DISABLE_1M_CONTEXT"):
            window = _SHORT_WINDOW
        fraction = self._last("skill_listing_budget_fraction", 0.01)
        return int(
            window * self.model.characters_a_token * (fraction if 0 < fraction <= 1 else 0.01)
        )

    def _last(self, key: str, default: Any) -> Any:
        values = [value for file in self._files if (value := getattr(file, key)) is not None]
        return values[-1] if values else default


def _plain(rule: str) -> str:
    """`Bash(*)` denies the whole tool, and `Task` is another name for `Agent`."""
    return re.sub(r"^Task\b", "Agent", rule.removesuffix("(*)"))


class SettingsReader:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.home = host_home("claude", setup)
        beside = self.home if setup.environ.get("CLAUDE_CONFIG_DIR") else setup.home
        self.state_path = os.path.join(beside, ".claude.json")
        self.user_path = os.path.join(self.home, "settings.json")
        self._file = cache(lambda path: read_json(setup.tree, path, _File))
        self._stack, self.project_state = cache(self._merge), cache(self._project_state)
        self._project = cache(lambda root: main_checkout(setup.tree, root))
        self.state, self._user, self._managed = State(), _File(), _File()
        if not setup.repository_only:
            self.state = read_json(setup.tree, self.state_path, State)
            self._user = self._file(self.user_path)
            self._managed = self._file(os.path.join(MANAGED_FOLDER, "managed-settings.json"))

    def at(self, cwd: str, root: str) -> Settings:
        """The shared file counts only in the directory where the client starts."""
        project = root if self._setup.repository_only else self._project(root)
        paths = [
            os.path.join(cwd, ".claude", "settings.json"),
            os.path.join(cwd, ".claude", "settings.local.json"),
            os.path.join(project, ".claude", "settings.local.json"),
        ]
        found = (path for path in dict.fromkeys(paths) if kind_of(self._setup.tree, path))
        return self._stack(tuple(found), project)

    def _merge(self, paths: tuple[str, ...], project: str) -> Settings:
        files = [self._user, *map(self._file, paths), self._managed]
        return Settings(self._setup, files, self._user, project)

    def _project_state(self, project: str) -> ProjectState:
        entry = self.state.projects.get(project.replace(os.sep, "/"), {})
        return checked(self.state_path, entry, ProjectState)
