"""Where Claude Code compacts a session by itself, and where it refuses to send."""

import os
from contextlib import suppress

from context_doctor.core.model import Phrase
from context_doctor.core.pressure import Pressure, Remedies
from context_doctor.core.tree import project_root
from context_doctor.hosts.claude.config_file import table
from context_doctor.hosts.claude.log.meter import Meter
from context_doctor.hosts.claude.models import LONG_WINDOW, SHORT_WINDOW, Choice, choose_model
from context_doctor.hosts.claude.settings import Settings
from context_doctor.hosts.claude.settings_reader import SettingsReader
from context_doctor.hosts.interface import Setup

_REPLY, _BEFORE_COMPACTION, _BEFORE_REFUSAL = 20_000, 13_000, 3_000
_DEFAULT_AUTO_WINDOW, _LEAST_AUTO_WINDOW = 400_000, 100_000
_CROWDED = 190_000  # A session that starts above about this size gets the whole window.
_LOWER_OUTPUT = Phrase("lower CLAUDE_CODE_MAX_OUTPUT_TOKENS", "调低 CLAUDE_CODE_MAX_OUTPUT_TOKENS")
_REMEDIES = Remedies(
    shorten_reply=_LOWER_OUTPUT,
    shorten_summary=_LOWER_OUTPUT,
    enable_compaction=Phrase("unset DISABLE_COMPACT", "去掉 DISABLE_COMPACT"),
)


def settings_at(setup: Setup, cwd: str) -> Settings:
    cwd = cwd if os.path.isdir(cwd) else setup.home
    return SettingsReader(setup).at(cwd, project_root(setup.tree, cwd))


def limits_of(settings: Settings, meter: Meter, window: int | None = None) -> Pressure:
    """A `Pressure` with only its limits filled in. Without `window`, the model decides it."""
    choice = choose_model(meter.model, {}, plan_mode=False) if meter.model else settings.choice
    window = window or _window(settings, choice, meter.used or 0)
    reply = min(settings.integer("CLAUDE_CODE_MAX_OUTPUT_TOKENS") or _REPLY, _REPLY)
    manual = not settings.flag("DISABLE_COMPACT")
    automatic = manual and not settings.flag("DISABLE_AUTO_COMPACT")
    automatic = automatic and settings.get("autoCompactEnabled", True)
    point = None
    if automatic:
        point = _compaction_point(settings, choice, window, reply=reply, smallest=meter.smallest)
    return Pressure(
        window=window,
        # With no point of its own, the client sends until the provider refuses, then compacts.
        reserved_output=0 if automatic and point is None else reply + _BEFORE_REFUSAL,
        model=choice.name,
        per_turn=meter.pace.per_turn,
        rejected=meter.rejected,
        summary_wall=window if manual else None,
        quiet_share=0.7 if automatic else 0,
        auto_compact=point,
        remedies=_REMEDIES,
    )


def _window(settings: Settings, choice: Choice, used: int) -> int:
    if settings.flag("CLAUDE_CODE_DISABLE_1M_CONTEXT"):
        return SHORT_WINDOW
    if not choice.recorded and (chosen := settings.integer("CLAUDE_CODE_MAX_CONTEXT_TOKENS")):
        return chosen
    # Older logs drop the suffix `[1m]`, which the settings or the size then show.
    configured = settings.choice.window if settings.choice.key == choice.key else 0
    return LONG_WINDOW if used > choice.window else max(choice.window, configured)


def _compaction_point(
    settings: Settings, choice: Choice, window: int, *, reply: int, smallest: int
) -> int | None:
    """Where auto-compaction starts.

    Older models have no such point unless the user sets a window.
    """
    percent = 0.0
    with suppress(ValueError):
        percent = float(settings.env.get("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", ""))
    is_lowered = 0 < percent <= 100
    if chosen := _chosen_window(settings, choice):
        window = min(window, chosen)
    elif choice.recorded and choice.model.window == SHORT_WINDOW:
        if not (choice.key.endswith("-4-6") and window == SHORT_WINDOW):
            return None
    elif choice.recorded and not is_lowered and smallest < _CROWDED:
        window = min(window, _DEFAULT_AUTO_WINDOW)
    point = window - reply - _BEFORE_COMPACTION
    return max(min(point, int((window - reply) * percent / 100)) if is_lowered else point, 1)


def _chosen_window(settings: Settings, choice: Choice) -> int | None:
    """The auto-compaction window that the user set. In one file, a model's own entry wins."""
    if chosen := settings.integer("CLAUDE_CODE_AUTO_COMPACT_WINDOW"):
        return max(chosen, _LEAST_AUTO_WINDOW)
    for layer in reversed(settings.layers):
        data = layer.file.data
        own = (table(data, "modelSettings", name) for name in (choice.name, choice.key))
        for value in (entry.get("autoCompactWindow") for entry in (*own, data)):
            if value == "auto":
                return None
            if type(value) is int and value >= _LEAST_AUTO_WINDOW:
                return value
    return None
