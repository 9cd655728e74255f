"""Skills as a host finds them, before it decides which ones its catalog lists."""

from collections.abc import Iterable

from context_doctor.core.model import Catalog, Conflict, LeftOut, Origin, Phrase, Value


class Root(Value, frozen=True):
    """A folder that the host searches for skills."""

    source: str
    path: str


class Candidate(Value, frozen=True):
    """A valid skill that the host found. A host that needs more facts extends it."""

    name: str
    description: str
    origin: Origin
    line: int = 1  # Of the description.
    body: str = ""
    hidden: LeftOut | None = None  # Set if its own metadata keeps it out of the catalog.


class BuiltCatalog(Value, frozen=True):
    catalog: Catalog = Catalog()
    conflicts: tuple[Conflict, ...] = ()
    left_out: tuple[LeftOut, ...] = ()


def name_clashes(named: Iterable[tuple[str, Origin]], *, all_sent: bool) -> tuple[Conflict, ...]:
    """Group skills by name. The first of each name is the winner."""
    rivals: dict[str, list[Origin]] = {}
    for name, origin in named:
        rivals.setdefault(name, []).append(origin)
    return tuple(
        Conflict(name, first, tuple(rest), all_sent)
        for name, (first, *rest) in rivals.items()
        if rest
    )


def shadowed_skill(name: str, loser: Origin, winner: Origin) -> LeftOut:
    reason = Phrase(
        f"Another skill of this name, from {winner.source}, comes first.",
        f"来自 {winner.source} 的同名技能优先。",
    )
    return LeftOut("skill", loser.path, name, "shadowed", reason, line=1)
