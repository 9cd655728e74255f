"""Report what each request of a coding agent carries, what was left out, and what to cut.

examples:
  context-doctor                       this directory, for the agent that is set up
  context-doctor --session latest      the last request that was really sent
  context-doctor --host all            DSH, Codex and Claude Code side by side
"""

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from context_doctor.core.errors import InputError
from context_doctor.features import options
from context_doctor.hosts import DEFAULT_HOST, HOSTS, likely_host
from context_doctor.output import console

_BODIES = 20


def configure(parser: ArgumentParser) -> None:
    options.add_path(parser)
    add = parser.add_argument
    add(
        "--host",
        choices=(*HOSTS, "all"),
        help="the agent to audit for. Without it: the first of DSH, Claude Code and Codex that is "
        "set up, or DSH with --profile or --preset. With --session: DSH if it has the session, "
        "else the agent with the newest",
    )
    add("--profile", metavar="NAME", help="the DSH profile (default: web), or the Codex profile")
    add("--preset", metavar="NAME", help="the preset of a DSH web profile, if not its default")
    add(
        "--session",
        metavar="ID|FILE|latest",
        help="report the last request of a recorded session instead of a prediction",
    )
    add(
        "--tools",
        action="append",
        default=[],
        metavar="FILE",
        help="price an MCP tools/list result as a server named after the file; repeatable",
    )
    add(
        "--probe-mcp",
        action="store_true",
        help="start or connect to the MCP servers that you have set up or approved in the host, "
        "and ask for their tools",
    )
    add(
        "--probe-server",
        action="append",
        default=[],
        metavar="NAME",
        help="probe this server, even if it is the repository's and not approved; repeatable",
    )
    add(
        "--skill-bodies",
        nargs="?",
        const=_BODIES,
        metavar="N",
        help="price the N largest skill bodies (N defaults to %(const)s). They load on demand, "
        "so they are not in the total",
    )
    add(
        "--detail",
        choices=("summary", "developer"),
        default="summary",
        help="with developer, list every item and finding, and add load order and hashes",
    )
    options.add_output(parser, "json")


def run(args: Namespace) -> int:
    asks_for_dsh = args.profile or args.preset
    chosen = args.host or (DEFAULT_HOST if asks_for_dsh else likely_host())
    options.prepare_tokenizer(chosen)
    if isinstance(args.skill_bodies, str):
        args.skill_bodies, args.path = _number_or_path(args.skill_bodies, args.path)
    arguments = {name: value for name, value in vars(args).items() if name != "format"}
    arguments["on_probe"] = console.print_error
    fold = not options.shows_every_row(args)
    if args.host == "all":
        _compare(args, arguments, fold=fold)
    else:
        from context_doctor.features.audit.view import view
        from context_doctor.features.audit.work import audit, with_other_hosts

        arguments["host"] = chosen if args.session is None else args.host
        report = audit(**arguments)
        report = report if args.host else with_other_hosts(report)
        options.print_result(report, args, partial(view, fold=fold))
    return 0


def _compare(args: Namespace, arguments: dict[str, Any], *, fold: bool) -> None:
    from context_doctor.features.arguments import require_logs
    from context_doctor.features.audit.comparison.view import view
    from context_doctor.features.audit.comparison.work import compare

    del arguments["host"]
    if arguments.pop("session") is not None:
        require_logs(args.host, "--session")
    options.print_result(compare(**arguments), args, partial(view, fold=fold))


def _number_or_path(word: str, path: str) -> tuple[int, str]:
    """N is optional, so the word after `--skill-bodies` can be the PATH."""
    try:
        return int(word), path
    except ValueError:
        if path != ".":
            from context_doctor.core.model import Phrase

            en, zh = f"takes a number, not {word}", f"需要一个数字，而不是 {word}"
            raise InputError(Phrase(f"--skill-bodies {en}", f"--skill-bodies {zh}")) from None
        return _BODIES, word
