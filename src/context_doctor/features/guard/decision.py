"""Decides whether to compact, from the size of a session and its limits."""

from typing import NamedTuple

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.core.pressure import Display, Pressure
from context_doctor.features.guard import DEFAULT_THRESHOLD
from context_doctor.features.guard.obstacles import find_obstacle, summary_fits
from context_doctor.features.guard.result import Advice, Figure, Limit, Reason

# A quiet session can still take one large turn, so this share of a limit is always kept free.
_FREE_SHARE = 1 / 5
# If turns are larger than that share, keep room for one that is a third above their mean.
_FREE_TURNS = 4 / 3
# The host's estimate is treated as too high once it exceeds our count by this share of the limit.
_OVERESTIMATE_SHARE = 1 / 50


class _Gauge(NamedTuple):
    """A limit, and the size that is compared with it: our count or the host's estimate."""

    limit: Limit
    tokens: int
    level: int
    per_turn: int | None
    resent: int
    scale: float = 1  # Real tokens for each token of `level`.
    quiet_share: float = 0

    def real(self, tokens: int) -> int:
        return int(tokens * self.scale)

    @property
    def room(self) -> int:
        return self.tokens - self.level

    @property
    def room_before_advice(self) -> int:
        # Even with large turns, wait until compacting would double the free room.
        for_turns = min((self.per_turn or 0) * _FREE_TURNS, (self.tokens - self.resent) / 2)
        for_turns = min(for_turns, self.tokens * (1 - self.quiet_share))
        return self.room - round(max(self.tokens * _FREE_SHARE, for_turns))

    @property
    def turns_left(self) -> int | None:
        if self.room <= 0:
            return 0
        return self.room // self.per_turn if self.per_turn else None


def check_threshold(ratio: float | None) -> None:
    if ratio is not None and not 0 < ratio <= 1:
        raise InputError(
            Phrase(
                f"threshold {ratio:g}: give a ratio above 0 and at most 1, such as 0.8",
                f"提醒比例 {ratio:g} 无效：应大于 0 且不超过 1，例如 0.8",
            )
        )


def whole_percent(tokens: int, window: int) -> int:
    """Rounded half up, as the hosts round their own figure."""
    return int(tokens / window * 100 + 0.5)


def advise(pressure: Pressure, threshold: float | None = None) -> Advice:
    """Compact when a limit is close, or at `threshold` of the window (default: the saved one)."""
    check_threshold(threshold)
    threshold = threshold or pressure.saved_threshold or DEFAULT_THRESHOLD
    used, window, display = pressure.used, pressure.window, pressure.display
    if window is None:
        return Advice(used_tokens=used, threshold_ratio=threshold, model=pressure.model)

    wall = max(window - pressure.reserved_output, 0)
    gauges = _gauges(pressure, wall)
    lowest = min(gauges, key=lambda each: each.real(each.tokens))
    limit = lowest.real(lowest.tokens)
    nearest = min(gauges, key=lambda each: each.real(each.room_before_advice))
    trigger = max((used or 0) + nearest.real(nearest.room_before_advice), 0)
    turns = [left for gauge in gauges if (left := gauge.turns_left) is not None]

    reason: Reason | None = None
    figure: Figure = "count"
    if pressure.rejected:
        reason, turns = "wall", [0]
    elif used is None:
        turns = []
    elif used / window >= threshold:
        reason = "threshold"
    elif nearest.room_before_advice <= 0:
        reason, figure = nearest.limit, "count" if nearest.scale == 1 else "meter"
    elif display and _has_reached(display, threshold, window):
        reason, figure = "threshold", "display"

    obstacle = find_obstacle(
        pressure, wall=wall, limit=limit, threshold_tokens=threshold * window, advised=bool(reason)
    )
    resident, conversation, unsent = _parts(pressure)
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
        resident_tokens=resident,
        trigger_tokens=trigger,
        threshold_ratio=threshold,
        tokens_per_turn=pressure.per_turn,
        meter_tokens=None if used is None else pressure.meter,
        rejected=pressure.rejected,
        model=pressure.model,
        conversation_tokens=conversation,
        unsent_tokens=unsent,
        advice_tokens=min(trigger, round(threshold * window)),
        display_percent=_shown_percent(display) if display else None,
        near_limit=pressure.rejected or (used is not None and nearest.room_before_advice <= 0),
        triggered_by=figure if reason else None,
        billed=pressure.billed,
    )


def _gauges(pressure: Pressure, wall: int) -> list[_Gauge]:
    used, meter = pressure.used or 0, pressure.meter

    def counted(limit: Limit, tokens: int) -> _Gauge:
        return _Gauge(
            limit,
            tokens,
            used,
            pressure.per_turn,
            pressure.resent,
            quiet_share=pressure.quiet_share,
        )

    gauges = [counted("wall", wall)]
    if pressure.summary_wall is not None and summary_fits(pressure):
        gauges.append(counted("summary-wall", pressure.summary_wall))
    if (point := pressure.auto_compact) is None:
        return gauges
    automatic = counted("auto-compaction", point)
    estimated = automatic._replace(level=meter, per_turn=pressure.meter_per_turn)
    if meter and (pressure.meter_only or meter - used > point * _OVERESTIMATE_SHARE):
        estimated = estimated._replace(scale=used / meter)
    return [*gauges, estimated] if pressure.meter_only else [*gauges, automatic, estimated]


def _shown_percent(display: Display) -> int:
    return min(whole_percent(display.tokens, display.window), 100)


def _has_reached(display: Display, threshold: float, window: int) -> bool:
    """Whether the percentage that the host itself shows has reached the threshold."""
    current = display.window == window and not display.outdated
    return current and max(display.tokens / window, _shown_percent(display) / 100) >= threshold


def _parts(pressure: Pressure) -> tuple[int, int, int] | tuple[None, None, None]:
    """The tokens in use: resident, conversation and unsent."""
    if (used := pressure.used) is None:
        return None, None, None
    resident = min(pressure.resident, used)
    unsent = min(pressure.unsent, used - resident)
    return resident, used - resident - unsent, unsent
