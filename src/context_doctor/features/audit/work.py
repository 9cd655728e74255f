"""The audit, as the library, the command line and the engine call it."""

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context, Language, Phrase
from context_doctor.core.secrets.results import mask_names
from context_doctor.core.settings import load_settings
from context_doctor.core.tree import Disk, project_root
from context_doctor.features.arguments import (
    StrPath,
    require_choice,
    tool_files,
    working_directory,
)
from context_doctor.features.audit.build import build_report
from context_doctor.features.audit.log_check import checked_against_log, marked_if_log_differs
from context_doctor.features.audit.probe import probe_request, require_named_servers
from context_doctor.features.audit.result import Detail, Report
from context_doctor.hosts import DEFAULT_HOST, HOSTS, hosts_set_up, open_host, open_logs
from context_doctor.hosts.interface import Host, Setup
from context_doctor.rules.findings import find

if TYPE_CHECKING:
    from context_doctor.rules.proof import Forecast

_SESSION_HAS_ITS_TOOLS = Phrase(
    "--session reports the tools that were sent: drop --tools, --probe-mcp and --probe-server",
    "--session 报告的是实际发送的工具：请去掉 --tools、--probe-mcp 和 --probe-server",
)


def audit(
    path: StrPath = ".",
    *,
    host: str | None = None,
    profile: str | None = None,
    preset: str | None = None,
    session: StrPath | None = None,
    tools: StrPath | Iterable[StrPath] = (),
    probe_mcp: bool = False,
    probe_server: str | Iterable[str] = (),
    on_probe: Callable[[str], object] | None = None,
    skill_bodies: int | None = None,
    detail: Detail = "summary",
    lang: Language = "en",
) -> Report:
    """Report what each request carries for an agent working in `path`.

    The arguments are those of the command line. Raises `InputError` for a request that cannot
    be carried out; a fault in what is audited is a finding. `on_probe` gets a line of text
    before each MCP server is started.
    """
    cwd = working_directory(path)
    probe = probe_request(cwd, approved=probe_mcp, named=probe_server, on_probe=on_probe, lang=lang)
    setup = Setup(
        Disk(),
        os.environ,
        profile=profile,
        preset=preset,
        tools_files=tool_files(tools),
        probe=probe,
    )
    name = host or DEFAULT_HOST
    if session is None:
        opened = open_host(name, setup)
        context = opened.predict(cwd)
        require_named_servers(probe, [context])
        if HOSTS[name].has_logs:
            context = _checked(context, opened, setup)
    else:
        from context_doctor.features.log_source import choose_host

        name = choose_host(host, setup, cwd, feature="--session", session=os.fspath(session))
        if setup.tools_files or probe:
            raise InputError(_SESSION_HAS_ITS_TOOLS)
        logs = open_logs(name, setup)
        context = logs.last_request(logs.find(cwd, os.fspath(session)), cwd)
    report = report_on(context, skill_bodies=skill_bodies, detail=detail, lang=lang)
    return report if host else with_other_hosts(report)


def _checked(context: Context, host: Host, setup: Setup) -> Context:
    name = context.host.name
    logs = open_logs(name, setup)
    if not (setup.tools_files or setup.probe):
        return checked_against_log(context, host, logs)
    if context.unknown or not logs.list_logs(context.root):  # Spare a second prediction.
        return context
    plain = replace(setup, tools_files=(), probe=None)
    return marked_if_log_differs(context, open_host(name, plain), open_logs(name, plain))


def with_other_hosts(report: Report) -> Report:
    others = tuple(name for name in hosts_set_up() if name != report.host.name)
    return replace(report, other_hosts=others)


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
    settings = load_settings(disk, project_root(disk, context.cwd))
    findings = find(context, disk, settings, _forecast)
    report = build_report(context, findings, lang=lang, detail=detail, skill_bodies=skill_bodies)
    return mask_names(report)


def _forecast(context: Context) -> "Forecast":
    from context_doctor.repository.forecast import DiskForecast  # Few audits have an edit to test.

    return DiskForecast(context)
