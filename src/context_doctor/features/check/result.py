"""What `check` reports. Paths are relative to the project root, so no machine shows in it."""

from context_doctor.core.model import Severity, Value


class Base(Value, frozen=True):
    ref: str
    commit: str | None  # Where the branch left `ref`. None before the first commit.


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


class Gap(Value, frozen=True):
    what: str
    why: str


class Verdict(Value, frozen=True):
    """Each list has what fails first, then the worst first."""

    passed: bool
    budget: int | None
    fail_on: Severity
    base: Base | None
    requests: list[Request]
    findings: list[Problem]
    unknown: list[Gap]
    version: int = 1
