"""Tracks the tools that were added to a running session after its tool list was sent."""

from collections.abc import Sequence
from typing import Any

from context_doctor.core.model import Value
from context_doctor.hosts.dsh.log.events import Event


class _Series(Value, frozen=True):
    reason: str = ""
    starts_series: bool = False


class ToolHistory:
    def __init__(self) -> None:
        self.added: tuple[tuple[str, ...], ...] = ()
        self._declared: dict[str, dict[str, Any]] | None = None

    def feed(self, header: Event, tools: Sequence[dict[str, Any]]) -> None:
        """Note a request's new tools. A compaction or a changed schema resets the list."""
        declared, current = self._declared, {tool["name"]: tool for tool in tools}
        if declared is None or _starts_series(header) or _differ(declared, current):
            self._declared, self.added = current, ()
        elif new := tuple(name for name in current if name not in declared):
            self._declared, self.added = declared | current, (*self.added, new)


def _starts_series(header: Event) -> bool:
    series = header.read(_Series)
    return series.reason == "series" or series.starts_series


def _differ(declared: dict[str, dict[str, Any]], current: dict[str, dict[str, Any]]) -> bool:
    return any(declared.get(name, tool) != tool for name, tool in current.items())
