"""Serve the DSH plugin: JSON lines on standard input and output. The plugin starts this itself."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout

from context_doctor.features.parser import Parser

DOC_ZH = "为 DSH 插件提供服务：通过标准输入和输出交换 JSON 行。插件会自行启动它。"


def configure(parser: Parser) -> None:
    """It takes no arguments."""


def run(args: Namespace) -> int:
    from context_doctor.engine.server import serve

    replies = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # A stray print would be read as a reply.
        serve(sys.stdin.buffer, replies)
    return 0
