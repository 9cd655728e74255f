"""The audit's report. These types are its JSON, version 1."""

from typing import Literal

from context_doctor.core.model import (
    Carried,
    HostInfo,
    LineEdit,
    Origin,
    PromptPart,
    Severity,
    State,
    Value,
)
from context_doctor.rules.duplicates import DuplicateBlock, DuplicateDescription, DuplicateTool

Detail = Literal["summary", "developer"]
Colour = Literal["green", "yellow", "red"]


class Total(Value, frozen=True, omit_defaults=True):
    tokens: int
    stock_tokens: int
    severity: Colour
    exact: bool
    billed_prompt_tokens: int | None = None  # The whole prompt, as the provider counted it.


class System(Value, frozen=True):
    tokens: int
    items: tuple[PromptPart, ...] = ()


class Later(Value, frozen=True):
    tokens: int
    items: tuple[Carried, ...]


class FileCost(Value, frozen=True):
    path: str
    bytes: int
    sent_bytes: int
    tokens: int
    superseded: bool


class Repeat(Value, frozen=True):
    tokens: int
    paths: tuple[str, ...]


class InstructionCosts(Value, frozen=True):
    root: str
    total_tokens: int
    block_bytes: int
    block_tokens: int
    files: list[FileCost]
    duplicate_blocks: list[Repeat]


class SkillCost(Value, frozen=True):
    name: str
    source: str
    path: str | None
    tokens: int
    stock: bool


class SourceCost(Value, frozen=True):
    source: str
    count: int
    description_tokens: int


class BodyCost(Value, frozen=True):
    name: str
    tokens: int


class Bodies(Value, frozen=True):
    count: int
    total_tokens: int
    items: list[BodyCost]


class SkillCosts(Value, frozen=True, omit_defaults=True):
    catalog_count: int
    catalog_description_tokens: int
    block_bytes: int
    block_tokens: int
    items: list[SkillCost]
    by_source: list[SourceCost]
    duplicate_descriptions: list[DuplicateDescription]
    bodies: Bodies | None = None


class ToolCost(Value, frozen=True, omit_defaults=True):
    name: str
    tokens: int
    server: str | None
    stock: bool
    on_demand_tokens: int = 0  # Its schema, if that is sent only once the tool is loaded.


class ServerCost(Value, frozen=True, omit_defaults=True):
    server: str
    tools: int
    schema_tokens: int
    on_demand_tokens: int
    saves_tokens: int  # The drop in the total without it.
    listing: str | None  # Where its tools were learned; null if they were not.
    turned_off: bool = False  # Since the request that is reported.


class McpCosts(Value, frozen=True):
    servers: list[ServerCost]
    total_tools: int
    total_tokens: int


class ToolCosts(Value, frozen=True):
    visible_count: int
    schema_tokens: int
    native_count: int
    native_tokens: int  # With the provider's preamble, which is sent once.
    mcp: McpCosts
    items: list[ToolCost]
    on_demand_tokens: int = 0  # Not part of any total.


class Injected(Value, frozen=True):
    system: System
    later: Later
    instructions: InstructionCosts
    skills: SkillCosts
    tools: ToolCosts


class Omission(Value, frozen=True):
    kind: Literal["instruction", "skill"]
    path: str | None
    name: str
    state: State
    reason: str
    line: int | None


class Gap(Value, frozen=True):
    what: str
    why: str
    rough: bool = False  # The total holds a figure for it, which may be too high or too low.


class NameClash(Value, frozen=True):
    name: str
    winner: Origin
    shadowed: tuple[Origin, ...]
    all_sent: bool


class Suggestion(Value, frozen=True):
    severity: Severity
    text: str
    rule: str
    title: str
    path: str | None
    line: int | None
    saves_tokens: int
    edits: tuple[LineEdit, ...] = ()
    names: tuple[str, ...] = ()  # The servers, or the skill, that `text` says to turn off.
    moves: tuple[str, ...] = ()  # The arguments of `fix --move` that give `saves_tokens`.
    setting: str = ""  # YAML that `text` says to put in the file.
    command: str = ""  # The shell command that `text` says to run.


class FileReceipt(Value, frozen=True):
    path: str
    bytes: int
    tokens: int
    load_order: int
    duplicate_blocks: list[DuplicateBlock]


class SkillReceipt(Value, frozen=True):
    name: str
    source: str
    provider: str
    description_bytes: int


class SchemaReceipt(Value, frozen=True):
    name: str
    bytes: int
    tokens: int
    schema_hash: str
    server: str | None


class SchemaReceipts(Value, frozen=True):
    total_bytes: int
    items: list[SchemaReceipt]


class Trimmed(Value, frozen=True):
    status: Literal["observed", "predicted", "unavailable"]
    items: list[Omission]


class Receipt(Value, frozen=True):
    kind: Literal["context-audit-receipt"]
    version: Literal[1]
    detail: Literal["developer"]
    agents_files: list[FileReceipt]
    skills: list[SkillReceipt]
    tool_schemas: SchemaReceipts
    duplicate_mcp_entries: list[DuplicateTool]
    shadowed_skills: list[NameClash]
    repair_plan: list[Suggestion]
    trimmed: Trimmed


class Report(Value, frozen=True, omit_defaults=True):
    """What each request carries, what was left out, and what to cut."""

    tool: Literal["context_audit"]
    version: Literal[1]
    cwd: str
    host: HostInfo
    total: Total
    injected: Injected
    left_out: list[Omission]
    unknown: list[Gap]
    conflicts: list[NameClash]
    suggestions: list[Suggestion]
    receipt: Receipt | None = None
    other_hosts: tuple[str, ...] = ()  # Set up on this machine; only when no host was asked for.
