"""Codex's `config.toml` files, and which of them count in a directory."""

import os
from collections.abc import Iterator
from functools import cache, reduce

import msgspec

from context_doctor.core.errors import InputError
from context_doctor.core.formats import parse_toml
from context_doctor.core.model import Loss, LossKind, Phrase
from context_doctor.core.tree import chain, kind_of, project_root
from context_doctor.hosts import host_home
from context_doctor.hosts.codex.config import SYSTEM_FOLDER, Config, Layer, Table, stops_codex
from context_doctor.hosts.codex.ignored import without_ignored
from context_doctor.hosts.codex.validation import merged_problems, without_rejected
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import config_text, main_checkout

_PATH_KEYS = ("model_instructions_file", "model_catalog_json", "config_file")
_NOT_TRUSTED = Phrase(
    "Codex ignores this file until you trust the project. It asks when you start it here.",
    "在你信任该项目之前，Codex 会忽略此文件。在这里启动 Codex 时它会询问。",
)


class Layered:
    """Config files and their merged settings. Directories with the same files share one."""

    def __init__(self, layers: list[Layer], folders: tuple[str, ...]) -> None:
        self.layers = layers
        self.folders = folders  # The home and the trusted `.codex` folders, with a config or not.
        self.table = reduce(_merged, (layer.table for layer in layers), Table())
        self.config = msgspec.convert(self.table, Config)
        self.losses = [loss for layer in layers for loss in layer.losses]
        for key, cause in merged_problems(self.table):
            self.losses.append(self.loss("rejected-config", key, stops_codex(cause)))

    def source(self, *key: str) -> Layer:
        """The last file that sets a key, or that sets a given name inside that key's table."""
        holders = (layer for layer in reversed(self.layers) if key[0] in layer.table)
        return next(it for it in holders if len(key) == 1 or key[1] in it.table[key[0]])

    def loss(self, kind: LossKind, key: tuple[str, ...], text: Phrase) -> Loss:
        return self.source(*key).loss(kind, ".".join(key), text)


class Configs:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.home = host_home("codex", setup)
        self._layer = cache(self._read)
        self._stack = cache(self._merge)
        self.user = self._stack(tuple(self._user_files()), ())

    def root(self, cwd: str) -> str:
        return project_root(self._setup.tree, cwd, self.user.config.project_root_markers)

    def at(self, cwd: str, root: str) -> Layered:
        own = tuple(layer.path for layer in self.user.layers)
        trusted = (
            folder
            for directory in chain(root, cwd)
            if (folder := os.path.join(directory, ".codex")) != self.home
            and kind_of(self._setup.tree, folder)
            and self.trust(directory, root) == "trusted"
        )
        return self._stack(own, tuple(trusted))

    def trust(self, directory: str, root: str) -> str | None:
        if self._setup.repository_only:
            return "trusted"  # Assume that the team trusts its own repository.
        if not (projects := self.user.config.projects):
            return None
        levels = {os.path.normcase(path): entry.trust_level for path, entry in projects.items()}
        tree = self._setup.tree
        keys = (directory, root, main_checkout(tree, project_root(tree, directory)))
        return next(filter(None, (levels.get(os.path.normcase(key)) for key in keys)), None)

    def _user_files(self) -> Iterator[str]:
        tree, profile = self._setup.tree, self._setup.profile
        if self._setup.repository_only:
            return
        for folder in (SYSTEM_FOLDER, self.home):
            if kind_of(tree, path := os.path.join(folder, "config.toml")):
                yield path
        if profile is not None:
            if not kind_of(tree, path := os.path.join(self.home, f"{profile}.config.toml")):
                cause = Phrase("there is no such Codex profile", "没有这个 Codex 配置档")
                raise InputError(cause, path)
            yield path

    def untrusted_files(self, cwd: str, root: str) -> Iterator[Loss]:
        for directory in chain(root, cwd):
            folder = os.path.join(directory, ".codex")
            present = kind_of(self._setup.tree, path := os.path.join(folder, "config.toml"))
            if present and folder != self.home and self.trust(directory, root) is None:
                yield Loss("ignored-file", _NOT_TRUSTED, path, 1)

    def _merge(self, own: tuple[str, ...], folders: tuple[str, ...]) -> Layered:
        layers = [self._layer(path, in_project=False) for path in own]
        layers += (self._layer(os.path.join(f, "config.toml"), in_project=True) for f in folders)
        return Layered(layers, folders if self._setup.repository_only else (self.home, *folders))

    def _read(self, path: str, *, in_project: bool) -> Layer:
        try:
            text = config_text(self._setup.tree, path)
            layer = Layer(path, text, parse_toml(text, path) if text else {})
        except InputError as error:
            return Layer(
                path,
                "",
                {},
                (Loss("rejected-config", stops_codex(error.cause), path, 1, unparsed=True),),
            )
        if not layer.table:
            return layer
        layer = without_rejected(without_ignored(layer, in_project=in_project))
        roles = (role for role in layer.table.get("agents", {}).values() if isinstance(role, dict))
        for table in (layer.table, *roles):
            for key in _PATH_KEYS:
                if isinstance(table.get(key), str):
                    table[key] = self.resolve(os.path.dirname(path), table[key])
        return layer

    def resolve(self, directory: str, path: str) -> str:
        if path.startswith("~/"):
            directory, path = self._setup.home, path[2:]
        return os.path.normpath(os.path.join(directory, path))


def _merged(low: Table, high: Table) -> Table:
    both = (key for key, value in high.items() if type(value) is type(low.get(key)) is dict)
    return {**low, **high, **{key: _merged(low[key], high[key]) for key in both}}
