"""When to compact: Pressure in, Advice out."""

from typing import Literal, NamedTuple

from context_doctor.core.errors import InputError
from context_doctor.core.model import Pressure, Value

Limit = Literal["auto-compaction", "wall", "summary-wall"]
Reason = Literal["threshold", Limit]
Obstacle = Literal["resident", "last-message", "window", "too-late", "unavailable"]

DEFAULT_THRESHOLD = 0.8
# A quiet session can still take one large turn, so this share of a limit is always kept free.
_FREE_SHARE = 1 / 5
# Where turns are larger than that, room is kept for one that is a third above their mean.
_FREE_TURNS = 4 / 3
# Past this share of a limit, a compaction leaves the session about where the advice begins.
_CROWDED_SHARE = 3 / 4
# A smaller lead, as a share of the limit, says nothing about the text that is still to come.
_TELLING_LEAD = 1 / 50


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
    known: bool = False  # If not, `compact` is no all-clear.
    limit: Limit | None = None  # Which one `limit_tokens` is.
    obstacle: Obstacle | None = None  # Why compaction does not help.
    summary_wall_tokens: int | None = None
    resident_tokens: int | None = None
    trigger_tokens: int | None = None  # Where the advice begins, whatever the threshold.
    threshold_ratio: float = DEFAULT_THRESHOLD
    tokens_per_turn: int | None = None
    meter_tokens: int | None = None  # The host's own estimate of `used_tokens`.
    rejected: bool = False
    model: str | None = None


class _Approach(NamedTuple):
    """A limit, and the gauge that is heading for it."""

    limit: Limit
    tokens: int
    resident: int
    level: int
    per_turn: int | None

    def real(self, tokens: int, used: int) -> int:
        """A gauge that runs ahead of the tokens in use covers `tokens` with that many fewer."""
        ahead = self.level - used > self.tokens * _TELLING_LEAD
        return tokens * used // self.level if ahead else tokens

    @property
    def room(self) -> int:
        return self.tokens - self.level

    @property
    def room_before_advice(self) -> int:
        # However large the turns, it is too early while compacting would not double the room.
        for_turns = min((self.per_turn or 0) * _FREE_TURNS, (self.tokens - self.resident) / 2)
        return self.room - round(max(self.tokens * _FREE_SHARE, for_turns))

    @property
    def turns_left(self) -> int | None:
        if self.room <= 0:
            return 0
        return self.room // self.per_turn if self.per_turn else None


def check_threshold(ratio: float) -> None:
    if not 0 < ratio <= 1:
        raise InputError(f"threshold {ratio:g}: give a ratio above 0 and at most 1, such as 0.8")


def advise(pressure: Pressure, threshold: float = DEFAULT_THRESHOLD) -> Advice:
    """Compact when the nearest limit is close, or `threshold` of the window is in use."""
    check_threshold(threshold)
    used, window = pressure.used, pressure.window
    if window is None:
        return Advice(used_tokens=used, threshold_ratio=threshold, model=pressure.model)

    wall = max(window - pressure.reserved_output, 0)
    level = used or 0
    approaches = _approaches(pressure, wall)
    lowest = min(approaches, key=lambda each: each.real(each.tokens, level))
    limit = lowest.real(lowest.tokens, level)
    nearest = min(approaches, key=lambda each: each.real(each.room_before_advice, level))
    turns = [left for approach in approaches if (left := approach.turns_left) is not None]
    obstacle = _obstacle(pressure, wall, limit, threshold * window)

    reason: Reason | None = None
    if pressure.rejected:
        reason, turns = "wall", [0]
    elif used is None:
        turns = []
    elif used / window >= threshold:
        reason = "threshold"
    elif nearest.room_before_advice <= 0:
        reason = nearest.limit

    return Advice(
        compact=reason is not None,
        reason=reason,
        used_tokens=used,
        context_window=window,
        wall_tokens=wall,
        auto_compact_tokens=pressure.auto_compact,
        limit_tokens=limit,
        turns_left=min(turns, default=None),
        compaction_helps=obstacle is None,
        known=used is not None,
        limit=lowest.limit,
        obstacle=obstacle,
        summary_wall_tokens=pressure.summary_wall,
        resident_tokens=None if used is None else min(pressure.resident, used),
        trigger_tokens=max(level + nearest.real(nearest.room_before_advice, level), 0),
        threshold_ratio=threshold,
        tokens_per_turn=pressure.per_turn,
        meter_tokens=None if used is None else pressure.meter,
        rejected=pressure.rejected,
        model=pressure.model,
    )


def _approaches(pressure: Pressure, wall: int) -> list[_Approach]:
    gauge = pressure.resident, pressure.used or 0, pressure.per_turn
    meter = pressure.resident, pressure.meter, pressure.meter_per_turn
    approaches = [_Approach("wall", wall, *gauge)]
    if pressure.summary_wall is not None and _summary_fits(pressure):
        approaches.append(_Approach("summary-wall", pressure.summary_wall, *gauge))
    if (point := pressure.auto_compact) is not None:
        approaches += [_Approach("auto-compaction", point, *either) for either in (gauge, meter)]
    return approaches


def _summary_fits(pressure: Pressure) -> bool:
    """Whether a summary request has room for any conversation worth summarising."""
    return pressure.resident < (pressure.summary_wall or 0) * _CROWDED_SHARE


def _obstacle(
    pressure: Pressure, wall: int, limit: int, threshold_tokens: float
) -> Obstacle | None:
    used, resident = pressure.used or 0, pressure.resident
    if pressure.summary_wall is None:
        return "unavailable"
    crowded = resident >= min(limit * _CROWDED_SHARE, threshold_tokens)
    if resident >= limit or (crowded and resident * 2 > used):
        return "resident"
    if resident + pressure.last_message > wall:
        return "last-message"
    if not _summary_fits(pressure):
        return "window"
    return "too-late" if used > pressure.summary_wall else None
