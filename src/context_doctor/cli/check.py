"""Check every directory of a repository, and fail when its context is too large or broken.

Only the repository is read, so the result is the same on every machine. The hosts and the
defaults come from context-doctor.toml at the project root. Exit 1 means that the check failed.

examples:
  context-doctor check --budget 8000
  context-doctor check --base origin/main --format markdown
"""

from argparse import ArgumentParser, Namespace

from context_doctor.cli import shared
from context_doctor.model import SEVERITIES


def configure(parser: ArgumentParser) -> None:
    shared.add_path(parser)
    parser.add_argument(
        "--budget",
        type=int,
        metavar="TOKENS",
        help="the most that the repository may add to a request, in any directory",
    )
    parser.add_argument(
        "--base",
        metavar="GIT_REF",
        help="show what changed since the branch left this ref, and fail only on what is new",
    )
    parser.add_argument(
        "--fail-on", choices=SEVERITIES, help="the mildest finding that fails (default: high)"
    )
    shared.add_output(parser, "markdown", "json", "sarif")


def run(args: Namespace) -> int:
    shared.prepare_tokenizer()
    from context_doctor.api.gate import check_repository
    from context_doctor.report.check import views

    verdict = check_repository(
        args.path, budget=args.budget, base=args.base, fail_on=args.fail_on, lang=args.lang
    )
    if args.format == "sarif":
        from context_doctor.report.check.sarif import sarif

        shared.print_json(sarif(verdict, args.lang))
    else:
        shared.print_report(verdict, args, views.text, views.markdown)
    return int(not verdict.passed)
