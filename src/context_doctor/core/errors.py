"""The one error that callers see."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The command line loads this module before the model, which is slow to load.
    from context_doctor.core.model import Language, Phrase


class InputError(Exception):
    """A request that cannot be carried out: the cause, and the file at fault if there is one."""

    def __init__(self, cause: Phrase, path: str | None = None) -> None:
        super().__init__(cause, path)
        self.cause = cause
        self.path = path

    def say(self, language: Language) -> str:
        """The message, on one line."""
        from context_doctor.core.secrets import mask_name

        cause = self.cause.say(language)
        return mask_name(cause if self.path is None else f"{self.path}: {cause}")

    def __str__(self) -> str:
        return self.say("en")
