"""Applies the settings that name directories: `exclude` and `budgets`."""

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache
from itertools import takewhile

from context_doctor.core.settings import Settings


class Scope:
    """Directories are relative to the project root, with forward slashes. The root is "."."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._excluded, self._budgets = _Patterns(settings.exclude), _Patterns(settings.budgets)
        self.is_excluded = cache(self._is_excluded)
        self.budget_key = cache(self._budget_key)

    def budget(self, directory: str) -> int | None:
        key = self.budget_key(directory)
        return self._settings.budget if key is None else self._settings.budgets[key]

    def with_own_budget(self, paths: Iterable[str]) -> Iterator[str]:
        """The directories of git's `paths` at which a budget starts to apply."""
        for directory in _directories(paths) if self._settings.budgets else ():
            if self.budget_key(directory) != self.budget_key(_parent(directory)):
                yield directory

    def unmatched(self, paths: Iterable[str]) -> list[str]:
        """The patterns that match no directory."""
        patterns = _Patterns(written := [*self._settings.exclude, *self._settings.budgets])
        directories = {".", *_directories(paths)} if written else ()
        matched = {pattern for directory in directories for pattern in patterns.matching(directory)}
        return [pattern for pattern in dict.fromkeys(written) if pattern not in matched]

    def _is_excluded(self, directory: str) -> bool:
        if directory == "." or not self._settings.exclude:  # The root is always checked.
            return False
        return self.is_excluded(_parent(directory)) or any(self._excluded.matching(directory))

    def _budget_key(self, directory: str) -> str | None:
        """The plainest pattern that matches the directory, or else the nearest one above it."""
        matching = self._budgets.matching(directory)
        own = max(matching, key=lambda pattern: len(re.sub(r"[*?]", "", pattern)), default=None)
        if own is not None or directory == "." or not self._settings.budgets:
            return own
        return self.budget_key(_parent(directory))


class _Patterns:
    """Patterns indexed by their literal prefix, so that each directory is tested against few."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._by_start: dict[tuple[str, ...], list[tuple[str, list[str]]]] = {}
        for pattern in patterns:
            parts = [part for part in re.split(r"[/\\]", pattern) if part not in ("", ".")]
            start = tuple(takewhile(lambda part: "*" not in part and "?" not in part, parts))
            # Brackets are plain characters, as in the folder `app/[id]`.
            rest = [part.replace("[", "[[]") for part in parts[len(start) :]]
            self._by_start.setdefault(start, []).append((pattern, rest))

    def matching(self, directory: str) -> Iterator[str]:
        names = () if directory == "." else tuple(directory.split("/"))
        for length in range(len(names) + 1):
            for pattern, rest in self._by_start.get(names[:length], ()):
                if _matches(rest, names[length:]):
                    yield pattern


def _matches(parts: list[str], names: tuple[str, ...]) -> bool:
    reached = {0}  # How many of the names the parts so far can stand for.
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and fnmatchcase(names[n], part)}
        if not reached:
            return False
    return len(names) in reached


def _parent(directory: str) -> str:
    return os.path.dirname(directory) or "."


def _directories(paths: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in found:
            found.add(path)
    return found
