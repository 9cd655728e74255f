"""Checks a settings file as Claude Code does. One invalid value makes it ignore the whole file."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec.structs import replace

from context_doctor.core.model import Loss, Phrase, Value
from context_doctor.hosts.claude.config_file import ConfigFile, strings, table
from context_doctor.hosts.shared.files import read_packaged
from context_doctor.hosts.shared.understood import plain_spelling

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}
_TYPES |= {list: "array", dict: "object"}
# If their hooks are malformed, Claude Code rejects the file. For other events it skips the hook.
_GUARD_EVENTS = ("PreToolUse", "PermissionRequest")
_RULE = r"(?s)(?:[A-Z*]|[^(_]*_)[^()]*(?:\(.+\))?"
_MCP_FILES = Phrase("Move the servers to .mcp.json.", "请把这些服务器移到 .mcp.json。")
_USE_DENY = Phrase("Use permissions.deny.", "请改用 permissions.deny。")
# Keys that people write in settings files, where they have no effect.
_MISPLACED = {
    "mcpServers": _MCP_FILES,
    "allowedTools": Phrase("Use permissions.allow.", "请改用 permissions.allow。"),
    "disallowedTools": _USE_DENY,
    "ignorePatterns": _USE_DENY,
    "customInstructions": Phrase("Move the text to CLAUDE.md.", "请把内容移到 CLAUDE.md。"),
}


class Constraint(Value, frozen=True, omit_defaults=True):
    """What Claude Code demands of one value. `scripts/record_claude_schema.py` writes them."""

    types: tuple[str, ...] = ()  # Empty where it tolerates any value.
    values: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    required: tuple[str, ...] = ()


class Schema(Value, frozen=True):
    hook_events: tuple[str, ...]
    keys: dict[str, Constraint]  # By dotted path; `*` is any key or list item.


@cache
def schema() -> Schema:
    return read_packaged(__file__, "schema.json", Schema)


def check_settings(file: ConfigFile) -> ConfigFile:
    """The file without the keys that have no effect, and with a loss for each of them."""
    if not file.data:
        return file
    for key, problem in (*_problems(file.data, "", ""), *_guard_hook_problems(file)):
        return file.rejected(Phrase(f"{key} {problem.en}", f"{key} {problem.zh}"), key)
    ignored = {key: remedy for key in file.data if (remedy := _remedy_if_ignored(key))}
    losses = [ignored_key(file, key, remedy) for key, remedy in ignored.items()]
    data = {key: value for key, value in file.data.items() if key not in ignored}
    return replace(file, data=data, losses=(*losses, *_skipped_hooks(file), *_skipped_rules(file)))


def ignored_key(file: ConfigFile, key: str, remedy: Phrase) -> Loss:
    text = Phrase(
        f"Claude Code ignores {key}. {remedy.en}", f"Claude Code 会忽略 {key}。{remedy.zh}"
    )
    return file.loss("ignored-key", key, text)


def _problems(parent: object, pattern: str, path: str) -> Iterator[tuple[str, Phrase]]:
    items = enumerate(parent) if isinstance(parent, list) else table(parent).items()
    keys = schema().keys
    for key, value in items:
        own = f"{pattern}{key}"
        own = own if own in keys and "." not in str(key) else f"{pattern}*"
        if (constraint := keys.get(own)) and constraint.types:
            if problem := _problem(value, constraint):
                yield f"{path}{key}", problem
            yield from _problems(value, f"{own}.", f"{path}{key}.")


def _problem(value: Any, rule: Constraint) -> Phrase | None:
    kind = "integer" if type(value) is float and value.is_integer() else _TYPES.get(type(value))
    if kind not in rule.types and not (kind == "integer" and "number" in rule.types):
        return Phrase(
            f"must be of type {' or '.join(rule.types)}", f"的类型必须是 {' 或 '.join(rule.types)}"
        )
    if kind == "string" and rule.values and value not in rule.values:
        return Phrase(
            f"must be one of {', '.join(rule.values)}", f"只能是 {'、'.join(rule.values)}"
        )
    if kind in ("integer", "number"):
        if rule.minimum is not None and not value >= rule.minimum:
            return Phrase("is too small", "的值太小")
        if rule.maximum is not None and value > rule.maximum:
            return Phrase("is too large", "的值太大")
    if kind == "object" and (missing := ", ".join(k for k in rule.required if k not in value)):
        return Phrase(f"lacks {missing}", f"缺少 {missing}")
    return None


def _is_hook_list(matchers: object) -> bool:
    return isinstance(matchers, list) and all(
        isinstance(table(matcher).get("hooks"), list) for matcher in matchers
    )


def _guard_hook_problems(file: ConfigFile) -> Iterator[tuple[str, Phrase]]:
    for event, matchers in table(file.data, "hooks").items():
        if event in _GUARD_EVENTS and matchers and not _is_hook_list(matchers):
            en = 'must be a list of objects, each with a "hooks" list'
            yield f"hooks.{event}", Phrase(en, '必须是对象列表，且每个对象都带有 "hooks" 列表')


def _skipped_hooks(file: ConfigFile) -> Iterator[Loss]:
    for event, matchers in table(file.data, "hooks").items():
        if event not in schema().hook_events:
            remedy = Phrase("It has no hook event of this name.", "没有这个名称的钩子事件。")
            yield ignored_key(file, f"hooks.{event}", remedy)
        elif matchers and not _is_hook_list(matchers):
            remedy = Phrase('Each entry needs a "hooks" list.', '每个条目都需要 "hooks" 列表。')
            yield ignored_key(file, f"hooks.{event}", remedy)


def _skipped_rules(file: ConfigFile) -> Iterator[Loss]:
    """A loss for each malformed permission rule.

    It gives the position, as a rule may hold a secret.
    """
    for kind in ("allow", "ask", "deny"):
        for number, rule in enumerate(strings(table(file.data, "permissions").get(kind)), 1):
            if not re.fullmatch(_RULE, rule):
                remedy = Phrase(
                    "Write it as Tool or Tool(content), with the tool's capital letter.",
                    "请写成 Tool 或 Tool(内容)，工具名首字母大写。",
                )
                yield ignored_key(file, f"permissions.{kind}.{number}", remedy)


def _remedy_if_ignored(key: str) -> Phrase | None:
    """The remedy for a key that is a known mistake. Other keys may belong to a later release."""
    if key in schema().keys:
        return None
    meant = _by_plain_spelling().get(plain_spelling(key))
    return Phrase(f"Rename it to {meant}.", f"请改名为 {meant}。") if meant else _MISPLACED.get(key)


@cache
def _by_plain_spelling() -> dict[str, str]:
    return {plain_spelling(key): key for key in schema().keys if "." not in key}
