"""What the rules ask about the project's files and folders."""

import os
import re
from functools import lru_cache

from context_doctor.core.tree import Tree, chain, read_if_there


def entries(tree: Tree, folder: str) -> list[str]:
    try:
        return tree.entries(folder)
    except (OSError, ValueError):
        return []


def git_ignores(tree: Tree, path: str, root: str) -> bool:
    """Such a file is made by a build or by each developer. When in doubt, this says yes."""
    for folder in chain(root, os.path.dirname(path)):
        listing = read_if_there(tree, os.path.join(folder, ".gitignore"), 65_536)
        relative = "/" + path.removeprefix(os.path.join(folder, "")).replace(os.sep, "/") + "/"
        if any(_matches(relative, pattern) for pattern in _patterns(listing)):
            return True
    return False


@lru_cache(maxsize=64)
def _patterns(listing: str) -> list[str]:
    lines = (line.strip().strip("/").removeprefix("**/") for line in listing.split("\n"))
    return [line for line in lines if line and line[0] not in "#!"]


def _matches(relative: str, pattern: str) -> bool:
    # Compiling a glob is slow, and its longest plain part rules out nearly all of them.
    if max(re.split(r"[*?]+/?|\[[^][]*+]", pattern), key=len) not in relative:
        return False
    from fnmatch import fnmatchcase

    return fnmatchcase(relative, f"*/{pattern.replace('**/', '*')}/*")
