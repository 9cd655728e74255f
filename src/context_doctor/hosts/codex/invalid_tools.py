"""If one tool of a server has a field of the wrong type, Codex drops the server's whole list."""

from collections.abc import Iterable
from typing import Any

import msgspec

from context_doctor.core.model import Phrase, Value

_HINTS = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")


class _Icon(Value, frozen=True):
    src: str


def invalid_field(tools: Iterable[dict[str, Any]]) -> str | None:
    """The first field of a wrong type, among those that `Listing` does not check."""
    for tool in tools:
        shapes = (("title", str), ("annotations", dict), ("_meta", dict), ("icons", list[_Icon]))
        for field, shape in shapes:
            try:
                if tool.get(field) is not None:
                    msgspec.convert(tool[field], shape)
            except msgspec.ValidationError:
                return field
        hints = tool.get("annotations") or {}
        if not all(isinstance(hints.get(hint), bool | None) for hint in _HINTS):
            return "annotations"
    return None


def list_dropped(server: str, field: str) -> Phrase:
    return Phrase(
        f"Codex drops all the tools of {server}: in one of them, {field} is missing or has the "
        "wrong type. Correct the server.",
        f"Codex 会丢弃 {server} 的全部工具：其中一个工具的 {field} 缺失或类型有误。"
        "请修正该服务器。",
    )
