"""Splits each directory's figure into files, sections, skills and tools, for the map."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache

from context_doctor.core.model import Catalog, Context, Language
from context_doctor.core.tree import upward
from context_doctor.features.check.reading import Reading, Start
from context_doctor.features.check.result import (
    DirectoryCost,
    FileCost,
    FileUse,
    HostBreakdown,
    ItemCost,
    Request,
    SectionCost,
)
from context_doctor.features.check.sections import priced_sections
from context_doctor.repository.hosts import ROOT, mounted
from context_doctor.rules.wording import preview, shown


def break_down(reading: Reading, requests: list[Request], lang: Language) -> list[HostBreakdown]:
    figures = {Start(r.host, mounted(r.directory)): r.tokens for r in requests}
    return [_Host(reading, host, lang).breakdown(figures) for host in reading.hosts]


class _Host:
    def __init__(self, reading: Reading, name: str, lang: Language) -> None:
        self._reading, self._name, self._lang = reading, name, lang
        self._files: dict[str, FileCost] = {}
        self._catalogs: dict[Catalog, int] = {}
        self._shown = cache(lambda path: shown(reading.view.real(path), ROOT))

    def breakdown(self, figures: Mapping[Start, int]) -> HostBreakdown:
        own = {start.directory: n for start, n in figures.items() if start.host == self._name}
        directories = [self._directory(directory, own) for directory in sorted(own)]
        catalogs = [self._skills(catalog) for catalog in self._catalogs]
        return HostBreakdown(self._name, directories, list(self._files.values()), catalogs)

    def _directory(self, directory: str, figures: Mapping[str, int]) -> DirectoryCost:
        context = self._reading.requests[Start(self._name, directory)].context
        above = (folder for folder in upward(directory) if folder != directory)
        parent = next((folder for folder in above if folder in figures), None)
        files = list(self._uses(context))
        servers = [
            ItemCost(server.name, server.path and self._shown(server.path), server.saves_tokens)
            for server in context.tools.servers
        ]
        skills = _own_skill_tokens(context.catalog)
        named = skills + sum(file.tokens for file in files) + sum(s.tokens for s in servers)
        return DirectoryCost(
            directory=shown(directory, ROOT),
            parent=parent and shown(parent, ROOT),
            tokens=figures[directory],
            files=files,
            catalog=self._catalogs.setdefault(context.catalog, len(self._catalogs)),
            skill_tokens=skills,
            servers=servers,
            other_tokens=figures[directory] - named,
        )

    def _uses(self, context: Context) -> Iterator[FileUse]:
        unsent = {
            item.path: item
            for item in context.left_out
            if item.kind == "instruction" and item.path and item.state != "duplicate"
        }
        for file in context.instructions.files:
            path = self._price(file.path, file.text, context)
            if (cut := unsent.pop(file.path, None)) and cut.state == "truncated":
                reason = cut.reason.say(self._lang)
                yield FileUse(
                    path,
                    file.tokens,
                    cut.state,
                    cut_line=cut.line,
                    lost_tokens=cut.lost_tokens,
                    reason=reason,
                )
            else:
                yield FileUse(path, file.tokens)
        for source, item in unsent.items():
            path = self._price(source, self._reading.text_of(source), context)
            line = (item.line or 1) if item.state in ("dropped", "truncated") else None
            reason, scoped = item.reason.say(self._lang), item.state == "hidden" and bool(item.line)
            yield FileUse(
                path,
                tokens=0,
                state=item.state,
                cut_line=line,
                lost_tokens=item.lost_tokens,
                reason=reason,
                on_demand=scoped,
            )

    def _price(self, source: str, text: str, context: Context) -> str:
        """Adds the file to the host's list, and returns its path there."""
        if (path := self._shown(source)) not in self._files:
            sections = [
                SectionCost(preview(part.heading), part.level, part.line, part.tokens)
                for part in priced_sections(text, context.host.vocabulary)
            ]
            self._files[path] = FileCost(path, sum(part.tokens for part in sections), sections)
        return path

    def _skills(self, catalog: Catalog) -> list[ItemCost]:
        return [
            ItemCost(skill.name, skill.origin.path and self._shown(skill.origin.path), skill.tokens)
            for skill in catalog.skills
            if not skill.stock
        ]


@lru_cache(maxsize=8)
def _own_skill_tokens(catalog: Catalog) -> int:
    return sum(skill.tokens for skill in catalog.skills if not skill.stock)
