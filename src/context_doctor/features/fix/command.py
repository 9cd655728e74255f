"""Print a diff of the edits that lose no meaning. Nothing is written.

The diff goes to standard output, and the tokens that it saves to standard error. Like git apply,
it covers the whole project at its root, and in a subdirectory only the files there.

examples:
  context-doctor fix                                read it first
  context-doctor fix | git apply                    then apply it
  context-doctor fix --target 50%                   halve what the repository adds
  context-doctor fix --move 'AGENTS.md#Releasing'   move one section to a linked file
"""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from context_doctor.features import options
from context_doctor.hosts import HOSTS


def configure(parser: ArgumentParser) -> None:
    options.add_path(parser)
    add = parser.add_argument
    add(
        "--target",
        metavar="50%|TOKENS",
        help="shrink what the repository adds to a request in PATH: by this share, or down to this "
        "many tokens",
    )
    add(
        "--move",
        action="append",
        default=[],
        metavar="FILE#HEADING",
        help="move this section to a linked file; its hard rules stay (repeatable)",
    )
    add(
        "--hide",
        action="append",
        default=[],
        metavar="SKILL",
        help="take this skill out of each host's catalog (repeatable)",
    )
    add(
        "--host",
        metavar="|".join(HOSTS),
        help="the agent whose request --target measures (default: the first that the project uses)",
    )
    options.add_output(parser, "json")


def run(args: Namespace) -> int:
    options.prepare_tokenizer()
    from context_doctor.features.fix.view import diff_alone, summary, view
    from context_doctor.features.fix.work import propose_fix
    from context_doctor.output.text import render

    fix = propose_fix(
        args.path,
        target=args.target,
        move=args.move,
        hide=args.hide,
        host=args.host,
        apply_in=".",
        lang=args.lang,
    )
    arguments = _arguments(args)
    if args.format != "text":
        options.print_result(fix, args, partial(view, arguments=arguments))
        return 0
    if sys.stdout.isatty():
        sys.stdout.write(render(diff_alone(fix)) + "\n" * bool(fix.diff))
    else:  # Bytes, so that no platform changes the line ends or the encoding.
        sys.stdout.buffer.write(fix.diff.encode())
    sys.stdout.flush()
    sys.stderr.write(render(summary(fix, args.lang, arguments)))
    return 0


def _arguments(args: Namespace) -> list[str]:
    """The command-line arguments that reproduce this diff."""
    chosen = {"--host": [args.host], "--target": [args.target]}
    chosen |= {"--move": args.move, "--hide": args.hide}
    words = [word for flag, values in chosen.items() for v in values if v for word in (flag, v)]
    return [args.path, *words] if words and args.path != "." else words
