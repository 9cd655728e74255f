"""How Claude Code starts an MCP server, and whether the user has allowed that."""

import os
import re
from functools import cached_property
from typing import Any

from context_doctor.core.errors import InputError
from context_doctor.core.tree import is_within
from context_doctor.hosts.claude.settings import MANAGED_FOLDER, McpServer, Settings, SettingsReader
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import read_json
from context_doctor.hosts.shared.mcp import ServerSpec

_VARIABLE = r"\$\{(\w+)(?::-([^}]*))?\}"


class Launcher:
    """A repository cannot approve itself: its files count only once the user trusts its folder."""

    def __init__(self, setup: Setup, reader: SettingsReader, settings: Settings) -> None:
        self._setup, self._reader, self._settings = setup, reader, settings

    def spec(
        self, name: str, server: McpServer, *, shared: bool, plugin_folder: str | None
    ) -> ServerSpec:
        """`shared` is true for a server of a project's `.mcp.json`."""
        if (probe := self._setup.probe) is None:
            return ServerSpec(name)
        approved = self._approves(name) if shared else not self._is_untrusted(plugin_folder)
        # The project's `env` and its folder can make any command run the project's code.
        in_project = self._trusted or shared or not approved
        env = self._settings.env if in_project else self._own_env()
        env = env | {"CLAUDE_PROJECT_DIR": probe.cwd}
        env |= {"CLAUDE_PLUGIN_ROOT": plugin_folder} if plugin_folder else {}

        def expanded(text: str) -> str:
            return re.sub(_VARIABLE, lambda m: env.get(m[1], m[0] if m[2] is None else m[2]), text)

        if url := server.url and expanded(server.url):
            env |= {"CLAUDE_CODE_MCP_SERVER_NAME": name, "CLAUDE_CODE_MCP_SERVER_URL": url}
        return ServerSpec(
            name,
            command=server.command and expanded(server.command),
            args=tuple(map(expanded, server.args)),
            env=env | {key: expanded(value) for key, value in server.env.items()},
            cwd=probe.cwd if in_project else self._setup.home,
            url=url,
            headers={key: expanded(value) for key, value in server.headers.items()},
            headers_command=server.headers_helper,
            sse=server.type == "sse",
            approved=approved,
        )

    def _approves(self, name: str) -> bool:
        tables = [*self._own_settings, self._state_of(self._settings.project)]
        if self._trusted:  # The host's dialog saves the answer here, but a clone can hold one too.
            tables.append(self._read(self._settings.project, ".claude", "settings.local.json"))
        return any(
            table.get("enableAllProjectMcpServers") is True
            or (isinstance(names := table.get("enabledMcpjsonServers"), list) and name in names)
            for table in tables
        )

    def _is_untrusted(self, plugin_folder: str | None) -> bool:
        if plugin_folder is None or is_within(plugin_folder, self._reader.home):
            return False
        return is_within(plugin_folder, self._settings.project) and not self._trusted

    def _own_env(self) -> dict[str, str]:
        tables = (env for file in self._own_settings if isinstance(env := file.get("env"), dict))
        return {**self._setup.environ, **{k: str(v) for env in tables for k, v in env.items()}}

    @cached_property
    def _trusted(self) -> bool:
        return self._state_of(self._settings.project).get("hasTrustDialogAccepted") is True

    @cached_property
    def _own_settings(self) -> list[dict[str, Any]]:
        managed = self._read(MANAGED_FOLDER, "managed-settings.json")
        return [self._read(self._reader.user_path), managed]

    def _state_of(self, folder: str) -> dict[str, Any]:
        entry = self._reader.state.projects.get(folder.replace(os.sep, "/"))
        return entry if isinstance(entry, dict) else {}

    def _read(self, *path: str) -> dict[str, Any]:
        try:
            return read_json(self._setup.tree, os.path.join(*path), dict[str, Any])
        except InputError:  # A file that cannot be read approves nothing.
            return {}
