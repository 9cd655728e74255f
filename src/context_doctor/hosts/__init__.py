"""The agents whose requests we can predict: one folder a host, each loaded on first use."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from context_doctor.core.errors import InputError

if TYPE_CHECKING:
    from context_doctor.core.model import Vocabulary
    from context_doctor.hosts.interface import Host, Setup


class Listing(NamedTuple):
    title: str
    home_variable: str
    home_folder: str
    vocabulary: Vocabulary


HOSTS = {
    "dsh": Listing("DSH", "DSH_HOME", ".dsh", "deepseek"),
    "codex": Listing("Codex", "CODEX_HOME", ".codex", "o200k"),
    "claude": Listing("Claude Code", "CLAUDE_CONFIG_DIR", ".claude", "estimate"),
}


def open_host(name: str, setup: Setup) -> Host:
    """Each folder's `host.py` has a class named after the folder."""
    if name not in HOSTS:
        from context_doctor.core.model import Phrase

        names = ", ".join(HOSTS)
        raise InputError(
            Phrase(
                f"unknown host {name!r}: choose from {names}", f"未知的宿主 {name!r}：可选 {names}"
            )
        )
    host: type[Host] = getattr(import_module(f"{__name__}.{name}.host"), name.title())
    return host(setup)


def host_home(name: str, setup: Setup) -> str:
    """The folder that holds the user's own settings for a host."""
    _, variable, folder, _ = HOSTS[name]
    return setup.folder(variable, folder, tilde=name == "dsh")  # Only DSH expands a `~`.
