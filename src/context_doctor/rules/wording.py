"""How findings name places and show users' text."""

import os

from context_doctor.secrets import mask
from context_doctor.tree import is_within

_PREVIEW = 160


def shown(path: str, root: str) -> str:
    """Relative inside the project, so that a message is the same on every machine."""
    return os.path.relpath(path, root).replace(os.sep, "/") if is_within(path, root) else path


def preview(text: str) -> str:
    line = " ".join(mask(text).split())
    return line if len(line) <= _PREVIEW else line[: _PREVIEW - 1] + "…"


def digest(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode(errors="replace")).hexdigest()
