"""Claude Code's first request in a directory, predicted from disk."""

import os
from collections.abc import Sequence
from functools import cache, partial
from itertools import takewhile

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import (
    Agents,
    Context,
    HostInfo,
    Instructions,
    LeftOut,
    Loss,
    Phrase,
    PromptPart,
    Unknown,
    Value,
)
from context_doctor.core.tokens import count
from context_doctor.core.tree import chain, kind_of, project_root, upward
from context_doctor.hosts.claude.agents import AgentFinder
from context_doctor.hosts.claude.auto_memory import auto_memory, memory_folder
from context_doctor.hosts.claude.config_file import read_config, table
from context_doctor.hosts.claude.features import own_parts
from context_doctor.hosts.claude.folders import Folder
from context_doctor.hosts.claude.ignored import ignored_entries
from context_doctor.hosts.claude.instructions import InstructionReader
from context_doctor.hosts.claude.launch import Launcher
from context_doctor.hosts.claude.listing import build_catalog
from context_doctor.hosts.claude.output_style import output_style
from context_doctor.hosts.claude.plugins import PluginFinder, Plugins
from context_doctor.hosts.claude.servers import find_servers
from context_doctor.hosts.claude.settings import Settings
from context_doctor.hosts.claude.settings_reader import SettingsReader
from context_doctor.hosts.claude.skills import SkillFinder
from context_doctor.hosts.claude.stock import stock
from context_doctor.hosts.claude.tools import ToolSection, predict_tools
from context_doctor.hosts.claude.unknown import other_entries, other_managed_entries, unknowns
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.omissions import unread_skills
from context_doctor.hosts.shared.skills import BuiltCatalog
from context_doctor.hosts.shared.stock import refuse_preset

_NO_PROFILES = Phrase(
    "--profile does not apply: Claude Code has no profiles",
    "--profile 不适用：Claude Code 没有配置档",
)


class _Shared(Value, frozen=True):
    """The parts of a request that directories with the same config folders share."""

    tools: ToolSection
    skills: BuiltCatalog
    agents: Agents
    stock_system: int
    stock_tokens: int
    system_parts: tuple[PromptPart, ...]
    unknown: tuple[Unknown, ...]
    losses: tuple[Loss, ...]
    config_files: tuple[str, ...]


class Claude:
    def __init__(self, setup: Setup) -> None:
        refuse_preset(setup, "Claude Code")
        if setup.profile is not None:
            raise InputError(_NO_PROFILES)
        self._setup, self._reader = setup, SettingsReader(setup)
        self._instructions = InstructionReader(setup, self._reader.home)
        self._skills, self._agents = SkillFinder(setup.tree), AgentFinder(setup.tree)
        self._exists = cache(partial(kind_of, setup.tree))
        self._plugins, self._tools = cache(self._find_plugins), cache(self._predict_tools)
        self._shared = cache(self._predict_shared)

    def landmarks(self) -> frozenset[str]:
        return frozenset(
            ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude", ".mcp.json", ".git"]
        )

    def predict_instructions(self, cwd: str) -> Instructions:
        root = project_root(self._setup.tree, cwd)
        return self._files(cwd, root, self._reader.at(cwd, root))[0]

    def predict(self, cwd: str) -> Context:
        setup, root = self._setup, project_root(self._setup.tree, cwd)
        settings = self._reader.at(cwd, root)
        above = chain(root, cwd)[::-1] if setup.repository_only else list(upward(cwd))
        mcp_files = tuple(filter(self._exists, (os.path.join(at, ".mcp.json") for at in above)))
        shared = self._shared(settings, self._folders(above, settings), mcp_files, root)
        files, left_out, losses = self._files(cwd, root, settings)
        paths = [] if setup.repository_only else [cwd]  # Those that the system prompt names.
        paths += settings.joined("permissions", "additionalDirectories")
        if settings.auto_memory and not setup.repository_only:
            paths.append(memory_folder(setup, self._reader.home, settings))
        path_tokens = count("\n".join(paths), settings.vocabulary)
        added = sum(part.tokens for part in shared.system_parts)
        return Context(
            cwd,
            root,
            HostInfo(
                "claude",
                stock().version,
                model=settings.choice.name,
                vocabulary=settings.vocabulary,
            ),
            system_tokens=shared.stock_system + path_tokens + added,
            instructions=files,
            catalog=shared.skills.catalog,
            tools=shared.tools.tools,
            left_out=(*left_out, *shared.skills.left_out),
            conflicts=shared.skills.conflicts,
            unknown=shared.unknown,
            stock_tokens=shared.stock_tokens + path_tokens,
            agents=shared.agents,
            system_parts=shared.system_parts,
            losses=(*shared.losses, *losses),
            config_files=shared.config_files,
        )

    def _files(
        self, cwd: str, root: str, settings: Settings
    ) -> tuple[Instructions, list[LeftOut], list[Loss]]:
        """The instruction files, and after them the auto memory."""
        setup = self._setup
        files, left_out, losses = self._instructions.read(cwd, root, settings)
        if settings.auto_memory and settings.reads_instructions and not setup.repository_only:
            folder = memory_folder(setup, self._reader.home, settings)
            memory, cut = auto_memory(setup.tree, folder, settings.family)
            return _joined(files, memory), left_out + cut, losses
        return files, left_out, losses

    def _find_plugins(self, settings: Settings) -> Plugins:
        if self._setup.repository_only or settings.minimal:
            return Plugins()
        return PluginFinder(self._setup.tree, self._reader.home).find(settings)

    def _folders(self, above: Sequence[str], settings: Settings) -> tuple[Folder, ...]:
        """The user's, each from the working directory up to the git root, then the plugins'."""
        folders = [] if self._setup.repository_only else [Folder("user", self._reader.home)]
        for directory in takewhile(self._setup.home.__ne__, above):
            if self._exists(path := os.path.join(directory, ".claude")):
                folders.append(Folder("project", path))
            if self._exists(os.path.join(directory, ".git")):
                break
        return (*folders, *(plugin.folder for plugin in self._plugins(settings).items))

    def _predict_tools(self, settings: Settings, mcp_files: tuple[str, ...]) -> ToolSection:
        setup, reader = self._setup, self._reader
        servers = find_servers(
            Launcher(setup, reader.home, settings),
            settings,
            reader.state,
            project_files=[read_config(setup.tree, path) for path in mcp_files],
            plugins=self._plugins(settings).items,
        )
        return predict_tools(setup, settings, servers, reader.user_path)

    def _predict_shared(
        self, settings: Settings, folders: tuple[Folder, ...], mcp_files: tuple[str, ...], root: str
    ) -> _Shared:
        setup, tree, own = self._setup, self._setup.tree, own_parts(settings)
        tools, plugins = self._tools(settings, mcp_files), self._plugins(settings)
        found = self._skills.find(folders, with_workflows="Workflow" in own.tools)
        usage = table(self._reader.state.data, "skillUsage")
        skills = build_catalog(found.candidates, settings, own.skills, usage)
        unread = unread_skills(setup, root, "claude", {item.name for item in found.candidates})
        agents = self._agents.find(() if settings.minimal else folders, settings, own.agents)
        style = output_style(tree, settings, folders)
        system = own.system + tools.system_tokens + style.stock_tokens - agents.gone_tokens
        built_in = build_catalog((), settings, own.skills, usage).catalog.block_tokens
        misplaced = [
            loss for f in folders if f.source != "plugin" for loss in ignored_entries(tree, f)
        ]
        others = [name for folder in folders for name in other_entries(tree, folder)]
        others += [] if setup.repository_only else other_managed_entries(tree)
        return _Shared(
            tools,
            replace(skills, left_out=(*skills.left_out, *found.left_out, *unread)),
            agents.agents,
            stock_system=system,
            stock_tokens=system + built_in + sum(t.tokens for t in tools.tools.items if t.stock),
            system_parts=(*agents.parts, *style.parts),
            unknown=(
                *tools.unknown,
                *unknowns(settings, plugins.items, [*tools.not_modelled, *others]),
            ),
            losses=(
                *(loss for layer in settings.layers for loss in layer.file.losses),
                *(loss for part in (tools, plugins, found, agents, style) for loss in part.losses),
                *misplaced,
            ),
            # Not `.claude.json`: every session rewrites it, so no log would ever be newer.
            config_files=(
                *(layer.file.path for layer in settings.layers),
                *mcp_files,
                *plugins.files,
            ),
        )


def _joined(first: Instructions, second: Instructions) -> Instructions:
    size, tokens = first.block_bytes + second.block_bytes, first.block_tokens + second.block_tokens
    return Instructions(first.files + second.files, size, tokens)
