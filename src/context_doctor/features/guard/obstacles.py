"""Whether compacting now would succeed, and would free anything."""

from context_doctor.core.pressure import Pressure
from context_doctor.features.guard.result import Obstacle

# If resident context takes this share of a limit, advice starts again right after compacting.
_CROWDED_SHARE = 3 / 4
# A summary needs about this much, so compacting less frees nothing.
SUMMARY_TOKENS = 1_000
# Nor is it worth a request to free less than this share of the tokens in use.
_LEAST_FREED_SHARE = 1 / 20


def summary_fits(pressure: Pressure) -> bool:
    """Whether a summary request has room for any conversation worth summarising."""
    return pressure.resent < (pressure.summary_wall or 0) * _CROWDED_SHARE


def find_obstacle(
    pressure: Pressure, *, wall: int, limit: int, threshold_tokens: float, advised: bool
) -> Obstacle | None:
    """Why compacting would fail or free too little. The latter counts only once it is `advised`."""
    used, resent, kept = pressure.used or 0, pressure.resent, pressure.last_message
    if pressure.summary_wall is None:
        return "unavailable"
    crowded = resent >= min(limit * _CROWDED_SHARE, threshold_tokens)
    if resent >= limit or (crowded and resent * 2 > used):
        return "resident"
    if resent + kept > wall:
        return "last-message"

    # After one more message, the last one can be summarised too, and by the new model.
    fits_after_a_message = used < min(wall, pressure.summary_wall)
    now = pressure.summary_wall if pressure.summary_wall_now is None else pressure.summary_wall_now
    if used - kept > now and fits_after_a_message:
        return "model-change"
    if resent >= now * _CROWDED_SHARE:
        return "window"
    if used - kept > now:
        return "too-late"
    freed = used - resent - kept
    if not advised or freed >= max(SUMMARY_TOKENS, used * _LEAST_FREED_SHARE):
        return None
    if kept < SUMMARY_TOKENS:
        return "resident"
    return "last-reply" if fits_after_a_message else "last-message"
