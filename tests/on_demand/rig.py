"""A project with the plugin installed, and what the provider's record says of its tools."""

import json

from tests.conftest import Workspace
from tests.rig.plugin import install_into
from tests.rig.provider import Reply

EVERYDAY = {"bash", "read", "write", "edit", "glob", "grep", "skill"}


class Project(Workspace):
    @classmethod
    def under(cls, folder):
        project = cls(folder.resolve() / "project", folder.resolve() / "home")
        project.write(".git/HEAD", "")
        project.home.mkdir(exist_ok=True)
        return project

    def install(self, dsh, profile="headless", *, on_demand=None, rows=(), servers=None):
        install_into(self.home, dsh, profile, mcp_tools=servers, rows=rows)
        self.set_on_demand(on_demand, profile)
        return self

    def set_on_demand(self, value, profile="headless"):
        patch = self.path(f"~/.dsh/profiles/{profile}/cordis.patch.yml")
        rows = [row for row in patch.read_text().splitlines() if row.startswith("- ")]
        rows = [row for row in rows if "onDemand" not in row]
        if value is not None:
            rows.append(f"- {json.dumps({'id': 'context-doctor', 'config': {'onDemand': value}})}")
        patch.write_text("".join(f"{row}\n" for row in rows) or "[]")


def server_row(name, command):
    config = {"transport": "stdio", "serverName": name, "command": command[0], "args": command[1:]}
    return {
        "insert": [{"id": f"mcp-{name}", "name": "@deepseek-ai/dsh-mcp-client", "config": config}]
    }


def call(tool, **arguments):
    return Reply("", [(tool, arguments)])


def load(*names):
    return call("load_tools", names=list(names))


def schemas(body):
    """By name, in either wire format, without the mark of a tool that was added later."""
    tools = (tool.get("function", tool) for tool in body["tools"])
    return {tool["name"]: {k: v for k, v in tool.items() if k != "defer_loading"} for tool in tools}


def index(body):
    return schemas(body)["load_tools"]["description"]
