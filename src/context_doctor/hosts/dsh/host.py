"""DSH's first request in a directory, predicted from disk."""

import os
from functools import cached_property

from msgspec.structs import replace

from context_doctor.core.model import Context, HostInfo
from context_doctor.core.tree import chain, project_root
from context_doctor.hosts.dsh import unread
from context_doctor.hosts.dsh.config import load_profile
from context_doctor.hosts.dsh.instructions.chain import InstructionReader
from context_doctor.hosts.dsh.settings import InstructionSettings, Line, SkillSettings
from context_doctor.hosts.dsh.skills import discovery
from context_doctor.hosts.dsh.skills.catalog import build_catalog
from context_doctor.hosts.dsh.tools import Sources, learn_servers, predict_tools
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.omissions import unread_skills
from context_doctor.hosts.shared.skills import BuiltCatalog, Root


class Dsh:
    def __init__(self, setup: Setup, line: Line | None = None) -> None:
        self.setup = setup
        self.profile = profile = load_profile(setup, line)
        self._instruction_settings = profile.instructions or InstructionSettings(max_bytes=0)
        self.instructions = InstructionReader(
            setup, self._instruction_settings, profile.homes, profile.line
        )
        self._skills: dict[tuple[Root, ...], tuple[discovery.Found, BuiltCatalog]] = {}

    @cached_property
    def _servers(self) -> Sources:
        return learn_servers(self.profile, self.setup)

    def landmarks(self) -> frozenset[str]:
        settings = self._instruction_settings
        names = settings.instruction_file_candidates + settings.local_instruction_file_candidates
        return frozenset(names + settings.project_root_markers)

    def predict(self, cwd: str) -> Context:
        prelude = predict_tools(self.profile, self.setup, cwd, self._servers)
        files = self.predict_files(cwd)
        return replace(
            files,
            system_tokens=prelude.system_tokens,
            tools=prelude.tools,
            unknown=(*self.profile.unknown, *prelude.unknown, *files.unknown),
            stock_tokens=prelude.stock_tokens,
        )

    def predict_files(self, cwd: str) -> Context:
        """The instructions and skills alone."""
        profile, tree = self.profile, self.setup.tree
        root, instructions, left_out = self.instructions.read(cwd)
        found, built = self.skills_of(cwd)
        nested = (
            item
            for folder in chain(project_root(tree, cwd), cwd)[1:]
            for item in unread.skill_folders_below_root(tree, folder)
            if all(item.path != searched.path for searched in self.skill_roots(cwd))
        )
        return Context(
            cwd,
            root,
            HostInfo(
                "dsh",
                profile.version,
                profile=profile.name,
                preset=profile.preset,
                model=profile.model,
                vocabulary="deepseek",
            ),
            instructions=instructions,
            catalog=built.catalog,
            left_out=(*left_out, *found.left_out, *built.left_out, *nested),
            conflicts=built.conflicts,
            unknown=tuple(found.unknown),
        )

    @property
    def max_description(self) -> int:
        return (self.profile.skills or SkillSettings()).catalog_description_max_length

    def skills_of(self, cwd: str) -> tuple[discovery.Found, BuiltCatalog]:
        roots = self.skill_roots(cwd)
        if roots not in self._skills:
            found = self._discover(roots, cwd)
            self._skills[roots] = found, build_catalog(found.candidates, self.max_description)
        return self._skills[roots]

    def skill_roots(self, cwd: str) -> tuple[Root, ...]:
        settings = self.profile.skills or SkillSettings()
        return tuple(discovery.roots(self.setup, settings, self.profile.homes, cwd))

    def _discover(self, roots: tuple[Root, ...], cwd: str) -> discovery.Found:
        setup, project = self.setup, project_root(self.setup.tree, cwd)
        if self.profile.skills is None:
            folders = dict.fromkeys(root.path for root in roots)
            return discovery.Found([], list(unread.turned_off(setup.tree, folders)), [])
        found = discovery.discover(setup.tree, roots)
        known = {c.name for c in found.candidates} | {item.name for item in found.left_out}
        known.update(
            os.path.basename(os.path.dirname(c.origin.path or "")) for c in found.candidates
        )
        found.left_out.extend(unread_skills(setup, project, "dsh", known))
        return found
