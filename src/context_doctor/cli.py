"""The command line. It picks the command, runs it, and turns errors into exit codes."""

import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from context_doctor import __version__
from context_doctor.core.errors import InputError
from context_doctor.features import COMMANDS
from context_doctor.output import console


def main(argv: Sequence[str] | None = None) -> int:
    console.prepare()
    if sys.platform == "win32":  # Else a `git.exe` in the audited directory would be run as git.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    words = list(sys.argv[1:] if argv is None else argv)
    status = _run(words)
    return 1 if status == 2 and "--hook" in words else status  # To a client, 2 means "do not stop".


def _run(words: list[str]) -> int:
    try:
        try:
            return _dispatch(words)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        return console.exit_status(error)


def build_parser(name: str | None) -> ArgumentParser:
    """The parser of one command. With no name it is the audit's, and lists the commands."""
    command = _load(name)
    listing = "".join(f"\n  {name:<11}{entry.summary}" for name, entry in COMMANDS.items())
    parser = ArgumentParser(
        prog=f"context-doctor {name}" if name else "context-doctor",
        description=command.__doc__,
        epilog=None if name else f"commands (each has its own --help):{listing}",
        formatter_class=lambda prog: RawDescriptionHelpFormatter(prog, width=console.columns() - 2),
    )
    parser.add_argument("--version", action="version", version=f"context-doctor {__version__}")
    command.configure(parser)
    return parser


def _load(name: str | None) -> ModuleType:
    return import_module(f"context_doctor.{COMMANDS[name or 'audit'].module}")


def _dispatch(words: list[str]) -> int:
    name = words.pop(0) if words and words[0] in COMMANDS else None
    try:
        args = build_parser(name).parse_args(words)
    except SystemExit as stop:
        if stop.code and "--hook" in words:
            return 2
        if stop.code and name == "statusline":  # Claude Code would show nothing, and no cause.
            print("context-doctor: wrong option; see context-doctor statusline --help")
            return 0
        raise
    if getattr(args, "format", "text") != "text":
        console.use_utf8()
    try:
        status: int = _load(name).run(args)
    except InputError as error:
        console.print_error(error.say(getattr(args, "lang", "en")))
        return 2
    return status
