"""Show what each section of a file costs, and whether each host sends it, or why not.

examples:
  context-doctor explain AGENTS.md             its sections, and where a budget cuts it
  context-doctor explain deploy                a skill, rule, sub-agent, tool or server
  context-doctor explain notion --host claude  on one host
"""

from argparse import Namespace
from functools import partial
from typing import Any

from context_doctor.features import options
from context_doctor.features.parser import Parser
from context_doctor.hosts import HOSTS
from context_doctor.output import console

DOC_ZH = """\
显示文件各章节的开销，以及各宿主是否发送它、为什么不发送。

示例：
  context-doctor explain AGENTS.md             各章节，以及预算在哪里截断它
  context-doctor explain deploy                技能、规则、子代理、工具或服务器
  context-doctor explain notion --host claude  只看一个宿主
"""


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "name",
        metavar="FILE|NAME",
        help=parser.say(
            "a file, or the name of a rule, skill, sub-agent, tool or server, as seen from the "
            "working directory",
            "文件，或规则、技能、子代理、工具、服务器的名称，以工作目录为准",
        ),
    )
    add(
        "--host",
        choices=(*HOSTS, "all"),
        default="all",
        help=parser.say("the agent to ask (default: all)", "查询哪个宿主（默认：all）"),
    )
    add(
        "--profile",
        metavar="NAME",
        help=parser.say(
            "the DSH profile, or with --host codex the Codex profile",
            "DSH 配置档；带 --host codex 时为 Codex 配置档",
        ),
    )
    add(
        "--preset",
        metavar="NAME",
        help=parser.say("the preset of a DSH web profile", "DSH web 配置档的预设"),
    )
    repeatable: dict[str, Any] = {"action": "append", "default": []}
    add(
        "--tools",
        metavar="FILE",
        help=parser.say(
            "price a saved MCP tools/list result", "计量一份已保存的 MCP tools/list 结果"
        ),
        **repeatable,
    )
    add(
        "--probe-mcp",
        action="store_true",
        help=parser.say(
            "ask the approved MCP servers for their tools. Only the working directory is then "
            "explained",
            "向已批准的 MCP 服务器获取工具。此时只解释工作目录",
        ),
    )
    add(
        "--probe-server",
        metavar="NAME",
        help=parser.say("ask this server, approved or not", "向这个服务器获取工具，无论是否已批准"),
        **repeatable,
    )
    options.add_detail(
        parser,
        "with developer, list every section and directory in text, as the other formats do",
        "取 developer 时，文本输出也像其他格式一样列出每个章节和目录",
    )
    options.add_output(parser, "json")


def run(args: Namespace) -> int:
    options.prepare_tokenizer(args.host)
    from context_doctor.features.explain.view import view
    from context_doctor.features.explain.work import explain

    options.import_while_waiting(args.host)
    arguments = {key: value for key, value in vars(args).items() if key not in ("format", "detail")}
    explanation = explain(**arguments, on_probe=console.print_error)
    options.print_result(explanation, args, partial(view, fold=not options.shows_every_row(args)))
    return 0
