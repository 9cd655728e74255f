"""Report what your sessions paid for on every request, and how often each part was used.

examples:
  context-doctor history                       this project's sessions
  context-doctor history --all --since 30d     every project's, in the last 30 days
  context-doctor history --host all            the hosts side by side
  context-doctor history --prices 0.03 0.3     with costs, at your own prices
"""

import re
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial

from context_doctor.core.model import Language, Phrase
from context_doctor.features import options
from context_doctor.features.history import MIN_DAYS
from context_doctor.hosts import likely_host
from context_doctor.output.terminal import stdout_screen

_HOURS = {"h": 1, "d": 24, "w": 7 * 24}
_QUIET_SECONDS = 0.5


def configure(parser: ArgumentParser) -> None:
    options.add_path(parser, "a directory of the project")
    add = parser.add_argument
    add("--all", action="store_true", help="read the sessions of every project")
    add(
        "--since",
        type=_moment,
        metavar="WHEN",
        help="count only the requests of the last 12h, 30d or 4w, or since an ISO date, "
        "also within a session",
    )
    add(
        "--min-days",
        type=int,
        default=MIN_DAYS,
        metavar="N",
        help="call an item unused only if it was first sent at least N days ago "
        "(default: %(default)s)",
    )
    add(
        "--prices",
        nargs=2,
        type=float,
        metavar=("HIT", "MISS"),
        help="the price of a million prompt tokens on a cache hit and on a miss, in any "
        "currency. Without it no costs are shown",
    )
    options.add_log_source(parser, "all")
    add(
        "--detail",
        choices=("summary", "developer"),
        default="summary",
        help="with developer, list every row in text, as the other formats always do",
    )
    options.add_output(parser, "json")


def run(args: Namespace) -> int:
    options.prepare_tokenizer(likely_host() if args.host in (None, "all") else args.host)
    from context_doctor.features.history import comparison
    from context_doctor.features.history.view import view
    from context_doctor.features.history.work import compare_history, usage_history

    names = ("since", "min_days", "prices", "profile", "lang")
    arguments = {name: getattr(args, name) for name in names} | {"all_projects": args.all}
    if args.host == "all":
        with _progress_bar(args.lang) as progress:
            hosts = compare_history(args.path, progress=progress, **arguments)
        options.print_result(hosts, args, comparison.view)
        return 0
    with _progress_bar(args.lang) as progress:
        history = usage_history(args.path, host=args.host, progress=progress, **arguments)
    options.print_result(history, args, partial(view, fold=not options.shows_every_row(args)))
    return 0


def _moment(words: str) -> datetime:
    try:
        if span := re.fullmatch(r"(\d+)([hdw])", words.lower()):
            return datetime.now().astimezone() - timedelta(hours=int(span[1]) * _HOURS[span[2]])
        return datetime.fromisoformat(words).astimezone()
    except (ValueError, OverflowError, OSError):
        raise ArgumentTypeError("give a span such as 12h, 30d or 4w, or a date") from None


class _ProgressBar:
    """Appears only when a scan takes longer than half a second."""

    def __init__(self, lang: Language) -> None:
        self._label = Phrase("Reading logs", "正在读取日志").say(lang)
        self._next = time.monotonic() + _QUIET_SECONDS
        self._shown = False

    def show(self, done: int, total: int) -> None:
        if (now := time.monotonic()) >= self._next and total:
            self._next, self._shown = now + 0.1, True
            line = f"\r{self._label} {stdout_screen().bar(done / total, 30)} {done / total:4.0%}"
            print(line, end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown:
            print("\r" + " " * 50, end="\r", file=sys.stderr, flush=True)


@contextmanager
def _progress_bar(lang: Language) -> Iterator[Callable[[int, int], None] | None]:
    bar = _ProgressBar(lang)
    try:
        yield bar.show if sys.stderr.isatty() else None
    finally:
        bar.clear()
