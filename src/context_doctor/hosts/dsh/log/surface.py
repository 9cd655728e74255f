"""The messages that make up a request (DSH's "surface"), as its events add and replace them."""

from typing import Generic, TypeVar

from context_doctor.hosts.dsh.log.events import Event, MalformedError, Replace

T = TypeVar("T")

MESSAGE_KINDS = frozenset(
    {"system/message", "developer/message", "user/message", "assistant/message", "tool/result"}
)


class Surface(Generic[T]):
    """Holds one value for each message, chosen by the caller: its size, its text or None.

    Just before an `assistant/message` is applied, `items` is that message's request.
    """

    def __init__(self) -> None:
        self.seqs: list[int] = []
        self.items: list[T] = []

    def apply(self, event: Event, item: T) -> list[T]:
        """Place `item` as `event` says, and return the items that it displaces."""
        operation = event.surface_op
        if operation == "append":
            self.seqs.append(event.seq)
            self.items.append(item)
        elif isinstance(operation, Replace):
            run = self._run(operation)
            displaced = self.items[run]
            self.seqs[run], self.items[run] = [event.seq], [item]
            return displaced
        elif operation is not None:
            raise MalformedError("an unknown way to place a message")
        return []

    def _run(self, operation: Replace) -> slice:
        """Find a replaced range by position, as replacements disorder the sequence numbers."""
        try:
            start = self.seqs.index(operation.start_seq)
            return slice(start, self.seqs.index(operation.end_seq, start) + 1)
        except ValueError:
            raise MalformedError("replaces a message that is not there") from None
