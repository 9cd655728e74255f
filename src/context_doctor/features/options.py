"""Arguments and output that several commands have in common."""

from __future__ import annotations

import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from context_doctor.hosts import HOSTS
from context_doctor.output.terminal import Screen

if TYPE_CHECKING:
    from context_doctor.core.model import Language

_Report = TypeVar("_Report")


def add_path(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", default=".", metavar="PATH", help="the working directory (default: .)"
    )


def add_output(parser: ArgumentParser, *formats: str) -> None:
    """Add `--lang`, and `--format` if there are formats besides text."""
    if formats:
        parser.add_argument("--format", choices=("text", *formats), default="text")
    parser.add_argument("--lang", choices=("en", "zh"), default="en")


def prepare_tokenizer(host: str | None = None) -> None:
    """Call this before a command's own imports, which then overlap the tokenizer's start."""
    from context_doctor.core.tokens import prepare

    prepare(HOSTS.get(host or "dsh", HOSTS["dsh"]).vocabulary)


def screen() -> Screen:
    if not sys.stdout.isatty():
        return Screen()
    columns = min(max(shutil.get_terminal_size().columns, 60), 100)
    return Screen(columns, colour=not os.environ.get("NO_COLOR"))


def print_report(
    report: _Report,
    args: Namespace,
    text: Callable[[_Report, Language, Screen], str],
    markdown: Callable[[_Report, Language], str],
) -> None:
    if args.format == "json":
        print_json(report)
    elif args.format == "markdown":
        sys.stdout.write(markdown(report, args.lang))
    else:
        sys.stdout.write(text(report, args.lang, screen()))


def print_json(value: object) -> None:
    """JSON is UTF-8 whatever the console's encoding."""
    import msgspec

    from context_doctor.output.json import encode

    sys.stdout.buffer.write(msgspec.json.format(encode(value)) + b"\n")
    sys.stdout.buffer.flush()
