"""The ring that DSH shows beside the composer: the last usage, plus its estimate of the change."""

from context_doctor.core.pressure import Display
from context_doctor.hosts.dsh.pressure.words import RING


class Ring:
    def __init__(self) -> None:
        self._offset: int | None = None  # The last usage, less the estimate at that time.
        self.outdated = False

    def take_usage(self, prompt_tokens: int | None, estimate: int) -> None:
        self._offset = None if prompt_tokens is None else prompt_tokens - estimate
        self.outdated = False

    def display(self, estimate: int, window: int | None) -> Display | None:
        """What the ring shows, from DSH's `estimate` of the messages and the last `window`."""
        if self._offset is None or window is None:
            return None
        return Display(RING, max(self._offset + estimate, 0), window, self.outdated)
