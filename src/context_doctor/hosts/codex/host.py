"""Codex's first request in a directory, predicted from disk."""

import os
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial

from msgspec.structs import replace

from context_doctor.core.model import Context, HostInfo, Instructions, LeftOut, Phrase
from context_doctor.core.tokens import count
from context_doctor.core.tree import chain
from context_doctor.hosts.codex.catalog import build_catalog, built_ins
from context_doctor.hosts.codex.config import Config
from context_doctor.hosts.codex.ignored import misnamed_skill_folders
from context_doctor.hosts.codex.instructions import NAMES, Chain, InstructionReader
from context_doctor.hosts.codex.layers import Configs, Layered
from context_doctor.hosts.codex.models import choose_model
from context_doctor.hosts.codex.plugins import find_plugins
from context_doctor.hosts.codex.prelude import Prelude, predict_prelude
from context_doctor.hosts.codex.skills import PLUGIN, CodexCandidate, SkillFinder
from context_doctor.hosts.codex.stock import stock
from context_doctor.hosts.codex.unknown import printing_hooks
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared import omissions
from context_doctor.hosts.shared.skills import BuiltCatalog, Root
from context_doctor.hosts.shared.stock import refuse_preset

_BY_CONFIG = Phrase("skills.config turns it off.", "skills.config 关闭了它。")


class Codex:
    def __init__(self, setup: Setup, model: str | None = None) -> None:
        """`model` replaces the configured one, as it may in a session."""
        refuse_preset(setup, "Codex")
        self._setup = setup
        self._configs = Configs(setup)
        self._instructions = InstructionReader(setup, self._configs.home)
        self._finder = SkillFinder(setup, self._configs.home)
        self._skills = cache(self._build_catalog)
        self._prelude = cache(self._predict_prelude)
        self._model = cache(partial(choose_model, setup.tree, name=model))
        self._plugins = cache(partial(find_plugins, setup.tree, self._configs.home))

    def landmarks(self) -> frozenset[str]:
        config = self._configs.user.config
        names = NAMES + config.project_doc_fallback_filenames + config.project_root_markers
        return frozenset((*names, ".agents", ".codex"))

    def predict_instructions(self, cwd: str) -> Instructions:
        return self._files(cwd, self._configs.root(cwd)).instructions

    def _files(self, cwd: str, root: str) -> Chain:
        config, trust = self._configs.at(cwd, root).config, self._configs.trust(cwd, root)
        return self._instructions.read(chain(root, cwd), config, trusted=trust != "untrusted")

    def predict(self, cwd: str) -> Context:
        root = self._configs.root(cwd)
        directories, layered = chain(root, cwd), self._configs.at(cwd, root)
        setup, trust = self._setup, self._configs.trust(cwd, root)
        files = self._files(cwd, root)
        of_plugins = (path for it in self._plugins(layered).installed for path in it.skill_folders)
        skills = self._skills(self._finder.roots(directories, of_plugins), layered, root)
        built_in = self._skills((self._finder.system_root,), layered, None).catalog.block_tokens
        prelude, model = self._prelude(layered, trust), self._model(layered).name
        # A repository's figures must not depend on where it is checked out.
        paths = 0 if setup.repository_only else prelude.cwd_mentions * count(cwd, "o200k")
        misnamed = (loss for it in directories for loss in misnamed_skill_folders(setup.tree, it))
        return Context(
            cwd,
            root,
            HostInfo("codex", stock().version, "o200k", profile=setup.profile, model=model),
            system_tokens=prelude.system_tokens + paths,
            instructions=files.instructions,
            catalog=skills.catalog,
            tools=prelude.tools,
            left_out=(*files.left_out, *skills.left_out),
            conflicts=skills.conflicts,
            unknown=(*files.unknown, *prelude.unknown),
            stock_tokens=prelude.stock_tokens + paths + built_in,
            system_parts=prelude.system_parts,
            config_files=prelude.config_files,
            losses=(
                *prelude.losses,
                *self._configs.untrusted_files(cwd, root),
                *misnamed,
                *omissions.misnamed_instructions(setup, files.left_out, "codex"),
            ),
        )

    def limits_at(self, cwd: str) -> tuple[Config, int]:
        """The settings in a directory, and the window that they give."""
        layered = self._configs.at(cwd, self._configs.root(cwd))
        config = layered.config
        return config, self._model(layered).model.window_with(config.model_context_window)

    def has_hook_output(self, cwd: str) -> bool:
        layered = self._configs.at(cwd, self._configs.root(cwd))
        return any(printing_hooks(self._setup.tree, layered, self._plugins(layered)))

    def _predict_prelude(self, layered: Layered, trust: str | None) -> Prelude:
        choice, plugins = self._model(layered), self._plugins(layered)
        return predict_prelude(
            self._setup, self._configs, layered, choice=choice, plugins=plugins, trust=trust
        )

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
        model = self._model(layered).model
        real_roots = {root: setup.tree.real(root.path) for root in roots}
        shown = list(_sharing_roots(shown, real_roots, self._configs.home))
        config_path = os.path.join(self._configs.home, "config.toml")
        built = build_catalog(shown, real_roots, config, model, config_path)
        return replace(built, left_out=(*built.left_out, *left_out))

    def _disabled(self, candidate: CodexCandidate) -> LeftOut | None:
        """Whether the user's config disables the skill.

        The last matching rule wins; a project's are ignored.
        """
        configs, enabled = self._configs, True
        for rule in configs.user.config.skills.config:
            path = rule.path and self._setup.tree.real(configs.resolve(configs.home, rule.path))
            if path == candidate.real_path or rule.name == candidate.name:
                enabled = rule.enabled
        name, path = candidate.name, candidate.origin.path
        return None if enabled else LeftOut("skill", path, name, "hidden", _BY_CONFIG)


def _sharing_roots(
    candidates: list[CodexCandidate], real_roots: dict[Root, str], home: str
) -> Iterator[CodexCandidate]:
    """List a plugin's only skill under its marketplace's folder, as Codex does.

    Updates `real_roots`.
    """
    sizes = Counter(it.root for it in candidates if it.root.source == PLUGIN)
    for it in candidates:
        if sizes[it.root] == 1:
            cache_folder = os.path.join(home, "plugins", "cache")
            market, *below = os.path.relpath(it.root.path, cache_folder).split(os.sep)
            real_roots[it.root] = os.path.join(cache_folder, market)
            yield replace(it, relative="/".join([*below, it.relative]))
        else:
            yield it
