"""Report what each request of a coding agent carries, what was left out, and what to cut.

examples:
  context-doctor                       this directory, for the agent that is set up
  context-doctor --session latest      the last request that was really sent
  context-doctor --host all            DSH, Codex and Claude Code side by side
"""

from argparse import Namespace
from functools import partial
from typing import Any

from context_doctor.core.errors import InputError
from context_doctor.features import options
from context_doctor.features.parser import Parser
from context_doctor.hosts import DEFAULT_HOST, HOSTS, likely_host
from context_doctor.output import console

_BODIES = 20

DOC_ZH = """\
报告编程智能体的每次请求带了什么、漏掉了什么，以及可以精简什么。

示例：
  context-doctor                       当前目录，按已配置的宿主
  context-doctor --session latest      实际发出的最后一次请求
  context-doctor --host all            并排对比 DSH、Codex 和 Claude Code
"""


def configure(parser: Parser) -> None:
    options.add_path(parser)
    add = parser.add_argument
    add(
        "--host",
        choices=(*HOSTS, "all"),
        help=parser.say(
            "the agent to audit for. Without it: the first of DSH, Claude Code and Codex that is "
            "set up, or DSH with --profile or --preset. With --session: DSH if it has the session, "
            "else the agent with the newest",
            "为哪个宿主审计。默认取 DSH、Claude Code 和 Codex 中第一个已配置的；"
            "带 --profile 或 --preset 时取 DSH。"
            "带 --session 时，DSH 有该会话则取 DSH，否则取会话最新的宿主",
        ),
    )
    add(
        "--profile",
        metavar="NAME",
        help=parser.say(
            "the DSH profile (default: web), or the Codex profile",
            "DSH 配置档（默认：web），或 Codex 配置档",
        ),
    )
    add(
        "--preset",
        metavar="NAME",
        help=parser.say(
            "the preset of a DSH web profile, if not its default",
            "DSH web 配置档的预设，不用默认预设时给出",
        ),
    )
    add(
        "--session",
        metavar="ID|FILE|latest",
        help=parser.say(
            "report the last request of a recorded session instead of a prediction",
            "报告已记录会话的最后一次请求，而不是预测",
        ),
    )
    add(
        "--tools",
        action="append",
        default=[],
        metavar="FILE",
        help=parser.say(
            "price an MCP tools/list result as a server named after the file; repeatable",
            "把一份 MCP tools/list 结果当作与文件同名的服务器计量；可重复",
        ),
    )
    add(
        "--probe-mcp",
        action="store_true",
        help=parser.say(
            "start or connect to the MCP servers that you have set up or approved in the host, "
            "and ask for their tools",
            "启动或连接你已在宿主中配置或批准的 MCP 服务器，并获取其工具",
        ),
    )
    add(
        "--probe-server",
        action="append",
        default=[],
        metavar="NAME",
        help=parser.say(
            "probe this server, even if it is the repository's and not approved; repeatable",
            "探测这个服务器，即使它来自仓库且未经批准；可重复",
        ),
    )
    add(
        "--skill-bodies",
        nargs="?",
        const=_BODIES,
        metavar="N",
        help=parser.say(
            "price the N largest skill bodies (N defaults to %(const)s). They load on demand, "
            "so they are not in the total",
            "计量最大的 N 个技能正文（N 默认为 %(const)s）。它们按需加载，不计入总数",
        ),
    )
    options.add_detail(
        parser,
        "with developer, list every item and finding, and add load order and hashes",
        "取 developer 时，列出每个条目和问题，并显示加载顺序和哈希",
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

        options.import_while_waiting(chosen)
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
