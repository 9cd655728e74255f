"""The recorded sizes of a client's own text. `scripts/record_clients.py` writes the files."""

from collections.abc import Mapping
from typing import NamedTuple

from context_doctor.core.errors import InputError
from context_doctor.core.model import Origin, Phrase, Tool
from context_doctor.hosts.interface import Setup

BUILT_IN = Origin("built-in", "host", None)


class Size(NamedTuple):
    bytes: int
    tokens: int


def stock_tools(sizes: Mapping[str, Size]) -> list[Tool]:
    """The built-in tools. Their schemas are not recorded, so each name serves as its hash."""
    return [
        Tool(name, size.tokens, size.bytes, f"stock:{name}", stock=True)
        for name, size in sizes.items()
    ]


def refuse_preset(setup: Setup, title: str) -> None:
    if setup.preset is not None:
        raise InputError(
            Phrase(
                f"--preset is a DSH setting: {title} has no presets",
                f"--preset 是 DSH 的设置：{title} 没有预设",
            )
        )
