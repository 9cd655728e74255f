"""Finds the MCP tool lists to price. Each revision has its own copy of those in the repository."""

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from context_doctor.core.errors import InputError
from context_doctor.core.settings import Settings
from context_doctor.core.tree import Disk, Tree, is_within, kind_of, read_input
from context_doctor.hosts.shared.mcp.listing import MAX_FILE_BYTES, read_listing, server_name
from context_doctor.repository.hosts import mounted


class ToolLists(NamedTuple):
    paths: tuple[str, ...]
    outside: dict[str, str]  # The text of those that are not in the repository, by path.


def tool_lists(view: Tree, root: str, settings: Settings, given: Iterable[str]) -> ToolLists:
    """The lists from the settings and the command line. For one server, the command line wins."""
    paths, outside = [], {}
    for path in given:
        folder, name = os.path.split(path)
        real = os.path.join(os.path.realpath(folder), name)
        if is_within(real, root) and kind_of(view, inside := mounted(os.path.relpath(real, root))):
            paths.append(inside)
        else:
            outside[path] = read_input(Disk(), path, MAX_FILE_BYTES)
    paths += outside
    replaced = set(map(server_name, paths))
    listed = [path for path in _listed(settings) if server_name(path) not in replaced]
    return ToolLists((*listed, *paths), outside)


def at_base(view: Tree, settings: Settings, today: ToolLists) -> ToolLists:
    """The lists to price at the base: today's and its own, where they existed and were valid."""
    by_server = {server_name(path): path for path in today.outside}
    for path in [*today.paths, *_listed(settings)]:
        if server_name(path) not in by_server:
            with suppress(InputError):
                read_listing(view, path)
                by_server[server_name(path)] = path
    return ToolLists(tuple(by_server.values()), today.outside)


def _listed(settings: Settings) -> list[str]:
    return list(
        dict.fromkeys(mounted(path.replace("\\", "/").lstrip("/")) for path in settings.tools)
    )
