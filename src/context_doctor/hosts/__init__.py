"""The registry of hosts. Each is a folder, imported on first use."""

from __future__ import annotations

import os
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from context_doctor.core.errors import InputError
from context_doctor.core.homes import chosen_folder, user_home

if TYPE_CHECKING:
    from context_doctor.core.model import Vocabulary
    from context_doctor.core.pressure import Pressure
    from context_doctor.hosts.interface import Host, SessionLogs, Setup


class HostEntry(NamedTuple):
    title: str
    home_variable: str
    home_folder: str
    vocabulary: Vocabulary
    # What it reads in a project by default. The other hosts report these as not read.
    instruction_names: tuple[str, ...]
    skill_folders: tuple[str, ...]  # Each holds a `skills` folder.
    own_rules: str | None = None  # A folder of instruction files that no other host reads.
    agent_folder: str | None = None  # Where a project's sub-agents are, if they are predicted.
    has_logs: bool = False  # Its folder has `sessions.py`.
    adds_nested: bool = False  # A deeper directory's instructions join a session that works there.
    scan_speed: int = 1  # How many times faster a byte of its logs is read than one of DSH's.
    expands_tilde: bool = False  # In the value of `home_variable`.


HOSTS = {
    "dsh": HostEntry(
        "DSH",
        "DSH_HOME",
        ".dsh",
        "deepseek",
        instruction_names=("AGENTS.md", "CLAUDE.md", "AGENTS.local.md", "CLAUDE.local.md"),
        skill_folders=(".dsh", ".agents"),
        adds_nested=True,
        has_logs=True,
        expands_tilde=True,
    ),
    "codex": HostEntry(
        "Codex",
        "CODEX_HOME",
        ".codex",
        "o200k",
        instruction_names=("AGENTS.override.md", "AGENTS.md"),
        skill_folders=(".agents", ".codex"),
        has_logs=True,
        scan_speed=8,
    ),
    "claude": HostEntry(
        "Claude Code",
        "CLAUDE_CONFIG_DIR",
        ".claude",
        "estimate",
        instruction_names=(
            *("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"),
            *(".claude/CLAUDE.md", ".claude/AGENTS.md", ".claude/rules"),
        ),
        skill_folders=(".claude",),
        adds_nested=True,
        own_rules=".claude/rules",
        has_logs=True,
        scan_speed=12,
        agent_folder=".claude/agents",
    ),
}
DEFAULT_HOST = "dsh"


def require_host(name: str) -> None:
    if name not in HOSTS:
        from context_doctor.core.model import Phrase

        names = ", ".join(HOSTS)
        en, zh = f"unknown host {name!r}: choose from {names}", f"未知的宿主 {name!r}：可选 {names}"
        raise InputError(Phrase(en, zh))


def open_host(name: str, setup: Setup) -> Host:
    """Open the class in the host's `host.py` that is named after its folder."""
    require_host(name)
    host: type[Host] = getattr(import_module(f"{__name__}.{name}.host"), name.title())
    return host(setup)


def open_logs(name: str, setup: Setup) -> SessionLogs:
    """Open the class `Sessions` in the host's `sessions.py`. The host must have `has_logs`."""
    logs: type[SessionLogs] = import_module(f"{__name__}.{name}.sessions").Sessions
    return logs(setup)


def read_status(report: bytes, setup: Setup) -> Pressure:
    """How full a session is, from the JSON that Claude Code gives its status line."""
    pressure: Pressure = import_module(f"{__name__}.claude.log.status").live_pressure(report, setup)
    return pressure


def wait_for_reply(log: str, *, prompt_id: str, text: str) -> None:
    """Give Claude Code a moment to log the reply that it names to a `Stop` hook."""
    flush = import_module(f"{__name__}.claude.log.flush")
    flush.wait_for_reply(log, prompt_id=prompt_id, text=text)


def host_home(name: str, setup: Setup) -> str:
    """The folder that holds the user's own settings for a host."""
    entry = HOSTS[name]
    return setup.folder(entry.home_variable, entry.home_folder, tilde=entry.expands_tilde)


def hosts_set_up() -> list[str]:
    """The hosts whose home folder exists. It runs before the model, which is slow to load."""
    home = user_home(os.environ)

    def folder(entry: HostEntry) -> str:
        value = os.environ.get(entry.home_variable, "")
        return chosen_folder(value, home, entry.home_folder, tilde=entry.expands_tilde)

    return [name for name, entry in HOSTS.items() if os.path.isdir(folder(entry))]


def likely_host() -> str:
    """The host for a command without `--host`: the first that is set up."""
    present, preferred = hosts_set_up(), (DEFAULT_HOST, "claude", *HOSTS)
    return next((name for name in preferred if name in present), DEFAULT_HOST)
