"""Finds the directories in which a request can differ from the one in the directory above."""

import os
from collections.abc import Iterable, Iterator

# The name of a made-up subdirectory, which stands for any that has no agent files.
PLAIN_FOLDER = "context-doctor-probe"


def distinct_directories(root: str, paths: Iterable[str], landmarks: Iterable[str]) -> set[str]:
    """`root`, and each directory of git's `paths` that holds an entry named as a landmark."""
    listing = "\0/".join(["", *paths, ""])
    holders = {holder for name in landmarks for holder in _holders(listing, name)}
    return {root, *(os.path.normpath(os.path.join(root, holder)) for holder in holders)}


def _holders(listing: str, name: str) -> Iterator[str]:
    """The directories with an entry of this name.

    One search of the listing beats a loop over paths.
    """
    needle, at = f"/{name}", 0
    while (at := listing.find(needle, at + 1)) > 0:
        if listing[at + len(needle)] in "/\0":
            yield listing[listing.rfind("\0", 0, at) + 2 : at]
