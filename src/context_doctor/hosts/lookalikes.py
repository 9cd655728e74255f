"""Files that look meant for the model, under a name or in a folder that a host does not read."""

import os
from collections.abc import Collection, Iterator

from context_doctor.tree import Tree, kind_of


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
