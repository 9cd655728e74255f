"""How full a session is and where its limits lie: what a host tells the guard."""

from context_doctor.core.conversation import Conversation
from context_doctor.core.model import Phrase, Value


class Display(Value, frozen=True):
    """The figure that the host itself shows the user, such as DSH's ring."""

    name: Phrase
    tokens: int
    window: int
    outdated: bool = False  # It is still based on the prompt before the last compaction.


class Remedies(Value, frozen=True):
    """What to change in a host to make room. Each is an instruction, with no full stop."""

    shorten_reply: Phrase  # Reserve less of the window for the reply.
    shorten_summary: Phrase  # Reserve less of the window for the summary.
    enable_compaction: Phrase


class Pressure(Value, frozen=True):
    """A session's size and limits, in tokens. None means unknown or not applicable."""

    used: int | None = None  # The next prompt, before the user adds to it.
    window: int | None = None
    reserved_output: int = 0
    model: str | None = None  # Of the next request.

    resident: int = 0  # The audit's total for this request.
    resent: int = 0  # What the host sends again after a compaction, with its framing.
    last_message: int = 0  # The size of the last message, which a compaction keeps.
    unsent: int = 0  # The part of `used` that was added after the last request.
    per_turn: int | None = None
    billed: bool = True  # False if the provider's usage is of no use, so `used` is counted.
    rejected: bool = False  # The provider refused the last request as too long.

    summary_wall: int | None = None  # The most that can be summarised; None without /compact.
    # After a change of model, the previous one writes the summary until the next request.
    summary_wall_now: int | None = None
    larger_model: str | None = None  # Used earlier in the session, and could summarise it.

    quiet_share: float = 0  # Below this share of a limit, large turns alone bring no advice.
    auto_compact: int | None = None
    meter: int = 0  # The host's estimate of `used`, which also starts its automatic compaction.
    meter_per_turn: int | None = None
    meter_only: bool = False  # Without usage, only `meter` starts automatic compaction.
    display: Display | None = None

    conversation: Conversation | None = None  # As counted; the guard fits it to `used`.

    saved_threshold: float | None = None  # As the user set it in the host.
    remedies: Remedies | None = None
    problems: tuple[Phrase, ...] = ()  # Sentences about settings or records that were not used.
    threshold_problem: Phrase | None = None  # Why there is no `saved_threshold`.
