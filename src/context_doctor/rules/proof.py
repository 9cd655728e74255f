"""Tests an edit on every host and directory that reads the file, and measures its saving."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from context_doctor.core.model import Context, Value
from context_doctor.rules.passages import sent_blocks

Texts = Mapping[str, str]  # The new text of each edited file, by real path.


class Reader(Value, frozen=True):
    """A host in a directory, and its request there before any edit."""

    host: str
    title: str
    own_folder: str | None  # Where it reads instructions that no other host does.
    context: Context


class Forecast(Protocol):
    """Predicts requests with edits applied. It is slow, so it is used only to test an edit."""

    def readers(self, path: str) -> list[Reader]:
        """Each request that holds this file, in a fresh clone. Empty if they cannot be listed."""

    def after(self, readers: Iterable[Reader], texts: Texts) -> Iterable[Context]:
        """The request of each reader once the files are edited."""

    def saving(self, texts: Texts) -> int:
        """By how many tokens the audited request shrinks; negative if it grows."""


def loses_nothing(forecast: Forecast, readers: list[Reader], texts: Texts) -> bool:
    """Whether each reader still gets every block that it got, under the same headings."""
    pairs = zip(readers, forecast.after(readers, texts), strict=True)
    return all(_statements(reader.context) <= _statements(after) for reader, after in pairs)


def _statements(context: Context) -> set[tuple[tuple[str, ...], str]]:
    return {
        (block.headings, block.text.replace("\r\n", "\n"))
        for file in context.instructions.files
        for block in sent_blocks(file.text, file.sent)
    }
