"""Which rows the host rejects, by its own schemas. A message names keys, never values."""

import re
from collections.abc import Iterator
from typing import Any

from context_doctor.core.model import Loss, Phrase
from context_doctor.hosts.dsh.config.rows import Json, Row
from context_doctor.hosts.dsh.config.script import KEY, Script, Scripts
from context_doctor.hosts.dsh.config.start_checks import STRICT, refusals
from context_doctor.hosts.dsh.settings import Line
from context_doctor.hosts.dsh.stock import TEXT, Rule, schema

_TYPES: dict[str, tuple[tuple[type, ...], Phrase]] = {
    "string": ((str,), Phrase("text", "文本")),
    "number": ((int, float), Phrase("a number, without quotes or _", "数字（不带引号或 _）")),
    "boolean": ((bool,), Phrase("true or false", " true 或 false")),
    "array": ((list,), Phrase("a list", "列表")),
    "dict": ((dict,), Phrase("a mapping", "映射")),
    "object": ((dict,), Phrase("a mapping", "映射")),
}
_NO_START = Phrase("DSH does not start", "DSH 无法启动")
_NO_PRESET = Phrase("the preset does not load as written", "该预设无法按原样加载")
_SKIPPED = Phrase("DSH runs without that row", "DSH 会跳过该配置行")


def rejection(row: Row, scripts: Scripts, line: Line) -> Loss | None:
    rule = schema(line, row.kind) if row.file else None
    config = scripts.resolve(row.config)
    fault = rule and _fault(config, rule, "")
    if row.file and not fault and line == "0.2.1" and isinstance(config, dict):
        fault = next(_start_faults(row, config, line), None)
    if not fault:
        return None
    effect = _NO_PRESET if row.in_preset else _NO_START if line == "0.1.5" else _SKIPPED
    text = Phrase(
        f"In row {row.name}, {fault.en}, so {effect.en}.",
        f"配置行 {row.name} 中，{fault.zh}，因此 {effect.zh}。",
    )
    return row.loss("rejected-config", text)


def _start_faults(row: Row, config: Json, line: Line) -> Iterator[Phrase]:
    strays = list(ignored_keys(row, line)) if row.kind in STRICT else []
    if row.kind == "plan-mode":  # It has no schema.
        strays = [str(key) for key in row.config if key not in ("section", KEY)]
    for key in strays:
        yield Phrase(f"there is no setting {key}", f"没有 {key} 这个设置")
    yield from refusals(row.kind, config)


def ignored_keys(row: Row, line: Line) -> Iterator[str]:
    """The keys that the plugin's schema does not have."""
    rule = schema(line, row.kind)
    forms = [form.fields for form in (rule, *rule.choices) if form.fields] if rule else []
    if forms and KEY not in row.config:
        yield from (str(key) for key in row.config if not any(key in form for form in forms))


def _fault(value: Any, rule: Rule, key: str) -> Phrase | None:
    if isinstance(value, Script) or (isinstance(value, dict) and TEXT in value):
        return None
    if value is None:
        missing = Phrase(
            f"{key} is required (a patch replaces a row's whole config)",
            f"必须设置 {key}（补丁会替换该配置行的整个 config）",
        )
        return missing if rule.required else None
    if rule.choices:
        return _fault_in_choice(value, rule, key)
    if expected := _expected(value, rule):
        return Phrase(f"{key} must be {expected.en}", f"{key} 必须是{expected.zh}")
    inner: list[tuple[Any, Rule, str]] = []
    if rule.fields:
        inner = [(value.get(k), r, f"{key}.{k}".lstrip(".")) for k, r in rule.fields.items()]
    elif rule.items:
        items = value.values() if isinstance(value, dict) else value
        inner = [(item, rule.items, f"{key}[]") for item in items]
    return next(filter(None, (_fault(*each) for each in inner)), None)


def _fault_in_choice(value: Any, rule: Rule, key: str) -> Phrase | None:
    faults = [_fault(value, choice, key) for choice in rule.choices]
    if not all(faults):
        return None
    if all(choice.type == "const" for choice in rule.choices):
        names = ", ".join(str(choice.default) for choice in rule.choices)
        return Phrase(f"{key} must be one of {names}", f"{key} 必须是 {names} 之一")
    # Report the fault of the form that the user meant, as its constant fields tell.
    for choice, fault in zip(rule.choices, faults, strict=True):
        marks = {k: r.default for k, r in (choice.fields or {}).items() if r.type == "const"}
        if marks and isinstance(value, dict) and all(value.get(k) == v for k, v in marks.items()):
            return fault
    return faults[0]


def _expected(value: Any, rule: Rule) -> Phrase | None:
    if rule.type == "const" and value != rule.default:
        return Phrase(str(rule.default), f" {rule.default}")
    if rule.type not in _TYPES:
        return None
    types, name = _TYPES[rule.type]
    if type(value) not in types:
        return name
    if rule.pattern and not re.search(rule.pattern, value):
        return Phrase(f"text that matches {rule.pattern}", f"匹配 {rule.pattern} 的文本")
    if rule.type != "number":
        return None
    if rule.min is not None and value < rule.min:
        return Phrase(f"at least {rule.min:g}", f"不小于 {rule.min:g} 的数")
    if rule.max is not None and value > rule.max:
        return Phrase(f"at most {rule.max:g}", f"不大于 {rule.max:g} 的数")
    return Phrase("a whole number", "整数") if rule.step and value % 1 else None
