"""The project's files, and what each host sends in each of its directories."""

import os
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context
from context_doctor.hosts import DEFAULT_HOST, HOSTS, open_host
from context_doctor.hosts.interface import Host, Setup
from context_doctor.repository.directories import distinct_directories
from context_doctor.repository.hosts import ROOT, repository_only


class Project:
    """A project's files and its requests, each predicted when first needed."""

    def __init__(
        self, setup: Setup, *, cwd: str, root: str, host: str, paths: Callable[[], list[str]]
    ) -> None:
        """`host` may be "all". `paths` gives the project's files as git names them."""
        self.cwd, self.root, self.tree, self.home = cwd, root, setup.tree, setup.home
        self.hosts = list(HOSTS) if host == "all" else [host]
        self.real = cache(setup.tree.real)
        # Another directory's settings would start the servers again.
        self.looks_elsewhere = setup.probe is None
        self._setup, self._paths, self._asked = setup, paths, host
        self._host, self.at = cache(self._open), cache(self._predict)

    @cached_property
    def paths(self) -> list[str]:
        return self._paths()

    def directories(self, host: str) -> set[str]:
        """The directories whose request can differ from their parent's."""
        if not self.looks_elsewhere or isinstance(self.at(host, self.cwd), InputError):
            return {self.cwd}
        marked = distinct_directories(self.root, self.paths, self._host(host).landmarks())
        return {self.cwd, *filter(os.path.isdir, marked)}

    def contexts(self, hosts: Iterable[str], *, everywhere: bool = False) -> list[Context]:
        found = (
            self.at(host, directory)
            for host in hosts
            for directory in (sorted(self.directories(host)) if everywhere else [self.cwd])
        )
        return [context for context in found if isinstance(context, Context)]

    def stock_tools(self, host: str) -> list[str]:
        """The names of the host's built-in tools under its default settings."""
        context = open_host(host, repository_only(self.tree)).predict(ROOT)
        return [tool.name for tool in context.tools.items if tool.stock]

    def _open(self, host: str) -> Host:
        setup = self._setup
        if host != (DEFAULT_HOST if self._asked == "all" else self._asked):
            setup = replace(setup, profile=None, preset=None)
        return open_host(host, setup if host in self.hosts else replace(setup, probe=None))

    def _predict(self, host: str, directory: str) -> Context | InputError:
        """The request or its error, so that one host's broken config does not hide the others."""
        try:
            return self._host(host).predict(directory)
        except InputError as error:
            is_argument = error.path is None or error.path in self._setup.tools_files
            if directory == self.cwd and (
                host == self._asked or (is_argument and host in self.hosts)
            ):
                raise
            return error
