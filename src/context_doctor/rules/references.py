"""Paths in instructions that lead nowhere, so the model searches for them or makes them up."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, takewhile

from context_doctor.core.model import Finding, InstructionFile, Phrase, Value
from context_doctor.core.tree import Tree, chain, entries, is_within, kind_of
from context_doctor.rules.passages import sent_blocks
from context_doctor.rules.paths import git_ignores
from context_doctor.rules.wording import preview

_LINK_OR_CODE = r"\]\(([^\s()#?]++)[^\s()]*+\)|`([^`]++)`"
_NOT_IN_A_PATH = frozenset(" \t*?<>{}[]$:|\\=,;'\"!…")
_PLACEHOLDER = (
    r"\.\.\.|(?i:xx|nnn|yyyy|x\.y|path/to|\b(?:foo|bar|my|your)\b|name_?here)|\b(?:My|Your)[A-Z]"
)
_TOOL_FOLDER = r"(?:\./)?\.(?!github/)\w"  # Such as `.cache/`, which a tool fills as it is used.
# A sentence with one of these may name a file that is yet to be made, is meant to be gone,
# or belongs to another project.
_MAY_BE_ABSENT = (
    r"(?i)\b(?:creat|add|writ|sav|generat|output|cop[yi]|optional|if\b|example|e\.g|like\b|remov"
    r"|delet|legacy|old\b|former|not?\b|never|(?:that|other|their) repo|upstream)|n't"
    r"|创建|新建|新增|生成|写入|输出|如|若|删除|旧|不|禁止|上游|该仓库"
)
_PATH_LIKE = r"(?<![\w.@-])[\w.@-]*+(?:/[\w.@-]*+)++|(?<=`)[\w.@-]++(?=`)"
_MOST_FOLDERS = 50  # Of those that the text around one reference names.
_MANY, _NEARLY_ALL = 5, 0.75
_MOST_JUDGED = 100  # In one file: each takes several look-ups.


class _Reference(Value, frozen=True):
    line: int
    target: str
    is_link: bool
    sentence: str


def missing_references(tree: Tree, file: InstructionFile, root: str) -> Iterator[Finding]:
    if file.scope == "global" or not is_within(file.path, root):
        return  # Its paths are those of any project.
    bases = chain(root, os.path.dirname(file.path))[::-1]
    if file.real_path != file.path and is_within(file.real_path, root):
        bases.append(os.path.dirname(file.real_path))
    references = _references(file.text, file.sent)
    absent = [r for r in references if not _is_under_any(tree, bases, r.target)]
    if len(absent) >= _MANY and len(absent) > _NEARLY_ALL * len(references):
        return  # The file describes a tree that is not here: a sparse checkout, or a template.
    for reference in absent[:_MOST_JUDGED]:
        if _is_stale(tree, reference, bases, root) and not _is_under_any(
            tree, _folders_named_near(reference, file, bases, root), reference.target
        ):
            target = preview(reference.target)
            text = Phrase(
                f"{target} does not exist. Correct the path, or remove it if the file is gone.",
                f"{target} 不存在。请更正路径；若文件已删除，请去掉这个路径。",
            )
            line = reference.line
            yield Finding("missing-reference", "low", text, file.path, line, subject=target)


@lru_cache(maxsize=128)
def _references(text: str, sent: str) -> tuple[_Reference, ...]:
    found: dict[str, _Reference] = {}
    for block in (b for b in sent_blocks(text, sent) if "`" in b.text or "](" in b.text):
        if block.kind not in ("paragraph", "item", "table", "quote") or "```" in block.text:
            continue
        for number, line in enumerate(block.text.split("\n"), block.line):
            for match in re.finditer(_LINK_OR_CODE, line):
                target, is_link = match[1] or match[2], bool(match[1])
                if (is_link or _is_file_in_folder(target)) and _is_relative_path(target):
                    around = line[max(0, match.start() - 200) : match.end() + 200]
                    found.setdefault(target, _Reference(number, target, is_link, around))
    return tuple(found.values())


def _folders_named_near(
    reference: _Reference, file: InstructionFile, bases: list[str], root: str
) -> Iterator[str]:
    """Prose may give a path from a folder that its block, section or headings name."""
    if reference.is_link:
        return
    blocks = sent_blocks(file.text, file.sent)
    own = bisect_right(blocks, reference.line, key=lambda block: block.line) - 1
    earlier = takewhile(lambda block: block.kind != "heading", reversed(blocks[:own]))
    texts = [blocks[own].text, *blocks[own].headings, *(block.text for block in earlier)]
    names = (match[0] for text in texts for match in re.finditer(_PATH_LIKE, text, re.ASCII))
    for name in islice(names, _MOST_FOLDERS):
        folders = (os.path.normpath(os.path.join(base, name.rstrip("./"))) for base in bases)
        yield from (folder for folder in folders if is_within(folder, root))


def _is_relative_path(target: str) -> bool:
    return _NOT_IN_A_PATH.isdisjoint(target) and target[0] not in "/~@-" and "%" not in target


def _is_file_in_folder(code: str) -> bool:
    """Whether it has both a folder and an extension. Anything less may not be a path."""
    return "/" in code.removeprefix("./") and os.path.splitext(code)[1][1:].isalpha()


def _is_under_any(tree: Tree, bases: Iterable[str], target: str) -> bool:
    return any(kind_of(tree, os.path.normpath(os.path.join(base, target))) for base in bases)


def _is_stale(tree: Tree, reference: _Reference, bases: list[str], root: str) -> bool:
    paths = [os.path.normpath(os.path.join(base, reference.target)) for base in bases]
    if not is_within(paths[0], root) or re.search(_PLACEHOLDER, reference.target):
        return False
    paths = [path for path in paths if is_within(path, root)]
    if not reference.is_link:
        # Prose gives paths from wherever the reader is thought to be, so ask for more evidence.
        paths = [path for path in paths if _has_kin(tree, path)]
        if not paths or re.search(_MAY_BE_ABSENT, re.sub(_LINK_OR_CODE, " ", reference.sentence)):
            return False
        if re.match(_TOOL_FOLDER, reference.target):
            return False
        parts = (os.path.join(root, name) for name in entries(tree, root))
        if _is_under_any(tree, parts, reference.target):
            return False
    return not any(git_ignores(tree, path, root) for path in paths)


def _has_kin(tree: Tree, path: str) -> bool:
    """Whether the path's folder exists, and holds files with the same extension."""
    extension = os.path.splitext(path)[1]
    return any(name.endswith(extension) for name in entries(tree, os.path.dirname(path)))
