"""Opens hosts so that they see a repository and nothing of this machine."""

import os

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.core.settings import FILE_NAME, Settings, load_settings
from context_doctor.core.tree import Tree, kind_of
from context_doctor.hosts import HOSTS
from context_doctor.hosts.interface import Setup

# Some hosts put absolute paths into the request, so every checkout is mounted at one path.
ROOT, _HOME = os.path.abspath("/repo"), os.path.abspath("/home/user")


def mounted(path: str) -> str:
    """Where the hosts see a path that is relative to the project root."""
    return os.path.normpath(os.path.join(ROOT, path))


def repository_only(tree: Tree, tools_files: tuple[str, ...] = ()) -> Setup:
    environ = {"HOME": _HOME, "USERPROFILE": _HOME}
    return Setup(tree, environ, tools_files=tools_files, repository_only=True)


def team_hosts(settings: Settings) -> tuple[str, ...]:
    return settings.hosts or tuple(HOSTS)[:1]  # The first host is the default.


def hosts_served(tree: Tree, root: str) -> list[str]:
    """The hosts that the repository has files for, apart from files that every host reads."""
    common = set.intersection(*(set(host.instruction_names) for host in HOSTS.values()))
    return [
        name
        for name, host in HOSTS.items()
        if any(
            kind_of(tree, os.path.join(root, entry))
            for entry in {host.home_folder, *host.instruction_names} - common
        )
    ]


def team_settings(tree: Tree, root: str) -> Settings:
    settings = load_settings(tree, root)
    if unknown := [name for name in settings.hosts or () if name not in HOSTS]:
        name, known = unknown[0], ", ".join(HOSTS)
        cause = Phrase(
            f"unknown host {name!r} in hosts: choose from {known}",
            f"hosts 中有未知的宿主 {name!r}：可选 {known}",
        )
        raise InputError(cause, os.path.join(root, FILE_NAME))
    return settings
