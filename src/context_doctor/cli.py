"""The command line. It picks the command, runs it, and turns errors into exit codes."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from context_doctor import __version__
from context_doctor.core.errors import InputError
from context_doctor.features import COMMANDS
from context_doctor.features.parser import Parser, argparse_in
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


def build_parser(name: str | None, lang: str = "en") -> Parser:
    """The parser of one command. With no name it is the audit's, and lists the commands."""
    command = _load(name)
    parser = Parser(f"context-doctor {name}" if name else "context-doctor", lang)
    say = parser.say
    parser.description = say(command.__doc__ or "", command.DOC_ZH)
    if not name:
        title = say("commands (each has its own --help):", "命令（各有自己的 --help）：")
        rows = (f"  {word:<11}{say(it.summary, it.summary_zh)}" for word, it in COMMANDS.items())
        parser.epilog = "\n".join([title, *rows])
    parser.add_argument(
        "--version",
        action="version",
        version=f"context-doctor {__version__}",
        help=say("show the version and exit", "显示版本并退出"),
    )
    command.configure(parser)
    return parser


def _load(name: str | None) -> ModuleType:
    return import_module(f"context_doctor.{COMMANDS[name or 'audit'].module}")


def _take_command(words: list[str]) -> str | None:
    """Remove the command's name, if there is one. Only `--lang`, which all take, may precede it."""
    at = 0
    if words and _is_lang_option(words[0]):
        at = 1 if "=" in words[0] else 2
    return words.pop(at) if at < len(words) and words[at] in COMMANDS else None


def _language(words: list[str]) -> str:
    """The last `--lang`. The parser may print help or an error before it gets that far."""
    lang = "en"
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if _is_lang_option(word):
            lang = word.partition("=")[2] or following
    return lang


def _is_lang_option(word: str) -> bool:
    """Whether it is `--lang`, or an abbreviation that argparse accepts."""
    return word.startswith("--l") and "--lang".startswith(word.partition("=")[0])


def _dispatch(words: list[str]) -> int:
    name, lang = _take_command(words), _language(words)
    try:
        with argparse_in(lang):
            args = build_parser(name, lang).parse_args(words)
    except SystemExit as stop:
        if stop.code and "--hook" in words:
            return 2
        if stop.code and name == "statusline":  # Claude Code would show nothing, and no cause.
            cause = "选项有误；请查看" if lang == "zh" else "wrong option; see"
            print(f"context-doctor: {cause} context-doctor statusline --help")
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
