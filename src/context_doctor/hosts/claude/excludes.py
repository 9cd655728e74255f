"""The globs of `claudeMdExcludes`, matched without backtracking: a repository can supply them."""

import os
import re
from fnmatch import fnmatchcase
from functools import lru_cache

_TOKEN = r"\*\*/?|\[[^\[\]]+\]|\{[^{},]*,[^{}]*\}|."


@lru_cache(maxsize=4096)
def matches(glob: str, path: str) -> bool:
    return len(path) in _ends(glob, path.replace(os.sep, "/"), {0})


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
