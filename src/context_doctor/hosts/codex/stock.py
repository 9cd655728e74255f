"""The recorded sizes of Codex's own prompt, tools and skills, by model."""

from collections.abc import Iterable
from functools import cache

from context_doctor.core.model import Value
from context_doctor.hosts.shared.files import read_packaged
from context_doctor.hosts.shared.stock import Size


class Effect(Value, frozen=True, omit_defaults=True):
    """What one setting adds to the request. The figures are negative where it removes text."""

    prompt: int = 0
    paths: int = 0  # How often the added text names a directory, whose tokens come on top.
    tools: dict[str, Size] = {}  # noqa: RUF012  msgspec copies an empty default.


class Model(Value, frozen=True):
    window: int
    max_window: int
    base_prompt: int  # Tokens, as are the other developer messages and the environment.
    other_prompts: int
    tools: dict[str, Size]
    resource_tools: dict[str, Size]  # Sent once any MCP server is configured.
    defers: bool  # Each MCP server is one line, and its schemas are on demand.
    wrapper: str  # A key of `Stock.wrappers`.
    family: str  # A key of `Stock.families`: models with the same tools.
    personality: int  # The part of the base prompt that `personality = "none"` removes.
    explains_plugins: bool

    def window_with(self, setting: int | None) -> int:
        return min(setting or self.window, self.max_window)


class Wrapper(Value, frozen=True):
    """The size of the catalog's fixed text, in its forms without descriptions and with them."""

    aliased: tuple[Size, Size]  # Paths start with `r0/`, and a table of roots explains that.
    absolute: tuple[Size, Size]


class Stock(Value, frozen=True):
    version: str
    default_model: str
    models: dict[str, Model]  # The key "" stands for every model that Codex does not know.
    skills: dict[str, Size]  # What each one's description adds to its line.
    wrappers: dict[str, Wrapper]
    families: dict[str, dict[str, Effect]]  # By `key=value`, the value written as JSON.
    effects: dict[str, Effect]  # Those that are the same for every model.
    features_on: tuple[str, ...]  # Feature flags, by their default.
    features_off: tuple[str, ...]

    def model(self, name: str) -> Model:
        return self.models[find_model(name, self.models) or ""]


def find_model(name: str, known: Iterable[str]) -> str | None:
    """The known model whose name is the longest prefix of `name`, with or without a `vendor/`."""
    bare = name.partition("/")[2] if name.count("/") == 1 else name
    matches = [it for it in known if name.startswith(it) or bare.startswith(it)]
    return max(matches, key=len, default=None)


@cache
def stock() -> Stock:
    return read_packaged(__file__, "stock.json", Stock)
