"""What Claude Code sends of its own, by model."""

from functools import cache
from typing import NamedTuple

from context_doctor.core.model import Value
from context_doctor.hosts.shared.stock import Size, read_stock


class BuiltIn(NamedTuple):
    line: Size
    length: int  # Of the line, as the listing's budget counts.
    keeps_text: bool  # Whatever the budget.
    bundled: bool  # `disableBundledSkills` removes it.


class Model(Value, frozen=True):
    window: int
    characters_a_token: int  # By which the listing's budget turns into characters.
    system: int  # Tokens of all that is sent beside tools, instructions and skills.
    memory_prompt: int  # The part of `system` that goes with auto memory.
    deferred_list: int  # The part that goes with tool search.
    tools: str  # Keys of `Stock.tool_sets`, with tool search and without it.
    all_tools: str


class Stock(Value, frozen=True):
    version: str
    aliases: dict[str, str]
    models: dict[str, Model]  # The key "" stands for every model that was not recorded.
    tool_sets: dict[str, dict[str, Size]]
    skills: dict[str, BuiltIn]
    without_skills: dict[str, Size]  # What a tool gains where it must hold a skill's text itself.
    listing: Size  # Each wrapper without what it wraps.
    instructions: Size
    entries: dict[str, Size]  # By scope, without the path.
    memory: Size
    memory_notice: Size  # Typical: it quotes the first line that was cut.
    server_heading: int

    def model_name(self, setting: str) -> str:
        bare = setting.strip().removesuffix("[1m]")
        return self.aliases.get(bare.lower(), bare)

    def model(self, name: str) -> Model:
        """A provider may put its own prefix and a date around a model's name."""
        return self.models[max((known for known in self.models if known in name), key=len)]


@cache
def stock() -> Stock:
    return read_stock(__file__, Stock)
