"""An MCP tool as DSH passes it on."""

import re
from hashlib import sha256
from typing import Any

from context_doctor.hosts.dsh.code_mode import is_typed

Json = dict[str, Any]

_MAX_NAME = 64
_LEADING = ("type", "properties", "required")
# Each is optional, but not null. A parent comes before its keys.
_FIELDS = {
    "title": str,
    "description": str,
    "inputSchema.properties": dict,
    "inputSchema.required": list,
    "outputSchema": dict,
    "annotations": dict,
    "annotations.title": str,
    **{
        f"annotations.{n}Hint": bool for n in ("readOnly", "destructive", "idempotent", "openWorld")
    },
}


def public_name(server: str, tool: str) -> str:
    name = f"mcp__{server}__{tool}"
    # To JavaScript, a character beyond U+FFFF is two units, so it gets two underscores.
    plain = re.sub("[^A-Za-z0-9_-]", lambda m: "__" if m[0] > "\uffff" else "_", name)
    if plain == name and len(name) <= _MAX_NAME:
        return name
    digest = sha256(f"{server}\0{tool}".encode()).hexdigest()[:12]
    return f"{plain[: _MAX_NAME - 13]}_{digest}"


def invalid_key(tool: Json) -> str | None:
    """A key that DSH's MCP client does not accept. One is enough to drop the server's list."""
    if tool["inputSchema"].get("type") != "object":
        return "inputSchema.type"
    for key, kind in _FIELDS.items():
        *parents, last = key.split(".")
        holder = tool.get(parents[0], {}) if parents else tool
        if last in holder and not isinstance(holder[last], kind):
            return key
    names = tool["inputSchema"].get("required", ())
    return None if all(isinstance(name, str) for name in names) else "inputSchema.required"


def wire_schema(server: str, tool: Json) -> Json:
    schema = tool["inputSchema"]
    leading = {key: schema[key] for key in _LEADING if key in schema}
    return {
        "name": public_name(server, tool["name"]),
        "description": tool.get("description") or "",
        "parameters": _through_javascript(leading | schema),
    }


def result_schema(tool: Json) -> Json:
    """What a call returns in code mode."""
    structured = _through_javascript(tool.get("outputSchema"))
    typed = is_typed(structured)
    return {
        "type": "object",
        "properties": {
            "content": {"type": "array"},
            "structuredContent": structured if typed else {},
        },
        "required": ["content", "structuredContent"] if typed else ["content"],
        "additionalProperties": False,
    }


def _through_javascript(value: Any) -> Any:
    """The value as JavaScript passes it on: one kind of number, and integer-like keys first."""
    kind = type(value)
    if kind is dict:
        indices = sorted((key for key in value if key.isdecimal() and _is_index(key)), key=int)
        keys = dict.fromkeys([*indices, *value]) if indices else value
        return {key: _through_javascript(value[key]) for key in keys}
    if kind is list:
        return [_through_javascript(item) for item in value]
    if kind is float or (kind is int and abs(value) > 2**53):
        return _number(value)
    return value


def _is_index(key: str) -> bool:
    return len(key) <= 10 and key == str(int(key)) and int(key) < 2**32 - 1


def _number(value: float) -> float | None:
    if not abs(value) <= 1.7976931348623157e308:  # Infinity and NaN are written as null.
        return None
    number = float(value)
    if not number.is_integer() or abs(number) >= 1e21:
        return number
    digits, _, exponent = repr(number).partition("e")
    whole, _, fraction = digits.partition(".")
    # Beyond 2**53, JavaScript writes the shortest digits that identify the number, then zeros.
    return int(whole + fraction.ljust(int(exponent), "0")) if exponent else int(number)
