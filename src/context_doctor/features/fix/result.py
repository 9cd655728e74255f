"""What `fix` reports. Paths are relative to the project root, as they are in the diff."""

from context_doctor.core.model import Value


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
    """How each request of one host, started in one directory on this machine, will change."""

    directory: str
    host: str
    saved_tokens: int  # By the cuts. Below 0 where they let in text that a budget had cut.
    added_tokens: int  # By the skills that are listed once they are repaired.
    estimated: bool


class Fix(Value, frozen=True):
    root: str
    directory: str  # The one that was asked about.
    scope: str  # The one outside which no file is edited.
    diff: str
    changes: list[Change]
    omitted: list[Omitted]
    savings: list[Saving]  # Those of `directory` first, then the largest; none is all zeros.
    declined: list[Declined]
    version: int = 1
