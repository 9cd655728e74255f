"""Files that look meant for the model, and that a host passes over."""

import os
from collections.abc import Collection, Iterator

from context_doctor.core.model import LeftOut, Origin, Phrase
from context_doctor.core.tree import Tree, kind_of


def misspelt(tree: Tree, directory: str, name: str) -> Iterator[str]:
    """`name` in another letter case. It probes, since a directory can be too big to list."""
    if kind_of(tree, os.path.join(directory, name)) is None:
        for spelling in dict.fromkeys([name.lower(), name.capitalize(), name.upper()]):
            if kind_of(tree, path := os.path.join(directory, spelling)):
                yield path


def skill_count(tree: Tree, folder: str, known: Collection[str]) -> int:
    """How many of a folder's entries, those named in `known` apart, hold a skill."""
    try:
        names = [name for name in tree.entries(folder) if name not in known]
    except OSError:
        return 0
    return sum(kind_of(tree, os.path.join(folder, name, "SKILL.md")) == "file" for name in names)


def shadowed_skill(name: str, loser: Origin, winner: Origin) -> LeftOut:
    reason = Phrase(
        f"Another skill of this name, from {winner.source}, comes first.",
        f"来自 {winner.source} 的同名技能优先。",
    )
    return LeftOut("skill", loser.path, name, "shadowed", reason, 1)
