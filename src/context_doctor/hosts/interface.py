"""What every host takes and gives."""

import os
from collections.abc import Mapping
from typing import Protocol

from context_doctor.core.model import Context, Value
from context_doctor.core.tree import Tree, expand_home


class Setup(Value, frozen=True):
    """Where a host looks, and what the user asked for."""

    tree: Tree
    environ: Mapping[str, str]
    profile: str | None = None
    preset: str | None = None
    tools_files: tuple[str, ...] = ()
    probe_mcp: bool = False
    # Stock settings of the newest version, and nothing from the home or above the project root.
    repository_only: bool = False

    @property
    def home(self) -> str:
        variable = "USERPROFILE" if os.name == "nt" else "HOME"
        return os.path.abspath(self.environ.get(variable) or os.path.expanduser("~"))

    def folder(self, variable: str, default: str, *, tilde: bool) -> str:
        """The folder that a variable names; if it is blank, `default` in the user's home."""
        value = "" if self.repository_only else self.environ.get(variable, "")
        if not value.strip():
            return os.path.join(self.home, default)
        return expand_home(value, self.home) if tilde else os.path.abspath(value)


class Host(Protocol):
    """One reading of a host's files. It keeps what it parsed, so directories share the work."""

    def __init__(self, setup: Setup) -> None: ...

    def predict(self, cwd: str) -> Context:
        """The first request of a session started in `cwd`, a real path."""

    def landmarks(self) -> frozenset[str]:
        """Names of the entries that can make a directory's request differ from its parent's."""
