"""An MCP server as a host configures it, and what it tells a client."""

import os
from typing import Any

import msgspec

from context_doctor.core.errors import InputError
from context_doctor.core.formats import parse_json
from context_doctor.core.model import Phrase, Value
from context_doctor.core.tree import Tree, read_input

MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_DEPTH = 100

Json = dict[str, Any]


class ServerSpec(Value, frozen=True):
    """How to reach a server: `command` for stdio, else `url`. It holds credentials."""

    name: str
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}  # noqa: RUF012  Added to the SDK's few defaults, such as PATH.
    cwd: str | None = None
    url: str | None = None
    headers: dict[str, str] = {}  # noqa: RUF012  msgspec copies an empty default.
    headers_command: str | None = None  # A shell command that prints more headers, as JSON.
    sse: bool = False  # The older HTTP transport.
    follows_empty_cursor: bool = True  # An empty cursor is valid, but not every host follows it.
    drops_invalid_list: bool = False  # For one tool with a missing or mistyped field.
    approved: bool = True  # False for a repository's server that the user has not allowed.

    def __repr__(self) -> str:
        return f"ServerSpec({self.name!r})"


class Listing(Value, frozen=True):
    tools: tuple[Json, ...]  # As listed: `name`, `inputSchema`, and perhaps `description` and more.
    origin: Phrase  # For `Server.listing`.
    instructions: str = ""
    partial: bool = False
    has_resources: bool | None = None  # None if its capabilities are not known.
    invalid_field: str | None = None  # With `drops_invalid_list`: why it has no tools.


def server_name(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def read_listing(tree: Tree, path: str) -> Listing:
    """Read a `tools/list` result, bare or in its JSON-RPC envelope."""
    result = parse_json(read_input(tree, path, MAX_FILE_BYTES), path)
    if isinstance(result, dict) and "result" in result:
        result = result["result"]
    try:
        page = msgspec.convert(result, _Page)
    except msgspec.ValidationError as error:
        raise InputError(
            Phrase(
                f"not an MCP tools/list result ({error})", f"不是 MCP tools/list 的结果（{error}）"
            ),
            path,
        ) from None
    if fault := fault_in(result["tools"]):
        raise InputError(fault, path)
    name = os.path.basename(path)
    origin = Phrase(f"from {name}", f"来自 {name}")
    return Listing(
        tuple(result["tools"]),
        origin,
        page.instructions or "",
        partial=page.next_cursor is not None,
        has_resources=None if page.capabilities is None else "resources" in page.capabilities,
    )


def fault_in(tools: list[Json]) -> Phrase | None:
    """Why a well-formed tool list cannot be priced, if it cannot."""
    seen = set()
    for tool in tools:
        if (name := tool["name"]) in seen:
            return Phrase(f"it lists the tool {name!r} twice", f"工具 {name!r} 列出了两次")
        seen.add(name)
    level: list[Any] = tools
    for _ in range(MAX_DEPTH):
        level = [
            child
            for node in level
            for child in (node.values() if isinstance(node, dict) else node)
            if isinstance(child, dict | list)
        ]
        if not level:
            return None
    return Phrase(f"nested more than {MAX_DEPTH} levels deep", f"嵌套超过 {MAX_DEPTH} 层")


class _Tool(Value, frozen=True):
    name: str
    input_schema: Json
    description: str | None = None
    output_schema: Json | None = None


class _Page(Value, frozen=True):
    tools: list[_Tool]
    next_cursor: str | None = None
    # From `initialize`; a file may add these beside the tools.
    instructions: str | None = None
    capabilities: Json | None = None
