"""Proposes the edits that lose no meaning, proves them on every host, and prices them."""

import os
from collections.abc import Callable, Iterable, Iterator

from context_doctor.core.model import Language, is_estimate
from context_doctor.core.settings import Settings
from context_doctor.core.tree import Disk, is_within, project_root
from context_doctor.features.arguments import StrPath, working_directory
from context_doctor.features.fix.copies import copy_edits
from context_doctor.features.fix.diff import file_diff, first_secret_shown
from context_doctor.features.fix.edit import Edit, Omission, editable_text
from context_doctor.features.fix.proof import prove
from context_doctor.features.fix.repairs import repair_edits
from context_doctor.features.fix.result import Change, Fix, Omitted, Saving
from context_doctor.features.fix.survey import Survey
from context_doctor.features.fix.twins import twin_edits
from context_doctor.hosts.interface import Setup
from context_doctor.repository.git import Git
from context_doctor.repository.hosts import repository_only, team_hosts, team_settings
from context_doctor.repository.sources import ignored_paths, working_files
from context_doctor.repository.view import View
from context_doctor.rules.wording import shown

Proposer = Callable[[Survey], Iterable[Edit | Omission]]

# Each kind of edit, under the rule whose findings it settles.
_REPAIRS: dict[str, Proposer] = {"broken-skill": repair_edits}
_CUTS: dict[str, Proposer] = {"twin-files": twin_edits, "duplicate-paragraph": copy_edits}


def propose_fix(
    path: StrPath = ".", *, apply_in: StrPath | None = None, lang: Language = "en"
) -> Fix:
    """A diff of the edits that lose no meaning in the project that holds `path`. Writes nothing.

    `apply_in` is where `git apply` will run. In a subdirectory it skips the files outside without
    a word, and half a diff is not proven, so the diff then keeps to that subdirectory.
    """
    cwd = working_directory(path)
    root = project_root(Disk(), cwd)
    scope = root if apply_in is None else os.path.realpath(apply_in)
    return fix(
        root, cwd, scope if is_within(scope, root) else root, team_settings(Disk(), root), lang
    )


def fix(root: str, cwd: str, scope: str, settings: Settings, lang: Language) -> Fix:
    """Only files within `scope` are edited."""
    with Git(root) as git:
        files, ignored = working_files(git, stored_line_ends=False), ignored_paths(git)
        setups = {True: Setup(Disk(), os.environ), False: repository_only(View(files, root))}
        start = Survey(root, setups, team_hosts(settings), {})
        start.explore([*files.paths, *ignored()], cwd)
        work = _Work(start, scope, settings)
        repaired = work.settle(_REPAIRS)
        end = work.settle(_CUTS)
        savings = list(_savings(start, repaired, end))
    directory = shown(cwd, root)
    savings.sort(key=lambda s: (s.directory != directory, -s.saved_tokens, -s.added_tokens))
    diffs = (file_diff(shown(p, root), work.original(p), end.texts[p]) for p in sorted(end.texts))
    changes = {(shown(e.path, root), e.kind, e.what.say(lang)) for e in work.edits}
    return Fix(
        root,
        directory,
        shown(scope, root),
        "".join(diffs),
        [Change(*change) for change in sorted(changes)],
        [Omitted(shown(path, root), line) for path, line in sorted(work.omissions)],
        savings,
    )


class _Work:
    def __init__(self, start: Survey, scope: str, settings: Settings) -> None:
        self._start = self._survey = start
        self._scope, self._disabled = scope, settings.disable
        self.edits: list[Edit] = []
        self.omissions: set[Omission] = set()

    def settle(self, proposers: dict[str, Proposer]) -> Survey:
        """One edit can open the way for another, so go on until a second `fix` would find none."""
        enabled = [propose for rule, propose in proposers.items() if rule not in self._disabled]
        while sum(self._apply(propose) for propose in enabled):
            pass
        return self._survey

    def original(self, path: str) -> str:
        return editable_text(self._start, path) or ""

    def _apply(self, propose: Proposer) -> int:
        proposals = (p for p in propose(self._survey) if is_within(p.path, self._scope))
        self._survey, edits = prove(self._survey, list(self._printable(proposals)))
        self.edits += edits
        return len(edits)

    def _printable(self, proposals: Iterable[Edit | Omission]) -> Iterator[Edit]:
        for proposal in proposals:
            if isinstance(proposal, Omission):
                # After an edit, a hunk that is already named comes back on another line.
                named = any(omission.path == proposal.path for omission in self.omissions)
                if not (named and proposal.path in self._survey.texts):
                    self.omissions.add(proposal)
            elif line := first_secret_shown(self.original(proposal.path), proposal.text):
                self.omissions.add(Omission(proposal.path, line))
            else:
                yield proposal


def _savings(start: Survey, repaired: Survey, end: Survey) -> Iterator[Saving]:
    for place in start.places:
        if place.here:
            first, middle, last = (survey.at(place) for survey in (start, repaired, end))
            saved, added = middle.tokens - last.tokens, middle.tokens - first.tokens
            if saved or added:
                estimated = is_estimate(first.host.vocabulary)
                directory = shown(place.directory, start.root)
                yield Saving(directory, place.host, saved, added, estimated)
