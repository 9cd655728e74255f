"""A project, a home and a scripted model, for sessions that the real host records."""

import json
import re

from tests.conftest import Workspace
from tests.rig import mcp_server
from tests.rig.plugin import mcp_tool, skill
from tests.rig.provider import Reply

SERVERS = {
    "git": [mcp_tool("log", "Show commits.", "path"), mcp_tool("diff", "Show changes.", "path")],
    "notes": [mcp_tool("search", "Search the notes.", "query", "limit")],
}


def furnish(folder):
    """Two MCP servers for every profile, three project skills, a user skill and two files."""
    workspace = Workspace(folder / "project", folder / "home")
    (workspace.root / ".git").mkdir(parents=True)
    workspace.write("AGENTS.md", "Run the linter before each commit.\n")
    workspace.write("api/AGENTS.md", "Every handler returns a Result.\n")
    workspace.write("api/main.py", "pass\n")
    for name in ("deploy", "review", "idle"):
        workspace.write(f".dsh/skills/{name}/SKILL.md", skill(name, f"How to {name} things."))
    workspace.write("~/.dsh/skills/mine/SKILL.md", skill("mine", "写周报时使用。"))
    rows = []
    for name, tools in SERVERS.items():
        listing = workspace.write(f"~/{name}.json", json.dumps({"tools": tools}))
        command, *args = mcp_server.command(listing, instructions=f"Ask {name} first.")
        config = {"transport": "stdio", "serverName": name, "command": command, "args": args}
        rows.append({"id": f"mcp-{name}", "name": "@deepseek-ai/dsh-mcp-client", "config": config})
    workspace.write("~/.dsh/cordis.patch.yml", f"- {json.dumps({'insert': rows})}\n")
    return workspace


class Model:
    """Makes the calls listed under the last `@cue` that a user, or a parent agent, wrote.

    It keeps the usage that it reported, of which 4,096 tokens are a cache hit after the first.
    """

    def __init__(self, **cues):
        self._cues = {cue: iter(calls) for cue, calls in cues.items()}
        self.cached = []

    def __call__(self, body):
        said = json.dumps([m["content"] for m in body["messages"] if m["role"] == "user"])
        cue = ["", *re.findall(r"@(\w+)@", said)][-1]
        call = next(self._cues.get(cue, iter(())), None)
        self.cached.append(4_096 if self.cached else 0)
        return Reply(tool_calls=[call] if call else [], cache_read_tokens=self.cached[-1])
