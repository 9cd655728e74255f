"""Print one line for Claude Code's status line, from the JSON that it sends to standard input.

It shows the share of the real limit, the resident part and the turns left, and says when to
compact. It always exits with 0. Add this to ~/.claude/settings.json:

  "statusLine": {"type": "command", "command": "context-doctor statusline"}
"""

import os
import sys
from argparse import ArgumentParser, Namespace

from context_doctor.features import options
from context_doctor.features.guard.result import DEFAULT_THRESHOLD
from context_doctor.output import console


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--threshold",
        type=float,
        metavar="RATIO",
        help="always advise compacting from this share of the window; above 0 and at most 1 "
        f"(default: {DEFAULT_THRESHOLD})",
    )
    options.add_language(parser)


def run(args: Namespace) -> int:
    from context_doctor.core.errors import InputError
    from context_doctor.core.model import Phrase
    from context_doctor.core.tree import Disk
    from context_doctor.features.guard.decision import advise
    from context_doctor.features.statusline.view import status_line
    from context_doctor.hosts import read_status
    from context_doctor.hosts.interface import Setup

    console.use_utf8()
    try:
        report = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
        advice = advise(read_status(report, Setup(Disk(), os.environ)), args.threshold)
        line = status_line(advice, args.lang, colour=not os.environ.get("NO_COLOR"))
    except InputError as error:
        line = f"context-doctor: {error.say(args.lang)}"
    except Exception:  # Whatever it is, the client must get a line.
        cause = Phrase(
            "expected Claude Code's JSON on standard input", "标准输入应为 Claude Code 的 JSON"
        )
        line = f"context-doctor: {cause.say(args.lang)}"
    print(line)
    return 0
