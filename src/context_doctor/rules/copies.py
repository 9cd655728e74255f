"""Text that one request carries twice: word for word, edited, or edited until it disagrees."""

import os
from collections.abc import Iterator
from functools import lru_cache

from context_doctor.core.model import Finding, InstructionFile, Phrase, Severity, Value
from context_doctor.rules.passages import Copy, is_prose, passages
from context_doctor.rules.similarity import Index, Shingles, shingles, words
from context_doctor.rules.statements import Relation, prose_length, relate
from context_doctor.rules.twins import twin_finding, twins
from context_doctor.rules.wording import fingerprint, place, shown

REPEATS = ("duplicate-paragraph", "twin-files")  # The rules whose findings can get an edit.
_ALIKE = 0.6
_FEWEST_WORDS = 6
_FIELD_WORDS, _LABEL_WORDS, _LABEL_LENGTH = 2, 8, 120
_MOST_GROUPS = 8
_DIFFERENCES = {
    "negation": Phrase("one forbids what the other asks for", "一处肯定，另一处否定"),
    "number": Phrase("a number differs", "其中的数字不同"),
    "command": Phrase("a command differs", "其中的命令不同"),
}

Files = tuple[InstructionFile, ...]


class _Text(Value, frozen=True):
    copy: Copy
    key: str
    shingles: Shingles


class _Group:
    """The passages of some files, indexed once for all the directories that send them."""

    def __init__(self, files: Files) -> None:
        self.firsts: dict[str, _Text] = {}
        self.texts: list[tuple[_Text, tuple[float, _Text] | None]] = []  # With its nearest.
        self._index = Index()
        self._indexed: list[_Text] = []
        for file in files:
            for passage in passages(file.text, file.sent):
                first = self.firsts.get(passage.key)
                # Examples resemble each other on purpose: before and after, right and wrong.
                compared = not first and passage.block.kind != "code"
                own = shingles(passage.key) if compared else frozenset()
                text = _Text(Copy(file, passage.block), passage.key, own)
                self.texts.append((text, self.nearest(text)))
                if not first:
                    self.firsts[text.key] = text
                    self._index.add(own)
                    self._indexed.append(text)

    def nearest(self, text: _Text) -> tuple[float, _Text] | None:
        match = self._index.closest(text.shingles, _ALIKE)
        return (match[0], self._indexed[match[1]]) if match else None


_indexed = lru_cache(maxsize=32)(_Group)


def copies(files: Files, root: str) -> Iterator[Finding]:
    """Findings for repeated text. Each file is compared with those before it."""
    files = tuple(file for file in files if is_prose(file))
    groups: list[Files] = [(file,) for file in files[: _MOST_GROUPS - 1]]
    groups += [files[_MOST_GROUPS - 1 :]] if len(files) >= _MOST_GROUPS else []
    for stop in range(1, len(groups) + 1):
        yield from _in_last_group(tuple(groups[:stop]), root)


@lru_cache(maxsize=128)
def _in_last_group(groups: tuple[Files, ...], root: str) -> list[Finding]:
    *earlier, last = map(_indexed, groups)
    twin_of = twins([file for group in groups for file in group])
    found = [twin_finding(f, twin_of[f], root) for f in groups[-1] if f in twin_of]
    for text, near in last.texts:
        first = next(s.firsts[text.key] for s in (*earlier, last) if text.key in s.firsts)
        if first is not text:
            finding = _identical(text, first, root)
        elif matches := [m for m in (*(group.nearest(text) for group in earlier), near) if m]:
            finding = _edited(text, max(matches, key=lambda match: match[0])[1], root)
        else:
            continue
        # The twin-files finding covers what twins share, but not where they disagree.
        if finding and (text.copy.file not in twin_of or finding.rule == "conflicting-copy"):
            found.append(finding)
    return found


def _identical(text: _Text, first: _Text, root: str) -> Finding | None:
    if _is_label(text, first):
        return None
    where = place(first.copy.file.path, first.copy.block.line, root)
    condition = _when_to_remove(text, first, root)
    message = Phrase(
        f"This repeats {where} word for word. Remove it only if {condition.en}.",
        f"此段与 {where} 一字不差。只有{condition.zh}，才可删除。",
    )
    return _at(text, "duplicate-paragraph", message)


def _when_to_remove(text: _Text, kept: _Text, root: str) -> Phrase:
    """The conditions that the user must check. `advice.py` replaces them with a proven edit."""
    if text.copy.file.path == kept.copy.file.path:
        return Phrase("it means the same in both places", "两处含义相同")
    other = shown(kept.copy.file.path, root)
    return Phrase(
        f"it means the same in both places, and every agent that reads this file, in any clone, "
        f"also reads {other}",
        f"两处含义相同，且在任何克隆中，读取此文件的每个代理也都会读取 {other}",
    )


def _edited(text: _Text, other: _Text, root: str) -> Finding | None:
    relation = _relation(text, other)
    where = place(other.copy.file.path, other.copy.block.line, root)
    if relation == "parallel" or (relation == "same" and _is_label(text, other)):
        return None
    if relation == "same":
        condition = _when_to_remove(text, other, root)
        message = Phrase(
            f"This says nearly the same as {where}. "
            f"Merge it into that text only if {condition.en}.",
            f"此段与 {where} 几乎相同。只有{condition.zh}，才可并入该处。",
        )
        return _at(text, "edited-copy", message)
    difference = _DIFFERENCES[relation]
    message = Phrase(
        f"This is nearly the same as {where}, but {difference.en}, and the model gets both. "
        "Correct one, or say when each applies.",
        f"此段与 {where} 几乎相同，但{difference.zh}，而模型两段都会收到。"
        "请更正其一，或写明各自何时适用。",
    )
    return _at(text, "conflicting-copy", message)


def _relation(text: _Text, other: _Text) -> Relation:
    (file, block), (other_file, other_block) = text.copy, other.copy
    one_file = file.path == other_file.path
    if min(prose_length(text.key), prose_length(other.key)) < _FEWEST_WORDS:
        return "parallel"
    folder = os.path.basename(os.path.dirname(file.path))
    topic = words(" ".join((folder, *block.headings[-1:])))
    siblings = one_file and block.kind == other_block.kind == "item"
    return relate(
        text.key,
        other.key,
        topic=topic,
        siblings=siblings and block.headings == other_block.headings,
    )


def _is_label(text: _Text, other: _Text) -> bool:
    """Whether the repeat is a few words or one command, which each section may need for itself."""
    one_section = text.copy.block.headings == other.copy.block.headings
    return (
        text.copy.file.path == other.copy.file.path
        and len(text.key) < _LABEL_LENGTH
        and prose_length(text.key) <= (_FIELD_WORDS if one_section else _LABEL_WORDS)
    )


def _at(text: _Text, rule: str, message: Phrase) -> Finding:
    file, block = text.copy
    severity: Severity = "low" if rule == "edited-copy" else "medium"
    return Finding(rule, severity, message, file.path, block.line, subject=fingerprint(text.key))
