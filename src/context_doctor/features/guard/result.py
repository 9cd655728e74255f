"""The guard's report. These types are its JSON."""

from typing import Literal

from context_doctor.core.conversation import Conversation
from context_doctor.core.model import Value
from context_doctor.features.guard import DEFAULT_THRESHOLD

Limit = Literal["auto-compaction", "wall", "summary-wall"]
Reason = Literal["threshold", Limit]
Obstacle = Literal[
    "resident", "last-message", "last-reply", "model-change", "window", "too-late", "unavailable"
]
Figure = Literal["count", "meter", "display"]


class Advice(Value, frozen=True):
    compact: bool = False
    reason: Reason | None = None
    used_tokens: int | None = None
    context_window: int | None = None
    wall_tokens: int | None = None
    auto_compact_tokens: int | None = None
    limit_tokens: int | None = None
    turns_left: int | None = None
    compaction_helps: bool = True
    known: bool = False  # If false, `compact` says nothing about the session.
    limit: Limit | None = None  # The name of the limit at `limit_tokens`.
    obstacle: Obstacle | None = None  # Why compaction does not help.
    summary_wall_tokens: int | None = None
    resident_tokens: int | None = None
    trigger_tokens: int | None = None  # Where advice starts, ignoring the threshold.
    threshold_ratio: float = DEFAULT_THRESHOLD
    tokens_per_turn: int | None = None
    meter_tokens: int | None = None  # The host's own estimate of `used_tokens`.
    rejected: bool = False
    model: str | None = None
    # With `resident_tokens`, these two add up to `used_tokens`.
    conversation_tokens: int | None = None  # As of the last request, which the audit reports too.
    unsent_tokens: int | None = None  # Added since, such as the last reply.
    advice_tokens: int | None = None  # Where advice starts: the trigger or the threshold.
    display_percent: int | None = None  # What the host itself shows.
    near_limit: bool = False  # The advice would hold at any threshold.
    triggered_by: Figure | None = None
    billed: bool = True  # False if the provider's usage is of no use, so all is counted.


class GuardReport(Advice, frozen=True):
    host: str = ""
    explanation: str = ""
    conversation: Conversation | None = None  # With `resident_tokens`, it adds up to `used_tokens`.
