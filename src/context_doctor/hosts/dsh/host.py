"""DSH's first request in a directory, predicted from disk."""

import os
from functools import cache, cached_property

from msgspec.structs import replace

from context_doctor.core.model import Context, HostInfo, Instructions, Loss, Unknown
from context_doctor.core.tree import chain, project_root
from context_doctor.hosts.dsh import unread
from context_doctor.hosts.dsh.config import load_profile, unmodelled
from context_doctor.hosts.dsh.config.dotenv import refused_variables
from context_doctor.hosts.dsh.config.layers import DESKTOP
from context_doctor.hosts.dsh.config.unknowns import NOT_STARTING, unmodelled_inputs
from context_doctor.hosts.dsh.instructions.chain import InstructionReader
from context_doctor.hosts.dsh.mounted import mounted_skills
from context_doctor.hosts.dsh.settings import InstructionSettings, Line, SkillSettings
from context_doctor.hosts.dsh.skills import discovery
from context_doctor.hosts.dsh.skills.catalog import build_catalog, stock_tokens, with_skills
from context_doctor.hosts.dsh.tools import Sources, learn_servers, predict_tools
from context_doctor.hosts.dsh.tools.draft import Placed
from context_doctor.hosts.dsh.tools.on_demand.setting import with_faults
from context_doctor.hosts.dsh.tools.prompt import prompt_of
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.omissions import misnamed_instructions, unread_skills
from context_doctor.hosts.shared.skills import BuiltCatalog, Root


class Dsh:
    def __init__(self, setup: Setup, line: Line | None = None) -> None:
        self.setup = setup
        self.profile = profile = load_profile(setup, line)
        self._instruction_settings = profile.instructions or InstructionSettings(max_bytes=0)
        self.instructions = InstructionReader(
            setup, self._instruction_settings, profile.homes, profile.line, profile.version
        )
        self._skills: dict[tuple[Root, ...], tuple[discovery.Found, BuiltCatalog]] = {}
        self.skill_roots = cache(self._skill_roots)
        self._folders, self._patches = cache(self._other_folders), cache(self._unread_patches)

    @cached_property
    def _servers(self) -> Sources:
        return learn_servers(self.profile, self.setup)

    def landmarks(self) -> frozenset[str]:
        settings = self._instruction_settings
        names = settings.instruction_file_candidates + settings.local_instruction_file_candidates
        return frozenset(names + settings.project_root_markers)

    def predict(self, cwd: str) -> Context:
        prelude = predict_tools(self.profile, self.setup, cwd, self._servers)
        files, refused = self.predict_files(cwd), self._refused_variables(cwd)
        stopped = refused and NOT_STARTING not in self.profile.unknown
        context = replace(
            files,
            system_tokens=prelude.system_tokens,
            tools=prelude.tools,
            unknown=(
                *self.profile.unknown,
                *([NOT_STARTING] if stopped else ()),
                *prelude.unknown,
                *files.unknown,
                *self._folders(files.root),
            ),
            stock_tokens=prelude.stock_tokens + stock_tokens(files.catalog),
            losses=(
                *refused,
                *files.losses,
                *self._servers.losses,
                *prompt_of(self.profile).losses(),
            ),
            config_files=self.profile.files,
        )
        return with_faults(context, self.profile)

    def predict_instructions(self, cwd: str) -> Instructions:
        return self.instructions.read(cwd).instructions

    def server_tools(self) -> list[Placed]:
        return [tool for offer in self._servers.offers.values() for tool in offer.tools]

    def _refused_variables(self, cwd: str) -> tuple[Loss, ...]:
        tree, home = self.setup.tree, self.profile.homes.dsh
        start = None if self.profile.name == DESKTOP else cwd  # The app does not start in `cwd`.
        return () if self.setup.repository_only else tuple(refused_variables(tree, home, start))

    def _unread_patches(self, root: str) -> list[Loss]:
        if self.setup.repository_only:
            return []
        profile = self.profile
        return list(unread.patches(self.setup.tree, profile.homes.dsh, profile.patch_file, root))

    def _other_folders(self, root: str) -> list[Unknown]:
        """A later release or a plugin may read the other folders in a project's `.dsh`."""
        folder = os.path.join(root, ".dsh")
        if self.setup.repository_only or folder == self.profile.homes.dsh:
            return []
        return list(unmodelled_inputs(unmodelled.folders(self.setup.tree, folder, ".dsh")))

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
            losses=(
                *profile.losses,
                *unread.losses((*left_out, *found.left_out), self.skill_roots(cwd)),
                *misnamed_instructions(self.setup, left_out, "dsh"),
                *self._patches(root),
            ),
        )

    @property
    def max_description(self) -> int:
        return (self.profile.skills or SkillSettings()).catalog_description_max_length

    def skills_of(self, cwd: str) -> tuple[discovery.Found, BuiltCatalog]:
        roots = self.skill_roots(cwd)
        if roots not in self._skills:
            found = self._discover(roots, cwd)
            built = build_catalog(found.candidates, self.max_description)
            mounted = mounted_skills(self.profile) if self.profile.skills else ()
            self._skills[roots] = (
                found,
                with_skills(built, () if self.setup.repository_only else mounted),
            )
        return self._skills[roots]

    def _skill_roots(self, cwd: str) -> tuple[Root, ...]:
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
