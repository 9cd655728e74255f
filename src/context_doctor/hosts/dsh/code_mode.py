"""Code (PTC) mode, in which tools are TypeScript declarations inside the system prompt."""

import re
from typing import Any

from context_doctor.core.json_text import json_text
from context_doctor.hosts.shared.javascript import one_line

TRANSPORT = "run_code"

_ARGUMENTS = "\ninterface ToolArgsMap {"
_END = "\ntype ToolName = "
# One entry of the argument or result map: its comment, first line and any nested lines.
_MEMBER = r'^(?:  /\*\* .*\n)?  "?([^\s":]+)"?: .*\n(?:  [ }].*\n)*'

_ANNOTATIONS = {"description", "title", "default", "examples"}
_SCALARS: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "number": (int, float),
    "integer": (int,),
    "boolean": (bool,),
    "null": (type(None),),
}


class _UnsupportedError(Exception):
    """The schema is outside the subset that DSH can type, so DSH declares it `unknown`."""


def split_declarations(system: str) -> tuple[str, dict[str, str]]:
    """The prompt without the declarations, and each tool's own lines.

    Both are whole lines, so their token counts add up to the prompt's.
    """
    start = system.rfind(_ARGUMENTS)
    end = system.find(_END, start)
    if start < 0 or end < 0:
        return system, {}
    declared: dict[str, str] = {}

    def take(member: re.Match[str]) -> str:
        declared[member[1]] = declared.get(member[1], "") + member[0]
        return ""

    maps = re.sub(_MEMBER, take, system[start:end], flags=re.MULTILINE)
    return system[:start] + maps + system[end:], declared


def declare(name: str, description: str, parameters: Any, output: Any) -> str:
    """The lines that the host writes for a tool."""
    key = _key(name)
    return (
        f"{_comment(description, '  ')}  {key}: {_typed(parameters)};\n  {key}: {_typed(output)};\n"
    )


def is_typed(schema: Any) -> bool:
    return _typed(schema) != "unknown"


def _typed(schema: Any) -> str:
    try:
        return _type(schema, "  ")[0]
    except _UnsupportedError:
        return "unknown"


def _type(node: Any, indent: str) -> tuple[str, bool]:
    """The TypeScript type of a schema, and whether it needs parentheses as an array item."""
    _need(isinstance(node, dict))
    _need(all(isinstance(node.get(key, ""), str) for key in ("description", "title")))
    keywords, kind = node.keys() - _ANNOTATIONS, node.get("type")
    if not keywords:
        return "JsonValue", False
    if keywords == {"oneOf"}:
        _need(isinstance(node["oneOf"], list) and len(node["oneOf"]) > 1)
        return " | ".join(_type(choice, indent)[0] for choice in node["oneOf"]), True
    if kind == "object":
        _need(keywords <= {"type", "properties", "required", "additionalProperties"})
        return _object(node, indent)
    if kind == "array":
        _need(keywords <= {"type", "items"})
        item, compound = _type(node.get("items", {}), indent)
        return f"({item})[]" if compound else f"{item}[]", compound
    _need(isinstance(kind, str) and kind in _SCALARS and keywords <= {"type", "enum", "const"})
    text = _scalar(node)
    return text, "|" in text or "&" in text


def _scalar(node: dict[str, Any]) -> str:
    if "enum" not in node and "const" not in node:
        return "number" if node["type"] == "integer" else str(node["type"])
    allowed = node["enum"] if "enum" in node else [node["const"]]
    _need(isinstance(allowed, list) and bool(allowed))
    chosen = [node["const"]] if "const" in node else allowed
    _need(all(type(value) in _SCALARS[node["type"]] for value in allowed + chosen))
    _need(chosen[0] in allowed)
    return " | ".join(map(json_text, chosen))


def _object(node: dict[str, Any], indent: str) -> tuple[str, bool]:
    properties, required = node.get("properties", {}), node.get("required", [])
    is_open = node.get("additionalProperties", True)
    _need(isinstance(properties, dict) and isinstance(required, list) and type(is_open) is bool)
    _need(all(isinstance(name, str) and name in properties for name in required))
    if not properties:
        return f"Record<string, {'JsonValue' if is_open else 'never'}>", False
    inner, lines, compound, needed = f"{indent}  ", ["{\n"], is_open, set(required)
    for name, child in properties.items():
        text, nested = _type(child, inner)
        lead = f"{_comment(child.get('description', ''), inner)}{inner}{_key(name)}"
        lines.append(f"{lead}{'' if name in needed else '?'}: {text};\n")
        compound = compound or nested or "|" in lead or "&" in lead
    lines.append(f"{indent}}} & Record<string, JsonValue>" if is_open else f"{indent}}}")
    return "".join(lines), compound


def _comment(description: str, indent: str) -> str:
    text = one_line(description).replace("*/", "*\\/")
    return f"{indent}/** {text} */\n" if description else ""


def _key(name: str) -> str:
    plain = name.isascii() and name.replace("$", "_").isidentifier()
    return name if plain else json_text(name)


def _need(condition: bool) -> None:
    if not condition:
        raise _UnsupportedError
