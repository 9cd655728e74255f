"""Show what each section of a file costs, and whether each host sends it, or why not.

examples:
  context-doctor explain AGENTS.md             its sections, and where a budget cuts it
  context-doctor explain deploy                a skill, rule, sub-agent, tool or server
  context-doctor explain notion --host claude  on one host
"""

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from context_doctor.features import options
from context_doctor.hosts import HOSTS
from context_doctor.output import console


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "name",
        metavar="FILE|NAME",
        help="a file, or the name of a rule, skill, sub-agent, tool or server, as seen from the "
        "working directory",
    )
    add("--host", choices=(*HOSTS, "all"), default="all", help="the agent to ask (default: all)")
    add("--profile", metavar="NAME", help="the DSH profile, or with --host codex the Codex profile")
    add("--preset", metavar="NAME", help="the preset of a DSH web profile")
    repeatable: dict[str, Any] = {"action": "append", "default": []}
    add("--tools", metavar="FILE", help="price a saved MCP tools/list result", **repeatable)
    add(
        "--probe-mcp",
        action="store_true",
        help="ask the approved MCP servers for their tools. Only the working directory is then "
        "explained",
    )
    add("--probe-server", metavar="NAME", help="ask this server, approved or not", **repeatable)
    add(
        "--detail",
        choices=("summary", "developer"),
        default="summary",
        help="with developer, list every section and directory in text, as the other formats do",
    )
    options.add_output(parser, "json")


def run(args: Namespace) -> int:
    options.prepare_tokenizer(args.host)
    from context_doctor.features.explain.view import view
    from context_doctor.features.explain.work import explain

    arguments = {key: value for key, value in vars(args).items() if key not in ("format", "detail")}
    explanation = explain(**arguments, on_probe=console.print_error)
    options.print_result(explanation, args, partial(view, fold=not options.shows_every_row(args)))
    return 0
