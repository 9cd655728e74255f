"""Finds folders that are used on their own, such as templates, and may repeat the root's text."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from context_doctor.core.tree import Tree, entries, is_within, kind_of, read_if_there

T = TypeVar("T")

# The last word of the folder's own name, in the singular: `templates`, `react-starter`.
_TEMPLATES = frozenset(("template", "starter", "scaffold", "boilerplate", "skeleton", "preset"))
# The name of its parent, whose own instructions are the project's.
_COLLECTIONS = frozenset(("examples", "samples", "fixtures", "vendor", "third_party"))
_COMPARED_BYTES = 1 << 20


def ships_alone(tree: Tree, root: str, folder: str) -> bool:
    parent, name = os.path.split(folder)
    parent_name = os.path.basename(parent).lower() if parent != root else ""
    if _is_template(name) or _is_template(parent_name) or parent_name in _COLLECTIONS:
        return True
    hidden = [entry for entry in entries(tree, folder) if entry.startswith(".")]
    # GitHub reads that folder only at the root of a repository.
    return ".github" in hidden or any(_copies_a_skill(tree, root, folder, it) for it in hidden)


def project_of(path: str | None, standalone: Sequence[str]) -> str | None:
    """The innermost of the `standalone` folders that holds `path`; None for the main project."""
    return next((f for f in reversed(standalone) if path and is_within(path, f)), None)


def by_project(
    items: Iterable[T], path: Callable[[T], str | None], standalone: Sequence[str]
) -> list[tuple[T, ...]]:
    groups: dict[str | None, list[T]] = {}
    for item in items:
        groups.setdefault(project_of(path(item), standalone), []).append(item)
    return [tuple(group) for group in groups.values()]


def same_text(tree: Tree, one: str, other: str) -> bool:
    first, second = (read_if_there(tree, path, _COMPARED_BYTES) for path in (one, other))
    return bool(first) and first.rstrip().splitlines() == second.rstrip().splitlines()


def _is_template(name: str) -> bool:
    return name.lower().replace("_", "-").rpartition("-")[2].removesuffix("s") in _TEMPLATES


def _copies_a_skill(tree: Tree, root: str, folder: str, hidden: str) -> bool:
    """Whether the folder copies one of the root's skills, a sign that it is used on its own."""
    own, shared = (os.path.join(base, hidden, "skills") for base in (folder, root))
    pairs = (
        (os.path.join(own, name, "SKILL.md"), os.path.join(shared, name, "SKILL.md"))
        for name in entries(tree, own)
    )
    return any(
        kind_of(tree, original)
        and tree.real(copy) != tree.real(original)
        and same_text(tree, copy, original)
        for copy, original in pairs
    )
