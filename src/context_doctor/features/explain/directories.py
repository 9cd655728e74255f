"""Finds the directories in which a host treats the explained item differently."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from context_doctor.core.tree import chain, upward
from context_doctor.features.explain.entries import Entry
from context_doctor.features.explain.result import Reach
from context_doctor.features.explain.verdicts import Judge
from context_doctor.repository.directories import PLAIN_FOLDER


class Change(NamedTuple):
    directory: str
    reach: Reach
    entry: Entry | None


def changes(judge: Judge) -> Iterator[Change]:
    """From the root down, each directory whose outcome is not that of the one above it.

    A host may follow an import, or read settings, only in the directory where it starts. So
    wherever the outcome changes, a plain directory below is asked too.
    """
    project, path = judge.project, judge.subject.path
    if not project.looks_elsewhere:
        return
    directories = project.directories(judge.host)
    for folder in chain(project.root, os.path.dirname(path)) if path else ():
        if os.path.basename(folder).startswith(".") and folder != project.root:
            break  # Nobody starts a session in a host's own folder.
        directories.add(folder)
    below: dict[str, Entry | None] = {}
    for directory in sorted(directories, key=lambda directory: directory.split(os.sep)):
        inherited = next((below[above] for above in upward(directory) if above in below), None)
        if _outcome(own := judge.at(directory)) == _outcome(inherited):
            continue
        plain = judge.at(os.path.join(directory, PLAIN_FOLDER))
        if _outcome(plain) == _outcome(own):
            yield Change(directory, "tree", own)
        else:
            yield Change(directory, "itself", own)
            if _outcome(plain) != _outcome(inherited):
                yield Change(directory, "below", plain)
        below[directory] = plain


def _outcome(entry: Entry | None) -> object:
    """What is compared between directories: the state, the place of a cut, and its cause."""
    return entry and (entry.state, entry.path, entry.line, entry.blame)
