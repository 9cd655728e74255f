"""Add the plugin to DSH: the ring and its panel, the Compact now button and context_audit.

Needs neither Node nor pnpm. Safe to repeat: run it again after every upgrade.

examples:
  context-doctor install
  context-doctor install --profile web --dsh ~/venvs/dsh/bin/dsh
"""

from argparse import Namespace

from context_doctor.core.errors import InputError
from context_doctor.features.options import add_language
from context_doctor.features.parser import Parser

DOC_ZH = """\
把插件加入 DSH：圆环及其面板、“立即压缩”按钮和 context_audit。

不需要 Node 或 pnpm。可以重复运行：每次升级后请再运行一次。

示例：
  context-doctor install
  context-doctor install --profile web --dsh ~/venvs/dsh/bin/dsh
"""


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--profile",
        action="append",
        metavar="NAME",
        help=parser.say(
            "a profile to install into; repeatable (default: web and headless)",
            "安装到哪个配置档；可重复（默认：web 和 headless）",
        ),
    )
    parser.add_argument(
        "--dsh",
        default="dsh",
        metavar="COMMAND",
        help=parser.say(
            "DSH's command (default: dsh, on PATH)", "DSH 的命令（默认：PATH 中的 dsh）"
        ),
    )
    add_language(parser)


def run(args: Namespace) -> int:
    from context_doctor.features.install.view import installed, refused
    from context_doctor.hosts.dsh.install import dsh_home, install

    profiles = args.profile or ["web", "headless"]
    try:
        version, changes = install(dsh_home(), profiles, args.dsh)
    except InputError as error:
        raise refused(error) from error
    print(installed(version, changes, args.lang))
    return 0
