"""The guard for a session log, as the library and the command line call it."""

import os
import time
from collections.abc import Iterator

from context_doctor.core.model import Language, Pressure
from context_doctor.core.tree import Disk
from context_doctor.features.arguments import StrPath, working_directory
from context_doctor.features.guard.decision import advise, check_threshold
from context_doctor.features.guard.explanation import guard_report
from context_doctor.features.guard.result import DEFAULT_THRESHOLD, GuardReport
from context_doctor.hosts import host_home
from context_doctor.hosts.dsh.log.find import find_session
from context_doctor.hosts.dsh.log.reader import NotStartedError
from context_doctor.hosts.dsh.pressure.logged import LoggedSession
from context_doctor.hosts.interface import Setup

POLL_SECONDS = 0.25


def advise_session(
    path: StrPath = ".",
    *,
    session: StrPath = "latest",
    threshold: float = DEFAULT_THRESHOLD,
    profile: str | None = None,
    lang: Language = "en",
) -> GuardReport:
    """Say whether a DSH session should be compacted now.

    The arguments are those of the command line. Raises `InputError` if there is no such
    session, or its log cannot be read.
    """
    watch = watch_session(path, session=session, threshold=threshold, profile=profile, lang=lang)
    return next(watch)


def watch_session(
    path: StrPath = ".",
    *,
    session: StrPath = "latest",
    threshold: float = DEFAULT_THRESHOLD,
    profile: str | None = None,
    lang: Language = "en",
) -> Iterator[GuardReport]:
    """Yield the advice as it stands, then wait for each change of it. Never ends."""
    check_threshold(threshold)
    setup = Setup(Disk(), os.environ, profile)
    log = find_session(host_home("dsh", setup), working_directory(path), os.fspath(session))
    latest = None
    for pressure in _pressures(log, setup):
        advice = advise(pressure, threshold)
        if advice != latest:
            latest = advice
            yield guard_report(advice, lang)
        time.sleep(POLL_SECONDS)


def _pressures(log: str, setup: Setup) -> Iterator[Pressure]:
    session = None
    while True:
        try:
            session = session or LoggedSession(log, setup)
        except NotStartedError:
            yield Pressure()
        else:
            yield session.pressure()
