"""What `install` or `uninstall` did."""

from typing import Literal, NamedTuple


class Change(NamedTuple):
    """One step of an install or uninstall: what was done to `path`, or that it was left alone."""

    kind: Literal["added", "updated", "current", "removed", "settings-removed", "foreign"]
    path: str
    profile: str | None = None
