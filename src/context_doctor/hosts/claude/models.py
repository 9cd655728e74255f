"""From the `model` setting to the model that Claude Code asks for."""

import re
from collections.abc import Mapping

from context_doctor.core.model import Value
from context_doctor.hosts.claude.stock import Model, stock

_LONG_SUFFIX = "[1m]"
LONG_WINDOW, SHORT_WINDOW = 1_000_000, 200_000


class Choice(Value, frozen=True):
    name: str
    key: str  # Of `Stock.models`.
    model: Model
    window: int

    @property
    def recorded(self) -> bool:
        return self.key not in ("", "claude")

    @property
    def has_tool_search(self) -> bool:
        return self.key != "claude-3"

    @property
    def has_auto_mode(self) -> bool:
        """Whether the model supports auto mode, as those from 4.6 on do."""
        return not self.key.endswith(("-3", "-4", "-4-5"))


def choose_model(setting: str, env: Mapping[str, str], *, plan_mode: bool) -> Choice:
    name = (env.get("ANTHROPIC_MODEL") or setting or "default").strip()
    if name.lower() == "default":
        name = env.get("ANTHROPIC_DEFAULT_MODEL") or "opus"
    alias = name.lower().removesuffix(_LONG_SUFFIX)
    alias = {"best": "opus", "opusplan": "opus" if plan_mode else "sonnet"}.get(alias, alias)
    target = name
    if alias in stock().aliases:
        target = env.get(f"ANTHROPIC_DEFAULT_{alias.upper()}_MODEL") or stock().aliases[alias]
    model = stock().models[key := _recorded_name(target)]
    long = any(spelling.lower().endswith(_LONG_SUFFIX) for spelling in (name, target))
    return Choice(
        target.removesuffix(_LONG_SUFFIX), key, model, LONG_WINDOW if long else model.window
    )


def _recorded_name(name: str) -> str:
    """The model's name in `stock.json`, without a provider's prefix, date or dotted version."""
    plain = name.lower().replace(".", "-")
    if "claude-3" in plain:
        return "claude-3"
    found = re.search(r"claude-[a-z]+-\d(?:-\d\d?(?!\d))?", plain)
    if found and found[0] in stock().models:
        return found[0]
    return "claude" if "claude" in plain else ""
