"""The tools that the real Claude Code adds for MCP resources."""

import json

import pytest

from tests.clients.agreement import predict, request_tokens
from tests.rig import client_request as sent
from tests.rig import mcp_server

TOOLS = {"tools": [{"name": "look", "inputSchema": {"type": "object"}}]}


@pytest.mark.parametrize("search", ["true", "false"])
def test_a_server_with_resources_brings_tools_that_leave_with_it(project, search):
    listing = project.workspace.write("~/docs.json", json.dumps(TOOLS))
    command, *args = mcp_server.command(listing, resources=True)
    denied = {"deny": ["ReadMcpResourceDirTool"]}
    settings = {"env": {"ENABLE_TOOL_SEARCH": search}, "permissions": denied}
    project.write({"~/.claude/settings.json": settings})
    bare, bare_request = project.agreed("claude")
    project.write({"~/.claude.json": {"mcpServers": {"docs": {"command": command, "args": args}}}})

    context, request = project.agreed("claude", probe_mcp=True)

    resident = {tool.name for tool in context.tools.items if not tool.on_demand_tokens}
    assert resident == set(sent.tools(request))
    assert "ListMcpResourcesTool" in json.dumps(request)
    growth = request_tokens(request) - request_tokens(bare_request)
    assert context.tokens - bare.tokens == pytest.approx(growth, abs=4)
    assert context.tools.servers[0].saves_tokens == context.tokens - bare.tokens
    assert context.stock_tokens == bare.stock_tokens


@pytest.mark.parametrize(
    ("extra", "added", "flagged"),
    [
        ({}, False, True),
        ({"capabilities": {"tools": {}}}, False, False),
        ({"capabilities": {"resources": {}}}, True, False),
    ],
)
def test_a_tools_file_settles_it_only_with_capabilities(project, extra, added, flagged):
    listing = project.workspace.write("~/docs.json", json.dumps(TOOLS | extra))

    context = predict("claude", project.root, project.home, tools_files=(str(listing),))

    assert any(tool.name == "ReadMcpResourceTool" for tool in context.tools.items) == added
    assert any("resources" in gap.what.en for gap in context.unknown) == flagged
