"""An always-loaded MCP tool as TypeScript, for the models that call their tools from code."""

from typing import Any

from context_doctor.core.json_text import json_text

_TYPES = {"string": "string", "number": "number", "integer": "number", "boolean": "boolean"}


def declaration(name: str, definition: dict[str, Any]) -> str:
    arguments = _type(definition["parameters"])
    call = f"declare const tools: {{ {name}(args: {arguments}): Promise<CallToolResult>; }};"
    heading = f"### `{name}`\n{definition['description']}"
    return f"{heading}\n\nexec tool declaration:\n```ts\n{call}\n```\n"


def _type(schema: Any) -> str:
    if not isinstance(schema, dict):
        return "unknown"
    if isinstance(values := schema.get("enum"), list):
        return " | ".join(map(json_text, values))
    if isinstance(choices := schema.get("anyOf") or schema.get("oneOf"), list):
        return " | ".join(map(_type, choices))
    if isinstance(kind := schema.get("type"), list):
        return " | ".join(_type({**schema, "type": each}) for each in dict.fromkeys(map(str, kind)))
    if kind == "array":
        return f"Array<{_type(schema.get('items'))}>"
    return _object(schema) if kind == "object" else _TYPES.get(str(kind), "unknown")


def _object(schema: dict[str, Any]) -> str:
    properties, required = schema.get("properties"), schema.get("required")
    if not (properties and isinstance(properties, dict)):
        return "{ [key: string]: unknown; }"
    lines: list[str] = []
    for name, child in properties.items():
        lines += (f"// {line}" for line in str(child.get("description", "")).splitlines() if line)
        optional = "" if isinstance(required, list) and name in required else "?"
        lines.append(f"{name}{optional}: {_type(child)};")
    if len(lines) == len(properties):
        return f"{{ {' '.join(lines)} }}"
    return "{\n" + "".join(f"  {line}\n" for line in lines) + "}"
