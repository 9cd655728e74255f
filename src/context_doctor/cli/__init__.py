"""The command line. Each command is a module with `configure(parser)` and `run(args)`."""

import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module

from context_doctor import __version__
from context_doctor.cli import console
from context_doctor.errors import InputError

_COMMANDS = {
    "audit": "what each request carries, and what was left out (the default)",
    "guard": "how long until the context wall",
    "history": "what was paid for on every request and never used",
    "fix": "print a diff of the cuts that lose no meaning",
    "check": "fail when a repository's context grows or breaks",
    "install": "add the plugin to DSH",
    "uninstall": "remove the plugin from DSH",
    "engine": "serve the plugin over standard input and output",
}


def main(argv: Sequence[str] | None = None) -> int:
    console.prepare()
    if sys.platform == "win32":  # Else a `git.exe` in the audited directory would be run as git.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    try:
        try:
            return _dispatch(list(sys.argv[1:] if argv is None else argv))
        finally:
            sys.stdout.flush()
    except InputError as error:
        console.complain(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        return console.give_up(error)


def _dispatch(words: list[str]) -> int:
    named = bool(words) and words[0] in _COMMANDS
    name = words.pop(0) if named else "audit"
    command = import_module(f"{__name__}.{name}")
    listing = "".join(f"\n  {name:<11}{job}" for name, job in _COMMANDS.items())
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
    status: int = command.run(args)
    return status
