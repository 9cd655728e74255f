"""A project's own settings: `context-doctor.toml` at its root."""

import os
from typing import Annotated

import msgspec

from context_doctor.core.errors import InputError
from context_doctor.core.formats import parse_toml
from context_doctor.core.model import Phrase, Severity
from context_doctor.core.rulebook import TITLES
from context_doctor.core.tree import Tree, kind_of, read_input

FILE_NAME = "context-doctor.toml"
_LIMIT = 64 * 1024

_Tokens = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]  # The largest integer of TOML.
_Path = Annotated[str, msgspec.Meta(min_length=1)]


class Settings(msgspec.Struct, frozen=True, rename="kebab"):
    hosts: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)] | None = None
    budget: _Tokens | None = None
    fail_on: Severity = "high"
    disable: frozenset[str] = frozenset()
    exclude: tuple[_Path, ...] = ()
    tools: tuple[_Path, ...] = ()
    budgets: dict[_Path, _Tokens] = {}


def load_settings(tree: Tree, root: str) -> Settings:
    path = os.path.join(root, FILE_NAME)
    if kind_of(tree, path) is None and not tree.is_link(path):
        return Settings()
    table = parse_toml(read_input(tree, path, _LIMIT), path)
    for key, value in table.items():
        if key == "budgets" and isinstance(value, dict):
            _refuse_misplaced_keys(value, path)
        if key not in _EXPECTED:
            keys = ", ".join(_EXPECTED)
            cause = Phrase(
                f"unknown key {key!r}: the keys are {keys}", f"未知的键 {key!r}：可用的键有 {keys}"
            )
            raise InputError(cause, path)
        try:
            msgspec.convert({key: value}, Settings)
        except msgspec.ValidationError as error:
            en, zh = _EXPECTED[key]
            raise InputError(Phrase(f"{key} must be {en}", f"{key} 必须是{zh}"), path) from error
    settings = msgspec.convert(table, Settings)
    if unknown := sorted(settings.disable - TITLES.keys()):
        cause = Phrase(
            f"unknown rule {unknown[0]!r} in disable: see docs/rules.md",
            f"disable 中有未知的规则 {unknown[0]!r}：请参阅 docs/rules.md",
        )
        raise InputError(cause, path)
    return settings


def _refuse_misplaced_keys(budgets: dict[str, object], path: str) -> None:
    """Reject top-level keys written below `[budgets]`, where TOML makes them part of that table."""
    for key, value in budgets.items():
        if key == "budget" or (key in _EXPECTED and not isinstance(value, int)):
            cause = Phrase(f"move {key} above [budgets]", f"请把 {key} 移到 [budgets] 之前")
            raise InputError(cause, path)


_EXPECTED = {
    "hosts": Phrase("a list of one or more host names", "至少含一个宿主名称的列表"),
    "budget": Phrase("a whole number of tokens, 0 or more", "不小于 0 的整数（token 数）"),
    "fail-on": Phrase('"high", "medium" or "low"', ' "high"、"medium" 或 "low"'),
    "disable": Phrase("a list of rule ids", "规则 id 的列表"),
    "exclude": Phrase("a list of directories", "目录的列表"),
    "tools": Phrase(
        "a list of files, each an MCP tools/list result", "MCP tools/list 结果文件的列表"
    ),
    "budgets": Phrase(
        'a table of quoted directories and their tokens, such as "apps/web" = 9000',
        '由带引号的目录及其 token 数组成的表，例如 "apps/web" = 9000',
    ),
}
