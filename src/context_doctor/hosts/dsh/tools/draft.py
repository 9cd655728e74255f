"""The system prompt and tools of one request, in pieces that can be taken out and priced again."""

from collections.abc import Callable, Container, Sequence
from functools import lru_cache
from typing import NamedTuple

from context_doctor.core.json_text import json_text
from context_doctor.core.model import Tool, Value
from context_doctor.core.tokens import byte_size
from context_doctor.hosts.dsh.framing import Schema, preamble_tokens, price_tool, tool_line
from context_doctor.hosts.dsh.stock import Section
from context_doctor.hosts.dsh.tokens import count

SERVERS_ORDER = 3100
SERVER_LIST = "mcp-resource-servers"
SERVER_HEADING = "### MCP server: "
RESOURCE_TOOLS = ("list_mcp_resource_templates", "list_mcp_resources", "read_mcp_resource")

_count = lru_cache(maxsize=1024)(count)


class Placed(NamedTuple):
    tool: Tool
    # What it would add as the last schema. None for a declaration in the system prompt.
    closing: Callable[[], int] | None
    description: str = ""  # Not of a recorded stock tool.


def as_schema(schema: Schema, model: str) -> Placed:
    def closing() -> int:
        ending = tool_line(schema, model).rpartition(" ")[2]
        return _count(f" {ending}\n") - _count(f" {ending}")

    return Placed(price_tool(schema, model), closing, schema["description"])


def as_declaration(name: str, lines: str) -> Placed:
    from hashlib import sha256

    unnamed = lines.replace(f'"{name}": ', "").replace(f"{name}: ", "")
    signature = sha256(unnamed.encode()).hexdigest()
    return Placed(Tool(name, _count(lines), byte_size(lines), signature), None)


def server_section(server: str, text: str) -> Section:
    return Section(f"mcp:{server}", SERVERS_ORDER, text)


class Draft(Value, frozen=True):
    model: str
    sections: Sequence[Section]  # In order. The server list still holds `{{servers}}`.
    tools: Sequence[Placed]
    servers: Sequence[str] = ()

    def price(self) -> tuple[int, int]:
        """The tokens of the system prompt and of the tools; declarations count as tools."""
        texts: list[str] = []
        for section in self.sections:
            text = section.outline
            if section.name == SERVER_LIST:
                text = text.replace('["{{servers}}"]', server_list(self.servers))
            # Counts add up only at the start of a line that is not blank.
            if texts and not text.partition("\n")[0].strip():
                texts[-1] += f"\n\n{text}"
            else:
                texts.append(text)
        last = texts.pop() if texts else ""
        system = sum(section.tokens for section in self.sections) + _count(last)
        system += sum(_count(f"{text}\n\n") for text in texts)
        tools = sum(placed.tool.tokens for placed in self.tools)
        closing = next((p.closing for p in reversed(self.tools) if p.closing is not None), None)
        if closing is not None:
            joint = _count(f"{last}\n\n") - _count(last) if last else 0
            tools += joint + preamble_tokens(self.model) + closing()
        return system, tools

    @property
    def tokens(self) -> int:
        return sum(self.price())

    def without_servers(self, gone: Container[str]) -> "Draft":
        """The request without these servers.

        The resource tools and server list go with the last one.
        """
        servers = [name for name in self.servers if name not in gone]
        names = {f"mcp:{name}" for name in self.servers if name in gone}
        if not servers:
            names.update(RESOURCE_TOOLS, [SERVER_LIST])
        return Draft(
            self.model,
            [section for section in self.sections if section.name not in names],
            [p for p in self.tools if p.tool.server not in gone and p.tool.name not in names],
            servers,
        )


def server_list(servers: Sequence[str]) -> str:
    return json_text(sorted(servers), compact=True)
