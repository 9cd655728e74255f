"""What every host sends in every directory of a project, with some files rewritten."""

import os
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from context_doctor.core.model import Context
from context_doctor.core.overlay import Overlay
from context_doctor.core.tree import chain, is_within, upward
from context_doctor.hosts import HOSTS, open_host
from context_doctor.hosts.interface import Host, Setup
from context_doctor.repository.directories import distinct_directories
from context_doctor.repository.lenient import LenientHost

_PLAIN = "context-doctor-probe"  # A directory that holds nothing.


class Place(NamedTuple):
    here: bool  # On this machine, with its global and private files; else in a fresh clone.
    host: str
    directory: str


class Survey:
    """Predictions are made on demand, and handed on to the next survey where no edit reaches."""

    def __init__(
        self,
        root: str,
        setups: Mapping[bool, Setup],
        team: Container[str],
        texts: Mapping[str, str],
    ) -> None:
        """Only the hosts in `team` must have a sound config."""
        self.root, self.setups, self._team, self.texts = root, setups, team, texts
        self.places: list[Place] = []
        self.landmarks: set[str] = set()
        self._hosts: dict[tuple[bool, str], Host] = {}
        self._contexts: dict[Place, Context] = {}

    def explore(self, paths: list[str], cwd: str) -> None:
        """Find the places. Every host is asked, since any of them may be a colleague's."""
        for name in HOSTS:
            landmarks = {
                mark for here in self.setups for mark in self._host(here, name).landmarks()
            }
            self.landmarks |= landmarks
            directories = sorted({cwd, *distinct_directories(self.root, paths, landmarks)})
            self.places += (Place(here, name, d) for d in directories for here in self.setups)

    def at(self, place: Place) -> Context:
        if place not in self._contexts:
            self._contexts[place] = self._host(place.here, place.host).predict(place.directory)
        return self._contexts[place]

    def readers(self, path: str) -> list[Place]:
        """The places whose instructions an edit of this file can change.

        A host may drop an import that lies outside the working directory. So a plain directory
        below each place is asked too, and so is each directory on the way to an imported file.
        """
        found = set()
        for place in {*self._index[path], *self._index[os.path.dirname(path)]}:
            imported = (os.path.dirname(f.real_path) for f in self.at(place).instructions.files)
            below = [
                directory for folder in imported for directory in chain(place.directory, folder)
            ]
            for directory in (place.directory, os.path.join(place.directory, _PLAIN), *below):
                found.add(place._replace(directory=directory))
        return sorted(found)

    def edited(self, texts: Mapping[str, str], changed: Iterable[Place]) -> "Survey":
        following = Survey(self.root, self.setups, self._team, {**self.texts, **texts})
        following.places, following.landmarks = self.places, self.landmarks
        kept = set(self.places).difference(changed)
        following._contexts = {place: self.at(place) for place in kept}
        return following

    @cached_property
    def _index(self) -> dict[str, list[Place]]:
        """The places that read each file, and those at or below each directory."""
        index = defaultdict(list)
        for place in self.places:
            context, tree = self.at(place), self.setups[place.here].tree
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

    def _host(self, here: bool, name: str) -> Host:
        if (here, name) not in self._hosts:
            setup = self.setups[here]
            if self.texts:
                setup = replace(setup, tree=Overlay(setup.tree, self.texts))
            opened = open_host if name in self._team else LenientHost
            self._hosts[here, name] = opened(name, setup)
        return self._hosts[here, name]
