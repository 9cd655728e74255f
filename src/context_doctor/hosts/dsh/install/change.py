"""What `install` or `uninstall` did."""

from typing import Literal, NamedTuple


class Change(NamedTuple):
    """One thing that was done to `path`, or found there and left."""

    kind: Literal["added", "updated", "current", "removed", "settings-removed", "foreign"]
    path: str
    profile: str | None = None
