"""The history, as the library, the command line and the engine call it."""

import math
import os
import time
from datetime import datetime
from typing import Any

from context_doctor.core.errors import InputError
from context_doctor.core.model import Language, Phrase
from context_doctor.core.tree import Disk, project_root
from context_doctor.features.arguments import StrPath, working_directory
from context_doctor.features.history import MIN_DAYS
from context_doctor.features.history.build import build_history
from context_doctor.features.history.evidence import (
    cuts,
    judge,
    stands,
    without_named_skills,
)
from context_doctor.features.history.on_demand import Advice
from context_doctor.features.history.result import History, HistoryComparison, Prices
from context_doctor.features.history.tally import DAY, Tally
from context_doctor.features.log_source import choose_host, hosts_with_logs
from context_doctor.hosts import DEFAULT_HOST, open_logs
from context_doctor.hosts.interface import SessionLogs, Setup
from context_doctor.hosts.shared.sweep import Progress, SessionCache, log_files, sweep


def usage_history(
    path: StrPath = ".",
    *,
    host: str | None = None,
    all_projects: bool = False,
    since: datetime | None = None,
    min_days: int = MIN_DAYS,
    prices: tuple[float, float] | None = None,
    profile: str | None = None,
    lang: Language = "en",
    progress: Progress | None = None,
) -> History:
    """Report what the sessions in the project at `path` carried, and what they used.

    `prices` are those of a million prompt tokens on a cache hit and on a miss. `progress` is
    called with the bytes scanned and their total.
    """
    if prices and not all(math.isfinite(price) and price >= 0 for price in prices):
        raise InputError(Phrase("a price must be a number of 0 or more", "价格必须是不小于 0 的数"))
    if min_days < 0:
        raise InputError(
            Phrase(
                f"the number of days must be 0 or more, not {min_days}",
                f"天数必须不小于 0，不能是 {min_days}",
            )
        )
    cwd = None if all_projects else working_directory(path)
    host = choose_host(host, Setup(Disk(), os.environ, profile), cwd, feature="history")
    root = cwd and project_root(Disk(), cwd)
    start = max(int(since.timestamp() * 1000), 0) if since else 0
    costs = Prices(*prices) if prices else None
    return _history(
        host, root, profile, lang, start=start, min_days=min_days, prices=costs, progress=progress
    )


def compare_history(
    path: StrPath = ".", *, profile: str | None = None, **options: Any
) -> HistoryComparison:
    """The `usage_history` of every host, with the same options. `profile` is DSH's."""
    profiles = {DEFAULT_HOST: profile}
    histories = (
        usage_history(path, host=host, profile=profiles.get(host), **options)
        for host in hosts_with_logs()
    )
    return HistoryComparison(hosts=tuple(histories))


def background_history(
    host: str, path: str, profile: str | None, lang: Language, cache: SessionCache
) -> History:
    """`usage_history` for repeated calls: uses one core, and reads only the logs that changed."""
    return _history(host, project_root(Disk(), working_directory(path)), profile, lang, cache=cache)


def _history(
    host: str,
    root: str | None,
    profile: str | None,
    lang: Language,
    *,
    start: int = 0,
    min_days: int = MIN_DAYS,
    prices: Prices | None = None,
    progress: Progress | None = None,
    cache: SessionCache | None = None,
) -> History:
    setup = Setup(Disk(), os.environ, profile)
    logs, now = open_logs(host, setup), int(time.time() * 1000)
    here, elsewhere = Tally(start), Tally(start)

    def scan(paths: list[str], problems_to: Tally) -> None:
        files = log_files(paths, start - min_days * DAY)  # Earlier days show an item's age.
        for session in sweep(host, setup, files, progress, cache):
            ours = root is None or os.path.normcase(session.root) == os.path.normcase(root)
            (problems_to if not session.id else here if ours else elsewhere).add(session)

    likely = logs.list_logs(root)
    scan(likely, here)
    judged = judge(here, now, min_days)
    candidates = list(cuts(here, judged))
    if root and candidates:
        scanned = set(likely)
        scan([log for log in logs.list_logs(None) if log not in scanned], elsewhere)
    if cache:
        for log in here.latest_logs():  # Their results include settings, which can change.
            cache.remove(log)
    candidates = without_named_skills(candidates, (here, elsewhere), setup.tree)
    quiet_since = now - min_days * DAY
    return build_history(
        here,
        elsewhere,
        judged,
        [cut for cut in candidates if stands(cut, (here, elsewhere), setup.tree, quiet_since)],
        host=host,
        on_demand=_on_demand(here, logs, root),
        root=root,
        min_days=min_days,
        prices=prices,
        lang=lang,
    )


def _on_demand(here: Tally, logs: SessionLogs, root: str | None) -> list[Advice]:
    """Advice on loading tools on demand, measured on the newest session's tools."""
    log = here.log_to_defer()
    try:
        deferral = log and logs.last_request(log, root or os.getcwd()).tools.deferral
    except InputError:
        return []  # The log has gone since it was scanned.
    return list(here.habits.advice(deferral)) if deferral else []
