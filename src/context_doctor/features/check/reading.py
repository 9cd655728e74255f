"""Predicts and reviews the request of each host and directory, in one revision of a repository."""

import os
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cache, cached_property
from typing import NamedTuple

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Catalog, Context, Finding, Instructions, Tools, Unknown
from context_doctor.core.settings import Settings
from context_doctor.core.tree import is_within, kind_of, read_if_there
from context_doctor.features.check.tool_lists import ToolLists
from context_doctor.hosts import open_host
from context_doctor.repository.directories import distinct_directories
from context_doctor.repository.hosts import ROOT, mounted, repository_only, team_hosts
from context_doctor.repository.lenient import LenientHost
from context_doctor.repository.overlay import Overlay
from context_doctor.repository.scope import Scope
from context_doctor.repository.view import View
from context_doctor.rules.review import Review
from context_doctor.rules.wording import shown

_LONGEST_TEXT = 8 * 1024 * 1024


class Start(NamedTuple):
    """A host, and the directory in which its session starts."""

    host: str
    directory: str


class Part:
    """One part of a request: its instructions, or its skills and tools."""

    def __init__(self, context: Context, review: Review) -> None:
        self.context, self._review = context, review

    @cached_property
    def findings(self) -> list[Finding]:
        """The part's findings. Computed lazily, as the base's are seldom needed."""
        return self._review.find(self.context)


class Reviewed(NamedTuple):
    context: Context
    parts: tuple[Part, Part]  # Directories with the same skills and tools share the second.


class Reading:
    def __init__(
        self,
        view: View,
        prefix: str,
        settings: Settings,
        tools: ToolLists,
        *,
        is_base: bool = False,
    ) -> None:
        """Messages put `prefix` before a file's relative path: the real root, or `main:`."""
        self.view, self.tools, self.scope = view, tools, Scope(settings)
        self._prefix, self._review = prefix, Review(view, settings)
        tree = Overlay(view, tools.outside) if tools.outside else view
        setup = repository_only(tree, tools.paths)
        opened = LenientHost if is_base else open_host
        self.hosts = {name: opened(name, setup) for name in team_hosts(settings)}
        self.requests: dict[Start, Reviewed] = {}
        self.unknown: dict[Unknown, None] = {}
        self.unseen: set[str] = set()
        self.text_of = cache(lambda path: read_if_there(view, path, _LONGEST_TEXT))
        self._shared: dict[Hashable, Part] = {}

    @cached_property
    def starts(self) -> set[Start]:
        """Each host and directory whose request or budget can differ from its parent's."""
        starts = {
            Start(name, directory)
            for name, host in self.hosts.items()
            for directory in distinct_directories(ROOT, self.view.source.paths, host.landmarks())
            if directory == ROOT or self._holds_any(directory, host.landmarks())
        }
        for name in self.scope.with_own_budget(self.view.source.paths):
            if kind_of(self.view, directory := mounted(name)):
                starts.update(Start(host, directory) for host in self.hosts)
        return {s for s in starts if not self.scope.is_excluded(shown(s.directory, ROOT))}

    def read(self, starts: Iterable[Start]) -> None:
        hosts = list(self.hosts)
        for start in sorted(starts, key=lambda start: (hosts.index(start.host), start.directory)):
            context = self._predict(start)
            self.unknown |= dict.fromkeys(context.unknown)
            self.requests[start] = Reviewed(context, self._split(context))

    def parts(self) -> dict[Part, Start]:
        """Each part once, with the first host and directory that has it."""
        parts: dict[Part, Start] = {}
        for start, request in self.requests.items():
            for part in request.parts:
                parts.setdefault(part, start)
        return parts

    def is_needed_elsewhere(self, finding: Finding) -> bool:
        """Whether the finding calls an ignore comment unused that another request does use."""
        return finding.rule == "unused-ignore" and (finding.path, finding.line) not in self._unused

    @cached_property
    def _unused(self) -> set[tuple[str | None, int | None]]:
        """The ignore comments that are unused in every request that has their file."""
        sent: Counter[str | None] = Counter()
        unused: Counter[tuple[str | None, int | None]] = Counter()
        for part in self.parts():
            sent.update(file.path for file in part.context.instructions.files)
            sent.update(skill.origin.path for skill in part.context.catalog.skills)
            unused.update({(f.path, f.line) for f in part.findings if f.rule == "unused-ignore"})
        return {place for place, times in unused.items() if times >= sent[place[0]]}

    def broken_configs(self) -> list[str]:
        """The base's config files that could not be parsed, and were skipped."""
        hosts = (host for host in self.hosts.values() if isinstance(host, LenientHost))
        return sorted(self._prefix + shown(path, ROOT) for host in hosts for path in host.skipped)

    def _holds_any(self, directory: str, names: Iterable[str]) -> bool:
        """Whether any of the files exists. Git still lists one that was deleted and not staged."""
        paths = (os.path.join(directory, name) for name in names)
        return any(kind_of(self.view, path) or self.view.is_link(path) for path in paths)

    def _predict(self, start: Start) -> Context:
        self.view.unseen.clear()  # Forget what the rules looked up: it is not in any request.
        try:
            context = self.hosts[start.host].predict(start.directory)
        except InputError as error:
            if error.path is None or not is_within(error.path, ROOT):
                raise
            raise InputError(error.cause, self._prefix + shown(error.path, ROOT)) from error
        self.unseen |= self.view.unseen
        known = (i for i in context.left_out if i.state != "invalid" or self._is_visible(i.path))
        return replace(context, left_out=tuple(known))

    def _is_visible(self, path: str | None) -> bool:
        """Whether the path can be checked: it is inside the repository, and in no submodule."""
        real = self.view.real(path or ROOT)
        unseen = (os.path.join(ROOT, name) for name in self.unseen)
        return is_within(real, ROOT) and not any(
            real != folder and is_within(real, folder) for folder in unseen
        )

    def _split(self, context: Context) -> tuple[Part, Part]:
        """Split a request into parts that directories share, so that each is reviewed once."""
        files = tuple(item for item in context.left_out if item.kind == "instruction")
        skills = tuple(item for item in context.left_out if item.kind != "instruction")
        own = replace(context, catalog=Catalog(), tools=Tools(), conflicts=(), left_out=files)
        key = context.host.name, context.catalog, context.tools, skills
        if key not in self._shared:
            shared = replace(context, instructions=Instructions(), left_out=skills, losses=())
            self._shared[key] = Part(shared, self._review)
        return Part(own, self._review), self._shared[key]
