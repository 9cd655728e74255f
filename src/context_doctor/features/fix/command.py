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
    options.add_output(parser, "markdown", "json")


def run(args: Namespace) -> int:
    options.prepare_tokenizer()
    from context_doctor.features.fix.view import markdown, readable, summary
    from context_doctor.features.fix.work import propose_fix

    fix = propose_fix(args.path, apply_in=".", lang=args.lang)
    if args.format == "json":
        options.print_json(fix)
    elif args.format == "markdown":
        sys.stdout.write(markdown(fix, args.lang))
    else:
        screen = options.screen()
        if sys.stdout.isatty():
            sys.stdout.write(readable(fix.diff, screen) + "\n" * bool(fix.diff))
        else:  # Bytes, so that no platform changes the line ends or the encoding.
            sys.stdout.buffer.write(fix.diff.encode())
        sys.stdout.flush()
        sys.stderr.write(summary(fix, args.lang, screen))
    return 0
