"""A project's own settings: `context-doctor.toml` at its root."""

import os
from typing import Annotated

import msgspec

from context_doctor.core.errors import InputError
from context_doctor.core.model import Severity
from context_doctor.core.rulebook import TITLES
from context_doctor.core.tree import Tree, kind_of, read_input

FILE_NAME = "context-doctor.toml"
_LIMIT = 64 * 1024


class Settings(msgspec.Struct, frozen=True, rename="kebab"):
    hosts: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)] | None = None
    budget: Annotated[int, msgspec.Meta(ge=0)] | None = None
    fail_on: Severity = "high"
    disable: frozenset[str] = frozenset()


def load_settings(tree: Tree, root: str) -> Settings:
    path = os.path.join(root, FILE_NAME)
    if kind_of(tree, path) is None and not tree.is_link(path):
        return Settings()
    import tomllib  # Slow to load, and most projects have no such file.

    try:
        table = tomllib.loads(read_input(tree, path, _LIMIT))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path}: a value is too long or nested too deeply") from error
    keys = Settings.__struct_encode_fields__
    if unknown := [key for key in table if key not in keys]:
        raise InputError(f"{path}: unknown key {unknown[0]!r}: the keys are {', '.join(keys)}")
    for key, value in table.items():
        try:
            msgspec.convert({key: value}, Settings)
        except msgspec.ValidationError as error:
            raise InputError(f"{path}: {key} must be {_EXPECTED[key]}") from error
    settings = msgspec.convert(table, Settings)
    if unknown := sorted(settings.disable - TITLES.keys()):
        raise InputError(f"{path}: unknown rule {unknown[0]!r} in disable: see docs/rules.md")
    return settings


_EXPECTED = {
    "hosts": "a list of one or more host names",
    "budget": "a whole number of tokens, 0 or more",
    "fail-on": '"high", "medium" or "low"',
    "disable": "a list of rule ids",
}
