"""Reads a host as if the config files that it cannot parse were not there."""

import errno
import os
from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context, Instructions
from context_doctor.core.tree import Entry, Tree, kind_of
from context_doctor.hosts import open_host
from context_doctor.hosts.interface import Host, Setup

T = TypeVar("T")


def require_parsed(context: Context) -> Context:
    """Raise `InputError` if a config could not be parsed. An audit gives a finding instead."""
    for loss in context.losses:
        if loss.unparsed:
            raise InputError(loss.text, loss.path)
    return context


class LenientHost:
    """A host that skips broken configs.

    For a past commit, or a host that the project does not use.
    """

    def __init__(self, name: str, setup: Setup) -> None:
        self.skipped: set[str] = set()
        self._name, self._setup, self._tree = name, setup, setup.tree
        self._host: Host | None = None

    def predict(self, cwd: str) -> Context:
        return self._ask(lambda host: require_parsed(host.predict(cwd)))

    def predict_instructions(self, cwd: str) -> Instructions:
        return self.predict(cwd).instructions

    def landmarks(self) -> frozenset[str]:
        return self._ask(lambda host: host.landmarks())

    def _ask(self, question: Callable[[Host], T]) -> T:
        while True:
            try:
                self._host = self._host or open_host(
                    self._name, replace(self._setup, tree=self._tree)
                )
                return question(self._host)
            except InputError as error:
                if error.path is None or not kind_of(self._tree, error.path):
                    raise
                self.skipped.add(error.path)
                self._host, self._tree = None, _Without(self._setup.tree, self.skipped)


class _Without:
    def __init__(self, below: Tree, paths: set[str]) -> None:
        self._below, self._paths = below, paths
        self.read, self.entries = below.read, below.entries
        self.real, self.is_link = below.real, below.is_link

    def stat(self, path: str) -> Entry:
        if path in self._paths:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        return self._below.stat(path)
