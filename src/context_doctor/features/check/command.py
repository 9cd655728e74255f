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

from argparse import Namespace
from typing import TYPE_CHECKING

from context_doctor.features import options
from context_doctor.features.parser import Parser
from context_doctor.hosts import HOSTS

if TYPE_CHECKING:
    from context_doctor.features.check.result import Verdict

DOC_ZH = """\
检查仓库的每个目录，上下文过大或有问题时失败。

只读取仓库，因此在任何机器上结果都相同。宿主和默认值来自项目根目录的
context-doctor.toml。退出码 1 表示检查未通过。

示例：
  context-doctor check --budget 8000
  context-doctor check --base origin/main --format markdown
  context-doctor check --host all --tools github.json
  context-doctor check --staged --base HEAD
  context-doctor check --host all --format html > map.html
"""


def configure(parser: Parser) -> None:
    options.add_path(parser)
    parser.add_argument(
        "--budget",
        type=int,
        metavar="TOKENS",
        help=parser.say(
            "the most that the repository may add to a request, in any directory",
            "在任一目录中，仓库最多可给请求增加多少 token",
        ),
    )
    parser.add_argument(
        "--base",
        metavar="GIT_REF",
        help=parser.say(
            "show what changed since the branch left this ref, and fail only on what is new",
            "显示分支离开这个引用以来的变化，且只因新问题而失败",
        ),
    )
    parser.add_argument(
        "--staged",
        action="store_true",
        help=parser.say(
            "check the staged files; in pre-commit's pre-push stage, the commit being pushed",
            "检查暂存的文件；在 pre-commit 的 pre-push 阶段则检查要推送的提交",
        ),
    )
    parser.add_argument(
        "--fail-on",
        choices=("high", "medium", "low"),
        help=parser.say(
            "the mildest finding that fails (default: high)", "导致失败的最低严重程度（默认：high）"
        ),
    )
    parser.add_argument(
        "--host",
        choices=(*HOSTS, "all"),
        help=parser.say(
            "the agent to check for (default: the hosts in context-doctor.toml, or else dsh)",
            "为哪个宿主检查（默认：context-doctor.toml 中的宿主，否则为 dsh）",
        ),
    )
    parser.add_argument(
        "--tools",
        action="append",
        default=[],
        metavar="FILE",
        help=parser.say(
            "count an MCP tools/list result as a server named after the file; repeatable",
            "把一份 MCP tools/list 结果当作与文件同名的服务器计入；可重复",
        ),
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
