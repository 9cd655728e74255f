import json

import pytest

from tests.clients.agreement import agreed
from tests.rig import mcp_server


class Project:
    """A git repository and a home, filled from a mapping of paths to content."""

    def __init__(self, workspace):
        self.workspace, self.root, self.home = workspace, workspace.root, workspace.home
        workspace.write(".git/HEAD", "ref: refs/heads/main\n")

    def write(self, files):
        """A dict is written as JSON, and `-> target` makes a link."""
        for name, content in zip(map(str, files), files.values(), strict=True):
            if isinstance(content, str) and content.startswith("-> "):
                path = self.workspace.path(name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.symlink_to(content[3:])
            else:
                self.workspace.write(
                    name, json.dumps(content) if type(content) is dict else content
                )

    def agreed(self, client, cwd=".", env=None, **options):
        (self.root / cwd).mkdir(parents=True, exist_ok=True)
        return agreed(client, self.root / cwd, self.home, env, **options)

    def short(self, path):
        return path.replace(f"{self.root}/", "").replace(str(self.home), "~")

    def files(self, context):
        return [self.short(file.path) for file in context.instructions.files]

    def left_out(self, context):
        return {self.short(item.path): item.state for item in context.left_out}

    def server(self, name, tools, instructions="", page_size=0):
        """The command and arguments of a server that lists `tools`."""
        path = self.workspace.write(f"~/{name}.json", json.dumps({"tools": tools}))
        command, *args = mcp_server.command(path, instructions=instructions, page_size=page_size)
        return {"command": command, "args": args}


@pytest.fixture
def project(workspace):
    return Project(workspace)
