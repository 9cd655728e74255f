"""Gathers the changes of all requests, and lists each once."""

from collections.abc import Hashable, Iterable
from functools import cache, partial

from msgspec.structs import replace

from context_doctor.core.model import Context, Language, Phrase
from context_doctor.features.check.changes.destinations import Destinations
from context_doctor.features.check.changes.files import (
    FileChange,
    FilePair,
    changed_files,
    first_new_line,
)
from context_doctor.features.check.changes.items import changed_items
from context_doctor.features.check.comparison import Comparison
from context_doctor.features.check.reading import Start
from context_doctor.features.check.result import Cause, Change, Gap, Gone, Place, Request, Verdict
from context_doctor.repository.hosts import ROOT, mounted
from context_doctor.rules.wording import shown

_ORDER = {"file": 0, "section": 0, "skill": 1, "server": 2}
_TOO_LARGE = Phrase(
    "It is over 1 MiB, so its sections and lines are not compared. Its tokens are counted.",
    "它超过 1 MiB，因此不比较其中的章节和行。其 token 仍会计入。",
)


def with_changes(verdict: Verdict, comparison: Comparison, lang: Language) -> Verdict:
    summary = _Summary(comparison)

    def explained(request: Request) -> Request:
        start = Start(request.host, mounted(request.directory))
        return replace(
            request,
            causes=tuple(summary.causes(start, request.change or 0)),
            grew_at=summary.grew_at(start) if request.fails else None,
        )

    requests = list(map(explained, verdict.requests))
    return replace(
        verdict,
        requests=requests,
        changes=tuple(summary.changes()),
        gone=tuple(summary.gone()),
        unknown=[*verdict.unknown, *(Gap(p, _TOO_LARGE.say(lang)) for p in summary.too_large())],
    )


class _Summary:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._destinations = comparison, Destinations(comparison)
        self._first_new_line = cache(partial(first_new_line, comparison))
        self._changes: dict[Hashable, Change] = {}
        self._gone: dict[Hashable, Gone] = {}
        # For each difference seen so far: its changes, and the directories that have it.
        self._seen: dict[Hashable, tuple[list[Change], set[str]]] = {}
        self._of_start: dict[Start, list[Hashable]] = {}
        self._files: dict[Start, list[FilePair]] = {}
        for start, (before, after) in comparison.pairs.items():  # Parents come first.
            self._compare(start, before.context, after.context)

    def changes(self) -> list[Change]:
        """All changes, with each file followed by its sections."""
        directories: dict[Hashable, set[str]] = {}
        for changes, found_in in self._seen.values():
            for owner in set(map(_owner, changes)):
                directories.setdefault(owner, set()).update(found_in)
        counted = [
            replace(c, directories=len(directories[_owner(c)])) for c in self._changes.values()
        ]
        return sorted(counted, key=_position)

    def gone(self) -> list[Gone]:
        return sorted(self._gone.values(), key=lambda gone: (not gone.has_rule, -gone.lines))

    def too_large(self) -> list[str]:
        pairs = (pair for pairs in self._files.values() for pair in pairs)
        return sorted({shown(pair.path, ROOT) for pair in pairs if pair.is_too_large})

    def causes(self, start: Start, change: int) -> list[Cause]:
        """What makes up a request's `change`, largest first. The parts add up to it."""
        before, after = (side.context for side in self._comparison.pairs[start])
        causes = [Cause("file", p.tokens, shown(p.path, ROOT)) for p in self._files[start]]
        causes.append(Cause("skills", after.catalog.block_tokens - before.catalog.block_tokens))
        causes.append(Cause("tools", after.tools.tokens - before.tools.tokens))
        causes.append(Cause("other", change - sum(cause.tokens for cause in causes)))
        return sorted((c for c in causes if c.tokens), key=lambda cause: -abs(cause.tokens))

    def grew_at(self, start: Start) -> Place | None:
        """An added line in the file or section that grew the most."""
        changes = [c for key in self._of_start[start] for c in self._seen[key][0] if c.path]
        changes.sort(key=lambda change: (-change.tokens[start.host], change.line is None))
        # A file's growth is placed in the section of it that grew the most.
        starts = {c.path: c.line or 1 for c in reversed(changes) if c.line}
        configs = self._comparison.pairs[start].after.context.config_files
        for path in [*(mounted(c.path or "") for c in changes), *configs]:
            name = shown(path, ROOT)
            if line := self._first_new_line(path, starts.get(name, 1)):
                return Place(name, line)
        return None

    def _compare(self, start: Start, before: Context, after: Context) -> None:
        self._files[start] = list(changed_files(self._comparison, before, after))
        keys = self._of_start[start] = []
        for pair in self._files[start]:
            keys.append(key := (start.host, pair))
            if key not in self._seen:
                file = FileChange(self._comparison, self._destinations, pair, after)
                self._add(key, [*file.changes(), *file.gone()], start)
        parts = self._comparison.pairs[start]
        keys.append(shared := (parts.before.parts[1], parts.after.parts[1]))
        if shared not in self._seen:
            self._add(shared, changed_items(self._comparison, before, after), start)
        for seen in keys:
            self._seen[seen][1].add(start.directory)

    def _add(self, key: Hashable, found: Iterable[Change | Gone], start: Start) -> None:
        """Merge one request's changes into the list.

        Each host keeps its first directory's figure.
        """
        changes, repeats = [], dict[Hashable, int]()
        for item in found:
            if isinstance(item, Gone):
                name: Hashable = item.kind, item.why, item.path, item.name, item.example
                first = self._gone.get(name) or replace(
                    item, directory=shown(start.directory, ROOT)
                )
                self._gone[name] = replace(
                    first, hosts=list(dict.fromkeys(first.hosts + item.hosts))
                )
                continue
            changes.append(item)
            name = item.kind, item.action, item.path, item.name, item.moved_to
            repeats[name] = repeats.get(name, 0) + 1  # Two sections can have one heading.
            known = self._changes.get((name, repeats[name]), item)
            self._changes[name, repeats[name]] = replace(
                known, tokens=known.tokens | item.tokens | known.tokens
            )
        self._seen[key] = changes, set()


def _position(change: Change) -> tuple[int, str, int]:
    """The sort key. A file's edits come before the host's reaction to them, such as a cut."""
    within = 1 if change.kind == "section" else 2 if change.action in ("sent", "cut") else 0
    return _ORDER[change.kind], change.path or "", within


def _owner(change: Change) -> Hashable:
    """The key under which a change's directories are counted. A section uses its file's."""
    if change.kind == "section":
        return "file", "edited", change.path, None
    return change.kind, change.action, change.path, change.name
