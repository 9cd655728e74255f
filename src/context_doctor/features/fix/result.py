"""What `fix` reports. Paths are relative to the project root, as they are in the diff."""

from typing import Literal

from context_doctor.core.model import Value
from context_doctor.features.audit.switches import Switch


class Change(Value, frozen=True):
    path: str
    kind: str
    text: str


class Omitted(Value, frozen=True):
    """An edit that is left out of the diff, since a hunk would print a secret."""

    path: str
    line: int


class Declined(Value, frozen=True):
    """An edit that the audit may suggest, but that could not be proven safe."""

    path: str
    line: int
    kind: str
    reason: str


class Saving(Value, frozen=True):
    """The change in the requests of one host in one directory, on this machine."""

    directory: str
    host: str
    saved_tokens: int  # By the cuts. Below 0 where they let in text that a budget had cut.
    added_tokens: int  # By the skills that are listed once they are repaired.
    estimated: bool
    saved_bytes: int  # Of the instructions and the catalog, by all edits. Exact on every host.


class Moved(Value, frozen=True):
    """A section that is now in a linked file."""

    section: str  # FILE#HEADING, as `--move` takes it.
    line: int
    to: str
    kind: Literal["reference", "mixed", "rules"]
    saved_tokens: int  # In a request that had the section, by the chosen host's count.


class Blocker(Value, frozen=True):
    """A part of the request that keeps it above the target."""

    name: str
    tokens: int
    reason: str


class Target(Value, frozen=True):
    """What the repository adds to a request of `host` in the directory that was asked about."""

    host: str
    tokens: int  # To reach.
    before: int
    after: int
    reached: bool  # It is at or under `tokens`, and no budget cuts a file.
    estimated: bool
    restored: list[str]  # The files that a budget dropped or cut, and that are now sent whole.
    still_cut: list[str]
    blockers: list[Blocker]  # Largest first. Empty if the target is reached.


class Fix(Value, frozen=True):
    root: str
    directory: str  # The one that was asked about.
    scope: str  # The one outside which no file is edited.
    diff: str
    changes: list[Change]
    omitted: list[Omitted]
    savings: list[Saving]  # Those of `directory` first, then the largest; none is all zeros.
    declined: list[Declined]
    moves: tuple[Moved, ...] = ()
    target: Target | None = None
    settings: tuple[Switch, ...] = ()  # With a target: the largest savings in a host's config.
    version: int = 1
