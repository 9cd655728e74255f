"""Arguments and output that several commands have in common."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from context_doctor.features.parser import Parser
from context_doctor.hosts import DEFAULT_HOST, HOSTS
from context_doctor.output import FORMATS

if TYPE_CHECKING:
    from context_doctor.core.model import Language
    from context_doctor.output.document import Document

_Result = TypeVar("_Result")


def add_path(parser: Parser, en: str = "the working directory", zh: str = "工作目录") -> None:
    parser.add_argument(
        "path",
        nargs="?",
        default=".",
        metavar="PATH",
        help=parser.say(f"{en} (default: .)", f"{zh}（默认：.）"),
    )


def add_log_source(parser: Parser, *choices: str) -> None:
    """Add `--host` and `--profile` to a command that reads session logs."""
    hosts = "|".join([*(name for name, host in HOSTS.items() if host.has_logs), *choices])
    add = parser.add_argument
    add(
        "--host",
        metavar=hosts,
        help=parser.say(
            "the agent whose logs are read (default: DSH if it has sessions for the project, "
            "else the one with the newest)",
            "读取哪个宿主的日志（默认：DSH 有本项目的会话时用 DSH，否则用会话最新的宿主）",
        ),
    )
    add(
        "--profile",
        metavar="NAME",
        help=parser.say(
            "the DSH profile that ran the sessions, which a log does not name "
            "(default: web for a session with a preset, else headless)",
            "运行这些会话的 DSH 配置档，日志中没有记录"
            "（默认：有预设的会话为 web，否则为 headless）",
        ),
    )


def add_detail(parser: Parser, en: str, zh: str) -> None:
    parser.add_argument(
        "--detail", choices=("summary", "developer"), default="summary", help=parser.say(en, zh)
    )


def add_output(parser: Parser, *formats: str) -> None:
    """Add `--lang`, and `--format` with every format of a Document and the command's own."""
    choices = [*FORMATS, *formats]
    parser.add_argument(
        "--format",
        choices=choices,
        default="text",
        help=parser.say("the output format (default: text)", "输出格式（默认：text）"),
    )
    add_language(parser)


def add_language(parser: Parser) -> None:
    parser.add_argument(
        "--lang",
        choices=("en", "zh"),
        default="en",
        help=parser.say("the output language (default: en)", "输出语言（默认：en）"),
    )


def prepare_tokenizer(host: str | None = None) -> None:
    """Start loading a host's tokenizer, or "all". Call this first: it loads during the imports."""
    from context_doctor.core.tokens import prepare

    for name in HOSTS if host == "all" else [host or DEFAULT_HOST]:
        prepare(HOSTS.get(name, HOSTS[DEFAULT_HOST]).vocabulary)
    load_msgspec()


def load_msgspec() -> None:
    """Import msgspec without its optional `typing_extensions`, which doubles its import time.

    Our types need nothing from that package. The MCP SDK does, so it is hidden only here.
    """
    if "typing_extensions" in sys.modules:
        return
    sys.modules["typing_extensions"] = None  # type: ignore[assignment]
    try:
        import_module("msgspec")
    finally:
        del sys.modules["typing_extensions"]


def import_while_waiting(host: str) -> None:
    """Use the wait for a slow tokenizer to import the host, and then the search for moves."""
    from context_doctor.core.tokens import is_preparing

    hosts = (f"hosts.{name}.host" for name in HOSTS if host in (name, "all"))
    for module in (*hosts, "rules.movable", "repository.forecast"):
        if is_preparing():
            import_module(f"context_doctor.{module}")


def shows_every_row(args: Namespace) -> bool:
    """Whether tables are shown in full: in every format but text, or with `--detail developer`."""
    return bool(args.format != "text" or getattr(args, "detail", None) == "developer")


def print_result(
    result: _Result, args: Namespace, view: Callable[[_Result, Language], Document]
) -> None:
    """Print `result` as JSON, or its view in the format that `args` asks for."""
    if args.format == "json":
        print_json(result)
        return
    from msgspec.structs import replace

    from context_doctor.core.secrets.results import mask_names

    document = replace(view(mask_names(result), args.lang), lang=args.lang)
    sys.stdout.write(import_module(FORMATS[args.format]).render(document))


def print_json(value: object) -> None:
    """Print JSON as UTF-8, whatever the console's encoding."""
    import msgspec

    from context_doctor.output.json import encode

    sys.stdout.buffer.write(msgspec.json.format(encode(value)) + b"\n")
    sys.stdout.buffer.flush()
