"""Say whether a DSH session should be compacted now, and how many turns it has left.

Exits with 1 when it is time to compact, and with 0 when it is not, or is not known yet.

examples:
  context-doctor guard                    the latest session of this project
  context-doctor guard --watch            follow it, with a line for each change
  context-doctor guard --session ID --format json
"""

import sys
from argparse import ArgumentParser, Namespace

from context_doctor.features.guard.decision import DEFAULT_THRESHOLD
from context_doctor.features.options import (
    add_output,
    add_path,
    prepare_tokenizer,
    print_json,
    screen,
)


def configure(parser: ArgumentParser) -> None:
    add_path(parser)
    parser.add_argument(
        "--session", default="latest", metavar="ID|FILE|latest", help="default: latest"
    )
    parser.add_argument(
        "--threshold",
        type=float,
        default=DEFAULT_THRESHOLD,
        metavar="RATIO",
        help="advise at this share of the window at the latest (default: %(default)s)",
    )
    parser.add_argument("--watch", action="store_true", help="follow the session until Ctrl-C")
    parser.add_argument(
        "--profile",
        metavar="NAME",
        help="the profile that the session runs in, which its log does not name "
        "(default: web if it has a preset, else headless)",
    )
    parser.add_argument("--host", default="dsh", metavar="dsh", help="only DSH has a guard")
    add_output(parser, "json")


def run(args: Namespace) -> int:
    prepare_tokenizer()
    from context_doctor.features.arguments import require_dsh
    from context_doctor.features.guard.view import render_line, render_text
    from context_doctor.features.guard.work import advise_session, watch_session
    from context_doctor.output.json import encode

    require_dsh(args.host, "guard")
    options = {name: getattr(args, name) for name in ("session", "threshold", "profile", "lang")}
    if args.watch:
        for report in watch_session(args.path, **options):
            if args.format == "json":
                sys.stdout.buffer.write(encode(report) + b"\n")
            else:
                print(render_line(report, args.lang, screen()))
            sys.stdout.flush()
        return 0
    report = advise_session(args.path, **options)
    if args.format == "json":
        print_json(report)
    else:
        print(render_text(report, args.lang, screen()))
    return int(report.compact)
