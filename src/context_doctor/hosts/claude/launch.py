"""How Claude Code starts an MCP server, and whether the user has allowed that."""

import re

from msgspec import field

from context_doctor.core.model import Value
from context_doctor.core.tree import is_within
from context_doctor.hosts.claude.config_file import Json, strings, table
from context_doctor.hosts.claude.settings import Settings
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.mcp import ServerSpec

_VARIABLE = r"\$\{(\w+)(?::-([^}]*))?\}"


class McpServer(Value, frozen=True):
    """A server's entry in a config file."""

    type: str | None = None
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict)
    url: str | None = None
    headers: dict[str, str] = field(default_factory=dict)
    headers_helper: str | None = None
    always_load: bool = False


class Launcher:
    """Says how to start each server.

    A repository's own approvals count only once the user trusts it.
    """

    def __init__(self, setup: Setup, claude_home: str, settings: Settings) -> None:
        self._setup, self._home, self._settings = setup, claude_home, settings
        self._trusted = settings.project_state.get("hasTrustDialogAccepted") is True

    def spec(
        self, name: str, server: McpServer, *, shared: bool, plugin_folder: str | None
    ) -> ServerSpec:
        """How to start a server. `shared` is true for one in a project's `.mcp.json`."""
        if (probe := self._setup.probe) is None:
            return ServerSpec(name)
        approved = self._approves(name) if shared else not self._is_untrusted(plugin_folder)
        # With the project's `env` or directory, any command could run the project's code.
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
            follows_empty_cursor=False,
            approved=approved,
        )

    def _approves(self, name: str) -> bool:
        # The host's dialog saves the answer in the local file, but a clone can hold one too.
        files = self._files(["user", "managed"])
        if self._trusted:
            files += [*self._files(["local"]), self._settings.project_state]
        return any(
            file.get("enableAllProjectMcpServers") is True
            or name in strings(file.get("enabledMcpjsonServers"))
            for file in files
        )

    def _is_untrusted(self, plugin_folder: str | None) -> bool:
        if plugin_folder is None or is_within(plugin_folder, self._home):
            return False
        return is_within(plugin_folder, self._settings.project) and not self._trusted

    def _own_env(self) -> dict[str, str]:
        tables = (table(file, "env") for file in self._files(["user", "managed"]))
        return {**self._setup.environ, **{k: str(v) for env in tables for k, v in env.items()}}

    def _files(self, sources: list[str]) -> list[Json]:
        """The settings from these sources.

        A local file counts only at the trusted project's root.
        """
        project = self._settings.project
        return [
            layer.file.data
            for layer in self._settings.layers
            if layer.source in sources and (layer.source != "local" or layer.base == project)
        ]
