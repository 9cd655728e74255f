"""Writes the difference between two texts as a patch for `git apply`."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from functools import lru_cache

from context_doctor.core.secrets.lines import secret_lines

_CONTEXT = 3
_NO_NEWLINE = "\n\\ No newline at end of file\n"

Hunk = list[tuple[str, int, int, int, int]]


def _lines_of(text: str) -> list[str]:
    """Split at LF only, as git does. `splitlines` would also split at a form feed or U+2028."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def first_secret_shown(old: str, new: str) -> int | None:
    """The line of `old` at which the first hunk that would print a secret starts."""
    in_old, in_new = secret_lines(old), secret_lines(new)
    for hunk in _hunks(old, new) if in_old or in_new else ():
        (_, a, _, b, _), (_, _, a_end, _, b_end) = hunk[0], hunk[-1]
        if in_old.intersection(range(a, a_end)) or in_new.intersection(range(b, b_end)):
            return a + 1
    return None


def file_diff(path: str, old: str | None, new: str) -> str:
    """One file's patch. `path` is git's, relative to the root. `old` is None for a new file."""
    a, b = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    before, after = _lines_of(old or ""), _lines_of(new)
    lines = (line for hunk in _hunks(old or "", new) for line in _hunk_lines(hunk, before, after))
    body = "".join(line if line.endswith("\n") else line + _NO_NEWLINE for line in lines)
    source = "new file mode 100644\n--- /dev/null" if old is None else f"--- {a}"
    return f"diff --git {a} {b}\n{source}\n+++ {b}\n{body}"


def line_before(old: str, new: str, line: int) -> int:
    """The number in `old` of a line of `new`."""
    shifts = (a - b for a, b, _ in _matcher(old, new).get_matching_blocks() if b < line)
    return line + [0, *shifts][-1]


@lru_cache(maxsize=256)
def _matcher(old: str, new: str) -> SequenceMatcher[str]:
    return _Matcher(_lines_of(old), _lines_of(new))


class _Matcher(SequenceMatcher[str]):
    """A faster `difflib` matcher, which anchors on lines that occur once in each text."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__()
        self._blocks = [Match(0, 0, 0)]
        a = b = 0
        for a_stop, b_stop in [*_landmarks(old, new), (len(old), len(new))]:
            if a < a_stop and b < b_stop:
                stretch = SequenceMatcher(None, old[a:a_stop], new[b:b_stop])
                for found in stretch.get_matching_blocks()[:-1]:
                    self._add(a + found.a, b + found.b, found.size)
            if a_stop < len(old):
                self._add(a_stop, b_stop, 1)
            a, b = a_stop + 1, b_stop + 1
        self._blocks = [*(m for m in self._blocks if m.size), Match(len(old), len(new), 0)]

    def get_matching_blocks(self) -> list[Match]:
        return self._blocks

    def _add(self, a: int, b: int, size: int) -> None:
        last = self._blocks[-1]
        if (last.a + last.size, last.b + last.size) == (a, b):
            self._blocks[-1] = last._replace(size=last.size + size)
        else:
            self._blocks.append(Match(a, b, size))


def _landmarks(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    in_old, in_new, last = Counter(old), Counter(new), -1
    positions = {line: b for b, line in enumerate(new)}
    for a, line in enumerate(old):
        if in_old[line] == in_new[line] == 1 and line.strip() and positions[line] > last:
            yield a, (last := positions[line])


def _hunks(old: str, new: str) -> Iterator[Hunk]:
    for group in _matcher(old, new).get_grouped_opcodes(_CONTEXT):
        yield list(group)


def _hunk_lines(hunk: Hunk, before: list[str], after: list[str]) -> Iterator[str]:
    yield f"@@ -{_span(hunk[0][1], hunk[-1][2])} +{_span(hunk[0][3], hunk[-1][4])} @@\n"
    for action, a, a_end, b, b_end in hunk:
        if action == "equal":
            yield from (f" {line}" for line in before[a:a_end])
        else:
            yield from (f"-{line}" for line in before[a:a_end])
            yield from (f"+{line}" for line in after[b:b_end])


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _quoted(path: str) -> str:
    """The path, quoted as git does if it has special characters."""
    if re.fullmatch(r"[\w./@+-]+", path):
        return path
    escaped = (
        c if c.isprintable() and c not in '"\\' else "".join(f"\\{b:03o}" for b in os.fsencode(c))
        for c in path
    )
    return f'"{"".join(escaped)}"'
