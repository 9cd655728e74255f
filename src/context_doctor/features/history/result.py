"""The history report. Its JSON is these types, with camelCase keys."""

from typing import Literal

from context_doctor.core.model import Severity, Value
from context_doctor.core.sessions import Kind
from context_doctor.core.setting_syntax import Syntax
from context_doctor.features.history.breaks import Change
from context_doctor.features.history.evidence import Verdict

Rule = Literal[
    "unused-server", "unused-skill", "unused-agent", "unused-tools", "on-demand", "often-loaded"
]


class Prices(Value, frozen=True):
    """The prices of a million prompt tokens, in the user's own currency."""

    cache_hit: float
    cache_miss: float


class Billed(Value, frozen=True):
    """Prompt tokens as the provider reported them. `cost` needs prices."""

    tokens: int
    cache_hit_tokens: int
    cache_miss_tokens: int
    share: float  # Of `billedPromptTokens`.
    cost: float | None


class Idle(Value, frozen=True):
    """The totals of the tools, skills and sub-agents that have the same verdict, such as unused."""

    tools: int
    skills: int
    carried_tokens: int
    share: float  # Of `residentTokens`.
    agents: int = 0

    @property
    def count(self) -> int:
        return self.tools + self.skills + self.agents


class Usage(Value, frozen=True):
    name: str
    tokens: int  # In the last request that carried it.
    requests: int
    sessions: int  # Those that a person started.
    carried_tokens: int
    uses: int | None
    tokens_per_use: int | None
    verdict: Verdict | None
    first_seen: str


class ItemUsage(Usage, frozen=True, kw_only=True):
    kind: Literal["tool", "skill", "agent", "instruction", "plugin", "hook"]
    server: str | None
    path: str | None
    stock: bool


class ServerUsage(Usage, frozen=True, kw_only=True):
    tools: int
    used_tools: int


class OtherUse(Value, frozen=True):
    """Something that was used, and whose size no log holds."""

    kind: Kind
    name: str
    uses: int


class CacheBreak(Value, frozen=True):
    session: str
    time: str
    changes: tuple[Change, ...]
    rebilled_tokens: int
    added_tokens: int


class Day(Value, frozen=True):
    day: str
    requests: int
    resident_tokens: int  # In the mean request.


class Skipped(Value, frozen=True):
    path: str
    reason: str


class Suggestion(Value, frozen=True):
    severity: Severity
    text: str
    rule: Rule
    names: tuple[str, ...]
    saves_tokens: int  # In each request.
    file: str
    setting: str
    syntax: Syntax  # Of `setting`.
    how: str


class History(Value, frozen=True, kw_only=True):
    tool: Literal["context_history"] = "context_history"
    version: Literal[1] = 1
    host: str
    root: str | None  # None for all projects.
    since: str | None
    min_days: int  # How long ago an item must first have been sent to be called unused.
    headline: str
    sessions: int
    subagent_sessions: int  # Among `sessions`.
    requests: int
    summary_requests: int  # Among `requests`: those that compacted a conversation.
    billed_prompt_tokens: int
    resident_tokens: int  # Carried by all requests, billed or not.
    billed: Billed
    billed_resident: Billed
    prices: Prices | None
    unused: Idle
    too_new: Idle
    items: tuple[ItemUsage, ...]  # Most carried first.
    servers: tuple[ServerUsage, ...]
    other_uses: tuple[OtherUse, ...]  # Most used first.
    cache_breaks: tuple[CacheBreak, ...]  # Oldest first.
    trend: tuple[Day, ...]
    estimated_models: tuple[str, ...]  # Their tokens were counted with another model's vocabulary.
    gaps: tuple[str, ...]  # Sentences on what some logs do not record.
    skipped: tuple[Skipped, ...]
    suggestions: tuple[Suggestion, ...]  # Tools on demand first, then the largest saving.
    resident_is_partial: bool = False  # Some logs lack a part of it: see `gaps`.
    regular_tools: tuple[str, ...] = ()  # Called in a quarter of the sessions, or loaded in most.


class HistoryComparison(Value, frozen=True, kw_only=True):
    tool: Literal["context_history_comparison"] = "context_history_comparison"
    version: Literal[1] = 1
    hosts: tuple[History, ...]
