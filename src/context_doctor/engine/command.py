"""Serve the DSH plugin: JSON lines on standard input and output. The plugin starts this itself."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout


def configure(parser: ArgumentParser) -> None:
    """It takes no arguments."""


def run(args: Namespace) -> int:
    from context_doctor.engine.server import serve

    replies = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # A stray print would be read as a reply.
        serve(sys.stdin.buffer, replies)
    return 0
