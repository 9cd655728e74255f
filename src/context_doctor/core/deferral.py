"""The interface for loading tools on demand, a feature that our plugin adds to a host."""

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from context_doctor.core.model import OffSwitch

LOAD_TOOLS = "load_tools"
WORTH_SAVING = 500  # Tokens. A smaller saving is not advised.


class Plan(NamedTuple):
    """A proposed value of the `onDemand` setting, with the switch that applies it."""

    tools: tuple[str, ...]  # The tools that it moves.
    patterns: tuple[str, ...]  # The setting's whole new value.
    switch: "OffSwitch"


class Deferral(Protocol):
    def covers(self, tool: str) -> bool:
        """Whether a new session loads this tool on demand."""

    def move(self, keep: Collection[str] = ()) -> Plan | None:
        """Put all but the everyday tools and `keep` on demand. None if that saves nothing."""

    def bring_back(self, tools: Collection[str]) -> Plan | None:
        """Send these tools with every request again. None if they already are."""
