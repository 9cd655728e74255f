import json
import os

import pytest

from tests.rig import mcp_server
from tests.rig.dsh_oracle import figures, record
from tests.rig.installed import dsh_command


def mcp_row(name, tools_file, **options):
    command, *args = mcp_server.command(tools_file, **options)
    config = {"transport": "stdio", "serverName": name, "command": command, "args": args}
    return {"id": f"mcp-{name}", "name": "@deepseek-ai/dsh-mcp-client", "config": config}


def tool(name, description="Does a thing.", **schema):
    return {"name": name, "description": description, "inputSchema": {"type": "object", **schema}}


def off(*rows):
    return [{"id": row, "disabled": True} for row in rows]


def total(run):
    sent = figures(run)
    return sum(sent[part]["tokens"] for part in ("system", "tools", "instructions", "skills"))


def rules(report):
    return sorted(finding.rule for finding in report.suggestions)


def plugin_row(workspace, name, source):
    return {"insert": [{"id": name, "name": workspace.write(f"~/{name}.mjs", source).as_uri()}]}


@pytest.fixture
def headless(workspace):
    return lambda **more: record(workspace.root, home=workspace.home, **more)


@pytest.fixture
def installed(line, monkeypatch):
    """Each line of the real host in turn, as the `dsh` on PATH."""
    monkeypatch.setenv("PATH", f"{dsh_command(line).parent}{os.pathsep}{os.environ['PATH']}")
    return line


@pytest.fixture
def patch(workspace):
    """Writes the home's patch, or a profile's, from YAML text or a list of rows."""

    def write(content, profile=None):
        folder = f"~/.dsh/profiles/{profile}" if profile else "~/.dsh"
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        return workspace.write(f"{folder}/cordis.patch.yml", text)

    return write


@pytest.fixture
def tools_file(workspace):
    def write(name, tools, **more):
        return workspace.write(f"~/lists/{name}.json", json.dumps({"tools": tools, **more}))

    return write
