"""Where Codex compacts by itself. It never refuses to send a request."""

from collections.abc import Callable

from context_doctor.hosts.codex.config import Config
from context_doctor.hosts.codex.log.records import Attribution

_USABLE_PERCENT = 95  # The log gives this share of the model's window.
_DEFAULT_PERCENT = 90


def whole_window(logged: int) -> int:
    return -(-logged * 100 // _USABLE_PERCENT)


class Prefix:
    """The size from which the scope `body_after_prefix` counts.

    It is the first prompt that the running Codex sent since the last compaction, and until then
    its estimate. `codex exec` starts anew for each turn. The log marks no other resume, but one
    shows when Codex goes past its point without compacting.
    """

    def __init__(self, estimate: Callable[[], int]) -> None:
        self._estimate = estimate
        self._in_turn = self._exits_after_turn = False
        self.reset()

    def reset(self) -> None:
        self._openings: list[int] = []  # The first prompt of each turn.
        self._size = self._passed = 0  # After the last request; the most that another followed.

    def start_turn(self, by: Attribution | None) -> None:
        self._in_turn = False
        self._exits_after_turn = by == Attribution("exec")
        if self._exits_after_turn:
            self.reset()

    def end_turn(self) -> None:
        if self._exits_after_turn:
            self.reset()

    def billed(self, prompt: int, output: int) -> None:
        if not (self._in_turn and self._openings):
            self._openings.append(prompt)
        self._in_turn = True
        self._size, self._passed = prompt + output, max(self._passed, self._size)

    def tokens(self, limit: int, used: int) -> int:
        """The lowest that fits the log, so that the guard is never late."""
        if not self._openings:
            return min(self._estimate(), used)
        fitting = (size for size in self._openings if size + limit > self._passed)
        return next(fitting, self._openings[-1])


def compaction_point(config: Config, whole: int, prefix: Prefix, used: int) -> int:
    """Where auto-compaction starts."""
    usable = whole * _USABLE_PERCENT // 100
    default, chosen = whole * _DEFAULT_PERCENT // 100, config.model_auto_compact_token_limit
    limit = default if chosen is None else chosen
    if config.model_auto_compact_token_limit_scope == "body_after_prefix":
        point = min(prefix.tokens(limit, used) + limit, usable)
    else:
        point = min(limit, default)
    if percent := config.model_post_turn_compact_threshold_percent:
        point = min(point, usable * percent // 100)
    return max(point, 1)
