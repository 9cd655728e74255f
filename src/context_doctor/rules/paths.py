"""What the rules ask about the project's files and folders."""

import os
import re
import sys
from collections.abc import Iterable
from functools import lru_cache

from context_doctor.core.tree import Tree, chain, kind_of, read_if_there


def git_ignores(tree: Tree, path: str, root: str) -> bool:
    """Whether a .gitignore covers the path. When in doubt, this says yes."""
    for folder in chain(root, os.path.dirname(path)):
        listing = read_if_there(tree, os.path.join(folder, ".gitignore"), 65_536)
        relative = "/" + path.removeprefix(os.path.join(folder, "")).replace(os.sep, "/") + "/"
        if any(_matches(relative, pattern) for pattern in _patterns(listing)):
            return True
    return False


def git_excludes(tree: Tree, path: str, root: str) -> bool:
    """Whether this clone's own list of ignored files has it."""
    listing = read_if_there(tree, os.path.join(root, ".git", "info", "exclude"), 65_536)
    relative = f"/{os.fsdecode(_git_name(path, root))}/"
    return any(_matches(relative, pattern) for pattern in _patterns(listing))


def git_holds(tree: Tree, path: str, root: str) -> bool:
    """Whether git's index has the file as it is on disk. When in doubt, this says no.

    An audit starts no program, so this looks for the entry itself: hash, flags, then the name.
    """
    import hashlib

    if (listing := _git_index(tree, root)) is None:
        return not git_ignores(tree, path, root)
    data, name = tree.read(path, tree.stat(path).size), re.escape(_git_name(path, root))
    blobs = (b"blob %d\0%b" % (len(text), text) for text in {data, data.replace(b"\r\n", b"\n")})
    hashes = (hashlib.new(kind, blob).digest() for blob in blobs for kind in ("sha1", "sha256"))
    return any(re.search(rb"(?s)%b.{2,4}%b\0" % (re.escape(h), name), listing) for h in hashes)


def git_tracks(tree: Tree, path: str, root: str) -> bool:
    """Whether git's index has the name, which follows its length. When in doubt, this says no."""
    if (listing := _git_index(tree, root)) is None:
        return not git_ignores(tree, path, root)
    name = _git_name(path, root)
    return b"%c%b\0" % (len(name) % 256, name) in listing


def tracked_paths(tree: Tree, root: str, parts: Iterable[str], limit: int) -> list[str] | None:
    """Those that hold one of `parts`. None without an index of whole names within `limit` bytes."""
    listing = _git_index(tree, root, limit + 1) or b""
    # Version 4 shortens the names, and a split index keeps them in another file.
    if len(listing) > limit or listing[4:8] not in (b"\0\0\0\2", b"\0\0\0\3"):
        return None
    if b"\0link\0" in listing:
        return None
    names = set()
    for part in map(os.fsencode, parts):
        end = 0
        while (at := listing.find(part, end)) >= 0 and (end := listing.find(b"\0", at)) >= 0:
            name = listing[listing.rfind(b"\0", 0, at) + 1 : end]
            names.add(name[1:] if name[0] == len(name) - 1 else name)  # It follows its length.
    return [os.path.normpath(os.path.join(root, os.fsdecode(name))) for name in sorted(names)]


def _git_index(tree: Tree, root: str, limit: int = sys.maxsize) -> bytes | None:
    """The bytes of git's index. None without a repository."""
    folder = os.path.join(root, ".git")
    if (link := read_if_there(tree, folder, 4_096)).startswith("gitdir:"):  # A linked work tree.
        folder = os.path.join(root, link.removeprefix("gitdir:").strip())
    if not kind_of(tree, os.path.join(folder, "HEAD")):
        return None
    index = os.path.join(folder, "index")
    return tree.read(index, min(tree.stat(index).size, limit)) if kind_of(tree, index) else b""


def _git_name(path: str, root: str) -> bytes:
    return os.fsencode(os.path.relpath(path, root).replace(os.sep, "/"))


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
