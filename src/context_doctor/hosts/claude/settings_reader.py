"""Finds Claude Code's settings files, and the state that it keeps in `.claude.json`."""

import os
import sys
from functools import cache

from context_doctor.core.model import Phrase
from context_doctor.core.tree import entries, kind_of
from context_doctor.hosts import host_home
from context_doctor.hosts.claude.config_file import ConfigFile, read_config
from context_doctor.hosts.claude.schema import check_settings
from context_doctor.hosts.claude.settings import Layer, Settings
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import main_checkout

MANAGED_FOLDER = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}.get(sys.platform, "/etc/claude-code")

_DOES_NOT_START = Phrase("Claude Code does not start", "Claude Code 无法启动")


class SettingsReader:
    def __init__(self, setup: Setup) -> None:
        self._setup, tree = setup, setup.tree
        self.home = host_home("claude", setup)
        self.user_path = os.path.join(self.home, "settings.json")
        self._file = cache(lambda path: check_settings(read_config(tree, path, reads_utf16=True)))
        self._stack = cache(self._merge)
        self._project = cache(lambda root: main_checkout(tree, root))
        beside = self.home if setup.environ.get("CLAUDE_CONFIG_DIR") else setup.home
        self.state = ConfigFile(os.path.join(beside, ".claude.json"), {})
        self._user: list[Layer] = []
        self._managed: list[Layer] = []
        if not setup.repository_only:
            self.state = read_config(tree, self.state.path, effect=_DOES_NOT_START)
            self._user = [Layer("user", self._file(self.user_path), self.home)]
            self._managed = [
                Layer("managed", self._file(path), MANAGED_FOLDER) for path in self._managed_paths()
            ]

    def at(self, cwd: str, root: str) -> Settings:
        """The settings in a directory.

        `.claude/settings.json` counts only where Claude Code starts.
        """
        project = root if self._setup.repository_only else self._project(root)
        paths = [
            os.path.join(cwd, ".claude", "settings.json"),
            os.path.join(cwd, ".claude", "settings.local.json"),
            os.path.join(project, ".claude", "settings.local.json"),
        ]
        found = (path for path in dict.fromkeys(paths) if kind_of(self._setup.tree, path))
        return self._stack(tuple(found), project)

    def _managed_paths(self) -> list[str]:
        folder = os.path.join(MANAGED_FOLDER, "managed-settings.d")
        names = (name for name in sorted(entries(self._setup.tree, folder)) if name[0] != ".")
        parts = (os.path.join(folder, name) for name in names if name.endswith(".json"))
        return [os.path.join(MANAGED_FOLDER, "managed-settings.json"), *parts]

    def _merge(self, paths: tuple[str, ...], project: str) -> Settings:
        layers = (
            Layer(
                "local" if path.endswith(".local.json") else "project",
                self._file(path),
                base=os.path.dirname(os.path.dirname(path)),
            )
            for path in paths
        )
        environ = {} if self._setup.repository_only else self._setup.environ
        return Settings([*self._user, *layers, *self._managed], environ, project, self.state.data)
