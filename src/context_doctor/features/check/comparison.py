"""Pairs each request with the one that it was at the base, following renames."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from context_doctor.core.model import Catalog, Context
from context_doctor.core.tree import kind_of, upward
from context_doctor.features.check.reading import Reading, Reviewed, Start
from context_doctor.features.check.renames import old_path, renamed_directories, renamed_files


class Pair(NamedTuple):
    before: Reviewed
    after: Reviewed


class Comparison:
    """The requests at the base and now, paired by host and directory."""

    def __init__(self, before: Reading, after: Reading) -> None:
        self.before, self.after = before, after
        for reading in (before, after):
            _open_unsent_files(reading)
        old, new = before.view.opened, after.view.opened
        self.renamed_files = renamed_files(old, new)
        self._directories = {
            name: renamed_directories(self.renamed_files, old, new, host.landmarks())
            for name, host in after.hosts.items()
        }
        self._renamed = {
            new: old for names in self._directories.values() for new, old in names.items()
        } | self.renamed_files
        self._renamed_skills = cache(self._has_renamed_skills)
        pairs = {
            start: Pair(before.requests[self._old_start(start)], request)
            for start, request in after.requests.items()
        }
        sources = set(self._renamed.values())
        self.pairs = {
            start: pair
            for start, pair in pairs.items()
            if start.directory not in sources or kind_of(after.view, start.directory)
        }

    def nearest(self, host: str, directory: str) -> Pair:
        """The pair for this directory, or for the nearest one above that has files for the host."""
        starts = (Start(host, folder) for folder in upward(directory))
        return next(self.pairs[start] for start in starts if start in self.pairs)

    def old_path(self, path: str) -> str:
        return old_path(path, self._renamed) if self._renamed else path

    def has_renames(self, context: Context) -> bool:
        if not self._renamed:
            return False
        files = (
            path for file in context.instructions.files for path in (file.path, file.real_path)
        )
        return self._any_renamed((context.cwd, *files)) or self._renamed_skills(context.catalog)

    def only_names_grew(self, before: Context, after: Context) -> bool:
        """Whether the request grew only through longer paths, as after a rename."""
        same_text = _tokens_without_names(after) <= _tokens_without_names(before)
        return same_text and self.has_renames(after)

    def _any_renamed(self, paths: Iterable[str]) -> bool:
        return any(self.old_path(path) != path for path in paths)

    def _has_renamed_skills(self, catalog: Catalog) -> bool:
        paths = [skill.origin.path for skill in catalog.skills if skill.origin.path]
        return self._any_renamed(chain(paths, map(self.after.view.real, paths)))

    def _old_start(self, start: Start) -> Start:
        old = Start(start.host, self._directories[start.host].get(start.directory, ""))
        return old if old in self.before.requests else start


def _open_unsent_files(reading: Reading) -> None:
    """Open the instruction files that no host read, since renames are found among opened files."""
    paths: set[str | None] = set()
    for context, _ in reading.requests.values():
        paths.update(item.path for item in context.left_out)
        paths.update(loss.path for loss in context.losses)
        paths.update(i.target for file in context.instructions.files for i in file.unsent_imports)
    for path in paths - reading.view.opened.keys():
        if path:
            reading.text_of(path)


def _tokens_without_names(context: Context) -> int:
    texts = sum(file.tokens for file in context.instructions.files)
    texts += _description_tokens(context.catalog)
    return context.tokens - context.instructions.block_tokens - context.catalog.block_tokens + texts


@lru_cache(maxsize=8)
def _description_tokens(catalog: Catalog) -> int:
    return sum(skill.description_tokens for skill in catalog.skills)
