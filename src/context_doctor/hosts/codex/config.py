"""Codex's `config.toml` files, and which of them count in a directory."""

import os
from collections.abc import Iterator
from functools import cache, reduce
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

from context_doctor.core.errors import InputError
from context_doctor.core.formats import parse_toml
from context_doctor.core.model import Phrase
from context_doctor.core.tree import chain, kind_of, project_root
from context_doctor.hosts import host_home
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import checked, config_text, main_checkout

SYSTEM_FOLDER = (
    os.path.join(os.environ.get("PROGRAMDATA", ""), "OpenAI", "Codex")
    if os.name == "nt"
    else "/etc/codex"
)
_USER_ONLY = ("projects", "project_root_markers")

Table = dict[str, Any]


class Switch(Struct, frozen=True):
    enabled: bool = True


class SkillRule(Switch, frozen=True):
    name: str | None = None
    path: str | None = None


class Skills(Struct, frozen=True):
    include_instructions: bool = True
    max_context_tokens: Annotated[int, Meta(gt=0)] | None = None
    bundled: Switch = Switch()
    config: tuple[SkillRule, ...] = ()


class Features(Struct, frozen=True):
    omit_skill_descriptions: bool = True
    memories: Any = False


class Project(Struct, frozen=True):
    trust_level: str | None = None


class McpServer(Switch, frozen=True):
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] | None = None
    env_vars: tuple[Any, ...] = ()
    cwd: str | None = None
    url: str | None = None
    bearer_token_env_var: str | None = None
    http_headers: dict[str, str] | None = None
    env_http_headers: dict[str, str] | None = None
    enabled_tools: tuple[str, ...] | None = None
    disabled_tools: tuple[str, ...] = ()


class Config(Struct, frozen=True):
    """The keys that shape a request, under Codex's own names."""

    model: str | None = None
    model_context_window: int | None = None
    model_instructions_file: str | None = None
    developer_instructions: str = ""
    project_doc_max_bytes: Annotated[int, Meta(ge=0)] = 32_768
    project_doc_fallback_filenames: tuple[str, ...] = ()
    project_root_markers: tuple[str, ...] = (".git",)
    skills: Skills = Skills()
    features: Features = Features()
    projects: dict[str, Project] | None = None
    mcp_servers: dict[str, McpServer] | None = None
    plugins: dict[str, Switch] | None = None
    hooks: Table | None = None
    agents: Table | None = None


class Layer(NamedTuple):
    path: str
    text: str
    table: Table


class Layered:
    """A stack of files and their sum. Directories with the same stack share one."""

    def __init__(self, layers: list[Layer], folders: tuple[str, ...]) -> None:
        self.layers = layers
        self.folders = folders  # The home and the trusted `.codex` folders, with a config or not.
        merged = reduce(_merged, (layer.table for layer in layers), Table())
        self.config = checked(layers[-1].path, merged, Config) if layers else Config()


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
            return "trusted"  # As it is for those who work in it.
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

    def _merge(self, own: tuple[str, ...], folders: tuple[str, ...]) -> Layered:
        layers = [self._layer(path) for path in own]
        for layer in (self._layer(os.path.join(folder, "config.toml")) for folder in folders):
            table = {key: value for key, value in layer.table.items() if key not in _USER_ONLY}
            layers.append(layer._replace(table=table))
        return Layered(layers, folders if self._setup.repository_only else (self.home, *folders))

    def _read(self, path: str) -> Layer:
        if not (text := config_text(self._setup.tree, path)):
            return Layer(path, text, {})
        table = parse_toml(text, path)
        if prompt := checked(path, table, Config).model_instructions_file:
            table["model_instructions_file"] = self.resolve(os.path.dirname(path), prompt)
        return Layer(path, text, table)

    def resolve(self, directory: str, path: str) -> str:
        if path.startswith("~/"):
            directory, path = self._setup.home, path[2:]
        return os.path.normpath(os.path.join(directory, path))


def _merged(low: Table, high: Table) -> Table:
    both = (key for key, value in high.items() if type(value) is type(low.get(key)) is dict)
    return {**low, **high, **{key: _merged(low[key], high[key]) for key in both}}
