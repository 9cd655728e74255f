"""The audit for every host at once."""

import os
from collections.abc import Callable, Iterable
from functools import cache

from msgspec.structs import replace

from context_doctor.core.model import Language
from context_doctor.core.tree import Disk
from context_doctor.features.arguments import StrPath, tool_files, working_directory
from context_doctor.features.audit.comparison.result import Comparison, find_uneven
from context_doctor.features.audit.probe import probe_request, require_named_servers
from context_doctor.features.audit.result import Detail
from context_doctor.features.audit.work import report_on
from context_doctor.hosts import DEFAULT_HOST, HOSTS, open_host
from context_doctor.hosts.interface import Setup


def compare(
    path: StrPath = ".",
    *,
    profile: str | None = None,
    preset: str | None = None,
    tools: StrPath | Iterable[StrPath] = (),
    probe_mcp: bool = False,
    probe_server: str | Iterable[str] = (),
    on_probe: Callable[[str], object] | None = None,
    skill_bodies: int | None = None,
    detail: Detail = "summary",
    lang: Language = "en",
) -> Comparison:
    """Each host's report, and the instructions and skills that reach only some of the hosts.

    The arguments are those of `audit`; `profile` and `preset` are DSH's.
    """
    cwd = working_directory(path)
    probe = probe_request(cwd, approved=probe_mcp, named=probe_server, on_probe=on_probe, lang=lang)
    plain = Setup(Disk(), os.environ, tools_files=tool_files(tools), probe=probe)
    setups = dict.fromkeys(HOSTS, plain)
    setups[DEFAULT_HOST] = replace(plain, profile=profile, preset=preset)
    contexts = {name: open_host(name, setup).predict(cwd) for name, setup in setups.items()}
    require_named_servers(probe, contexts.values())
    reports = {
        name: report_on(context, skill_bodies=skill_bodies, detail=detail, lang=lang)
        for name, context in contexts.items()
    }
    uneven = find_uneven(contexts, cache(plain.tree.real), lang)
    return Comparison("context_compare", 1, cwd, reports, uneven)
