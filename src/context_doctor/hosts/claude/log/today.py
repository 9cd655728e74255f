"""Today's prediction for a session's directory: it knows the files and settings behind a log."""

import os
from contextlib import suppress
from functools import cached_property, lru_cache

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context, HostInfo
from context_doctor.core.tree import project_root
from context_doctor.hosts.claude.host import Claude
from context_doctor.hosts.interface import Setup


class Today:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.at = lru_cache(maxsize=64)(self._predict)

    @cached_property
    def _host(self) -> Claude:
        return Claude(self._setup)

    def _predict(self, cwd: str) -> Context:
        """Today's prediction for the directory. Empty if that is gone, or on another machine."""
        if os.path.isabs(cwd) and os.path.isdir(cwd):
            with suppress(InputError):
                return self._host.predict(cwd)
        root = project_root(self._setup.tree, cwd) if os.path.isabs(cwd) else cwd
        return Context(cwd, root, HostInfo("claude", "", vocabulary="estimate"))
