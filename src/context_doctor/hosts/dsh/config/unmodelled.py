"""The settings, variables and folders that `understood.json` does not cover."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from context_doctor.core.tree import Tree, entries
from context_doctor.hosts.dsh.config.rows import Json, Row
from context_doctor.hosts.dsh.config.script import KEY
from context_doctor.hosts.dsh.settings import Line
from context_doctor.hosts.dsh.stock import canonical, schema
from context_doctor.hosts.shared.understood import read_understood

_OWN_PREFIXES = ("DSH_", "DEEPSEEK_")
_MAY_BE_EMPTY = ("maxBytes", "persona", "prefix", "suffix")  # Modelled, also as 0 or "".
_LONGEST_TIMER = 2**31 - 1
_PRESET_ONLY = ("persona", "agent-tool-presentation")
_SINGLE = (
    *("agent-default-model", "agent-instructions", "skill-filesystem"),
    *("system-prompt", "tool-skill", "tools"),
)


def row_keys(row: Row, stock: Sequence[tuple[str, Json]], line: Line) -> Iterator[str]:
    """The keys that differ from the nearest of the plugin's `stock` configs, as `row.key`.

    A patch replaces a whole config, so a key that it leaves out has changed too.
    """
    own_first = [config for _, config in sorted(stock, key=lambda it: it[0] != row.id)]
    changed = min((_changed(row, config, line) for config in own_first or [{}]), key=len)
    known = read_understood(__file__)["rows"]
    # A row that fails to start takes its tools with it, its preset, and on 0.1.5 the whole host.
    fragile = line == "0.1.5" or row.in_preset or row.kind not in known
    unchecked = schema(line, row.kind) is None  # Then it may require a key that was left out.
    for key, value in changed.items():
        odd = value == "" or (value is None and unchecked) or _is_odd_number(key, value)
        if (fragile and odd and not key.startswith(_MAY_BE_EMPTY)) or any(
            known.other_keys({row.kind: {key: value}})
        ):
            yield f"{row.name}.{'config' if key == KEY else key}"


def misplaced_rows(rows: Sequence[Row]) -> Iterator[str]:
    """Rows that are repeated or in an unusual place, which the prediction does not model."""
    for row in rows:
        if row.file and row.kind in (*_SINGLE, *_PRESET_ONLY):
            rivals = sum(other.kind == row.kind for other in rows) - 1
            if rivals or (row.kind in _PRESET_ONLY and not row.in_preset):
                yield f"row {row.name}"


def _is_odd_number(key: str, value: Any) -> bool:
    """Whether a plugin may refuse this number at startup, although its schema allows it."""
    if type(value) not in (int, float):
        return False
    if key.endswith("Ratio"):
        return not 0 < value <= 1
    return bool(value <= 0 or value % 1 or (key.endswith("Ms") and value > _LONGEST_TIMER))


def _changed(row: Row, stock: Json, line: Line) -> Json:
    rule = schema(line, row.kind)
    defaults = {key: it.default for key, it in ((rule and rule.fields) or {}).items()}
    return {
        str(key): row.config.get(key)
        for key in {**stock, **row.config}
        if not _same(row.config.get(key, defaults.get(key)), stock.get(key, defaults.get(key)))
    }


def _same(value: Any, stock: Any) -> bool:
    if stock == {KEY: "..."}:  # A long script, whose text is not recorded.
        return isinstance(value, dict) and KEY in value
    return canonical(value) == canonical(stock)


def saved_settings(sections: Json) -> Iterator[str]:
    keys = read_understood(__file__)["settings"].other_keys(sections)
    return (f"settings.yaml:{key}" for key in keys)


def variables(environ: Mapping[str, str]) -> Iterator[str]:
    for name in environ:
        own = name.startswith(_OWN_PREFIXES) and environ[name]
        if own and name not in read_understood(__file__)["variables"]:
            yield name


def folders(tree: Tree, parent: str, shown: str) -> Iterator[str]:
    for name in sorted(entries(tree, parent)):
        known = name.startswith(".") or name in read_understood(__file__)["folders"]
        if not known and entries(tree, os.path.join(parent, name)):
            yield f"{shown}/{name}/"
