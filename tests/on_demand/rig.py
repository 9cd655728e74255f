"""A project with the plugin installed, and what the provider's record says of its tools."""

import io
import json
import os
import re
from contextlib import redirect_stdout
from unittest import mock

from playwright.sync_api import expect

from context_doctor.cli import main
from context_doctor.core.tree import Disk
from context_doctor.hosts import open_host
from context_doctor.hosts.interface import Setup
from tests.conftest import Workspace
from tests.rig.installed import CORPUS
from tests.rig.plugin import install_into
from tests.rig.provider import Reply

CARD = "[data-rule=on-demand]"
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

    def predict(self, profile="headless"):
        setup = Setup(Disk(), {"HOME": str(self.home)}, profile=profile)
        return open_host("dsh", setup).predict(str(self.root))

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


def corpus_servers():
    """With the real server for files, the corpus's four. Empty without the corpus."""
    lists = (CORPUS / "mcp" / f"{name}.json" for name in ("everything", "git", "notion"))
    return {file.stem: json.loads(file.read_text())["tools"] for file in lists if file.exists()}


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


def run_cli(project, command, *options):
    """The output of a command on the headless profile, in the project's home."""
    words = [command, str(project.root), "--profile", "headless", *options]
    out = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with mock.patch.dict(os.environ, HOME=str(project.home)), redirect_stdout(out):
        assert main(words) == 0
    return out.buffer.getvalue().decode()


def promise(card):
    expect(card).to_have_attribute("aria-busy", "false")
    return int(re.sub(r"\D", "", card.locator(".cdr-saving").inner_text()))


def press(control):
    """Click, and wait until the panel shows the saved setting."""
    card = control.page.locator(CARD)
    before = card.inner_text()
    control.click()
    expect(card).not_to_have_text(before, use_inner_text=True)
    expect(card).to_have_attribute("aria-busy", "false")


def click_the_card(site):
    """Returns the saving that it promised."""
    with site.panel() as panel:
        saving = promise(panel.locator(CARD))
        press(panel.get_by_role("button", name="Load on demand"))
    return saving
