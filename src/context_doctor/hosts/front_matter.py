"""YAML front matter, read as YAML 1.2 with the core schema."""

import re
from typing import Any, NamedTuple

import yaml_rs

MAX_BYTES = 1_048_576

_FENCED = r"---\r?\n(.*?)^---\r?(?:\n|\Z)"
_CORE_NUMBER = (
    r"0o[0-7]+|0x[0-9a-fA-F]+|\.(nan|NaN|NAN)"
    r"|[-+]?(\.(inf|Inf|INF)|(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?)"
)
# JavaScript's `yaml` refuses the hundredth alias of one anchor; the total stops nested bombs.
_ALIAS_LIMITS = yaml_rs.AliasLimits(
    max_total_replayed_events=10_000, max_alias_expansions_per_anchor=99
)


class BadYaml(Exception):
    """`line` counts from the top of the file. `cause` quotes none of the file's values."""

    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


class Fenced(NamedTuple):
    yaml: str
    body: str


def split(text: str) -> Fenced | None:
    """Part a file whose first line, and a later one, are exactly `---`."""
    match = re.match(_FENCED, text, re.DOTALL | re.MULTILINE)
    return Fenced(match[1], text[match.end() :]) if match else None


def parse(yaml: str, *, last_key_wins: bool = False) -> dict[Any, Any]:
    """The mapping between the fences."""
    if len(yaml) > MAX_BYTES:
        raise BadYaml(1, f"front matter over {MAX_BYTES:,} bytes is not parsed")
    if (nul := yaml.find("\0")) >= 0:  # yaml-rs would take it for the end of the text.
        raise BadYaml(yaml.count("\n", 0, nul) + 2, "a NUL character")
    if too_deep(yaml):
        raise BadYaml(1, "nested too deeply")
    try:
        # YAML allows a tab after the colon; yaml-rs does not.
        spaced = yaml.replace(":\t", ": ")
        twice = yaml_rs.DuplicateKeyPolicy("last_wins" if last_key_wins else "error")
        fields = yaml_rs.loads(
            spaced, parse_datetime=False, alias_limits=_ALIAS_LIMITS, duplicate_key_policy=twice
        )
    except (yaml_rs.YAMLDecodeError, TypeError) as error:  # TypeError: a mapping as a key.
        raise _explain(yaml, str(error)) from error
    if not isinstance(fields, dict):
        raise BadYaml(2, "not a mapping of keys to values")
    return {key: _core_value(yaml, key, value) for key, value in fields.items()}


def too_deep(yaml: str) -> bool:
    """yaml-rs overflows its stack on deep block nesting, which always shows as indentation."""
    return re.search(r"(?:\A|[\r\n])[ \t?:-]{1000}", yaml) is not None


def line_of(yaml: str, key: str) -> int:
    """The file's line on which a top-level key last stands; 1 if there is none."""
    start = f"\n{yaml}".rfind(f"\n{key}:")
    return 1 if start < 0 else yaml.count("\n", 0, start) + 2


def _core_value(yaml: str, key: object, value: object) -> object:
    """yaml-rs also takes `1_000` and `0b11` for numbers; in the core schema they are strings."""
    if type(value) in (int, float) and key in ("name", "description"):
        typed = re.search(rf"^{key}:\s+([-+.\w]+)", yaml, re.MULTILINE)
        if typed and not re.fullmatch(_CORE_NUMBER, typed[1]):
            return typed[1]
    return value


def _explain(yaml: str, message: str) -> BadYaml:
    if place := re.match(r"YAML parse error at line (\d+)", message):
        return BadYaml(min(int(place[1]), yaml.count("\n")) + 1, message.rpartition("\n")[2])
    if key := re.match(r"duplicate mapping key: '([\w-]{1,40})'", message):
        return BadYaml(line_of(yaml, key[1]), f"duplicate key {key[1]}")
    return BadYaml(1, re.split(r"[:'\"]", message)[0].strip())
