"""Predicts requests again with some files edited, for the audit's advice."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property

from context_doctor.core.model import Context
from context_doctor.core.tree import Disk
from context_doctor.hosts import HOSTS, open_host
from context_doctor.hosts.interface import Setup
from context_doctor.repository.directories import PLAIN_FOLDER
from context_doctor.repository.hosts import repository_only
from context_doctor.repository.lenient import LenientHost
from context_doctor.repository.overlay import Overlay
from context_doctor.rules.proof import Reader

_MOST_FOLDERS = 20_000
_MOST_PLACES = 500
_INSTALLED = frozenset((".git", "node_modules", ".venv"))


class DiskForecast:
    """A `Forecast` from the disk. Like the audit, it starts neither git nor any server."""

    def __init__(self, audited: Context) -> None:
        self._audited = audited

    def readers(self, path: str) -> list[Reader]:
        """The request of each host and directory that includes this instruction file.

        Empty if hosts reach the file only by an `@` import, or the project is too large to search.
        """
        parts = os.path.relpath(path, self._audited.root).split(os.sep)
        if self._landmarks.isdisjoint(parts):
            return []
        return [
            reader
            for reader in self._requests
            if any(file.real_path == path for file in reader.context.instructions.files)
        ]

    def after(self, readers: Iterable[Reader], texts: Mapping[str, str]) -> Iterator[Context]:
        setup = repository_only(Overlay(Disk(), texts))
        host = cache(lambda name: LenientHost(name, setup))
        return (host(reader.host).predict(reader.context.cwd) for reader in readers)

    def saving(self, texts: Mapping[str, str]) -> int:
        return self._tokens_before - self._instruction_tokens(texts)

    @cached_property
    def _tokens_before(self) -> int:
        """The instructions' tokens on disk today. A session may still hold older text."""
        if self._audited.host.source == "disk":
            return self._audited.instructions.block_tokens
        return self._instruction_tokens({})

    def _instruction_tokens(self, texts: Mapping[str, str]) -> int:
        host = self._audited.host
        setup = Setup(Overlay(Disk(), texts), os.environ, profile=host.profile, preset=host.preset)
        return open_host(host.name, setup).predict_instructions(self._audited.cwd).block_tokens

    @cached_property
    def _hosts(self) -> dict[str, LenientHost]:
        """Every host, since a colleague may use any of them."""
        return {name: LenientHost(name, repository_only(Disk())) for name in HOSTS}

    @cached_property
    def _landmarks(self) -> frozenset[str]:
        return frozenset().union(*(host.landmarks() for host in self._hosts.values()))

    @cached_property
    def _requests(self) -> list[Reader]:
        folders = self._distinct_folders()
        # A host may treat imports differently in a subfolder.
        folders += [os.path.join(folder, PLAIN_FOLDER) for folder in folders]
        return [
            Reader(name, HOSTS[name].title, HOSTS[name].own_rules, host.predict(folder))
            for name, host in self._hosts.items()
            for folder in folders
        ]

    def _distinct_folders(self) -> list[str]:
        """The folders whose request can differ from their parent's; none if there are too many."""
        root = self._audited.root
        found: list[str] = []
        for n, (folder, subfolders, files) in enumerate(os.walk(root)):
            if n >= _MOST_FOLDERS or len(found) > _MOST_PLACES:
                return []
            names = {*subfolders, *files}
            subfolders[:] = set(subfolders) - _INSTALLED
            if folder != root and ".git" in names:  # Another project.
                subfolders.clear()
            elif folder == root or not self._landmarks.isdisjoint(names):
                found.append(folder)
        return found
