"""The audit, as the library, the command line and the engine call it."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from context_doctor import rules
from context_doctor.core.errors import InputError
from context_doctor.core.model import Context, Language, Phrase
from context_doctor.core.settings import load_settings
from context_doctor.core.tree import Disk, project_root
from context_doctor.features.arguments import (
    StrPath,
    require_choice,
    require_dsh,
    tool_files,
    working_directory,
)
from context_doctor.features.audit.build import build_report
from context_doctor.features.audit.result import Detail, Report
from context_doctor.hosts import HOSTS, host_home, open_host
from context_doctor.hosts.interface import Setup

if TYPE_CHECKING:
    from context_doctor.hosts.dsh.observed import Observed


def audit(
    path: StrPath = ".",
    *,
    host: str | None = None,
    profile: str | None = None,
    preset: str | None = None,
    session: StrPath | None = None,
    tools: StrPath | Iterable[StrPath] = (),
    probe_mcp: bool = False,
    skill_bodies: int | None = None,
    detail: Detail = "summary",
    lang: Language = "en",
) -> Report:
    """Report what each request carries for an agent working in `path`.

    The arguments are those of the command line. Raises `InputError` for a request that cannot
    be carried out; a fault in what is audited is a finding.
    """
    cwd = working_directory(path)
    setup = Setup(Disk(), os.environ, profile, preset, tool_files(tools), probe_mcp)
    if session is None:
        context = open_host(host or "dsh", setup).predict(cwd)
    else:
        require_dsh(host, "--session")
        context = _recorded(setup, cwd, os.fspath(session))
    report = report_on(context, skill_bodies=skill_bodies, detail=detail, lang=lang)
    if host is not None:
        return report
    others = (name for name in HOSTS if name != "dsh" and os.path.isdir(host_home(name, setup)))
    return replace(report, other_hosts=tuple(others))


def audit_live(
    observed: "Observed",
    cwd: StrPath | None = None,
    *,
    skill_bodies: int | None = None,
    detail: Detail = "summary",
    lang: Language = "en",
) -> Report:
    """Report on a running DSH session, or on another directory with that session's tools."""
    from context_doctor.hosts.dsh.overlay import host_for, observe

    elsewhere = working_directory(cwd) if cwd is not None else None
    if elsewhere == os.path.realpath(observed.cwd):
        elsewhere = None
    context = observe(host_for(Setup(Disk(), os.environ), observed), observed, elsewhere)
    return report_on(context, skill_bodies=skill_bodies, detail=detail, lang=lang)


def report_on(
    context: Context,
    *,
    skill_bodies: int | None = None,
    detail: Detail = "summary",
    lang: Language = "en",
) -> Report:
    require_choice("detail", detail, Detail)
    require_choice("lang", lang, Language)
    if skill_bodies is not None and (type(skill_bodies) is not int or skill_bodies < 0):
        raise InputError(
            Phrase(
                f"the number of skill bodies must be 0 or more, not {skill_bodies!r}",
                f"技能正文的数量必须不小于 0，不能是 {skill_bodies!r}",
            )
        )
    disk = Disk()
    findings = rules.find(context, disk, load_settings(disk, project_root(disk, context.cwd)))
    return build_report(context, findings, lang=lang, detail=detail, skill_bodies=skill_bodies)


def _recorded(setup: Setup, cwd: str, session: str) -> Context:
    from context_doctor.hosts.dsh.log.find import find_session
    from context_doctor.hosts.dsh.log.request import latest_request
    from context_doctor.hosts.dsh.overlay import host_for, observe

    if setup.tools_files or setup.probe_mcp:
        raise InputError(
            Phrase(
                "--session reports the tools that were sent: drop --tools and --probe-mcp",
                "--session 报告的是实际发送的工具：请去掉 --tools 和 --probe-mcp",
            )
        )
    observed = latest_request(find_session(host_home("dsh", setup), cwd, session))
    if not os.path.isabs(observed.cwd):  # The log names none, or is from another kind of system.
        observed = replace(observed, cwd=cwd)
    return observe(host_for(setup, observed), observed)
