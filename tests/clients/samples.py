import json


def skill(description="Does a thing.", name=None, more=""):
    named = f"name: {name}\n" if name else ""
    return f"---\n{named}description: {description}\n{more}---\n# Steps\nGo.\n"


def added(context):
    """The skills listed, without the client's own."""
    return {skill.name: skill.sent for skill in context.catalog.skills if not skill.stock}


def tools(number):
    path = {"type": "string", "description": "Where it is.", "default": ".", "minLength": 1}
    schema = {"type": "object", "properties": {"path": path}, "required": ["path"]}
    return [
        {"name": f"tool-{n:02}", "description": f"Reads thing {n}. " * 20, "inputSchema": schema}
        for n in range(number)
    ]


def codex_server(name, server, more=""):
    command, args = json.dumps(server["command"]), json.dumps(server["args"])
    return f"[mcp_servers.{name}]\ncommand = {command}\nargs = {args}\nrequired = true\n{more}"
