"""YAML 1.2 as plain data. Only this module knows yaml-rs, and where it strays from the standard."""

import re
from contextlib import suppress
from functools import partial
from typing import Any

# A key's indentation, and its quoted value.
_QUOTED = r"""(?m)^( *+)[\w-]++: ++(?:"(?:[^"\\]|\\[\s\S])*+"|'(?:[^']|'')*+')"""


class BadYaml(Exception):
    """Invalid YAML. `line` is 0 if unknown. `cause` quotes none of the file's values."""

    def __init__(self, line: int, cause: str, key: str | None = None) -> None:
        self.line, self.cause = line, cause
        self.key = key  # The duplicate key, if that is the cause.


def load(
    text: str, *, aliased_values: int, uses_per_anchor: int, last_key_wins: bool = False
) -> Any:
    """Parse YAML, within two limits that stop alias bombs."""
    import yaml_rs  # Slow to load, and a project without skills has no YAML.

    if (nul := text.find("\0")) >= 0:  # yaml-rs would take it for the end of the text.
        raise BadYaml(text.count("\n", 0, nul) + 1, "a NUL character")
    # Deep block nesting, which always shows as indentation, overflows its stack.
    if re.search(r"(?:\A|[\r\n])[ \t?:-]{1000}", text):
        raise BadYaml(0, "nested too deeply")
    limits = yaml_rs.AliasLimits(
        max_total_replayed_events=aliased_values, max_alias_expansions_per_anchor=uses_per_anchor
    )
    twice = yaml_rs.DuplicateKeyPolicy("last_wins" if last_key_wins else "error")
    read = partial(
        yaml_rs.loads, parse_datetime=False, alias_limits=limits, duplicate_key_policy=twice
    )
    errors = (yaml_rs.YAMLDecodeError, TypeError)  # TypeError: a mapping as a key.
    with suppress(*errors):
        return read(text)
    try:
        # It refuses a tab after a colon, and a quoted value that runs on just one column in.
        return read(re.sub(_QUOTED, _indented, text.replace(":\t", ": ")))
    except errors as error:
        raise _explain(str(error)) from None


def _indented(field: re.Match[str]) -> str:
    return field[0].replace(f"\n{field[1]} ", f"\n{field[1]}  ")


def _explain(message: str) -> BadYaml:
    """Describe a parse error with the parser's fixed words only, as the rest quotes the file."""
    if place := re.match(r"YAML parse error at line (\d+)", message):
        return BadYaml(int(place[1]), message.rpartition("\n")[2])
    key = re.match(r"duplicate mapping key: '([\w-]{1,40})'", message)
    return BadYaml(0, re.split(r"[:'\"]", message)[0].strip(), key[1] if key else None)
