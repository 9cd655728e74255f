"""How an installation ends: with changes, or refused with nothing changed."""

from typing import Literal, NamedTuple

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase


class Change(NamedTuple):
    """One thing that was done to `path`, or found there and left."""

    kind: Literal["added", "updated", "current", "removed", "settings-removed", "foreign"]
    path: str
    profile: str | None = None


class Refusal(InputError):
    """An `InputError` that can be said in either language."""

    def __init__(self, en: str, zh: str) -> None:
        super().__init__(en)
        self.phrase = Phrase(en, zh)
