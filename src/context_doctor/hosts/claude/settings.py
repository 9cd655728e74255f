"""The settings in effect in a directory: a stack of files, and the environment."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar

from context_doctor.core.model import Phrase, Withheld
from context_doctor.hosts.claude.config_file import ConfigFile, Json, strings, table
from context_doctor.hosts.claude.models import SHORT_WINDOW, choose_model
from context_doctor.hosts.claude.stock import stock
from context_doctor.hosts.shared.files import line_with

TRUE, FALSE = ("1", "true", "yes", "on"), ("0", "false", "no", "off")
AGENTS_MD_PLUGIN = "agents-md@builtin"

_T = TypeVar("_T")


class Layer(NamedTuple):
    source: str  # user, project, local or managed
    file: ConfigFile
    base: str  # The directory at which a permission rule's `/path` starts.


class Settings:
    """Merged settings files: later ones win, and lists are joined. Directories may share one."""

    def __init__(
        self, layers: Sequence[Layer], environ: Mapping[str, str], project: str, state: Json
    ) -> None:
        self.layers, self.project = layers, project
        self.project_state = table(state, "projects", project.replace("\\", "/"))
        self.configured_env = _as_text(table(state, "env") | self.merged("env"))
        self.env = {**environ, **self.configured_env}
        early = {**environ, **_as_text(self.merged("env", sources=("user", "managed")))}
        # Claude Code reads this variable before it reads a project's settings.
        self.minimal = early.get("CLAUDE_CODE_SIMPLE", "").lower() in TRUE
        self.reads_instructions = not (self.minimal or self.flag("CLAUDE_CODE_DISABLE_CLAUDE_MDS"))
        self.denied = frozenset(map(_whole_tool, self.joined("permissions", "deny")))
        self.excludes = self.joined("claudeMdExcludes")
        self.skill_overrides = self.merged("skillOverrides")
        self.max_description = int(self.number("skillListingMaxDescChars", 1_536))
        self.auto_memory = self.get("autoMemoryEnabled", True) and not self.minimal
        self.auto_memory &= not self.flag("CLAUDE_CODE_DISABLE_AUTO_MEMORY")
        own = self.merged("permissions", sources=("user", "managed")).get("defaultMode")
        mode = self.merged("permissions").get("defaultMode", "default")
        # A project cannot turn auto mode on.
        self.permission_mode: str = "default" if mode == "auto" != own else mode
        self.choice = choose_model(self.get("model", ""), self.env, plan_mode=mode == "plan")
        self.family = stock().families[self.choice.model.family]
        self.vocabulary = self.family.vocabulary

    def values(self, key: str, sources: Sequence[str] = ()) -> Iterator[Any]:
        for source, file, _ in self.layers:
            if key in file.data and (not sources or source in sources):
                yield file.data[key]

    def get(self, key: str, default: _T) -> _T:
        """The key's value in the last file where it has the type of `default`."""
        return [default, *(v for v in self.values(key) if isinstance(v, type(default)))][-1]

    def number(self, key: str, default: float) -> float:
        return [default, *(v for v in self.values(key) if type(v) in (int, float))][-1]

    def merged(self, key: str, sources: Sequence[str] = ()) -> Json:
        return {k: v for value in self.values(key, sources) for k, v in table(value).items()}

    def joined(self, key: str, inner: str | None = None) -> list[str]:
        lists = (table(value).get(inner) if inner else value for value in self.values(key))
        return [item for value in lists for item in strings(value)]

    def file_with(self, key: str, inner: str | None = None) -> ConfigFile:
        """The last file that sets the key. Some file must set it."""
        files = (layer.file for layer in self.layers[::-1] if key in layer.file.data)
        return next(file for file in files if inner is None or inner in table(file.data, key))

    def flag(self, variable: str) -> bool:
        return self.env.get(variable, "").lower() in TRUE

    def integer(self, variable: str) -> int:
        """An environment variable as an integer; 0 if it is not a number."""
        text = self.env.get(variable, "")
        return int(text) if text.isdecimal() and len(text) < 20 else 0

    def denies(self, *names: str) -> bool:
        return is_denied(self.denied, *names)

    def denial(self, kind: Literal["agent", "tool"], name: str, *rules: str) -> Withheld:
        """The entry for an item that is denied by one of the deny rules in `rules`."""
        for layer in self.layers:
            for rule in strings(table(layer.file.data, "permissions").get("deny")):
                if is_denied(frozenset([_whole_tool(rule)]), *rules):
                    reason = Phrase(
                        f"permissions.deny has the rule {rule}. Remove it from {layer.file.path}.",
                        f"permissions.deny 中有规则 {rule}。请从 {layer.file.path} 中删除。",
                    )
                    line = line_with(layer.file.text, f'"{rule}"')
                    return Withheld(kind, name, "hidden", reason, layer.file.path, line=line)
        reason = Phrase(
            "A setting or a CLAUDE_CODE_ variable turns off the feature that it belongs to.",
            "某项设置或 CLAUDE_CODE_ 环境变量关闭了它所属的功能。",
        )
        return Withheld(kind, name, "hidden", reason)

    def hides(self, skill: str) -> bool:
        return self.skill_overrides.get(skill) in ("off", "user-invocable-only")

    @property
    def window(self) -> int:
        if not self.choice.recorded and (chosen := self.integer("CLAUDE_CODE_MAX_CONTEXT_TOKENS")):
            return chosen
        return SHORT_WINDOW if self.flag("CLAUDE_CODE_DISABLE_1M_CONTEXT") else self.choice.window

    @property
    def listing_budget(self) -> int:
        """The skill listing's budget, in characters."""
        share = self.number("skillListingBudgetFraction", 0.01)
        default = int(self.window * self.choice.model.characters_per_token * share)
        return self.integer("SLASH_COMMAND_TOOL_CHAR_BUDGET") or default

    @property
    def instruction_files(self) -> object:
        """The option that says whether CLAUDE.md, AGENTS.md or both are read."""
        if self.merged("enabledPlugins").get(AGENTS_MD_PLUGIN) is False:
            return "claude-md"
        configs = self.merged("pluginConfigs", sources=("user", "managed"))
        return table(configs, AGENTS_MD_PLUGIN, "options").get("instructionFiles")


def is_denied(rules: frozenset[str], *names: str) -> bool:
    """Whether a deny rule removes a tool that goes by any of `names`."""
    if patterns := _patterns(rules):
        return any(n in rules or any(fnmatchcase(n, p) for p in patterns) for n in names)
    return not rules.isdisjoint(names)


@lru_cache(maxsize=64)
def _patterns(rules: frozenset[str]) -> list[str]:
    return [rule for rule in rules if "*" in rule and "(" not in rule]


def _whole_tool(rule: str) -> str:
    """A deny rule in its plain form: `Bash(*)` becomes `Bash`, and `Task` becomes `Agent`."""
    return re.sub(r"^Task\b", "Agent", rule.removesuffix("(*)"))


def _as_text(env: Json) -> dict[str, str]:
    return {
        name: str(value).lower() if type(value) is bool else str(value)
        for name, value in env.items()
    }
