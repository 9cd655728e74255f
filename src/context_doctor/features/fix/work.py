"""Proposes the edits that lose no meaning, proves them on every host, and prices them."""

import os
from collections import Counter
from collections.abc import Iterator

from context_doctor.core.model import Language, is_estimate
from context_doctor.core.secrets import mask_name
from context_doctor.core.settings import Settings
from context_doctor.core.tree import Disk, is_within, project_root
from context_doctor.features.arguments import StrPath, working_directory
from context_doctor.features.fix.diff import file_diff, first_secret_shown, line_before
from context_doctor.features.fix.edit import Edit, EditKind, Refusal
from context_doctor.features.fix.kinds import KINDS
from context_doctor.features.fix.project import Project
from context_doctor.features.fix.proof import prove
from context_doctor.features.fix.result import Change, Declined, Fix, Omitted, Saving
from context_doctor.features.fix.survey import Place, Survey
from context_doctor.hosts.interface import Setup
from context_doctor.repository.git import Git
from context_doctor.repository.hosts import repository_only, team_hosts, team_settings
from context_doctor.repository.sources import ignored_paths, working_files
from context_doctor.repository.view import View
from context_doctor.rules.wording import shown


def propose_fix(
    path: StrPath = ".", *, apply_in: StrPath | None = None, lang: Language = "en"
) -> Fix:
    """A diff of the edits that lose no meaning in the project that holds `path`. Writes nothing.

    `apply_in` is where `git apply` will run. In a subdirectory it silently skips the files
    outside, and part of a diff is not proven, so the diff then keeps to that subdirectory.
    """
    cwd = working_directory(path)
    root = project_root(Disk(), cwd)
    scope = root if apply_in is None else os.path.realpath(apply_in)
    settings = team_settings(Disk(), root)
    with Git(root) as git:
        plan = _Plan(_survey(git, cwd, settings), scope if is_within(scope, root) else root)
        for kind in KINDS:
            if kind.rule not in settings.disable:
                plan.apply_until_stable(kind)
        return plan.result(cwd, lang)


def _survey(git: Git, cwd: str, settings: Settings) -> Survey:
    files, ignored = working_files(git, stored_line_ends=False), ignored_paths(git)
    project = Project(git, files)
    survey = Survey(
        project,
        local=Setup(Disk(), os.environ),
        clone=repository_only(View(project, git.root)),
        team=team_hosts(settings),
    )
    survey.explore([*files.paths, *ignored()], cwd)
    return survey


class _Plan:
    def __init__(self, start: Survey, scope: str) -> None:
        self._start = self._survey = start
        self._scope = scope
        self._edits: list[tuple[EditKind, Edit]] = []
        self._refusals: list[tuple[EditKind, Refusal]] = []
        self._omitted: set[tuple[str, int]] = set()
        self._added: Counter[Place] = Counter()

    def apply_until_stable(self, kind: EditKind) -> None:
        """One edit can allow another, so repeat until a second `fix` would find none."""
        before = self._survey
        while True:
            proposals = [p for p in kind.propose(self._survey) if is_within(p.path, self._scope)]
            edits = [p for p in proposals if isinstance(p, Edit) and self._is_in_scope(p)]
            secrets = {edit: list(self._secrets_shown(edit)) for edit in edits}
            printable = [edit for edit in edits if not secrets[edit]]
            self._survey, accepted, refusals = prove(self._survey, kind, printable)
            self._edits += ((kind, edit) for edit in accepted)
            if not accepted:
                break
        # Only the last round says what remains undone.
        self._omitted.update(*secrets.values())
        for refusal in {*refusals, *(p for p in proposals if isinstance(p, Refusal))}:
            self._refusals.append((kind, refusal._replace(line=self._line_on_disk(refusal))))
        for place in before.places if kind.adds_tokens else ():
            self._added[place] += self._survey.at(place).tokens - before.at(place).tokens

    def result(self, cwd: str, lang: Language) -> Fix:
        root, texts = self._start.root, self._survey.texts
        directory = shown(cwd, root)
        changes = {(shown(e.path, root), kind.name, e.what.say(lang)) for kind, e in self._edits}
        declined = (
            (shown(path, root), line, kind.name, reason.say(lang))
            for kind, (path, line, reason) in self._refusals
        )
        return Fix(
            root=root,
            directory=directory,
            scope=shown(self._scope, root),
            diff="".join(file_diff(shown(p, root), self._old(p), texts[p]) for p in sorted(texts)),
            changes=[Change(*change) for change in sorted(changes)],
            omitted=[Omitted(shown(path, root), line) for path, line in sorted(self._omitted)],
            savings=sorted(
                self._savings(),
                key=lambda s: (s.directory != directory, -s.saved_tokens, -s.added_tokens),
            ),
            declined=[Declined(*item) for item in sorted(declined)],
        )

    def _is_in_scope(self, edit: Edit) -> bool:
        return all(is_within(path, self._scope) for path in edit.texts)

    def _old(self, path: str) -> str | None:
        """None for a file that an edit creates. No kind may touch a file that is not editable."""
        if not os.path.lexists(path):
            return None
        text = self._start.editable_text(path)
        assert isinstance(text, str), path
        return text

    def _secrets_shown(self, edit: Edit) -> Iterator[tuple[str, int]]:
        for path, text in edit.texts.items():
            name = shown(path, self._start.root)
            if mask_name(name) != name:
                yield path, 1
            elif line := first_secret_shown(self._old(path) or "", text):
                yield path, line

    def _line_on_disk(self, refusal: Refusal) -> int:
        new = self._survey.texts.get(refusal.path)
        old = None if new is None else self._old(refusal.path)
        return line_before(old, new, refusal.line) if old and new else refusal.line

    def _savings(self) -> Iterator[Saving]:
        for place in (place for place in self._start.places if place.local):
            before, after, added = self._start.at(place), self._survey.at(place), self._added[place]
            if (saved := before.tokens + added - after.tokens) or added:
                yield Saving(
                    directory=shown(place.directory, self._start.root),
                    host=place.host,
                    saved_tokens=saved,
                    added_tokens=added,
                    estimated=is_estimate(before.host.vocabulary),
                )
