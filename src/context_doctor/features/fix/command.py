"""Print a diff of the edits that lose no meaning. Nothing is written.

The diff goes to standard output, and the tokens that it saves to standard error. Like git apply,
it covers the whole project at its root, and in a subdirectory only the files there.

examples:
  context-doctor fix                 read it first
  context-doctor fix | git apply     then apply it
"""

import sys
from argparse import ArgumentParser, Namespace

from context_doctor.features import options


def configure(parser: ArgumentParser) -> None:
    options.add_path(parser)
    options.add_output(parser, "json")


def run(args: Namespace) -> int:
    options.prepare_tokenizer()
    from context_doctor.features.fix.view import diff_alone, summary, view
    from context_doctor.features.fix.work import propose_fix
    from context_doctor.output.text import render

    fix = propose_fix(args.path, apply_in=".", lang=args.lang)
    if args.format != "text":
        options.print_result(fix, args, view)
        return 0
    if sys.stdout.isatty():
        sys.stdout.write(render(diff_alone(fix)) + "\n" * bool(fix.diff))
    else:  # Bytes, so that no platform changes the line ends or the encoding.
        sys.stdout.buffer.write(fix.diff.encode())
    sys.stdout.flush()
    sys.stderr.write(render(summary(fix, args.lang)))
    return 0
