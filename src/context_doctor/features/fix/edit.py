"""What a kind of edit provides."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct

from context_doctor.core.model import Context, Phrase
from context_doctor.features.fix.survey import Place, Survey


class Edit(Struct, frozen=True, eq=False):
    """New texts for one or more files, which are accepted or declined together."""

    path: str  # With `line`, where it is reported.
    line: int
    texts: Mapping[str, str]  # The whole new text of each file that it rewrites or creates.
    what: Phrase


class Refusal(NamedTuple):
    """An edit that the audit may suggest, and why it is not made."""

    path: str
    line: int
    reason: Phrase


class EditKind(NamedTuple):
    """How to propose and test one kind of edit.

    `harm` and `helps` compare a request before and after.
    """

    name: str
    rule: str  # Disabling this rule turns the kind off, unless the user asks for it.
    propose: Callable[[Survey], Iterable[Edit | Refusal]]
    affects: Callable[[Survey, Edit], Iterable[Place]]
    helps: Callable[[Edit, Context, Context], bool]  # Must hold in at least one place.
    # Judges the edited instruction files. The proof itself protects the others, and the skills.
    harm: Callable[[Context, Context], Phrase | None] = lambda _before, _after: None
    adds_tokens: bool = False  # Its effect is reported as tokens added, and not as a saving.
    hides: frozenset[str] = frozenset()  # The skills that may leave the catalog.
