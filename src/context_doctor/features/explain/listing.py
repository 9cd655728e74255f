"""Lists the project's files while the first prediction is made."""

import os
from collections.abc import Callable
from contextlib import suppress

from context_doctor.core.errors import InputError
from context_doctor.repository.git import Git, is_repository


def begin_listing(git: Git) -> Callable[[], list[str]]:
    """Start listing the files that git does not ignore. If git fails, the disk is walked."""
    if not os.path.exists(os.path.join(git.root, ".git")):
        return list  # Without a repository, list nothing: this directory may be the home.
    listing = None
    if is_repository(git.root):
        with suppress(InputError):
            listing = git.begin("ls-files", "-z", "--cached", "--others", "--exclude-standard")

    def finish() -> list[str]:
        if listing:
            with suppress(InputError):
                return listing().split("\0")[:-1]
        from context_doctor.repository.sources import Folder

        return Folder(git.root).paths

    return finish
