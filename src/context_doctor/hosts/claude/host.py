"""Claude Code's first request in a directory, predicted from disk."""

import os
from collections.abc import Sequence
from functools import cache, partial
from itertools import takewhile
from typing import NamedTuple

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context, HostInfo, Instructions, PromptPart
from context_doctor.core.tree import chain, kind_of, project_root, upward
from context_doctor.hosts.claude.auto_memory import auto_memory
from context_doctor.hosts.claude.instructions import InstructionReader
from context_doctor.hosts.claude.listing import settle
from context_doctor.hosts.claude.plugins import Plugin, enabled_plugins
from context_doctor.hosts.claude.settings import Settings, SettingsReader
from context_doctor.hosts.claude.skills import Folder, SkillFinder
from context_doctor.hosts.claude.stock import stock
from context_doctor.hosts.claude.tools import predict_tools
from context_doctor.hosts.claude.unseen import unseen
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.omissions import unread_skills
from context_doctor.hosts.shared.skills import BuiltCatalog
from context_doctor.hosts.shared.stock import refuse_preset


class _Skills(NamedTuple):
    settled: BuiltCatalog
    agents: tuple[PromptPart, ...]


class Claude:
    def __init__(self, setup: Setup) -> None:
        refuse_preset(setup, "Claude Code")
        if setup.profile is not None:
            raise InputError("--profile does not apply: Claude Code has no profiles")
        self._setup, self._reader = setup, SettingsReader(setup)
        self._instructions = InstructionReader(setup, self._reader.home)
        self._finder = SkillFinder(setup.tree)
        self._exists = cache(partial(kind_of, setup.tree))
        self._memory = cache(partial(auto_memory, setup.tree, self._reader.home))
        self._tools = cache(partial(predict_tools, setup, self._reader))
        self._plugins, self._skills = cache(self._find_plugins), cache(self._settle)

    def landmarks(self) -> frozenset[str]:
        return frozenset(
            ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude", ".mcp.json", ".git"]
        )

    def predict(self, cwd: str) -> Context:
        setup, root = self._setup, project_root(self._setup.tree, cwd)
        settings = self._reader.at(cwd, root)
        approved = self._reader.project_state(settings.project)
        files, left_out = self._instructions.read(
            cwd, root, settings, external=approved.has_claude_md_external_includes_approved
        )
        if settings.auto_memory and not setup.repository_only:
            memory, cut = self._memory(settings.project)
            files, left_out = _joined(files, memory), left_out + cut
        above = chain(root, cwd)[::-1] if setup.repository_only else list(upward(cwd))
        plugins = self._plugins(settings)
        mcp_files = tuple(filter(self._exists, (os.path.join(at, ".mcp.json") for at in above)))
        tools, unknown = self._tools(settings, mcp_files, plugins)
        skills, agents = self._skills(self._folders(above, plugins), settings, root)
        system = _system_tokens(settings)
        built_in = self._skills((), settings, None).settled.catalog.block_tokens
        return Context(
            cwd,
            root,
            HostInfo("claude", stock().version, model=settings.model_name, vocabulary="estimate"),
            system + sum(part.tokens for part in agents),
            files,
            skills.catalog,
            tools,
            left_out=(*left_out, *skills.left_out),
            conflicts=skills.conflicts,
            unknown=(*unknown, *unseen(settings, plugins)),
            stock_tokens=system + sum(tool.tokens for tool in tools.items if tool.stock) + built_in,
            system_parts=agents,
        )

    def _find_plugins(self, settings: Settings) -> tuple[Plugin, ...]:
        if self._setup.repository_only:
            return ()
        return tuple(enabled_plugins(self._setup.tree, self._reader.home, settings))

    def _folders(self, above: Sequence[str], plugins: Sequence[Plugin]) -> tuple[Folder, ...]:
        """The user's, then each from the working directory up to the git root or the home."""
        folders = [] if self._setup.repository_only else [Folder("user", self._reader.home)]
        for directory in takewhile(self._setup.home.__ne__, above):
            if self._exists(path := os.path.join(directory, ".claude")):
                folders.append(Folder("project", path))
            if self._exists(os.path.join(directory, ".git")):
                break
        return (*folders, *(Folder("plugin", it.folder, f"{it.name}:") for it in plugins))

    def _settle(self, folders: tuple[Folder, ...], settings: Settings, root: str | None) -> _Skills:
        setup = self._setup
        candidates, left_out = self._finder.find(folders)
        settled = settle(candidates, settings, self._reader.state.skill_usage)
        if root:
            known = {candidate.name for candidate in candidates}
            left_out += unread_skills(setup, root, "claude", known)
        settled = settled._replace(left_out=(*settled.left_out, *left_out))
        return _Skills(settled, self._finder.agents(folders, settings.denied))


def _joined(first: Instructions, second: Instructions) -> Instructions:
    size, tokens = first.block_bytes + second.block_bytes, first.block_tokens + second.block_tokens
    return Instructions(first.files + second.files, size, tokens)


def _system_tokens(settings: Settings) -> int:
    model = settings.model
    tokens = model.system - (0 if settings.auto_memory else model.memory_prompt)
    return tokens - (0 if settings.tool_search else model.deferred_list)
