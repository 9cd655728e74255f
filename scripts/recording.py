"""Runs Codex or Claude Code in scratch folders, and measures its requests."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from context_doctor.core.tokens import byte_size, count
from context_doctor.hosts import HOSTS
from context_doctor.hosts.shared.servers import wire
from context_doctor.hosts.shared.stock import Size
from tests.rig import client_request as sent
from tests.rig import mcp_server
from tests.rig.client_oracle import record

Json = dict[str, Any]

UNLISTED = "some-other-model"
# What differs from machine to machine and from day to day.
_LOCAL = r"<(shell|current_date|timezone)>[^<]*|(Platform|Shell|OS Version): .*|\d{4}-\d\d-\d\d"


class Scratch:
    """Records one client's requests, and measures them in its vocabulary."""

    def __init__(self, folder: Path, client: str) -> None:
        self.folder, self._client, self._runs = folder, client, 0
        self.vocabulary = HOSTS[client].vocabulary
        (folder / "tools.json").write_text(
            '{"tools": [{"name": "t", "inputSchema": {"type": "object"}}]}'
        )
        self.server = mcp_server.command(folder / "tools.json", instructions="Hi")

    def record(self, files: dict[str, str], **env: str) -> Json:
        self._runs += 1
        self.base = self.folder / f"run{self._runs}"
        root, home = self.base / "project", self.base / "home"
        for name, text in {"project/.git/HEAD": "ref: refs/heads/main\n", **files}.items():
            path = self.base / name.replace("SLUG", re.sub(r"[^a-zA-Z0-9]", "-", str(root)))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text.replace("PROJECT", str(root)) if name.endswith(".toml") else text)
        home.mkdir(exist_ok=True)
        request: Json = record(self._client, root, home, env)
        return request

    def tokens(self, texts: Iterable[str]) -> int:
        """Without the paths of the scratch folders."""
        spelling = re.sub(r"[^a-zA-Z0-9]", ".", str(self.folder)) + r".run\d+"
        typical = ""
        if self._client == "claude":  # Its prediction counts the whole paths itself.
            spelling += r"[\w/.-]*"
            typical = "Platform: linux 6.8"
        plain = (re.sub(_LOCAL, typical, re.sub(spelling, "", text)) for text in texts)
        return sum(self.size(text).tokens for text in plain)

    def size(self, text: str) -> Size:
        return Size(byte_size(text), count(text, self.vocabulary))

    def tool_sizes(self, request: Json) -> dict[str, Size]:
        tools = sent.tools(request).items()
        return {name: self.size(wire(tool)) for name, tool in tools if not name.startswith("mcp__")}


def less(whole: Size, *parts: Size) -> Size:
    return Size(
        whole.bytes - sum(p.bytes for p in parts), whole.tokens - sum(p.tokens for p in parts)
    )
