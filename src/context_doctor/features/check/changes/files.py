"""What changed in one instruction file, as one host gets it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from context_doctor.core.model import Context, InstructionFile
from context_doctor.core.secrets import find_secrets
from context_doctor.edits.moves.signs import has_hard_rule
from context_doctor.features.check.changes.destinations import Destinations
from context_doctor.features.check.changes.sections import (
    Rewordings,
    SectionDiff,
    changed_sections,
    keeps_force,
)
from context_doctor.features.check.comparison import Comparison
from context_doctor.features.check.result import Action, Change, Gone, Why
from context_doctor.features.check.texts import Texts, cut_offset, statements
from context_doctor.repository.hosts import ROOT
from context_doctor.rules.wording import preview, shown

_MOST_COMPARED = 2**20  # In bytes.


class FilePair(NamedTuple):
    """A file before and after the change. A side is None if its request lacks the file."""

    before: InstructionFile | None
    after: InstructionFile | None

    @property
    def path(self) -> str:
        return next(file.real_path for file in (self.after, self.before) if file)

    @property
    def tokens(self) -> int:
        return (self.after.tokens if self.after else 0) - (self.before.tokens if self.before else 0)

    @property
    def is_too_large(self) -> bool:
        return any(file.sent_bytes > _MOST_COMPARED for file in self if file)


def changed_files(comparison: Comparison, before: Context, after: Context) -> Iterator[FilePair]:
    old: dict[str, list[InstructionFile]] = {}
    for file in before.instructions.files:  # A link can have one file sent twice.
        old.setdefault(file.real_path, []).append(file)
    for file in after.instructions.files:
        twins = old.get(comparison.old_path(file.real_path)) or old.get(file.real_path)
        was = twins.pop(0) if twins else None
        if not was or (was.sent, was.real_path) != (file.sent, file.real_path):
            yield FilePair(was, file)
    yield from (FilePair(file, None) for files in old.values() for file in files)


class FileChange:
    """The change to one file.

    `context` is today's request in the first directory that it affects.
    """

    def __init__(
        self, comparison: Comparison, destinations: Destinations, pair: FilePair, context: Context
    ) -> None:
        self._comparison, self._destinations = comparison, destinations
        self._pair, self._context, self._host = pair, context, context.host.name
        self._path = shown(pair.path, ROOT)
        self._old, self._new = ("", "") if pair.is_too_large else map(_whole_words_sent, pair)
        self._diffs = list(changed_sections(self._old, self._new, context.host.vocabulary))
        self._written = Texts([comparison.after.text_of(pair.path)])
        self._moves = {
            line: destination
            for diff in self._diffs
            for line in diff.missing
            if (destination := destinations.of(line, pair.path))
        }

    def changes(self) -> Iterator[Change]:
        """The file's change, then its sections'.

        An added or removed file lists only moved sections, and none if all went to one file.
        """
        before, after = self._pair
        action = self._action()
        source = before.real_path if before and before.real_path != self._pair.path else None
        old_name = source and shown(source, ROOT)
        file = Change(
            "file", action, self._path, {self._host: self._pair.tokens}, old_name=old_name
        )
        diffs = self._diffs if action not in ("cut", "sent") else ()
        if not (before and after):
            diffs = [diff for diff in diffs if diff.missing]
        sections = list(map(self._section, diffs))
        places = {section.moved_to for section in sections}
        if action == "removed" and len(sections) > 1 and len(places) == 1 and None not in places:
            yield replace(file, action="moved", moved_to=places.pop())
            return
        yield file
        yield from (s for s in sections if (before and after) or s.action == "moved")

    def _action(self) -> Action:
        before, after = self._pair
        if not after:
            return "unsent" if self._written.texts[0] else "removed"
        if not before:
            return "sent" if self._comparison.before.text_of(after.real_path) else "added"
        if before.sent == after.sent:
            return "renamed"
        if before.text != after.text:
            return "edited"
        return "cut" if after.sent_bytes < before.sent_bytes else "sent"

    def _section(self, diff: SectionDiff) -> Change:
        before, after = diff.before, diff.after
        section = after or before
        assert section
        action: Action = "edited" if before and after else "added" if after else "removed"
        old_name = preview(before.heading) if before and before.heading != section.heading else None
        votes = Counter(self._moves[line] for line in diff.missing if line in self._moves)
        moved_to = None
        if votes and votes.total() * 2 >= len(diff.missing):
            action, moved_to = "moved", shown(votes.most_common(1)[0][0], ROOT)
        elif diff.reordered:
            action, moved_to = "moved", self._path
        elif old_name is not None:
            action = "renamed"
        elif diff.missing and all(map(self._written.has_words, diff.missing)):
            action = "cut"
        return Change(
            "section",
            action,
            self._path,
            {self._host: diff.tokens},
            name=preview(section.heading),
            line=after.line if after else None,
            old_name=old_name,
            moved_to=moved_to,
        )

    def gone(self) -> Iterator[Gone]:
        """For each section, the lines that reached the host at the base and no longer can."""
        is_sent = Texts(file.sent for file in self._context.instructions.files)
        rewordings = Rewordings(self._old, self._new)
        for diff in self._diffs:
            by_cause: dict[tuple[Why, str | None], list[str]] = {}
            for line in diff.missing:
                if not is_sent.has_words(line) and (cause := self._why_gone(line, rewordings)):
                    by_cause.setdefault(cause, []).append(line)
            for (why, moved_to), lines in by_cause.items():
                assert diff.before
                example = next(filter(has_hard_rule, lines), lines[0])
                # A line alone may not look like a secret, as in the middle of a private key.
                has_secret = bool(find_secrets(diff.before.text))
                now = rewordings.of(example)[0] if why == "weakened" and not has_secret else None
                yield Gone(
                    "text",
                    why,
                    self._path,
                    name=preview(diff.before.heading),
                    hosts=[self._host],
                    lines=len(lines),
                    example=None if has_secret else preview(example),
                    has_rule=has_hard_rule(example),
                    moved_to=moved_to,
                    now=now and preview(now),
                )

    def _why_gone(self, line: str, rewordings: Rewordings) -> tuple[Why, str | None] | None:
        if destination := self._moves.get(line):
            reachable = self._destinations.is_reachable(self._host, destination)
            return None if reachable else ("moved", shown(destination, ROOT))
        if self._written.has_words(line):
            on_demand = any(
                item.state == "hidden" and item.line and item.path == self._pair.path
                for item in self._context.left_out
            )
            return None if on_demand else ("unsent", None)
        if not (matches := rewordings.of(line)):
            return "deleted", None
        return None if any(keeps_force(line, new) for new in matches) else ("weakened", None)


def _whole_words_sent(file: InstructionFile | None) -> str:
    """The text sent, less a word that the host cuts in half, which would look like an edit."""
    if not file:
        return ""
    is_cut = file.text.startswith(file.sent.removeprefix("\ufeff").rstrip("\ufffd"))
    return file.text[: cut_offset(file)] if is_cut else file.sent


def first_new_line(comparison: Comparison, path: str, start: int = 1) -> int | None:
    """The first added line at or after `start`, else the file's first added line."""
    known = statements(comparison.before.text_of(comparison.old_path(path)))
    new = [n for line, n in statements(comparison.after.text_of(path)).items() if line not in known]
    return next((n for n in new if n >= start), min(new, default=None))
