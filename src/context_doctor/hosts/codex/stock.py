"""What Codex sends of its own, by model."""

from functools import cache

from context_doctor.core.model import Value
from context_doctor.hosts.shared.stock import Size, read_stock


class Model(Value, frozen=True):
    window: int
    max_window: int
    base_prompt: int  # Tokens, as are the other developer messages and the environment.
    other_prompts: int
    tools: dict[str, Size]
    resource_tools: dict[str, Size]  # Sent once any MCP server is configured.
    defers: bool  # Each MCP server is one line, and its schemas are on demand.
    wrapper: str  # A key of `Stock.wrappers`.


class Wrapper(Value, frozen=True):
    """The catalog without its root and skill lines: without descriptions, and with them."""

    aliased: tuple[Size, Size]  # Paths start with `r0/`, and a table of roots explains that.
    absolute: tuple[Size, Size]


class Stock(Value, frozen=True):
    version: str
    default_model: str
    models: dict[str, Model]  # The key "" stands for every model that Codex does not know.
    skills: dict[str, Size]  # What each one's description adds to its line.
    wrappers: dict[str, Wrapper]

    def model(self, name: str) -> Model:
        """Codex takes the longest known name that `name` starts with, past a `vendor/`."""
        bare = name.partition("/")[2] if name.count("/") == 1 else name
        return self.models[max(filter(bare.startswith, self.models), key=len)]


@cache
def stock() -> Stock:
    return read_stock(__file__, Stock)
