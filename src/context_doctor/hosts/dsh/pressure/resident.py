"""The resident tokens of a session's next request, by the audit's own code."""

from collections.abc import Iterable
from functools import cache

from context_doctor.core.tree import Disk
from context_doctor.hosts.dsh.host import Dsh
from context_doctor.hosts.dsh.log.blocks import Resident
from context_doctor.hosts.dsh.log.events import Event, Header
from context_doctor.hosts.dsh.log.request import Prefix
from context_doctor.hosts.dsh.observed import Observed
from context_doctor.hosts.dsh.overlay import sent_tokens
from context_doctor.hosts.dsh.settings import Line
from context_doctor.hosts.dsh.tools.on_demand.additions import Batches
from context_doctor.hosts.interface import Setup


class ResidentTokens:
    """Counts again only when the resident context has changed."""

    def __init__(self, line: Line, cwd: str) -> None:
        self._prefix = Prefix(line, Header("session", 0, cwd=cwd or "/"))
        self._counted: tuple[Observed | None, int] = None, 0

    @property
    def cwd(self) -> str:
        return self._prefix.cwd

    @property
    def added_tools(self) -> Batches:
        return self._prefix.tool_history.added

    def feed(self, event: Event) -> None:
        self._prefix.feed(event)

    def place(self, event: Event) -> Resident | None:
        """Feed a message, and return it if it is resident."""
        self.feed(event)
        surface = self._prefix.surface
        return surface.items[-1] if surface.seqs[-1:] == [event.seq] else None

    def count(self, resent: Iterable[Resident | None]) -> int:
        """The resident tokens, including the `resent` blocks that come back after a compaction."""
        observed = self._prefix.observed([*self._prefix.surface.items, *resent])
        if observed and observed != self._counted[0]:
            self._counted = observed, sent_tokens(_stock_host(), observed)
        return self._counted[1]


@cache
def _stock_host() -> Dsh:
    """DSH with default settings, so that a broken config cannot stop the count."""
    return Dsh(Setup(Disk(), {}, profile="headless", repository_only=True))
