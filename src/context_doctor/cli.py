"""The command line. It picks the command, runs it, and turns errors into exit codes."""

import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module

from context_doctor import __version__
from context_doctor.core.errors import InputError
from context_doctor.features import COMMANDS
from context_doctor.output import console


def main(argv: Sequence[str] | None = None) -> int:
    console.prepare()
    if sys.platform == "win32":  # Else a `git.exe` in the audited directory would be run as git.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    try:
        try:
            return _dispatch(list(sys.argv[1:] if argv is None else argv))
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        return console.give_up(error)


def _dispatch(words: list[str]) -> int:
    named = bool(words) and words[0] in COMMANDS
    name = words.pop(0) if named else "audit"
    command = import_module(f"context_doctor.{COMMANDS[name].module}")
    listing = "".join(f"\n  {name:<11}{entry.summary}" for name, entry in COMMANDS.items())
    parser = ArgumentParser(
        prog=f"context-doctor {name}" if named else "context-doctor",
        description=command.__doc__,
        epilog=None if named else f"commands (each has its own --help):{listing}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"context-doctor {__version__}")
    command.configure(parser)
    args = parser.parse_args(words)
    if getattr(args, "format", None) == "markdown":
        console.write_a_document()
    try:
        status: int = command.run(args)
    except InputError as error:
        console.complain(error.say(getattr(args, "lang", "en")))
        return 2
    return status
