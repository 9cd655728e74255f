"""Finds the file to which a change moved some lines, and whether a host can still get to it."""

import os
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cache, cached_property

from context_doctor.core.tree import kind_of
from context_doctor.features.check.comparison import Comparison
from context_doctor.features.check.texts import bare_words, statements, word_runs
from context_doctor.repository.hosts import mounted
from context_doctor.repository.sources import object_name

_DOCUMENTS = (".md", ".mdx", ".mdc", ".rst", ".txt")
_MOST_RUNS = 0.6  # Of a moved line's runs of words. The move may have rewritten its links.


class Destinations:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._after = comparison, comparison.after
        self.is_reachable = cache(self._is_reachable)
        self._loaded = cache(self._loaded_by)

    def of(self, line: str, source: str) -> str | None:
        """A file other than `source` that has gained the line, however it is wrapped."""
        for keys in ([tuple(bare_words(line))], word_runs(line)):
            votes = Counter(p for key in keys for p in self._gained.get(key, ()) if p != source)
            for path, number in votes.most_common(1):
                if number >= _MOST_RUNS * len(keys):
                    return path
        return None

    @cached_property
    def _gained(self) -> dict[Hashable, list[str]]:
        """Maps each added line, and each run of words in one, to the first files that gained it."""
        before, after = self._comparison.before, self._after
        found: dict[Hashable, list[str]] = {}
        # Of a document that no host opens, only what may have come from instructions is kept.
        edited = [p for p, data in before.view.opened.items() if after.view.opened.get(p) != data]
        wanted = {key for p in edited for key in _new_keys(after.text_of(p), before.text_of(p))}
        opened = set(after.view.opened)
        for path in sorted(set(map(after.view.real, self._candidates()))):
            keys = _new_keys(before.text_of(path), after.text_of(path))
            for key in keys if path in opened else keys & wanted:
                if len(paths := found.setdefault(key, [])) < 2:  # One may be the source.
                    paths.append(path)
        return found

    def _candidates(self) -> Iterator[str]:
        """The documents that may have changed."""
        old, new = self._comparison.before.view, self._after.view
        edited = [path for path, data in new.opened.items() if old.opened.get(path) != data]
        yield from (path for path in edited if path.endswith(_DOCUMENTS))
        # Git has no object for an unstaged edit, but the move usually leaves a link.
        named = _file_names(" ".join(map(self._after.text_of, edited)))
        for path in new.source.paths:
            if path.endswith(_DOCUMENTS):
                stored = object_name(new.source, path)
                same = stored and stored == object_name(old.source, path)
                if not same or path.rpartition("/")[2] in named:
                    yield mounted(path)

    def _is_reachable(self, host: str, path: str) -> bool:
        """Whether the model can still get to the file: the host loads it, or sent text names it."""
        loaded, skipped, named = self._loaded(host)
        folder = os.path.dirname(path)
        in_skill = any(
            os.path.join(f, "SKILL.md") in loaded for f in (folder, os.path.dirname(folder))
        )
        if path in loaded or in_skill:
            return True
        is_for_another = path in skipped or any(
            path in self._loaded(h)[0] for h in self._after.hosts
        )
        return not is_for_another and os.path.basename(path) in named

    def _loaded_by(self, host: str) -> tuple[set[str], set[str], set[str]]:
        """The files that the host loads or skips, and the file names in the text that it sends."""
        contexts = [r.context for start, r in self._after.requests.items() if start.host == host]
        files = {file for context in contexts for file in context.instructions.files}
        skills = {skill for catalog in {c.catalog for c in contexts} for skill in catalog.skills}
        left_out = {item for context in contexts for item in context.left_out}
        on_demand = {item.path for item in left_out if item.state == "hidden" and item.line}
        shadowed = {item.path for item in left_out if item.state == "shadowed"}
        loaded = {*(f.path for f in files), *(s.origin.path for s in skills), *on_demand}
        view = self._after.view
        return (
            {view.real(path) for path in loaded if path and kind_of(view, path)},
            {view.real(path) for path in shadowed if path},
            _file_names(" ".join({file.sent for file in files})),
        )


def _new_keys(old: str, new: str) -> set[Hashable]:
    """The search keys of the lines added in `new`: each whole line, and its runs of words."""
    known = set(old.split("\n"))
    lines = statements("\n".join(line for line in new.split("\n") if line not in known))
    return {*(tuple(bare_words(line)) for line in lines), *word_runs(" ".join(lines))}


def _file_names(text: str) -> set[str]:
    words = (word.rstrip(".") for word in re.findall(r"[\w.-]+", text))
    return {word for word in words if word.endswith(_DOCUMENTS)}
