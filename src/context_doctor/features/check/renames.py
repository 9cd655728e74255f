"""Finds, by content, where each file and directory was at the base."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Hashable, Iterator, Mapping

from context_doctor.core.tree import upward
from context_doctor.repository.hosts import ROOT

_SIMILAR = 0.5  # The share of its bytes that a renamed file must keep, as in git.
_COMMON = 50  # A line in more files than this is too common to identify one.

Contents = Mapping[str, bytes]


def renamed_files(before: Contents, after: Contents) -> dict[str, str]:
    """The old path of each file that was renamed, by its new path.

    Git's own detection does not see untracked files, and runs the repository's filters.
    """
    old = {path: data for path, data in before.items() if after.get(path) != data}
    new = {path: data for path, data in after.items() if before.get(path) != data}
    renamed = dict(_identical(old, new))
    sources = set(renamed.values())
    old = {path: data for path, data in old.items() if path not in sources}
    new = {path: data for path, data in new.items() if path not in renamed}
    edited = old.keys() & new.keys()
    for path in edited:
        del old[path], new[path]
    return renamed | dict(_similar(old, new))


def _identical(old: Contents, new: Contents) -> Iterator[tuple[str, str]]:
    """Pair files with the same content, starting with those whose paths end alike."""
    contents = set(old.values()) & set(new.values())
    sources, targets = (
        {path: path.split(os.sep)[::-1] for path in sorted(side) if side[path] in contents}
        for side in (old, new)
    )
    for depth in range(max(map(len, targets.values()), default=0), -1, -1):
        candidates: dict[Hashable, list[str]] = defaultdict(list)
        for path, names in reversed(sources.items()):
            candidates[old[path], *names[:depth]].append(path)
        for path, names in list(targets.items()):
            if matches := candidates.get((new[path], *names[:depth])):
                source = matches.pop()
                del sources[source], targets[path]
                yield path, source


def _similar(old: Contents, new: Contents) -> Iterator[tuple[str, str]]:
    holders: dict[bytes, list[str]] = defaultdict(list)
    for path, data in old.items():
        for line in set(data.splitlines()):
            holders[line].append(path)
    scored = []
    for path, data in new.items():
        lines = set(data.splitlines())
        rare = (holders[line] for line in lines if 0 < len(holders.get(line, ())) <= _COMMON)
        for source, _ in Counter(p for paths in rare for p in paths).most_common(3):
            known = set(old[source].splitlines())
            score = _size(lines & known) / max(_size(lines), _size(known), 1)
            if score >= _SIMILAR:
                scored.append((-score, path, source))
    paired: set[str] = set()
    for _, path, source in sorted(scored):
        if paired.isdisjoint((path, source)):
            paired |= {path, source}
            yield path, source


def _size(lines: set[bytes]) -> int:
    return sum(map(len, lines))


def renamed_directories(
    files: Mapping[str, str], before: Contents, after: Contents, landmarks: Collection[str]
) -> dict[str, str]:
    """The old path of each directory whose agent files came from elsewhere, by its new path."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for path, source in files.items():
        for owner, old in zip(_owners(path, landmarks), _owners(source, landmarks), strict=False):
            votes[owner][old] += len(after[path])
    if not votes:
        return {}
    in_place = (after.keys() & before.keys()) - files.keys() - set(files.values())
    fixed = {ROOT, *(owner for path in in_place for owner in _owners(path, landmarks))}
    vacated = {source for sources in votes.values() for source in sources}
    renamed: dict[str, str] = {}
    for directory in sorted(votes.keys() - fixed):  # Parents come first.
        # Identical files may have been paired crosswise, so a parent's rename decides.
        implied = old_path(directory, renamed)
        follows_parent = implied != directory and implied in vacated
        renamed[directory] = implied if follows_parent else votes[directory].most_common(1)[0][0]
    return {new: old for new, old in renamed.items() if new != old}


def old_path(path: str, renamed: Mapping[str, str]) -> str:
    """Follows the rename of `path`, or else that of the nearest directory above it."""
    above = next((folder for folder in upward(path) if folder in renamed), None)
    return renamed[above] + path.removeprefix(above) if above else path


def _owners(path: str, landmarks: Container[str]) -> list[str]:
    """Outermost first, the directories that hold this file as an agent file.

    For `a/.claude/CLAUDE.md` these are `a` and `a/.claude`.
    """
    entries = [entry for entry in upward(path) if os.path.basename(entry) in landmarks]
    return [os.path.dirname(entry) for entry in reversed(entries)]
