"""Print one line for Claude Code's status line, from the JSON that it sends to standard input.

It shows the share of the real limit, the resident part and the turns left, and says when to
compact. It always exits with 0. Add this to ~/.claude/settings.json:

  "statusLine": {"type": "command", "command": "context-doctor statusline"}
"""

import os
from argparse import Namespace

from context_doctor.features import options
from context_doctor.features.guard import DEFAULT_THRESHOLD
from context_doctor.features.parser import Parser
from context_doctor.output import console

DOC_ZH = """\
根据 Claude Code 发到标准输入的 JSON，为其状态栏输出一行。

显示已用量占真实上限的比例、常驻部分和剩余轮数，并提示何时该压缩。
退出码总是 0。把这一行加入 ~/.claude/settings.json：

  "statusLine": {"type": "command", "command": "context-doctor statusline --lang zh"}
"""


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--threshold",
        type=float,
        metavar="RATIO",
        help=parser.say(
            "always advise compacting from this share of the window; above 0 and at most 1 "
            f"(default: {DEFAULT_THRESHOLD})",
            f"用量达到窗口的这个比例后总是建议压缩；大于 0 且不超过 1（默认：{DEFAULT_THRESHOLD}）",
        ),
    )
    options.add_language(parser)


def run(args: Namespace) -> int:
    options.load_msgspec()
    from msgspec import Raw

    from context_doctor.core.tree import Disk
    from context_doctor.features.client_input import failure, read_client_input
    from context_doctor.features.guard.decision import advise
    from context_doctor.features.statusline.view import status_line
    from context_doctor.hosts import read_status
    from context_doctor.hosts.interface import Setup
    from context_doctor.output.escape import plain

    console.use_utf8()
    try:
        pressure = read_status(bytes(read_client_input(Raw)), Setup(Disk(), os.environ))
        advice = advise(pressure, args.threshold)
        line = status_line(advice, args.lang, colour=not os.environ.get("NO_COLOR"))
    except Exception as error:  # Whatever it is, the client must get a line.
        line = f"context-doctor: {plain(failure(error, args.lang))}"
    print(line)
    return 0
