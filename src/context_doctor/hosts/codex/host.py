"""Codex's first request in a directory, predicted from disk."""

import os
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from context_doctor.core.model import Context, HostInfo, LeftOut, Phrase, PromptPart, Tools, Unknown
from context_doctor.core.tokens import count
from context_doctor.core.tree import chain, read_input
from context_doctor.hosts.codex.catalog import built_ins, settle
from context_doctor.hosts.codex.config import Configs, Layered
from context_doctor.hosts.codex.instructions import NAMES, InstructionReader
from context_doctor.hosts.codex.skills import Candidate, Root, SkillFinder
from context_doctor.hosts.codex.stock import stock
from context_doctor.hosts.codex.tools import predict_tools
from context_doctor.hosts.codex.unseen import additions, counting
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared import omissions
from context_doctor.hosts.shared.files import MAX_BYTES
from context_doctor.hosts.shared.omissions import Settled
from context_doctor.hosts.shared.stock import refuse_preset

_BY_POLICY = Phrase(
    "The policy in its agents/openai.yaml keeps it out of the catalog.",
    "其 agents/openai.yaml 中的 policy 使它不出现在技能目录中。",
)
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
        self._skills, self._prelude = cache(self._settle), cache(self._predict_prelude)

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
            prelude.system_tokens,
            files.instructions,
            skills.catalog,
            prelude.tools,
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
            HostInfo("codex", stock().version, self._setup.profile, model=name, vocabulary="o200k"),
            system + sum(part.tokens for part in parts),
            tools,
            (*unknown, *additions(self._setup.tree, config, layered.folders), counting(name)),
            system + stock_tools + built_in,
            parts,
        )

    def _own_prompts(self, layered: Layered) -> Iterator[PromptPart]:
        if path := layered.config.model_instructions_file:
            text = read_input(self._setup.tree, path, MAX_BYTES)
            yield PromptPart(path, count(text.strip(), "o200k"))
        if text := layered.config.developer_instructions:
            layer = [it for it in layered.layers if "developer_instructions" in it.table][-1]
            yield PromptPart(layer.path, count(text, "o200k"))

    def _settle(self, roots: tuple[Root, ...], layered: Layered, project: str | None) -> Settled:
        setup, config = self._setup, layered.config
        by_file: dict[str, Candidate] = {}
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
            if not (reason := self._why_hidden(candidate)):
                shown.append(candidate)
            elif candidate.root is not self._finder.system_root:
                left_out.append(LeftOut("skill", candidate.path, candidate.name, "hidden", reason))
        if project:
            known = {c.relative.partition("/")[0] for c in by_file.values()}
            bases = [project] if setup.repository_only else [project, setup.home]
            left_out += omissions.unread_skills(setup.tree, bases, (".claude", ".dsh"), known)
        model = stock().model(config.model or stock().default_model)
        real_roots = {root: setup.tree.real(root.path) for root in roots}
        config_path = os.path.join(self._configs.home, "config.toml")
        settled = settle(shown, real_roots, config, model, config_path)
        return settled._replace(left_out=(*settled.left_out, *left_out))

    def _why_hidden(self, candidate: Candidate) -> Phrase | None:
        """Of the user's rules the last that matches decides; a project's do not count."""
        configs, enabled = self._configs, True
        for rule in configs.user.config.skills.config:
            path = rule.path and self._setup.tree.real(configs.resolve(configs.home, rule.path))
            if path == candidate.real_path or rule.name == candidate.name:
                enabled = rule.enabled
        return _BY_CONFIG if not enabled else None if candidate.implicit else _BY_POLICY
