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
from tests.rig.accessibility import serious_faults
from tests.rig.dsh_web import (
    WebHost,
    open_page,
    send,
    session_id,
    stay_on_loopback,
    web_host,
)
from tests.rig.plugin import (
    PANEL,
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
    def panel(self):
        yield self.open_panel()
        self.page.keyboard.press("Escape")

    def copy(self, inside, what):
        """Press a copy button, and return what is then on the clipboard."""
        inside.get_by_role("button", name=f"Copy the {what}").click()
        return self.page.evaluate("navigator.clipboard.readText()")

    def review(self, state):
        """Run axe-core on the open panel and the ring; with PANEL_SCREENSHOTS, save a picture."""
        if folder := os.environ.get("PANEL_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"{state}-{self.host.version}.png"))
        faults = serious_faults(self.page, f"{PANEL}, {RING}")
        assert not faults, "\n".join(faults)

    @contextmanager
    def on_a_phone(self):
        """The same conversation at 375 px, with touch, in Chinese."""
        with self.page.context.browser.new_context(
            storage_state=self.page.context.storage_state(),
            viewport={"width": 375, "height": 667},
            has_touch=True,
            is_mobile=True,
            locale="zh-CN",
        ) as context:
            page = context.new_page()
            stay_on_loopback(page)
            page.goto(self.host.origin)
            yield Site(self.host, page, self.project)


def row(inside, name):
    """The row that starts with `name` and can be opened."""
    return inside.get_by_role("button", name=re.compile(f"^{name}"), expanded=False).first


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


def check_exact_through_a_session(site):
    predicted = site.report(refresh=1)["total"]
    site.open_panel()
    site.expect_ring(predicted["tokens"])
    site.page.keyboard.press("Escape")

    send(site.page, "hi")
    first = site.sent()
    assert predicted["tokens"] == site.report()["total"]["tokens"] == first
    assert predicted["exact"]
    site.expect_ring(first)

    site.project.write("AGENTS.md", f"{RULES}Keep commits small.\n")
    site.project.write(".dsh/skills/deploy/SKILL.md", skill("deploy", "Ship it, then watch it."))
    assert site.report(refresh=1)["total"]["tokens"] == first  # Nothing new has been sent yet.

    def edits_were_sent():  # The host learns of a changed skill from a file watcher.
        send(site.page, "again")
        assert site.report()["total"]["tokens"] == site.sent()
        return "then watch it" in str(site.host.mock.requests[-1]["messages"])

    wait_until(edits_were_sent)
    assert {item["kind"] for item in site.report()["injected"]["later"]["items"]} == {
        "instruction",
        "skill",
    }
    site.expect_ring(site.sent())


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
