"""The guard for a session log, as the library and the command line call it."""

import os
import time
from collections.abc import Iterator

from context_doctor.core.model import Language
from context_doctor.core.tokens import prepare
from context_doctor.core.tree import Disk
from context_doctor.features.arguments import StrPath, working_directory
from context_doctor.features.guard.decision import check_threshold
from context_doctor.features.guard.explanation import guard_report
from context_doctor.features.guard.result import GuardReport
from context_doctor.features.log_source import choose_host
from context_doctor.hosts import HOSTS, open_logs
from context_doctor.hosts.interface import Setup

POLL_SECONDS = 0.25


def advise_session(
    path: StrPath = ".",
    *,
    host: str | None = None,
    session: StrPath = "latest",
    threshold: float | None = None,
    profile: str | None = None,
    lang: Language = "en",
) -> GuardReport:
    """Say whether a session should be compacted now.

    The arguments are those of the command line. Raises `InputError` if there is no such
    session, or its log cannot be read.
    """
    watch = watch_session(
        path, host=host, session=session, threshold=threshold, profile=profile, lang=lang
    )
    return next(watch)


def watch_session(
    path: StrPath = ".",
    *,
    host: str | None = None,
    session: StrPath = "latest",
    threshold: float | None = None,
    profile: str | None = None,
    lang: Language = "en",
) -> Iterator[GuardReport]:
    """Yield the current advice, then again each time it changes. Never ends."""
    check_threshold(threshold)
    setup, cwd = Setup(Disk(), os.environ, profile), working_directory(path)
    host = choose_host(host, setup, cwd, feature="guard", session=os.fspath(session))
    prepare(HOSTS[host].vocabulary)
    logs = open_logs(host, setup)
    log = logs.find(cwd, os.fspath(session))
    latest = None
    for pressure in logs.pressure(log):
        report = guard_report(pressure, host=host, threshold=threshold, lang=lang)
        if report != latest:
            latest = report
            yield report
        time.sleep(POLL_SECONDS)
