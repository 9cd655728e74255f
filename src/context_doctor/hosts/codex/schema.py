"""A tool's parameters as Codex rewrites them: only the keywords that it knows, in its order."""

from collections.abc import Callable, Iterator
from typing import Any

from context_doctor.core.tokens import byte_size
from context_doctor.hosts.shared.servers import wire

Json = dict[str, Any]

_CHOICES = ("anyOf", "oneOf", "allOf")
_TABLES = ("$defs", "definitions")
_NESTED = ("items", "properties", "additionalProperties", "$ref", *_CHOICES)
_KEYWORDS = (
    *("$ref", "type", "description", "enum", "items", "minItems", "properties", "required"),
    *("additionalProperties", *_CHOICES, *_TABLES),
)
_IMPLIED_TYPES = {
    "object": ("properties", "required", "additionalProperties"),
    "array": ("items", "prefixItems"),
    "string": ("enum", "format"),
    "number": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
}
_MAX_BYTES, _MAX_DEPTH = 5_000, 3


def rewritten(schema: Json) -> Json:
    schema = _known({**schema, "properties": schema.get("properties") or {}})
    schema = _without_unused_definitions(schema)
    for shrink in (_without_descriptions, _without_definitions, _without_depth, _without_choices):
        if byte_size(wire(schema)) <= _MAX_BYTES:
            break
        schema = shrink(schema)
    return schema


def _each_child(schema: Json, change: Callable[[Any], Json]) -> Json:
    changed = dict(schema)
    for key, value in schema.items():
        if key in ("properties", *_TABLES) and isinstance(value, dict):
            changed[key] = {name: change(value[name]) for name in sorted(value)}
        elif key in _CHOICES and isinstance(value, list):
            changed[key] = [change(choice) for choice in value]
        elif key == "items" or (key == "additionalProperties" and isinstance(value, dict)):
            changed[key] = change(value)
    return changed


def _known(schema: Any) -> Json:
    if not isinstance(schema, dict):
        return {"type": "string"}
    schema = {**schema, "enum": [schema["const"]]} if "const" in schema else dict(schema)
    if "type" not in schema and not schema.keys() & {"$ref", *_CHOICES}:
        implied = (kind for kind, keys in _IMPLIED_TYPES.items() if schema.keys() & keys)
        if not (kind := next(implied, None)):
            return {}
        schema["type"] = kind
    kinds = kind if isinstance(kind := schema.get("type"), list) else [kind]
    if "object" in kinds:
        schema.setdefault("properties", {})
    if "array" in kinds:
        schema.setdefault("items", {"type": "string"})
    return _each_child({k: schema[k] for k in _KEYWORDS if schema.get(k) is not None}, _known)


def _references(value: object) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(target := value.get("$ref"), str):
        yield "/".join(target.split("/")[:3])
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _references(child)


def _without_unused_definitions(schema: Json) -> Json:
    rest = {key: value for key, value in schema.items() if key not in _TABLES}
    tables = {key: schema[key] for key in _TABLES if isinstance(schema.get(key), dict)}
    unused = {f"#/{key}/{name}": v for key, table in tables.items() for name, v in table.items()}
    waiting = list(_references(rest))
    while waiting:
        waiting += _references(unused.pop(waiting.pop(), None))
    for key, table in tables.items():
        if used := {name: v for name, v in table.items() if f"#/{key}/{name}" not in unused}:
            rest[key] = used
    return rest


def _without_descriptions(schema: Json) -> Json:
    rest = {key: value for key, value in schema.items() if key != "description"}
    return _each_child(rest, _without_descriptions)


def _without_definitions(schema: Json) -> Json:
    rest = {key: value for key, value in schema.items() if key not in _TABLES}
    return {} if "$ref" in schema else _each_child(rest, _without_definitions)


def _without_depth(schema: Json, depth: int = 0) -> Json:
    if depth >= _MAX_DEPTH and schema.keys() & _NESTED:
        return {}
    return _each_child(schema, lambda child: _without_depth(child, depth + 1))


def _without_choices(schema: Json) -> Json:
    return {} if schema.keys() & _CHOICES else _each_child(schema, _without_choices)
