"""YAML front matter, read as YAML 1.2 with the core schema."""

import re
from typing import Any

from context_doctor.core.model import Value
from context_doctor.core.secrets import mask
from context_doctor.hosts.shared.yaml_reader import BadYaml, load

__all__ = ["BadYaml", "key_line", "parse", "split"]

MAX_BYTES = 1_048_576

_OPENING, _CLOSING = ("---\n", "---\r\n"), r"\n---\r?(?:\n|\Z)"
_CORE_NUMBER = (
    r"0o[0-7]+|0x[0-9a-fA-F]+|\.(nan|NaN|NAN)"
    r"|[-+]?(\.(inf|Inf|INF)|(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?)"
)
_USES_PER_ANCHOR = 99  # JavaScript's `yaml` refuses the hundredth.


class Fenced(Value, frozen=True):
    yaml: str
    body: str


def split(text: str) -> Fenced | None:
    """Split off the front matter. The first line and a later one must be exactly `---`."""
    if not (closing := text.startswith(_OPENING) and re.search(_CLOSING, text)):
        return None
    return Fenced(text[text.index("\n") + 1 : closing.start() + 1], text[closing.end() :])


def parse(yaml: str, *, last_key_wins: bool = False) -> dict[Any, Any]:
    """The mapping between the fences. An error's line counts from the top of the file."""
    if len(yaml) > MAX_BYTES:
        raise BadYaml(1, f"front matter over {MAX_BYTES:,} bytes is not parsed")
    try:
        fields = load(
            yaml,
            aliased_values=10_000,
            uses_per_anchor=_USES_PER_ANCHOR,
            last_key_wins=last_key_wins,
        )
    except BadYaml as error:
        if error.key:
            raise BadYaml(key_line(yaml, error.key), f"duplicate key {mask(error.key)}") from None
        raise BadYaml(min(error.line, yaml.count("\n")) + 1, error.cause) from None
    if not isinstance(fields, dict):
        raise BadYaml(2, "not a mapping of keys to values")
    return {key: _core_value(yaml, key, value) for key, value in fields.items()}


def key_line(yaml: str, key: str) -> int:
    """The line number of a top-level key's last occurrence; 1 if there is none."""
    start = f"\n{yaml}".rfind(f"\n{key}:")
    return 1 if start < 0 else yaml.count("\n", 0, start) + 2


def _core_value(yaml: str, key: object, value: object) -> object:
    """Correct a scalar that yaml-rs reads differently from YAML's core schema."""
    if type(value) is int and value.bit_length() > 1024:  # Python would refuse to print it.
        return float("inf")
    if key not in ("name", "description"):
        return value
    if type(value) in (int, float):  # `1_000` and `0b11` are strings.
        typed = re.search(rf"^{key} *:\s+([-+.\w]+)", yaml, re.MULTILINE)
        if typed and not re.fullmatch(_CORE_NUMBER, typed[1]):
            return typed[1]
    if value == "\n" and re.search(rf"^{key} *:\s+[|>]\s*\Z", yaml, re.MULTILINE):
        return ""  # An empty block at the very end.
    return value
