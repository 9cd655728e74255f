"""Remove the plugin and its saved settings from DSH. Everything else stays as it is.

examples:
  context-doctor uninstall
  context-doctor uninstall --profile headless
"""

from argparse import ArgumentParser, Namespace

from context_doctor.core.errors import InputError
from context_doctor.features.options import add_language


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--profile",
        action="append",
        metavar="NAME",
        help="a profile to remove it from; repeatable (default: every profile)",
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
