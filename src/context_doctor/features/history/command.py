"""Report what your sessions paid for on every request, and how often each part was used.

examples:
  context-doctor history                       this project's sessions
  context-doctor history --all --since 30d     every project's, in the last 30 days
  context-doctor history --host all            the hosts side by side
  context-doctor history --prices 0.03 0.3     with costs, at your own prices
"""

import re
from argparse import ArgumentTypeError, Namespace
from datetime import datetime, timedelta
from functools import partial

from context_doctor.features import options
from context_doctor.features.history import MIN_DAYS
from context_doctor.features.parser import Parser
from context_doctor.hosts import likely_host

_HOURS = {"h": 1, "d": 24, "w": 7 * 24}

DOC_ZH = """\
报告会话的每次请求为哪些内容付了费，以及各部分用过多少次。

示例：
  context-doctor history                       本项目的会话
  context-doctor history --all --since 30d     所有项目最近 30 天的会话
  context-doctor history --host all            并排对比各宿主
  context-doctor history --prices 0.03 0.3     按你给出的价格显示费用
"""


def configure(parser: Parser) -> None:
    options.add_path(parser, "a directory of the project", "项目中的一个目录")
    add = parser.add_argument
    add(
        "--all",
        action="store_true",
        help=parser.say("read the sessions of every project", "读取所有项目的会话"),
    )
    add(
        "--since",
        type=partial(_moment, parser),
        metavar="WHEN",
        help=parser.say(
            "count only the requests of the last 12h, 30d or 4w, or since an ISO date, "
            "also within a session",
            "只统计最近 12h、30d、4w 或某个 ISO 日期以来的请求，同一会话内也按此筛选",
        ),
    )
    add(
        "--min-days",
        type=int,
        default=MIN_DAYS,
        metavar="N",
        help=parser.say(
            "call an item unused only if it was first sent at least N days ago "
            "(default: %(default)s)",
            "首次发送至少已过 N 天的条目才会被判为未使用（默认：%(default)s）",
        ),
    )
    add(
        "--prices",
        nargs=2,
        type=float,
        metavar=("HIT", "MISS"),
        help=parser.say(
            "the price of a million prompt tokens on a cache hit and on a miss, in any "
            "currency. Without it no costs are shown",
            "缓存命中和未命中时每百万输入 token 的价格，币种不限。不给出则不显示费用",
        ),
    )
    options.add_log_source(parser, "all")
    options.add_detail(
        parser,
        "with developer, list every row in text, as the other formats always do",
        "取 developer 时，文本输出也像其他格式一样列出每一行",
    )
    options.add_output(parser, "json")


def run(args: Namespace) -> int:
    options.prepare_tokenizer(likely_host() if args.host in (None, "all") else args.host)
    from context_doctor.features.history import comparison
    from context_doctor.features.history.progress import progress_bar
    from context_doctor.features.history.view import view
    from context_doctor.features.history.work import compare_history, usage_history

    names = ("since", "min_days", "prices", "profile", "lang")
    arguments = {name: getattr(args, name) for name in names} | {"all_projects": args.all}
    if args.host == "all":
        with progress_bar(args.lang) as progress:
            hosts = compare_history(args.path, progress=progress, **arguments)
        options.print_result(hosts, args, comparison.view)
        return 0
    with progress_bar(args.lang) as progress:
        history = usage_history(args.path, host=args.host, progress=progress, **arguments)
    options.print_result(history, args, partial(view, fold=not options.shows_every_row(args)))
    return 0


def _moment(parser: Parser, words: str) -> datetime:
    try:
        if span := re.fullmatch(r"(\d+)([hdw])", words.lower()):
            return datetime.now().astimezone() - timedelta(hours=int(span[1]) * _HOURS[span[2]])
        return datetime.fromisoformat(words).astimezone()
    except (ValueError, OverflowError, OSError):
        cause = parser.say(
            "give a span such as 12h, 30d or 4w, or a date",
            "请给出 12h、30d、4w 这样的时长，或一个日期",
        )
        raise ArgumentTypeError(cause) from None
