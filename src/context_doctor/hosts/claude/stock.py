"""The recorded sizes of Claude Code's own prompt, tools and skills, by model."""

from functools import cache
from typing import NamedTuple

from msgspec import field

from context_doctor.core.model import Value, Vocabulary
from context_doctor.hosts.shared.files import read_packaged
from context_doctor.hosts.shared.stock import Size


class BuiltIn(NamedTuple):
    """A skill that comes with Claude Code."""

    line: Size
    length: int  # Of the line, as the listing's budget counts.
    keeps_text: bool  # Its description is sent even when the listing is over its budget.


class Effect(Value, frozen=True, omit_defaults=True):
    """How one setting changes the stock request."""

    system: int = 0
    resized_tools: dict[str, Size] = field(default_factory=dict)  # The difference in size.
    added_tools: dict[str, Size] = field(default_factory=dict)
    removed_tools: tuple[str, ...] = ()
    removed_skills: tuple[str, ...] = ()


class Family(Value, frozen=True):
    """Models that get the same form of prompt and tools, and share a vocabulary."""

    vocabulary: Vocabulary
    tools: dict[str, Size]  # Without tool search.
    search_tools: dict[str, Size]  # The tools that tool search adds.
    resource_tools: dict[str, Size]  # Added once if any MCP server has resources.
    deferred: dict[str, Size]  # The tools that it defers, and the size of each name's line.
    deferred_heading: int
    agents: dict[str, int]  # The tokens of each built-in sub-agent's line.
    skills: dict[str, BuiltIn]
    listing: Size  # This and the wrappers below are without the text that they wrap.
    instructions: Size
    entries: dict[str, Size]  # By scope, without the path.
    memory: Size
    memory_notice: Size  # A typical size: it quotes the first line that was cut.
    server_heading: int
    minimal: Effect  # The whole request under CLAUDE_CODE_SIMPLE.
    effects: dict[str, Effect]


class Model(Value, frozen=True):
    family: str
    window: int
    characters_per_token: int  # Turns the listing's budget into characters.
    system: int  # The tokens of all but tools, instructions and skills, without tool search.


class Stock(Value, frozen=True):
    version: str
    aliases: dict[str, str]
    # The key "claude" stands for Claude models that were not recorded, and "" for all others.
    models: dict[str, Model]
    families: dict[str, Family]


@cache
def stock() -> Stock:
    return read_packaged(__file__, "stock.json", Stock)
