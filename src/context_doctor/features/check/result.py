"""What `check` reports. Paths are relative to the project root, so no machine shows in it."""

from typing import Literal

from context_doctor.core.model import Severity, State, Value
from context_doctor.core.settings import FILE_NAME

# "sent" and "unsent": the file stays as it is in the repository, and a host sends more of
# it, or none. "cut": a host's own budget takes it.
Action = Literal["added", "removed", "edited", "renamed", "moved", "sent", "unsent", "cut"]
# "weakened": a line is still there, but without its "must" or "never", or with the opposite sense.
Why = Literal["deleted", "weakened", "moved", "unsent"]


class Base(Value, frozen=True):
    ref: str
    commit: str | None  # Where the branch left `ref`. None before the first commit.


class Place(Value, frozen=True):
    path: str
    line: int


class Cause(Value, frozen=True):
    """A part of a request's change. "other" is the host's own text, such as file headers."""

    kind: Literal["file", "skills", "tools", "other"]
    tokens: int
    path: str | None = None


class Request(Value, frozen=True):
    """What the repository adds to each request of one host, started in one directory."""

    directory: str
    host: str
    tokens: int
    change: int | None  # Since the base.
    estimated: bool
    heaviest: str | None  # The file that adds the most.
    over_budget: bool
    fails: bool
    renamed_from: str | None = None  # The directory at the base that `change` compares with.
    budget: int | None = None  # The one that applies in this directory.
    causes: tuple[Cause, ...] = ()  # They add up to `change`.
    grew_at: Place | None = None  # If it fails against a base: a line that the change wrote.


class Change(Value, frozen=True):
    """Something that differs from the base, once for all the directories and hosts that have it."""

    kind: Literal["file", "section", "skill", "server"]
    action: Action
    path: str | None
    tokens: dict[str, int]  # By host. A section's tokens are also in its file's.
    name: str | None = None  # A heading, or the name of a skill or server.
    line: int | None = None
    old_name: str | None = None
    moved_to: str | None = None
    directories: int = 0


class Gone(Value, frozen=True):
    """Lines of one section, or a skill, that reached some hosts at the base and no longer do."""

    kind: Literal["text", "skill"]
    why: Why
    path: str | None
    name: str  # The heading, or the skill's name.
    hosts: list[str]
    lines: int = 0
    example: str | None = None  # A masked preview of one line, a hard rule if there is one.
    has_rule: bool = False  # Whether that line says "must", "never" or the like.
    moved_to: str | None = None
    directory: str = "."  # The first in which it is gone.
    now: str | None = None  # A masked preview of what a weakened `example` has become.


class Loosened(Value, frozen=True):
    """A change to the settings, or an ignore comment, that makes the check less strict."""

    kind: Literal["budget", "fail-on", "disable", "hosts", "exclude", "tools", "ignore"]
    name: str | None = None  # The directory pattern, rule, host or tool list.
    before: int | str | None = None
    after: int | str | None = None
    directories_over: int = 0  # Those that are over the budget of the base.
    path: str = FILE_NAME
    line: int | None = None


class OnHost(Value, frozen=True):
    """A shared finding as one host has it."""

    host: str
    severity: Severity
    text: str
    directory: str


class Problem(Value, frozen=True):
    """A finding, once for all the directories and hosts that have it."""

    severity: Severity
    rule: str
    title: str
    text: str
    path: str | None
    line: int | None
    saves_tokens: int
    directory: str  # Where it is worst.
    hosts: list[str]
    new: bool | None  # None without a base.
    fails: bool
    differs: tuple[OnHost, ...] = ()  # The hosts that have other figures, or have it elsewhere.


class Gap(Value, frozen=True):
    what: str
    why: str


class SectionCost(Value, frozen=True):
    heading: str  # Empty for the text before the first heading.
    level: int
    line: int
    tokens: int  # Without its subsections.


class FileCost(Value, frozen=True):
    """An instruction file as it is written, whatever a host sends of it."""

    path: str
    tokens: int  # The sum of its sections.
    sections: list[SectionCost]


class FileUse(Value, frozen=True):
    """What one directory's request carries of a file."""

    path: str
    tokens: int
    state: Literal["sent"] | State = "sent"
    cut_line: int | None = None  # Of a truncated or dropped file: the first line not sent whole.
    lost_tokens: int = 0
    reason: str | None = None
    on_demand: bool = False  # A rule that joins a session when it reads a matching file.


class ItemCost(Value, frozen=True):
    """A skill's line in the catalog, or an MCP server."""

    name: str
    path: str | None
    tokens: int


class DirectoryCost(Value, frozen=True):
    """`tokens` is the sum of the files, `skill_tokens`, the servers and `other_tokens`."""

    directory: str
    parent: str | None  # The nearest listed directory above it.
    tokens: int
    files: list[FileUse]  # Those sent, in load order, then those left out.
    catalog: int  # An index into `HostBreakdown.catalogs`.
    skill_tokens: int
    servers: list[ItemCost]
    other_tokens: int  # The host's text around these, and the effect of its settings. Can be < 0.


class HostBreakdown(Value, frozen=True):
    host: str
    directories: list[DirectoryCost]  # One for each of the host's requests; parents come first.
    files: list[FileCost]
    catalogs: list[list[ItemCost]]


class Verdict(Value, frozen=True):
    """The result of `check`. Each list has its failures first, then the rest by severity."""

    passed: bool
    budget: int | None
    fail_on: Severity
    base: Base | None
    requests: list[Request]
    findings: list[Problem]
    unknown: list[Gap]
    version: int = 1
    changes: tuple[Change, ...] = ()
    gone: tuple[Gone, ...] = ()
    loosened: tuple[Loosened, ...] = ()
    other_hosts: tuple[str, ...] = ()  # Not checked, though the repository has files for them.
    unmatched_patterns: tuple[str, ...] = ()  # In `exclude` or `budgets`.
    breakdown: list[HostBreakdown] | None = None  # Only if asked for.
