"""Applies the settings that name directories: `exclude` and `budgets`."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache

from context_doctor.core.settings import Settings


class Scope:
    """Directories are relative to the project root, with forward slashes. The root is "."."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # Among patterns that match one directory, the one with the most plain characters wins.
        self._budgets = sorted(settings.budgets, key=lambda p: -len(re.sub(r"[*?]", "", p)))
        self.excluded_by = cache(self._excluded_by)
        self.budget_key = cache(self._budget_key)

    def budget(self, directory: str) -> int | None:
        key = self.budget_key(directory)
        return self._settings.budget if key is None else self._settings.budgets[key]

    def with_own_budget(self, paths: Iterable[str]) -> Iterator[str]:
        """The directories of git's `paths` at which a budget starts to apply."""
        for directory in _directories(paths) if self._budgets else ():
            if self.budget_key(directory) != self.budget_key(_parent(directory)):
                yield directory

    def unmatched(self, paths: Iterable[str]) -> list[str]:
        """The patterns that match no directory."""
        patterns = dict.fromkeys([*self._settings.exclude, *self._budgets])
        directories = {".", *_directories(paths)} if patterns else ()
        return [p for p in patterns if not any(_matches(p, d) for d in directories)]

    def _excluded_by(self, directory: str) -> str | None:
        if directory == "." or not self._settings.exclude:  # The root is always checked.
            return None
        own = (pattern for pattern in self._settings.exclude if _matches(pattern, directory))
        return self.excluded_by(_parent(directory)) or next(own, None)

    def _budget_key(self, directory: str) -> str | None:
        """The pattern that matches the directory, or else the nearest one above it."""
        own = next((pattern for pattern in self._budgets if _matches(pattern, directory)), None)
        if own is not None or directory == "." or not self._budgets:
            return own
        return self.budget_key(_parent(directory))


def _matches(pattern: str, directory: str) -> bool:
    from fnmatch import fnmatchcase

    names = [] if directory == "." else directory.split("/")
    reached = {0}  # How many of the names the pattern's parts so far can stand for.
    for part in _parts(pattern):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], part)}
        if not reached:
            return False
    return len(names) in reached


@cache
def _parts(pattern: str) -> list[str]:
    """Brackets are plain characters, as in the folder `app/[id]`."""
    parts = re.split(r"[/\\]", pattern.replace("[", "[[]"))
    return [part for part in parts if part not in ("", ".")]


def _parent(directory: str) -> str:
    return os.path.dirname(directory) or "."


def _directories(paths: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in found:
            found.add(path)
    return found
