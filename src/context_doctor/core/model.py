"""The values that pass between hosts, rules and reports. Every path is absolute."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct

from context_doctor.core.deferral import Deferral
from context_doctor.core.setting_syntax import Setting, Syntax

Language = Literal["en", "zh"]
Severity = Literal["high", "medium", "low"]
# The estimates are for Claude: from Opus 4.7 on, and before it.
Vocabulary = Literal["deepseek", "o200k", "estimate", "estimate-old"]
Scope = Literal["global", "project", "local"]
State = Literal["dropped", "truncated", "duplicate", "invalid", "hidden", "shadowed", "not-read"]
LossKind = Literal[
    "rejected-config",  # The host ignores the file or entry, or does not start.
    "rejected-agent",
    "dropped-server",  # The host skips an MCP server, or drops its tool list.
    "dead-import",
    "cut-server-text",
    "ignored-file",  # Meant for the model, under a name or in a place that the host does not read.
    "ignored-key",
]

SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")


def is_estimate(vocabulary: Vocabulary) -> bool:
    return vocabulary.startswith("estimate")


class Phrase(NamedTuple):
    """Text for the user, in English and Chinese."""

    en: str
    zh: str

    def say(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en


class Value(Struct, frozen=True, rename="camel"):
    """Base of every immutable value; its JSON keys are camelCase."""


class OffSwitch(Value, frozen=True):
    """The config change that takes an item out of the request. Items can share one."""

    file: str
    syntax: Syntax
    changes: tuple[Setting, ...]
    how: Phrase  # Where in the file the change goes.
    all_projects: bool
    saves_tokens: int = 0  # The drop in the total, where one setting removes several items.
    also_turns_off: Phrase | None = None  # A feature of the host that is lost with the items.
    takes_effect: Literal["new-session", "restart"] = "restart"

    @property
    def directions(self) -> Phrase:
        """The steps in `how`, followed by what else the change turns off."""
        if not (also := self.also_turns_off):
            return self.how
        return Phrase(
            f"{self.how.en} It also turns off {also.en}.", f"{self.how.zh}这也会关闭{also.zh}。"
        )

    @property
    def setting(self) -> str:
        """The text to paste."""
        return "\n".join(change.text(self.syntax) for change in self.changes)


class Import(Value, frozen=True):
    """An `@file` line whose target exists but is not sent."""

    line: int
    target: str


class InstructionFile(Value, frozen=True):
    path: str
    real_path: str  # Links resolved: two names of one file share it.
    scope: Scope
    text: str  # As on disk, without a BOM; line numbers refer to it.
    sent: str  # What the model gets of it.
    bytes: int
    sent_bytes: int
    tokens: int
    unsent_imports: tuple[Import, ...] = ()
    superseded: bool = False  # A session still carries this text beside a later update of it.


class Instructions(Value, frozen=True):
    """The files sent, in load order, and the size of the message that wraps them."""

    files: tuple[InstructionFile, ...] = ()
    block_bytes: int = 0
    block_tokens: int = 0


class Origin(Value, frozen=True):
    """Where a skill comes from. One that a plugin registers has no path."""

    source: str
    provider: str
    path: str | None


class Skill(Value, frozen=True):
    name: str
    origin: Origin
    description: str  # Whole, on one line.
    sent: str  # What the catalog shows of it; empty when only the name is listed.
    tokens: int  # Its line in the catalog.
    description_tokens: int
    clipped: bool = False
    line: int = 1  # Of the description.
    body: str = ""  # Loaded on demand, so never part of a total.
    stock: bool = False
    off: OffSwitch | None = None


class Catalog(Value, frozen=True, cache_hash=True):
    """The skills listed, in catalog order, and the size of the message that wraps them."""

    skills: tuple[Skill, ...] = ()
    block_bytes: int = 0
    block_tokens: int = 0


class Conflict(Value, frozen=True):
    """Skills that share a name. With `all_sent`, the host lists each of them."""

    name: str
    winner: Origin
    shadowed: tuple[Origin, ...]
    all_sent: bool = False


class Tool(Value, frozen=True):
    name: str  # As the model sees it.
    tokens: int  # What every request pays for it.
    bytes: int
    schema_hash: str  # SHA-256 of description and parameters: equal for the same tool renamed.
    server: str | None = None
    stock: bool = False
    on_demand_tokens: int = 0  # The schema, where the host defers it.
    off: OffSwitch | None = None


class Server(Value, frozen=True):
    """A configured MCP server; its tools name it in `Tool.server`."""

    name: str
    listing: Phrase | None  # Where its tools were learned; None if they were not.
    saves_tokens: int = 0  # The drop in the total without it, its own prompt text included.
    path: str | None = None  # The file that configures it.
    line: int | None = None
    off: OffSwitch | None = None
    own_tokens: int = 0  # Its share of `Tools.tokens` beside its tools: a heading, instructions.
    turned_off: bool = False  # A running host no longer has it, though its last request did.


class Withheld(Value, frozen=True):
    """A sub-agent, tool or server that is configured, but not offered to the model."""

    kind: Literal["agent", "tool", "server"]
    name: str
    state: State
    reason: Phrase  # With the remedy.
    path: str | None = None
    line: int | None = None


class Agent(Value, frozen=True):
    name: str
    path: str | None  # None for one that comes with the host.
    tokens: int  # Of its line, which `Context.system_tokens` includes.


class Agents(Value, frozen=True):
    """The sub-agents that the model may start."""

    items: tuple[Agent, ...] = ()
    withheld: tuple[Withheld, ...] = ()


class Tools(Value, frozen=True):
    """A request's tools. `tokens` includes the provider's preamble, which is sent once."""

    items: tuple[Tool, ...] = ()
    servers: tuple[Server, ...] = ()
    tokens: int = 0
    deferral: Deferral | None = None  # Where our plugin can load tools on demand.
    needs_plugin: bool = False  # It could, once it is installed.
    withheld: tuple[Withheld, ...] = ()


class PromptPart(Value, frozen=True):
    """What one of the user's files, folders or plugins adds to the system prompt."""

    path: str | None
    tokens: int
    name: str | None = None  # Of a plugin's section, which has no path.


class Carried(Value, frozen=True):
    """A block of text that was added during a session, or an outdated one that is still sent."""

    kind: Literal["instruction", "skill", "system", "plugin", "hook"]
    tokens: int
    superseded: bool
    paths: tuple[str, ...] = ()
    name: str | None = None  # Of the hook or the plugin, or of its section.


class LeftOut(Value, frozen=True):
    kind: Literal["instruction", "skill"]
    path: str | None
    name: str
    state: State
    reason: Phrase
    line: int | None = None
    lost_tokens: int = 0  # Of a dropped or truncated file: what the model never sees.
    blame: str | None = None  # The file to shorten, where another one uses up the budget.


class Loss(Value, frozen=True):
    """Something that the host rejects, ignores or cuts in silence. Each becomes a finding."""

    kind: LossKind  # Also the id of the finding's rule.
    text: Phrase  # What happens and what to do. It quotes no config value.
    path: str | None = None
    line: int | None = None
    subject: str = ""  # The key, name or import: it tells the losses of one file apart.
    unparsed: bool = False  # The host cannot start, and none of the file's settings is known.


class Unknown(Value, frozen=True):
    """Something that could not be measured. `why` ends with how to find out."""

    what: Phrase
    why: Phrase
    rough: bool = False  # The total holds a figure for it, which may be too high or too low.


class HostInfo(Value, frozen=True):
    name: str
    version: str
    vocabulary: Vocabulary
    profile: str | None = None
    preset: str | None = None
    model: str | None = None
    source: Literal["disk", "log", "live"] = "disk"


class Context(Value, frozen=True):
    """One request's resident context (all that nobody typed), and what the host left out."""

    cwd: str
    root: str
    host: HostInfo
    system_tokens: int = 0
    instructions: Instructions = Instructions()
    catalog: Catalog = Catalog()
    tools: Tools = Tools()
    later: tuple[Carried, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    unknown: tuple[Unknown, ...] = ()
    stock_tokens: int = 0  # What the host sends in an empty project.
    billed_tokens: int | None = None  # The provider's own count of the whole prompt.
    agents: Agents = Agents()
    system_parts: tuple[PromptPart, ...] = ()  # Included in `system_tokens`.
    losses: tuple[Loss, ...] = ()
    joined_files: tuple[InstructionFile, ...] = ()  # Sent in mid-session; `later` counts them.
    config_files: tuple[str, ...] = ()  # Those that the prediction read.
    plugin_texts: tuple[tuple[str, str], ...] = ()  # Name and text, for the rules alone.

    @property
    def tokens(self) -> int:
        blocks = self.instructions.block_tokens + self.catalog.block_tokens
        return self.system_tokens + self.tools.tokens + blocks + sum(c.tokens for c in self.later)


class LineEdit(Value, frozen=True):
    """Takes whole lines out of a file. Line numbers are those before any of a finding's edits."""

    path: str
    line: int
    line_count: int
    move_to: str | None = None  # A new file to which the lines are appended.


class Finding(Value, frozen=True):
    rule: str
    severity: Severity
    text: Phrase  # What is wrong and what to do; views put the path and line beside it.
    path: str | None = None
    line: int | None = None
    saves_tokens: int = 0  # The measured effect of `edits`, `moves`, or a server turned off.
    subject: str = ""  # Tells findings of one rule in one file apart; stable across edits.
    names: tuple[str, ...] = ()  # The servers, or the skill, that `text` says to turn off.
    edits: tuple[LineEdit, ...] = ()  # What `text` says to do, where that needs no judgement.
    moves: tuple[str, ...] = ()  # The sections that `text` says to move, as FILE#HEADING.
    setting: str = ""  # YAML that `text` says to put in the file.
    command: str = ""  # The shell command that `text` says to run.


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), -f.saves_tokens))
