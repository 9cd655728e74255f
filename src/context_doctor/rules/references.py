"""Paths in instructions that lead nowhere, so the model searches for them or makes them up."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from context_doctor.model import Finding, InstructionFile, Phrase
from context_doctor.rules.passages import sent_blocks
from context_doctor.rules.similarity import words
from context_doctor.rules.wording import preview
from context_doctor.tree import Tree, chain, is_within, kind_of

_LINK_OR_CODE = r"\]\(([^\s()#?]++)[^\s()]*+\)|`([^`]++)`"
_NOT_IN_A_PATH = frozenset(" \t*?<>{}$%:|\\=,;'\"!…")
_NOT_YET_OR_NO_MORE = frozenset(
    "create creates created add write writes written save saved generate generates generated "
    "output copy optional if example eg g like removed deleted legacy old former formerly "
    "no not never".split()
)
_NOT_YET_OR_NO_MORE_ZH = (
    "创建",
    "新建",
    "新增",
    "生成",
    "写入",
    "输出",
    "如",
    "若",
    "删除",
    "旧",
    "不",
    "禁止",
)


class _Reference(NamedTuple):
    line: int
    target: str
    is_link: bool
    sentence: str


def missing_references(tree: Tree, file: InstructionFile, root: str) -> Iterator[Finding]:
    if file.scope == "global" or not is_within(file.path, root):
        return  # Its paths are those of any project.
    bases = chain(root, os.path.dirname(file.path))[::-1]
    if is_within(file.real_path, root):
        bases = list(dict.fromkeys([*bases, os.path.dirname(file.real_path)]))
    for reference in _references(file.text, file.sent):
        if _is_missing(tree, reference, bases, root):
            target = preview(reference.target)
            text = Phrase(
                f"{target} does not exist. Correct the path, or remove the reference.",
                f"{target} 不存在。请更正路径，或删除这处引用。",
            )
            yield Finding("missing-reference", "low", text, file.path, reference.line, 0, target)


@lru_cache(maxsize=1024)
def _references(text: str, sent: str) -> tuple[_Reference, ...]:
    found: dict[str, _Reference] = {}
    for block in sent_blocks(text, sent):
        if block.kind not in ("paragraph", "item", "table", "quote") or "```" in block.text:
            continue
        for number, line in enumerate(block.text.split("\n"), block.line):
            for link, code in re.findall(_LINK_OR_CODE, line):
                target = link or code
                if _is_path(target) and (link or ("/" in code and _names_a_file(code))):
                    found.setdefault(target, _Reference(number, target, bool(link), line))
    return tuple(found.values())


def _is_path(target: str) -> bool:
    return _NOT_IN_A_PATH.isdisjoint(target) and target[0] not in "/~@-" and "..." not in target


def _names_a_file(target: str) -> bool:
    return os.path.splitext(target)[1][1:].isalpha()


def _is_missing(tree: Tree, reference: _Reference, bases: list[str], root: str) -> bool:
    paths = []
    for base in bases:
        paths.append(os.path.normpath(os.path.join(base, reference.target)))
        if kind_of(tree, paths[-1]) or not is_within(paths[-1], root):
            return False
    if not reference.is_link:
        # Without its folder, it may be relative to some other place that the text implies.
        paths = [path for path in paths if kind_of(tree, os.path.dirname(path))]
        if _may_be_absent(reference.sentence):
            return False
    return bool(paths) and not any(_git_ignores(tree, path, root) for path in paths)


def _may_be_absent(sentence: str) -> bool:
    prose = re.sub(_LINK_OR_CODE, " ", sentence)
    return not _NOT_YET_OR_NO_MORE.isdisjoint(words(prose)) or any(
        word in prose for word in _NOT_YET_OR_NO_MORE_ZH
    )


def _git_ignores(tree: Tree, path: str, root: str) -> bool:
    """Such a file is made by a build or by each developer. When in doubt, this says yes."""
    from fnmatch import fnmatchcase

    for folder in chain(root, os.path.dirname(path)):
        listing = os.path.join(folder, ".gitignore")
        if kind_of(tree, listing) != "file":
            continue
        relative = "/" + os.path.relpath(path, folder).replace(os.sep, "/") + "/"
        for line in tree.read(listing, 65_536).decode("utf-8-sig", "replace").splitlines():
            pattern = line.strip().strip("/").removeprefix("**/")
            if pattern and pattern[0] not in "#!" and fnmatchcase(relative, f"*/{pattern}/*"):
                return True
    return False
