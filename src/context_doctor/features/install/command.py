"""Add the plugin to DSH: the ring and its panel, the Compact now button and context_audit.

Needs neither Node nor pnpm. Safe to repeat: run it again after every upgrade.

examples:
  context-doctor install
  context-doctor install --profile web --dsh ~/venvs/dsh/bin/dsh
"""

from argparse import ArgumentParser, Namespace

from context_doctor.core.errors import InputError
from context_doctor.features.options import add_language


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--profile",
        action="append",
        metavar="NAME",
        help="a profile to install into; repeatable (default: web and headless)",
    )
    parser.add_argument(
        "--dsh", default="dsh", metavar="COMMAND", help="DSH's command (default: dsh, on PATH)"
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
