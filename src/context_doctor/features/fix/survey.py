"""What every host sends in every directory of a project, with some files rewritten."""

import os
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from context_doctor.core.model import Context, Phrase
from context_doctor.core.tree import chain, is_within, upward
from context_doctor.features.fix.project import Project
from context_doctor.hosts import HOSTS, open_host
from context_doctor.hosts.interface import Host, Setup
from context_doctor.repository.directories import PLAIN_FOLDER, distinct_directories
from context_doctor.repository.lenient import LenientHost, require_parsed
from context_doctor.repository.overlay import Overlay


class Place(NamedTuple):
    local: bool  # On this machine, with its global and private files; else tracked files only.
    host: str
    directory: str


def cut_files(context: Context) -> list[str]:
    """The instruction files that the host's budget drops or truncates."""
    lost = (item for item in context.left_out if item.state in ("dropped", "truncated"))
    return [item.path for item in lost if item.kind == "instruction" and item.path]


class Survey:
    """A project's requests, predicted when first needed. Edits keep the unaffected predictions."""

    def __init__(
        self, project: Project, *, local: Setup, clone: Setup, team: Container[str]
    ) -> None:
        """`team` names the hosts that the project uses. Other hosts' broken configs are ignored."""
        self.project, self.root = project, project.root
        self.local, self.clone, self._team = local, clone, team
        self.texts: Mapping[str, str] = {}  # The files that are rewritten or created.
        self.places: list[Place] = []
        self._hosts: dict[tuple[bool, str], Host] = {}
        self._contexts: dict[Place, Context] = {}

    def explore(self, paths: list[str], cwd: str) -> None:
        """Find each host and directory with a request of its own. Colleagues may use any host."""
        for name in HOSTS:
            marks = {
                mark for local in (True, False) for mark in self._host(local, name).landmarks()
            }
            directories = sorted({cwd, *distinct_directories(self.root, paths, marks)})
            self.places += (Place(local, name, d) for d in directories for local in (True, False))

    def editable_text(self, path: str) -> str | Phrase:
        """The file after the edits so far, or why it must not be edited."""
        return self.texts[path] if path in self.texts else self.project.editable_text(path)

    def at(self, place: Place) -> Context:
        if place not in self._contexts:
            self._contexts[place] = require_parsed(
                self._host(place.local, place.host).predict(place.directory)
            )
        return self._contexts[place]

    def preview(self, texts: Mapping[str, str], place: Place) -> Context:
        """One request as it would be with these further edits."""
        return self.edited(texts, self.places).at(place) if texts else self.at(place)

    def readers(self, path: str) -> list[Place]:
        """The places whose instructions an edit of this file can change.

        A host may drop an import that lies outside the working directory. So a plain directory
        below a place counts too if it gets other files, and so does each directory on the way to
        an imported file.
        """
        found: set[Place] = set()
        for place in {*self._index[path], *self._index[os.path.dirname(path)]}:
            imported = (os.path.dirname(f.real_path) for f in self.at(place).instructions.files)
            below = [
                directory for folder in imported for directory in chain(place.directory, folder)
            ]
            found.update(place._replace(directory=d) for d in (place.directory, *below))
            plain = place._replace(directory=os.path.join(place.directory, PLAIN_FOLDER))
            if self._files(plain) != self._files(place):
                found.add(plain)
        return sorted(found)

    def edited(self, texts: Mapping[str, str], changed: Iterable[Place]) -> "Survey":
        following = Survey(self.project, local=self.local, clone=self.clone, team=self._team)
        following.places, following.texts = self.places, {**self.texts, **texts}
        kept = set(self.places).difference(changed)
        following._contexts = {place: self.at(place) for place in kept}
        return following

    @cached_property
    def _index(self) -> dict[str, list[Place]]:
        """The places that read each file, and those at or below each directory."""
        index = defaultdict(list)
        for place in self.places:
            context, tree = self.at(place), (self.local if place.local else self.clone).tree
            sent = (file.real_path for file in context.instructions.files)
            unsent = (
                tree.real(item.path)
                for item in context.left_out
                if item.kind == "instruction" and item.path
            )
            for key in {*sent, *unsent, *upward(place.directory)}:
                if is_within(key, self.root):
                    index[key].append(place)
        return index

    def _files(self, place: Place) -> tuple[list[tuple[str, str]], list[str]]:
        """The instructions that are sent, and those that the budget cuts."""
        context = self.at(place)
        return [(file.path, file.sent) for file in context.instructions.files], cut_files(context)

    def _host(self, local: bool, name: str) -> Host:
        if (local, name) not in self._hosts:
            setup = self.local if local else self.clone
            if self.texts:
                setup = replace(setup, tree=Overlay(setup.tree, self.texts))
            opened = open_host if name in self._team else LenientHost
            self._hosts[local, name] = opened(name, setup)
        return self._hosts[local, name]
