"""Where Codex compacts by itself. It never refuses to send a request."""

from context_doctor.hosts.codex.config import Config

_USABLE_PERCENT = 95  # The log gives this share of the model's window.
_DEFAULT_PERCENT = 90


def whole_window(logged: int) -> int:
    return -(-logged * 100 // _USABLE_PERCENT)


def compaction_point(config: Config, whole: int, first_prompt: int) -> int:
    """Where auto-compaction starts. `first_prompt` is the first since the start or a compaction."""
    usable = whole * _USABLE_PERCENT // 100
    default, chosen = whole * _DEFAULT_PERCENT // 100, config.model_auto_compact_token_limit
    limit = default if chosen is None else chosen
    if config.model_auto_compact_token_limit_scope == "body_after_prefix":
        point = min(first_prompt + limit, usable)
    else:
        point = min(limit, default)
    if percent := config.model_post_turn_compact_threshold_percent:
        point = min(point, usable * percent // 100)
    return max(point, 1)
