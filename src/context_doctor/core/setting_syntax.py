"""A change to a host's config as data, and the text that a user pastes to make it."""

import re
from typing import Literal, NamedTuple

from context_doctor.core.json_text import json_text

Syntax = Literal["yaml", "toml", "json"]


class Setting(NamedTuple):
    key: str
    value: bool | str | tuple[str, ...]  # A tuple holds items to add to a list.
    table: tuple[str, ...] = ()  # The keys of the mappings that hold `key`, outermost first.
    # Field and value of the list entry to change. In TOML the list is `table`; in YAML, the file.
    entry: tuple[str, str] | None = None

    def text(self, syntax: Syntax) -> str:
        return {"yaml": _yaml, "toml": _toml, "json": _json}[syntax](self)


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else json_text(key)


def _toml(setting: Setting) -> str:
    table, lines = ".".join(map(toml_key, setting.table)), []
    if setting.entry:
        field, value = setting.entry
        lines = [f"[[{table}]]", f"{field} = {json_text(value)}"]
    elif table:
        lines = [f"[{table}]"]
    return "\n".join([*lines, f"{toml_key(setting.key)} = {json_text(setting.value)}"])


def _yaml(setting: Setting) -> str:
    text = f"{_yaml_string(setting.key)}: {json_text(setting.value)}"
    for key in reversed(setting.table):
        text = f"{_yaml_string(key)}: {{{text}}}"
    if not setting.entry:
        return text
    field, value = setting.entry
    return f"- {field}: {_yaml_string(value)}\n  {text}"


def _yaml_string(text: str) -> str:
    plain = re.fullmatch(r"(?i)(?!(true|false|null)$)[a-z][\w-]*", text, re.ASCII)
    return text if plain else json_text(text)


def _json(setting: Setting) -> str:
    text = f"{json_text(setting.key)}: {json_text(setting.value)}"
    for key in reversed(setting.table):
        text = f"{json_text(key)}: {{{text}}}"
    return text
