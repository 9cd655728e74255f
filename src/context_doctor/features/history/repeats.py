"""Counts a request or a use once, although a fork or a resumed session copies it into its log."""

from typing import TypeVar

from msgspec.structs import replace

from context_doctor.core.sessions import Request, Session, Use

_Event = TypeVar("_Event", Request, Use)


class Seen:
    def __init__(self) -> None:
        self._ids: set[str] = set()

    def without_repeats(self, session: Session) -> Session:
        ids = {request.id for stretch in session.stretches for request in stretch.requests}
        ids.update((request.id for request in session.asides), (use.id for use in session.uses))
        ids.discard("")
        repeated = ids & self._ids
        self._ids |= ids
        if not repeated:
            return session

        def new(group: list[_Event] | tuple[_Event, ...]) -> list[_Event]:
            return [event for event in group if event.id not in repeated]

        stretches = (replace(s, requests=new(s.requests)) for s in session.stretches)
        return replace(
            session,
            stretches=tuple(stretch for stretch in stretches if stretch.requests),
            asides=tuple(new(session.asides)),
            uses=tuple(new(session.uses)),
        )
