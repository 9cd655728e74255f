"""Claude Code's path patterns. A repository can supply them, so no match may backtrack."""

import os
import re
from collections import deque
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import lru_cache

from context_doctor.core.tree import is_within

_TOKEN = r"\*\*/?|\[[^\[\]]+\]|\{[^{},]*,[^{}]*\}|."
_MAX_ENTRIES = 1_000
_NOT_SEARCHED = (".git", "node_modules", ".venv")


@lru_cache(maxsize=4096)
def matches(glob: str, path: str) -> bool:
    path = path.replace(os.sep, "/")
    return all(text in path for text in _literals(glob)) and len(path) in _ends(glob, path, {0})


@lru_cache(maxsize=1024)
def _literals(glob: str) -> list[str]:
    """The glob's runs of plain text. Searching for these first rules out most paths quickly."""
    tokens = re.findall(_TOKEN, glob)
    return "".join("\0" if token[1:] or token in "*?" else token for token in tokens).split("\0")


def _ends(glob: str, path: str, starts: set[int]) -> set[int]:
    """Where in `path` a match can end, if it begins at one of `starts`."""
    for token in re.findall(_TOKEN, glob):
        if not starts:
            break
        later = range(min(starts), len(path) + 1)
        if token == "**":
            starts = set(later)
        elif token == "**/":
            starts = starts | {end for end in later[1:] if path[end - 1] == "/"}
        elif token == "*":
            starts = {end for at in starts for end in range(at, f"{path}/".index("/", at) + 1)}
        elif token[0] == "{" and token[1:]:
            starts = {end for part in token[1:-1].split(",") for end in _ends(part, path, starts)}
        else:
            starts = {at + 1 for at in starts if fnmatchcase(path[at : at + 1], token)}
    return starts


def covers(pattern: str, base: str, path: str) -> bool:
    """Whether a pattern in the style of .gitignore, kept in `base`, covers `path`."""
    if not is_within(path, base):
        return False
    glob, relative = _anchored(pattern), path[len(base) :].lstrip(os.sep)
    return matches(glob, relative) or matches(f"{glob}/**", relative)


def _anchored(pattern: str) -> str:
    """The pattern as a glob from its base. One without an inner slash matches at any depth."""
    glob = pattern.removeprefix("./").rstrip("/")
    return glob.lstrip("/") if "/" in glob else f"**/{glob}"


def covers_nothing(list_folder: Callable[[str], list[str]], pattern: str, base: str) -> bool:
    """Whether the pattern matches no file. False if the tree is too large to be sure."""
    if ".." in pattern or re.search(r"[!(\\]|\{[^}]*\{", pattern):  # Syntax that is not modelled.
        return False
    glob = _anchored(pattern.removesuffix("/**")).lower()
    start = re.match(r"(?:[^*?\[{/]+/)*", _anchored(pattern))
    queue, seen = deque([start[0] if start else ""]), 0
    while queue and seen < _MAX_ENTRIES:
        folder = queue.popleft()
        for name in list_folder(os.path.join(base, folder)):
            relative, seen = folder + name, seen + 1
            if matches(glob, relative.lower()) or matches(f"{glob}/**", relative.lower()):
                return False
            if name not in _NOT_SEARCHED:
                queue.append(f"{relative}/")
    return not queue
