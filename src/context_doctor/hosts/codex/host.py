"""Codex's first request in a directory, predicted from disk."""

import os
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from context_doctor.core.model import Context, HostInfo, LeftOut, Phrase, PromptPart, Tools, Unknown
from context_doctor.core.tokens import count
from context_doctor.core.tree import chain, read_input
from context_doctor.hosts.codex.catalog import build_catalog, built_ins
from context_doctor.hosts.codex.config import Configs, Layered
from context_doctor.hosts.codex.instructions import NAMES, InstructionReader
from context_doctor.hosts.codex.skills import CodexCandidate, SkillFinder
from context_doctor.hosts.codex.stock import stock
from context_doctor.hosts.codex.tools import predict_tools
from context_doctor.hosts.codex.unseen import additions, counting
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared import omissions
from context_doctor.hosts.shared.files import MAX_BYTES
from context_doctor.hosts.shared.skills import BuiltCatalog, Root
from context_doctor.hosts.shared.stock import refuse_preset

_BY_CONFIG = Phrase("skills.config turns it off.", "skills.config 关闭了它。")


class _Prelude(NamedTuple):
    """All that depends on the config alone."""

    host: HostInfo
    system_tokens: int
    tools: Tools
    unknown: tuple[Unknown, ...]
    stock_tokens: int
    system_parts: tuple[PromptPart, ...]


class Codex:
    def __init__(self, setup: Setup) -> None:
        refuse_preset(setup, "Codex")
        self._setup = setup
        self._configs = Configs(setup)
        self._instructions = InstructionReader(setup, self._configs.home)
        self._finder = SkillFinder(setup, self._configs.home)
        self._skills, self._prelude = cache(self._build_catalog), cache(self._predict_prelude)

    def landmarks(self) -> frozenset[str]:
        config = self._configs.user.config
        names = NAMES + config.project_doc_fallback_filenames + config.project_root_markers
        return frozenset((*names, ".agents", ".codex"))

    def predict(self, cwd: str) -> Context:
        root = self._configs.root(cwd)
        directories, layered = chain(root, cwd), self._configs.at(cwd, root)
        trusted = self._configs.trust(cwd, root) != "untrusted"
        files = self._instructions.read(directories, layered.config, trusted=trusted)
        skills = self._skills(self._finder.roots(directories), layered, root)
        prelude = self._prelude(layered)
        return Context(
            cwd,
            root,
            prelude.host,
            system_tokens=prelude.system_tokens,
            instructions=files.instructions,
            catalog=skills.catalog,
            tools=prelude.tools,
            left_out=(*files.left_out, *skills.left_out),
            conflicts=skills.conflicts,
            unknown=(*files.unknown, *prelude.unknown),
            stock_tokens=prelude.stock_tokens,
            system_parts=prelude.system_parts,
        )

    def _predict_prelude(self, layered: Layered) -> _Prelude:
        config = layered.config
        name = config.model or stock().default_model
        model = stock().model(name)
        own_paths = {layer.path for layer in self._configs.user.layers}
        tools, unknown = predict_tools(self._setup, layered, model, own_paths)
        parts = tuple(self._own_prompts(layered))
        system = model.other_prompts + (0 if config.model_instructions_file else model.base_prompt)
        built_in = self._skills((self._finder.system_root,), layered, None).catalog.block_tokens
        stock_tools = sum(size.tokens for size in model.tools.values())
        return _Prelude(
            HostInfo("codex", stock().version, "o200k", profile=self._setup.profile, model=name),
            system_tokens=system + sum(part.tokens for part in parts),
            tools=tools,
            unknown=(
                *unknown,
                *additions(self._setup.tree, config, layered.folders),
                counting(name),
            ),
            stock_tokens=system + stock_tools + built_in,
            system_parts=parts,
        )

    def _own_prompts(self, layered: Layered) -> Iterator[PromptPart]:
        if path := layered.config.model_instructions_file:
            text = read_input(self._setup.tree, path, MAX_BYTES)
            yield PromptPart(path, count(text.strip(), "o200k"))
        if text := layered.config.developer_instructions:
            layer = [it for it in layered.layers if "developer_instructions" in it.table][-1]
            yield PromptPart(layer.path, count(text, "o200k"))

    def _build_catalog(
        self, roots: tuple[Root, ...], layered: Layered, project: str | None
    ) -> BuiltCatalog:
        setup, config = self._setup, layered.config
        by_file: dict[str, CodexCandidate] = {}
        left_out: list[LeftOut] = []
        for root in roots:
            if root is not self._finder.system_root:
                candidates, skipped = self._finder.search(root)
                left_out += skipped
            else:
                candidates = list(built_ins(root)) if config.skills.bundled.enabled else []
            for candidate in candidates:
                by_file.setdefault(candidate.real_path, candidate)
        shown = []
        for candidate in by_file.values():
            hidden = self._disabled(candidate) or candidate.hidden
            if not hidden:
                shown.append(candidate)
            elif candidate.root is not self._finder.system_root:
                left_out.append(hidden)
        if project:
            known = {c.relative.partition("/")[0] for c in by_file.values()}
            left_out += omissions.unread_skills(setup, project, "codex", known)
        model = stock().model(config.model or stock().default_model)
        real_roots = {root: setup.tree.real(root.path) for root in roots}
        config_path = os.path.join(self._configs.home, "config.toml")
        built = build_catalog(shown, real_roots, config, model, config_path)
        return built._replace(left_out=(*built.left_out, *left_out))

    def _disabled(self, candidate: CodexCandidate) -> LeftOut | None:
        """The last matching rule in the user's config decides. A project's rules are ignored."""
        configs, enabled = self._configs, True
        for rule in configs.user.config.skills.config:
            path = rule.path and self._setup.tree.real(configs.resolve(configs.home, rule.path))
            if path == candidate.real_path or rule.name == candidate.name:
                enabled = rule.enabled
        name, path = candidate.name, candidate.origin.path
        return None if enabled else LeftOut("skill", path, name, "hidden", _BY_CONFIG)
