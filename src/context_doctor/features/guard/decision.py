"""Decides whether to compact, from the size of a session and its limits."""

from typing import NamedTuple

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase, Pressure
from context_doctor.features.guard.result import DEFAULT_THRESHOLD, Advice, Limit, Obstacle, Reason

# A quiet session can still take one large turn, so this share of a limit is always kept free.
_FREE_SHARE = 1 / 5
# If turns are larger than that share, keep room for one that is a third above their mean.
_FREE_TURNS = 4 / 3
# If resident context takes this share of a limit, advice starts again right after compacting.
_CROWDED_SHARE = 3 / 4
# The host's estimate is treated as too high once it exceeds our count by this share of the limit.
_OVERESTIMATE_SHARE = 1 / 50


class _Gauge(NamedTuple):
    """A limit, and the size that is compared with it: our count or the host's estimate."""

    limit: Limit
    tokens: int
    resident: int
    level: int
    per_turn: int | None

    def in_real_tokens(self, tokens: int, used: int) -> int:
        """Convert `tokens` of this gauge to real tokens, which are fewer if it overestimates."""
        ahead = self.level - used > self.tokens * _OVERESTIMATE_SHARE
        return tokens * used // self.level if ahead else tokens

    @property
    def room(self) -> int:
        return self.tokens - self.level

    @property
    def room_before_advice(self) -> int:
        # Even with large turns, wait until compacting would double the free room.
        for_turns = min((self.per_turn or 0) * _FREE_TURNS, (self.tokens - self.resident) / 2)
        return self.room - round(max(self.tokens * _FREE_SHARE, for_turns))

    @property
    def turns_left(self) -> int | None:
        if self.room <= 0:
            return 0
        return self.room // self.per_turn if self.per_turn else None


def check_threshold(ratio: float) -> None:
    if not 0 < ratio <= 1:
        raise InputError(
            Phrase(
                f"threshold {ratio:g}: give a ratio above 0 and at most 1, such as 0.8",
                f"提醒比例 {ratio:g} 无效：应大于 0 且不超过 1，例如 0.8",
            )
        )


def advise(pressure: Pressure, threshold: float = DEFAULT_THRESHOLD) -> Advice:
    """Compact when the nearest limit is close, or `threshold` of the window is in use."""
    check_threshold(threshold)
    used, window = pressure.used, pressure.window
    if window is None:
        return Advice(used_tokens=used, threshold_ratio=threshold, model=pressure.model)

    wall = max(window - pressure.reserved_output, 0)
    level = used or 0
    gauges = _gauges(pressure, wall)
    lowest = min(gauges, key=lambda each: each.in_real_tokens(each.tokens, level))
    limit = lowest.in_real_tokens(lowest.tokens, level)
    nearest = min(gauges, key=lambda each: each.in_real_tokens(each.room_before_advice, level))
    turns = [left for gauge in gauges if (left := gauge.turns_left) is not None]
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
        trigger_tokens=max(level + nearest.in_real_tokens(nearest.room_before_advice, level), 0),
        threshold_ratio=threshold,
        tokens_per_turn=pressure.per_turn,
        meter_tokens=None if used is None else pressure.meter,
        rejected=pressure.rejected,
        model=pressure.model,
    )


def _gauges(pressure: Pressure, wall: int) -> list[_Gauge]:
    count = pressure.resident, pressure.used or 0, pressure.per_turn
    meter = pressure.resident, pressure.meter, pressure.meter_per_turn
    gauges = [_Gauge("wall", wall, *count)]
    if pressure.summary_wall is not None and _summary_fits(pressure):
        gauges.append(_Gauge("summary-wall", pressure.summary_wall, *count))
    if (point := pressure.auto_compact) is not None:
        gauges += [_Gauge("auto-compaction", point, *either) for either in (count, meter)]
    return gauges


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
