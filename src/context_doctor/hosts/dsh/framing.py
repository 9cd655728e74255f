"""How DeepSeek's published encoder writes a request's tools into the prompt."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from context_doctor.core.json_text import json_text
from context_doctor.core.model import Tool, Tools
from context_doctor.core.tokens import byte_size
from context_doctor.hosts.dsh.tokens import count

Schema = Mapping[str, Any]

# Matches a string (left alone) or an exponent (Python pads it with a zero, V4 does not).
_PADDED_EXPONENT = r'("(?:[^"\\]|\\.)*")|(?<=e-)0(?=\d)'


def is_v4(model: str) -> bool:
    """Whether the model uses the V4 prompt format. Only the pro model does; the others use V4.1."""
    return "pro" in model.lower()


def preamble_tokens(model: str) -> int:
    """The provider's instructions on calling tools, sent once if there is any tool."""
    return 221 if is_v4(model) else 211


def to_json(value: object, model: str) -> str:
    text = json_text(value)
    if is_v4(model) and "e-0" in text:
        return re.sub(_PADDED_EXPONENT, lambda match: match[1] or "", text)
    return text


def tool_line(tool: Schema, model: str = "") -> str:
    return to_json({key: tool[key] for key in ("name", "description", "parameters")}, model) + "\n"


def price_tool(tool: Schema, model: str = "") -> Tool:
    return _price_line(tool["name"], tool_line(tool, model))


@lru_cache(maxsize=2048)
def _price_line(name: str, line: str) -> Tool:
    from hashlib import sha256  # Slow to load, and the stock tools are priced already.

    signature = line[line.index(', "description": ') :].encode()
    return Tool(name, count(line), byte_size(line), sha256(signature).hexdigest())


def price_tools(schemas: Sequence[Schema], model: str, system: str = "") -> Tools:
    """What the prompt grows by when these tools follow the system prompt `system`."""
    if not schemas:
        return Tools()
    items = tuple(price_tool(schema, model) for schema in schemas)
    joints = _blank_line_tokens(system, "\n\n") if system else 0
    joints += _blank_line_tokens(tool_line(schemas[-1], model), "\n")
    return Tools(items, tokens=preamble_tokens(model) + sum(t.tokens for t in items) + joints)


def _blank_line_tokens(text: str, blank: str) -> int:
    """Tokens added by a trailing blank line: often 0, as it merges into the token before it."""
    last_line = text[text.rstrip().rfind("\n") + 1 :]
    return count(last_line + blank) - count(last_line)
