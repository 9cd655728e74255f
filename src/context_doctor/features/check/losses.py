"""Finds text that the repository still has, but that a host does not get because of the change."""

import os
import re
from collections.abc import Hashable, Iterator
from itertools import product
from typing import NamedTuple

from context_doctor.core.model import Context, LeftOut, State
from context_doctor.features.check.comparison import Comparison
from context_doctor.features.check.reading import Reading, Start
from context_doctor.features.check.texts import Texts, cut_offset, statements
from context_doctor.repository.hosts import ROOT

_CUT = ("truncated", "dropped")


class LostText(NamedTuple):
    path: str
    lines: list[int]  # Empty for a skill.
    left_out: LeftOut | None = None  # Why the host does not send the file, if it knows the file.
    kept_by: str | None = None  # Otherwise, a host that still gets it.


class _Unsent(NamedTuple):
    item: LeftOut
    text: str
    lines_above: int


class Losses:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._catalogs: set[Hashable] = set()

    def at(self, start: Start) -> Iterator[LostText]:
        pairs = {
            h: self._comparison.nearest(h, start.directory) for h in self._comparison.after.hosts
        }
        before, after = (side.context for side in pairs.pop(start.host))
        others = [pair.after.context for pair in pairs.values()]
        left_out = list(self._left_out(before, after, others))
        yield from left_out
        explained = {self._comparison.after.view.real(loss.path) for loss in left_out}
        yield from (loss for loss in _kept(before, after, others) if loss.path not in explained)
        key = start.host, before.catalog, after.catalog, *(other.catalog for other in others)
        if key not in self._catalogs:  # Once for all the directories that share these skills.
            self._catalogs.add(key)
            yield from _kept_skills(before, after, others)

    def _left_out(
        self, before: Context, after: Context, others: list[Context]
    ) -> Iterator[LostText]:
        """The lost lines in files, or ends of files, that the host finds and does not send."""
        was_sent, is_sent = _sent(before), _sent(after)
        was_unsent = Texts(part.text for part in _unsent(self._comparison.before, before))
        elsewhere = _sent(*others)

        def is_lost(line: str, state: State) -> bool:
            if state == "not-read":  # If another host gets the line, `_kept` reports it.
                return was_sent.has_line(line) and not elsewhere.has_line(line)
            if was_sent.has_line(line):
                return True
            if state == "hidden" or was_unsent.has_words(line):
                return False
            return state in _CUT or not elsewhere.has_line(line)  # New, maybe for another host.

        for item, text, lines_above in _unsent(self._comparison.after, after):
            unchanged = text in was_unsent.texts and was_sent.texts == is_sent.texts
            if unchanged or not item.path or self._is_excused(item, before, after):
                continue
            lines = [
                lines_above + number
                for line, number in statements(text).items()
                if is_lost(line, item.state) and not is_sent.has_words(line)
                if was_sent.has_line(line) or not self._stands_for(line, item.path, was_unsent)
            ]
            if lines:
                yield LostText(item.path, lines, left_out=item)

    def _stands_for(self, line: str, path: str, old: Texts) -> bool:
        """Whether the line links to a file that some of the lost text moved to, as after `fix`."""
        comparison = self._comparison
        names = (word for word in re.findall(r"[\w./-]+", line) if ".md" in word)
        for name, folder in product(names, (os.path.dirname(path), ROOT)):
            target = os.path.normpath(os.path.join(folder, name.rstrip(".")))
            known = statements(comparison.before.text_of(target))
            moved = statements(comparison.after.text_of(target)).keys() - known.keys()
            if target != path and any(map(old.has_line, moved)):
                return True
        return False

    def _is_excused(self, item: LeftOut, before: Context, after: Context) -> bool:
        comparison, path = self._comparison, item.path or ""
        if item.state == "hidden":  # A line of the file itself says that it loads on demand.
            return item.line is not None
        if item.state == "truncated":  # Longer paths in the message move the cut a little.
            same_room = after.instructions.block_bytes + 3 >= before.instructions.block_bytes
            renamed = comparison.has_renames(after)
            return renamed and same_room and _whole_texts(after) == _whole_texts(before)
        # An import may point to a file that is read when needed. `unsent-import` judges those.
        old_text = comparison.before.text_of(comparison.old_path(path))
        moved_whole = comparison.after.text_of(path) == old_text
        imports = (i.target for file in after.instructions.files for i in file.unsent_imports)
        return item.state == "not-read" and not moved_whole and path in imports


def _kept(before: Context, after: Context, others: list[Context]) -> Iterator[LostText]:
    """Lines that this host no longer gets, though another host does."""
    is_sent, elsewhere = _sent(after), _sent(*others)
    changed = (text for text in _sent(before).texts if others and text not in is_sent.texts)
    gone = {
        line
        for text in changed
        for line in statements(text)
        # Unrelated sections often have the same heading.
        if not line.startswith("#") and elsewhere.has_line(line)
        if not is_sent.has_words(line)
    }
    cut = {item.path for item in after.left_out if item.state in _CUT}
    for other in others:
        for file in other.instructions.files:
            if found := gone.intersection(statements(file.sent)) if gone else None:
                gone -= found
                numbers = statements(file.text)
                if cut.isdisjoint((file.path, file.real_path)):
                    lines = sorted(numbers.get(line, 1) for line in found)
                    yield LostText(file.real_path, lines, kept_by=other.host.name)


def _kept_skills(before: Context, after: Context, others: list[Context]) -> Iterator[LostText]:
    """Skills that this host no longer finds, though another host does."""
    known = {skill.name for skill in after.catalog.skills} | {item.name for item in after.left_out}
    descriptions = {skill.description for skill in after.catalog.skills}
    gone = {s.name for s in before.catalog.skills if s.description not in descriptions} - known
    for other in others:
        for skill in other.catalog.skills:
            if skill.name in gone and skill.origin.path and not skill.stock:
                gone.remove(skill.name)
                yield LostText(skill.origin.path, [], kept_by=other.host.name)


def _unsent(reading: Reading, context: Context) -> Iterator[_Unsent]:
    sent = {file.path: file for file in context.instructions.files}
    for item in context.left_out:
        if item.kind != "instruction" or not item.path or item.state == "duplicate":
            continue
        if item.path not in sent:
            yield _Unsent(item, reading.text_of(item.path), 0)
        elif item.state == "truncated":
            text, cut = sent[item.path].text, cut_offset(sent[item.path])
            yield _Unsent(item, text[cut:], text.count("\n", 0, cut))


def _sent(*contexts: Context) -> Texts:
    return Texts(file.sent for context in contexts for file in context.instructions.files)


def _whole_texts(context: Context) -> list[str]:
    return [file.text for file in context.instructions.files]
