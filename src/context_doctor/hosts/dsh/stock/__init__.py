"""What each DSH release line ships, as `scripts/record_stock.py` measured it on the real host.

The files hold defaults, names and sizes, and none of the host's prose.
"""

import os
from functools import cache
from typing import Any
from zlib import crc32

import msgspec

from context_doctor.core.model import Value
from context_doctor.hosts.dsh.settings import Line

TEXT = "__text"  # In a config, `{TEXT: checksum, "tokens": …, "outline": …}` stands for prose.

Change = dict[str, int | None]  # By a part's name: its new index in `Costs.parts`, or None.


class Shipped(Value, frozen=True):
    release: str
    plugins: frozenset[str]  # Those whose effect on the prompt is recorded.
    profiles: dict[str, list[str]]  # The bundles of each stock profile.
    bundles: dict[str, msgspec.Raw]  # The patches of each bundle.
    presets: dict[str, msgspec.Raw]  # The rows of 0.1.5's preset folders.


class Section(Value, frozen=True, tag="section", omit_defaults=True):
    """A part of the system prompt. It costs `tokens`, plus what `outline` costs in its place.

    The outline of a stock section keeps its variables and its last punctuation, which can merge
    with the blank line after it. The outline of a user's text is that text.
    """

    name: str
    order: float
    outline: str
    tokens: int = 0
    opening: str = ""  # Its first words, where it can follow a server's instructions.
    code_only: bool = False


class StockTool(Value, frozen=True, tag="tool", omit_defaults=True):
    name: str
    tokens: int
    bytes: int
    schema_hash: str
    closing: int = 0  # What the blank line after the last tool adds to this one.
    declared_tokens: int = 0  # In code mode, in place of the schema.
    declared_bytes: int = 0
    code_only: bool = False


Part = Section | StockTool


class Scene(Value, frozen=True):
    """A measured configuration: its rows, and what DSH sent with each row turned off in turn."""

    parts: dict[str, int]
    with_server: Change
    owners: dict[str, str]  # The key of the row that brings a part.
    without: dict[str, Change]  # By row key.
    vital: frozenset[str]  # The keys of rows without which DSH sent no request.
    idle: frozenset[str] = frozenset()  # Those of rows that matter only in other scenes.


class Costs(Value, frozen=True):
    parts: list[Part]
    scenes: dict[str, Scene]


class Rule(Value, frozen=True):
    """What the host accepts for a config, or for one value in it."""

    type: str = "any"
    required: bool = False
    default: Any = None  # Of a `const`, its value.
    min: float | None = None
    max: float | None = None
    step: int | None = None
    pattern: str | None = None
    fields: "dict[str, Rule] | None" = None
    choices: "tuple[Rule, ...]" = ()
    items: "Rule | None" = None


def data_file(line: Line, kind: str) -> str:
    return os.path.join(os.path.dirname(__file__), f"{line}.{kind}.json")


@cache
def shipped(line: Line) -> Shipped:
    with open(data_file(line, "rows"), "rb") as file:
        return msgspec.json.decode(file.read(), type=Shipped)


@cache
def costs(line: Line) -> Costs:
    with open(data_file(line, "costs"), "rb") as file:
        return msgspec.json.decode(file.read(), type=Costs)


@cache
def schema(line: Line, kind: str) -> Rule | None:
    """The config schema of one of DSH's plugins, by its short name."""
    raw = _schemas(line).get(kind)
    return msgspec.json.decode(raw, type=Rule) if raw else None


@cache
def _schemas(line: Line) -> dict[str, msgspec.Raw]:
    with open(data_file(line, "schemas"), "rb") as file:
        return msgspec.json.decode(file.read(), type=dict[str, msgspec.Raw])


def checksum(text: str) -> str:
    return f"{crc32(text.encode(errors='surrogatepass')):08x}"


def row_key(plugin: str, config: dict[str, Any]) -> str:
    """A key for a row's plugin and config, which ignores its id and the order of its keys."""
    name = plugin.removeprefix("@deepseek-ai/")
    return f"{name}#{checksum(canonical(config))}" if config else name


def canonical(value: Any) -> str:
    if isinstance(value, dict):
        if TEXT in value:
            return str(value[TEXT])
        return str(sorted((str(key), canonical(item)) for key, item in value.items()))
    if isinstance(value, list):
        return str([canonical(item) for item in value])
    return checksum(value) if isinstance(value, str) else repr(value)
