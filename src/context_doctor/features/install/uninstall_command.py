"""Remove the plugin and its saved settings from DSH. Everything else stays as it is.

examples:
  context-doctor uninstall
  context-doctor uninstall --profile headless
"""

from argparse import Namespace

from context_doctor.core.errors import InputError
from context_doctor.features.options import add_language
from context_doctor.features.parser import Parser

DOC_ZH = """\
从 DSH 中移除插件及其保存的设置，其余内容保持不变。

示例：
  context-doctor uninstall
  context-doctor uninstall --profile headless
"""


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--profile",
        action="append",
        metavar="NAME",
        help=parser.say(
            "a profile to remove it from; repeatable (default: every profile)",
            "从哪个配置档移除；可重复（默认：所有配置档）",
        ),
    )
    add_language(parser)


def run(args: Namespace) -> int:
    from context_doctor.features.install.view import refused, uninstalled
    from context_doctor.hosts.dsh.install import dsh_home, uninstall

    try:
        changes = uninstall(dsh_home(), args.profile or ())
    except InputError as error:
        raise refused(error) from error
    print(uninstalled(changes, args.lang))
    return 0
