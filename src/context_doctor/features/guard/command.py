"""Say whether a session should be compacted now, how many turns it has left, and what fills it.

Exits with 1 when it is time to compact, and with 0 when it is not, or is not known yet.

examples:
  context-doctor guard                    the latest session of this project
  context-doctor guard --watch            follow it, with a line for each change
  context-doctor guard --session ID --format json
"""

import sys
from argparse import Namespace

from context_doctor.core.errors import InputError
from context_doctor.features import options
from context_doctor.features.guard import DEFAULT_THRESHOLD
from context_doctor.features.parser import Parser

DOC_ZH = """\
判断会话现在是否该压缩、还剩多少轮，以及被什么占满。

该压缩时退出码为 1；不需要或尚无法判断时为 0。

示例：
  context-doctor guard                    本项目最新的会话
  context-doctor guard --watch            持续跟踪，每次变化输出一行
  context-doctor guard --session ID --format json
"""


def configure(parser: Parser) -> None:
    options.add_path(parser, "the project whose latest session is read", "读取哪个项目的最新会话")
    add = parser.add_argument
    add(
        "--session",
        default="latest",
        metavar="ID|FILE|latest",
        help=parser.say("the session (default: latest)", "会话（默认：latest）"),
    )
    add(
        "--threshold",
        type=float,
        metavar="RATIO",
        help=parser.say(
            "always advise compacting from this share of the window; above 0 and at most 1 "
            f"(default: the one saved in the host, else {DEFAULT_THRESHOLD})",
            "用量达到窗口的这个比例后总是建议压缩；大于 0 且不超过 1"
            f"（默认：宿主中保存的值，否则为 {DEFAULT_THRESHOLD}）",
        ),
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--hook",
        action="store_true",
        help=parser.say(
            "run as a Stop hook of Codex or Claude Code: read its JSON on standard input, and "
            "tell the user when it is time to compact. It always exits with 0",
            "作为 Codex 或 Claude Code 的 Stop 钩子运行：从标准输入读取其 JSON，"
            "在该压缩时提醒用户。退出码总是 0",
        ),
    )
    mode.add_argument(
        "--watch",
        action="store_true",
        help=parser.say(
            "follow the session and print a line for each change, until Ctrl-C. "
            "With --format json, each line is an object",
            "跟踪会话，每次变化输出一行，按 Ctrl-C 结束。带 --format json 时每行是一个对象",
        ),
    )
    options.add_log_source(parser)
    options.add_output(parser, "json")


def run(args: Namespace) -> int:
    options.load_msgspec()
    from context_doctor.core.model import Phrase

    if args.hook:
        from context_doctor.features.guard.hook import run_hook

        run_hook(host=args.host, threshold=args.threshold, lang=args.lang)
        return 0
    if args.watch and args.format == "html":
        raise InputError(
            Phrase(
                "--watch prints each change, and --format html prints one page: use one of them",
                "--watch 会输出每次变化，而 --format html 只输出一个页面：请二选一",
            )
        )
    from context_doctor.features.guard.view import view, watch_line
    from context_doctor.features.guard.work import advise_session, watch_session
    from context_doctor.output.json import encode
    from context_doctor.output.terminal import stdout_screen

    names = ("host", "session", "threshold", "profile", "lang")
    arguments = {name: getattr(args, name) for name in names}
    if args.watch:
        for report in watch_session(args.path, **arguments):
            if args.format == "json":
                sys.stdout.buffer.write(encode(report) + b"\n")
            elif args.format == "text":
                print(watch_line(report, args.lang, stdout_screen()))
            else:
                options.print_result(report, args, view)
            sys.stdout.flush()
        return 0
    report = advise_session(args.path, **arguments)
    options.print_result(report, args, view)
    return int(report.compact)
