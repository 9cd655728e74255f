"""A small project, served by the real web host with the plugin installed, in a real browser."""

import os
import re
import signal
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page, expect

from tests.conftest import Workspace
from tests.rig.dsh_web import (
    WebHost,
    open_page,
    send,
    session_id,
    web_host,
)
from tests.rig.plugin import (
    RING,
    engines_of,
    install_into,
    mcp_tool,
    resident_tokens,
    skill,
    tool_results,
)
from tests.rig.provider import Reply

ROUTES = "/api/context-doctor"
MARKUP = "<img src=x onerror=alert(1)>"
RULES = "Run the tests before you commit.\n"
TOOLS = [mcp_tool(f"find_{n}", f"Find things. {MARKUP}", "query", "page") for n in range(8)]
LARGE_SERVER = [mcp_tool(f"keep_{n}", f"Keep thing {n}.") for n in range(21)]

expect.set_options(timeout=40_000)


@dataclass(frozen=True)
class Site:
    host: WebHost
    page: Page
    project: Workspace

    def get(self, route="audit", **query):
        return self.page.request.get(f"{self.host.origin}{ROUTES}/{route}", params=query)

    def report(self, **query):
        response = self.get(sessionId=session_id(self.page), **query)
        assert response.status == 200, response.text()
        return response.json()

    def uses(self, **query):
        items = self.get("history", sessionId=session_id(self.page), **query).json()["items"]
        return {item["name"]: item["uses"] for item in items if item["uses"]}

    def call(self, tool, **arguments):
        """Have the model call a tool, and return what it was told."""
        replies = iter([Reply("", [(tool, arguments)])])
        self.host.mock.replies = lambda _: next(replies, Reply())
        send(self.page, f"Call {tool}.")
        return tool_results(self.host.mock.requests[-1])[-1]

    def kill_engines(self):
        engines = engines_of(self.host.pid)
        for pid in engines:
            os.kill(pid, signal.SIGKILL)
        wait_until(lambda: not any(Path(f"/proc/{pid}").exists() for pid in engines))

    def sent(self):
        return resident_tokens(self.host.mock.requests[-1])

    def expect_ring(self, tokens):
        name = re.compile(f"^Context Doctor: {tokens:,} tokens in every request")
        expect(self.page.locator(RING)).to_have_accessible_name(name)

    def open_panel(self):
        self.page.locator(RING).click()
        return self.page.get_by_role("dialog", name="Context Doctor")


@contextmanager
def serving(folder, dsh, rows=(), more_servers=None, **page_options):
    project = Workspace(folder.resolve() / "project", folder.resolve() / "home")
    project.write("AGENTS.md", RULES)
    project.write(".dsh/skills/deploy/SKILL.md", skill("deploy", "Ship the project."))
    project.write("~/.dsh/skills/deploy/SKILL.md", skill("deploy", "Ship anything."))
    project.write(f".dsh/skills/{MARKUP}/SKILL.md", skill("hotfix", "Use when: it is down"))
    servers = {"search": TOOLS, **(more_servers or {})}
    tools = sum(map(len, servers.values()))
    install_into(project.home, dsh, "web", mcp_tools=servers, rows=rows)
    with (
        web_host(project.root, home=project.home, dsh=dsh) as host,
        open_page(host, **page_options) as page,
    ):
        site = Site(host, page, project)
        wait_until(
            lambda: site.report(refresh=1)["injected"]["tools"]["mcp"]["totalTools"] == tools
        )
        yield site
        engines = engines_of(host.pid)
    assert engines
    wait_until(lambda: not any(map(is_running, engines)))  # They end with the host.


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_running(pid):
    try:
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    except OSError:
        return False
