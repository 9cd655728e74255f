"""Report what each request of a coding agent carries, what was left out, and what to cut.

examples:
  context-doctor                       this directory, as DSH's web profile sends it
  context-doctor --session latest      the last request that was really sent
  context-doctor --host all            DSH, Codex and Claude Code side by side
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from context_doctor.cli import shared
from context_doctor.errors import InputError
from context_doctor.hosts import HOSTS

_BODIES = 20


def configure(parser: ArgumentParser) -> None:
    shared.add_path(parser)
    add = parser.add_argument
    add("--host", choices=(*HOSTS, "all"), help="the agent to audit for (default: dsh)")
    add("--profile", metavar="NAME", help="the DSH profile (default: web), or a Codex one")
    add("--preset", metavar="NAME", help="the profile's preset (default: its own default)")
    add("--session", metavar="ID|FILE|latest", help="report on a recorded session's last request")
    add(
        "--tools",
        action="append",
        default=[],
        metavar="FILE",
        help="price an MCP tools/list result as a server named after the file; repeatable",
    )
    add("--probe-mcp", action="store_true", help="start the configured MCP servers and ask them")
    add(
        "--skill-bodies",
        nargs="?",
        const=_BODIES,
        metavar="N",
        help=f"price the N largest skill bodies, which load on demand (N defaults to {_BODIES})",
    )
    add(
        "--detail",
        choices=("summary", "developer"),
        default="summary",
        help="developer lists every item and adds the receipt",
    )
    shared.add_output(parser, "markdown", "json")


def run(args: Namespace) -> int:
    for host in HOSTS if args.host == "all" else [args.host]:
        shared.prepare_tokenizer(host)
    if isinstance(args.skill_bodies, str):
        args.skill_bodies, args.path = _number_or_path(args.skill_bodies, args.path)
    options = {name: value for name, value in vars(args).items() if name != "format"}
    (_compare if args.host == "all" else _audit)(args, options)
    return 0


def _audit(args: Namespace, options: dict[str, Any]) -> None:
    from context_doctor.api.audit import audit
    from context_doctor.report.audit.markdown import markdown
    from context_doctor.report.audit.text import text

    shared.print_report(audit(**options), args, text, markdown)


def _compare(args: Namespace, options: dict[str, Any]) -> None:
    from context_doctor.api.arguments import require_dsh
    from context_doctor.api.comparison import compare
    from context_doctor.report.comparison.views import markdown, text

    del options["host"]
    if options.pop("session") is not None:
        require_dsh(args.host, "--session")
    shared.print_report(compare(**options), args, text, markdown)


def _number_or_path(word: str, path: str) -> tuple[int, str]:
    """N is optional, so the word after `--skill-bodies` can be the PATH."""
    try:
        return int(word), path
    except ValueError:
        if path != ".":
            raise InputError(f"--skill-bodies takes a number, not {word}") from None
        return _BODIES, word
