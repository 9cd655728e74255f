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
from argparse import Namespace
from functools import partial

from context_doctor.features import options
from context_doctor.features.parser import Parser
from context_doctor.hosts import HOSTS

DOC_ZH = """\
输出不损失含义的修改的 diff。不写入任何文件。

diff 写到标准输出，节省的 token 数写到标准错误。与 git apply 一样，
在项目根目录运行时涵盖整个项目，在子目录中只涵盖那里的文件。

示例：
  context-doctor fix                                先看一遍
  context-doctor fix | git apply                    再应用
  context-doctor fix --target 50%                   把仓库增加的内容减半
  context-doctor fix --move 'AGENTS.md#Releasing'   把一个章节移到链接的文件
"""


def configure(parser: Parser) -> None:
    options.add_path(parser)
    add = parser.add_argument
    add(
        "--target",
        metavar="50%|TOKENS",
        help=parser.say(
            "shrink what the repository adds to a request in PATH: by this share, or down to this "
            "many tokens",
            "缩减仓库给 PATH 中的请求增加的内容：减少这个比例，或减到这么多 token",
        ),
    )
    add(
        "--move",
        action="append",
        default=[],
        metavar="FILE#HEADING",
        help=parser.say(
            "move this section to a linked file; its hard rules stay (repeatable)",
            "把这个章节移到链接的文件中，其中的硬性规则保留在原处（可重复）",
        ),
    )
    add(
        "--hide",
        action="append",
        default=[],
        metavar="SKILL",
        help=parser.say(
            "take this skill out of each host's catalog (repeatable)",
            "把这个技能从各宿主的技能目录中移除（可重复）",
        ),
    )
    add(
        "--host",
        metavar="|".join(HOSTS),
        help=parser.say(
            "the agent whose request --target measures (default: the first that the project uses)",
            "--target 按哪个宿主的请求计量（默认：项目使用的第一个）",
        ),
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
