"""The edits that are accepted so far, the reasons against the others, and their result."""

import os
from collections import Counter
from collections.abc import Iterator

from context_doctor.core.model import Context, Language, Phrase, is_estimate
from context_doctor.core.secrets import mask_name
from context_doctor.core.tree import is_within
from context_doctor.features.fix.diff import file_diff, first_secret_shown, line_before
from context_doctor.features.fix.edit import Edit, EditKind, Refusal
from context_doctor.features.fix.project import EXCLUDED
from context_doctor.features.fix.proof import prove
from context_doctor.features.fix.result import Change, Declined, Fix, Omitted, Saving
from context_doctor.features.fix.survey import Place, Survey
from context_doctor.rules.wording import shown

OUT_OF_SCOPE = Phrase(
    "It is outside this directory: run fix at the project root.",
    "它不在当前目录内：请在项目根目录运行 fix。",
)


class Plan:
    def __init__(self, start: Survey, scope: str) -> None:
        self.start = self.survey = start
        self.scope = scope
        self._edits: list[tuple[EditKind, Edit]] = []
        self._refusals: list[tuple[EditKind, Refusal]] = []
        self._omitted: set[tuple[str, int]] = set()
        self._added: Counter[Place] = Counter()

    def apply_until_stable(self, kind: EditKind) -> None:
        """Apply a kind's edits until it proposes no more, since one edit can allow another."""
        before = self.survey
        while True:
            proposals = [p for p in kind.propose(self.survey) if is_within(p.path, self.scope)]
            edits = [p for p in proposals if isinstance(p, Edit) and self._is_in_scope(p)]
            secrets = {edit: list(self._secrets_shown(edit)) for edit in edits}
            printable = [edit for edit in edits if not secrets[edit]]
            self.survey, accepted, refusals = prove(self.survey, kind, printable)
            self._edits += ((kind, edit) for edit in accepted)
            if not accepted:
                break
        # Only the last round says what remains undone.
        self._omitted.update(*secrets.values())
        for refusal in {*refusals, *(p for p in proposals if isinstance(p, Refusal))}:
            self._refusals.append(
                (kind, refusal._replace(line=self.line_on_disk(refusal.path, refusal.line)))
            )
        for place in before.places if kind.adds_tokens else ():
            self._added[place] += self.survey.at(place).tokens - before.at(place).tokens

    def apply_once(self, kind: EditKind) -> list[Edit]:
        """Apply the edits that the user asked for, and return those that were accepted."""
        edits, refusals = [], []
        for proposal in kind.propose(self.survey):
            if isinstance(proposal, Refusal):
                refusals.append(proposal)
            elif not self._is_in_scope(proposal):
                refusals.append(Refusal(proposal.path, proposal.line, OUT_OF_SCOPE))
            elif any(map(self.start.project.is_excluded, proposal.texts)):  # Also a new file.
                refusals.append(Refusal(proposal.path, proposal.line, EXCLUDED))
            elif secrets := list(self._secrets_shown(proposal)):
                self._omitted.update(secrets)
            else:
                edits.append(proposal)
        after, accepted, refused = prove(self.survey, kind, edits)
        for path, line, reason in (*refusals, *refused):
            self._refusals.append((kind, Refusal(path, self.line_on_disk(path, line), reason)))
        self.survey = after
        self._edits += ((kind, edit) for edit in accepted)
        return accepted

    def result(self, cwd: str, lang: Language) -> Fix:
        root, texts = self.start.root, self.survey.texts
        directory = shown(cwd, root)
        changes = {(shown(e.path, root), kind.name, e.what.say(lang)) for kind, e in self._edits}
        declined = (
            (shown(path, root), line, kind.name, reason.say(lang))
            for kind, (path, line, reason) in self._refusals
        )
        return Fix(
            root=root,
            directory=directory,
            scope=shown(self.scope, root),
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
        return all(is_within(path, self.scope) for path in edit.texts)

    def _old(self, path: str) -> str | None:
        """The file's text before any edit. None for a file that an edit creates."""
        if not os.path.lexists(path):
            return None
        text = self.start.project.text(path)
        assert isinstance(text, str), path
        return text

    def _secrets_shown(self, edit: Edit) -> Iterator[tuple[str, int]]:
        for path, text in edit.texts.items():
            name = shown(path, self.start.root)
            if mask_name(name) != name:
                yield path, 1
            elif line := first_secret_shown(self._old(path) or "", text):
                yield path, line

    def line_on_disk(self, path: str, line: int) -> int:
        new = self.survey.texts.get(path)
        old = None if new is None else self._old(path)
        return line_before(old, new, line) if old and new else line

    def _savings(self) -> Iterator[Saving]:
        for place in (place for place in self.start.places if place.local):
            before, after, added = self.start.at(place), self.survey.at(place), self._added[place]
            if (saved := before.tokens + added - after.tokens) or added:
                yield Saving(
                    directory=shown(place.directory, self.start.root),
                    host=place.host,
                    saved_tokens=saved,
                    added_tokens=added,
                    estimated=is_estimate(before.host.vocabulary),
                    saved_bytes=_bytes(before) - _bytes(after),
                )


def _bytes(context: Context) -> int:
    return context.instructions.block_bytes + context.catalog.block_bytes
