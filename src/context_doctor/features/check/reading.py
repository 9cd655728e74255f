"""Prices and judges the directories of one state of a repository."""

import os
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import (
    Catalog,
    Context,
    Finding,
    Instructions,
    Tools,
    Unknown,
    is_estimate,
)
from context_doctor.core.settings import Settings
from context_doctor.hosts import open_host
from context_doctor.repository.hosts import ROOT, repository_only, team_hosts
from context_doctor.repository.lenient import LenientHost
from context_doctor.repository.sources import Source
from context_doctor.repository.view import View
from context_doctor.rules import Review
from context_doctor.rules.wording import shown

_EMPTY = os.path.abspath("/empty")


class Cost(NamedTuple):
    tokens: int
    heaviest: str | None
    estimated: bool


class Judged(NamedTuple):
    host: str
    directory: str
    shared: bool  # About skills and tools, which many directories have in common.
    findings: list[Finding]


class Reading:
    def __init__(
        self, source: Source, prefix: str, settings: Settings, *, past: bool = False
    ) -> None:
        """`prefix` leads to the source's files in a message, as `main:` does to those of a ref."""
        view, self._prefix = View(source, ROOT), prefix
        self.view, self._review = view, Review(view, settings)
        opened = LenientHost if past else open_host
        self.hosts = {name: opened(name, repository_only(view)) for name in team_hosts(settings)}
        self.costs: dict[tuple[str, str], Cost] = {}
        self.judged: list[Judged] = []
        self.senders: Counter[str | None] = Counter()  # How many of `judged` hold each file.
        self.unknown: dict[Unknown, None] = {}
        self.unseen: set[str] = set()
        self._shared: set[Hashable] = set()

    def read(self, host: str, directories: Iterable[str]) -> None:
        always_unknown = self._predict(host, _EMPTY).unknown  # Not the repository's doing.
        for directory in directories:
            context = self._predict(host, directory)
            self.unknown |= {gap: None for gap in context.unknown if gap not in always_unknown}
            self.costs[host, directory] = self._cost(context)
            self._judge_instructions(host, context)
            self._judge_the_rest(host, context)

    def broken_configs(self) -> list[str]:
        """Those that a past state was read without."""
        hosts = (host for host in self.hosts.values() if isinstance(host, LenientHost))
        return sorted(self._prefix + shown(path, ROOT) for host in hosts for path in host.skipped)

    def _predict(self, host: str, directory: str) -> Context:
        self.view.unseen.clear()  # What a rule looked up is no part of a request.
        try:
            context = self.hosts[host].predict(directory)
        except InputError as error:
            raise InputError(str(error).replace(ROOT + os.sep, self._prefix, 1)) from error
        self.unseen |= self.view.unseen
        return context

    def _cost(self, context: Context) -> Cost:
        files = [(file.tokens, file.real_path) for file in context.instructions.files]
        files = files or [
            (skill.tokens, self.view.real(skill.origin.path))
            for skill in context.catalog.skills
            if skill.origin.path and not skill.stock
        ]
        heaviest = shown(max(files)[1], self.view.root) if files else None
        estimated = is_estimate(context.host.vocabulary)
        return Cost(context.tokens - context.stock_tokens, heaviest, estimated)

    def _judge_instructions(self, host: str, context: Context) -> None:
        left_out = tuple(item for item in context.left_out if item.kind == "instruction")
        part = replace(context, catalog=Catalog(), tools=Tools(), conflicts=(), left_out=left_out)
        findings = self._review.find(part)
        self.judged.append(Judged(host, context.cwd, False, findings))
        self.senders.update(file.path for file in context.instructions.files)

    def _judge_the_rest(self, host: str, context: Context) -> None:
        """Once for all the directories that share it, or the work would be directories x skills."""
        left_out = tuple(item for item in context.left_out if item.kind != "instruction")
        if (key := (host, context.catalog, context.tools, left_out)) not in self._shared:
            self._shared.add(key)
            part = replace(context, instructions=Instructions(), left_out=left_out)
            findings = self._review.find(part)
            self.judged.append(Judged(host, context.cwd, True, findings))
            self.senders.update(skill.origin.path for skill in context.catalog.skills)
