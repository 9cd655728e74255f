"""Check every directory of a repository, and fail when its context is too large or broken.

Only the repository is read, so the result is the same on every machine. The hosts and the
defaults come from context-doctor.toml at the project root. Exit 1 means that the check failed.

examples:
  context-doctor check --budget 8000
  context-doctor check --base origin/main --format markdown
  context-doctor check --host all --tools github.json
  context-doctor check --staged --base HEAD
  context-doctor check --host all --format html > map.html
"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from context_doctor.core.model import SEVERITIES
from context_doctor.features import options
from context_doctor.hosts import HOSTS

if TYPE_CHECKING:
    from context_doctor.features.check.result import Verdict


def configure(parser: ArgumentParser) -> None:
    options.add_path(parser)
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
        "--staged",
        action="store_true",
        help="check the staged files; in pre-commit's pre-push stage, the commit being pushed",
    )
    parser.add_argument(
        "--fail-on", choices=SEVERITIES, help="the mildest finding that fails (default: high)"
    )
    parser.add_argument(
        "--host",
        choices=(*HOSTS, "all"),
        help="the agent to check for (default: the hosts in context-doctor.toml, or else dsh)",
    )
    parser.add_argument(
        "--tools",
        action="append",
        default=[],
        metavar="FILE",
        help="count an MCP tools/list result as a server named after the file; repeatable",
    )
    options.add_output(parser, "json", "sarif")


def verdict_for(args: Namespace) -> "Verdict":
    from context_doctor.features.check.work import check_repository

    return check_repository(
        args.path,
        budget=args.budget,
        base=args.base,
        staged=args.staged,
        fail_on=args.fail_on,
        host=args.host,
        tools=args.tools,
        breakdown=args.format == "html",
        lang=args.lang,
    )


def run(args: Namespace) -> int:
    options.prepare_tokenizer(args.host)
    from context_doctor.features.check.view import view

    verdict = verdict_for(args)
    if args.format == "sarif":
        from context_doctor.features.check.sarif import sarif

        options.print_json(sarif(verdict, args.lang))
    elif args.format == "html":
        from context_doctor.features.check.map.view import map_view

        options.print_result(verdict, args, map_view)
    else:
        options.print_result(verdict, args, view)
    return int(not verdict.passed)
