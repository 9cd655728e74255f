"""The installed plugin, its engine, and what the provider's record says its figures must be."""

import json
import subprocess
import sys
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

from context_doctor import __version__
from context_doctor.hosts.dsh.install import install
from tests.rig import mcp_server
from tests.rig.encoder import count_tokens, prompt_tokens

RING, PANEL = ".cdr-ring", ".cdr-panel"


def install_into(home, dsh, profile, *, mcp_tools=None, rows=()):
    """Install the plugin, and give the profile one MCP server for each list of `mcp_tools`."""
    install(home / ".dsh", [profile], str(dsh))
    rows = list(rows)
    for name, tools in (mcp_tools or {}).items():
        listing = home / f"{name}.json"
        listing.write_text(json.dumps({"tools": tools}), "utf-8")
        command, *args = mcp_server.command(listing)
        config = {"transport": "stdio", "serverName": name, "command": command, "args": args}
        row = {"id": f"mcp-{name}", "name": "@deepseek-ai/dsh-mcp-client", "config": config}
        rows.append({"insert": [row]})
    folder = home / ".dsh" / "profiles" / profile
    # A YAML block list, so that a test can append a setting as a user would.
    (folder / "cordis.patch.yml").write_text(
        "".join(f"- {json.dumps(row)}\n" for row in rows) or "[]", "utf-8"
    )
    return folder / "node_modules" / "dsh-context-doctor"


def mcp_tool(name, description, *arguments):
    properties = {
        argument: {"type": "string", "description": f"The {argument.replace('_', ' ')} to use."}
        for argument in arguments
    }
    schema = {"type": "object", "properties": properties, "required": list(arguments[:1])}
    return {"name": name, "description": description, "inputSchema": schema}


def skill(name, description):
    return f"---\nname: {name}\ndescription: {description}\n---\n\nFollow the steps of {name}.\n"


def _texts(content):
    if isinstance(content, list):
        return [block["text"] for block in content if block["type"] == "text"]
    return [content] if content else []


def resident_tokens(body):
    """Every system prompt, the tool section and every injected block of a recorded request."""
    texts = _texts(body.get("system"))
    for message in body["messages"]:
        for text in _texts(message["content"]):
            if message["role"] == "system" or text.startswith("<system-reminder>"):
                texts.append(text)
    # Without tools the provider also drops past reasoning, so weigh them on the opening alone.
    opening = {
        **body,
        "messages": [*takewhile(lambda m: m["role"] != "assistant", body["messages"])],
    }
    bare = {key: value for key, value in opening.items() if key != "tools"}
    tools = prompt_tokens(opening) - prompt_tokens(bare)
    return sum(map(count_tokens, texts)) + tools + _added_tool_tokens(body)


def _added_tool_tokens(body):
    """0.2.1 places the schema of a tool that joined in mid-session in a system message."""
    if not any(tool.get("defer_loading") for tool in body.get("tools", ())):
        return 0
    messages = [m for m in body["messages"] if m["role"] != "system" or _texts(m["content"])]
    return prompt_tokens(body) - prompt_tokens({**body, "messages": messages})


def tool_results(body):
    """What the model was told of each call, in either wire format."""
    results = []
    for message in body["messages"]:
        if message["role"] == "tool":
            results.append(message["content"])
        elif isinstance(message["content"], list):
            found = (block for block in message["content"] if block["type"] == "tool_result")
            results += ["".join(_texts(block["content"])) for block in found]
    return results


def engines_of(host_pid):
    """The ids of the engine processes under a host, oldest first."""
    found = []
    for children in Path(f"/proc/{host_pid}/task").glob("*/children"):
        for child in map(int, children.read_text().split()):
            is_engine = Path(f"/proc/{child}/cmdline").read_bytes().endswith(b"\0engine\0")
            found += [child] if is_engine else engines_of(child)
    return found


def request_line(method, params, *, version=__version__):
    return json.dumps({"id": 1, "version": version, "method": method, "params": params}).encode()


@contextmanager
def running_engine(**options):
    """Start the engine as the plugin does. Yields a function from a line to the reply's line."""
    argv = [sys.executable, "-P", "-m", "context_doctor", "engine"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options) as child:

        def ask(line):
            child.stdin.write(line + b"\n")
            child.stdin.flush()
            return child.stdout.readline()

        yield ask
