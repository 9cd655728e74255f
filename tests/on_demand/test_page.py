"""The card and the switches, in Chromium on the real web host, with a real MCP server."""

import re

from playwright.sync_api import expect

from context_doctor.hosts.dsh.install import uninstall
from tests.on_demand.rig import (
    CARD,
    EVERYDAY,
    Project,
    call,
    corpus_servers,
    press,
    promise,
    schemas,
    server_row,
)
from tests.plugin.site import Site, row, wait_until
from tests.rig.dsh_web import TURN_END, new_conversation, open_page, send, submit, web_host
from tests.rig.installed import filesystem_server
from tests.rig.provider import Reply


def test_one_click_saves_what_the_card_says_and_one_undoes_it(workspace, dsh, line):
    servers = corpus_servers()
    project = Project(workspace.root, workspace.home)
    files = server_row("filesystem", filesystem_server(project.root))
    project.install(dsh, "web", on_demand="workflow", rows=[files], servers=servers)
    note = project.write("note.txt", "A note.\n")
    count = 14 + sum(map(len, servers.values()))

    with web_host(project.root, home=project.home, dsh=dsh) as host, open_page(host) as page:
        site = Site(host, page, project)
        wait_until(
            lambda: site.report(refresh=1)["injected"]["tools"]["mcp"]["totalTools"] == count
        )
        site.call("get_goal")  # From now on in regular use.
        whole, every_tool = site.sent(), schemas(host.mock.requests[-1])
        with site.panel() as panel:
            expect(panel).to_contain_text("onDemand in the config of context-doctor must be a list")
            card = panel.locator(CARD)
            saving = promise(card)
            row(card, "What moves").click()
            expect(card).to_contain_text("filesystem (14 tools)")
            expect(card).to_contain_text("in regular use hereget_goal")
            expect(card).to_contain_text("one cache miss" if line == "0.1.5" else "cache is kept")
            site.review("on-demand-offer")
            press(card.get_by_role("button", name="Load on demand"))
            expect(card).to_contain_text(f"saves {saving:,} tokens")
            expect(card.get_by_role("button", name="Undo")).to_be_focused()
        send(page, "The same session.")
        assert site.sent() == whole

        new_conversation(page)
        site.expect_ring(whole - saving)
        send(page, "A new one.")
        assert site.sent() == whole - saving == project.predict("web").tokens
        assert line == "0.1.5" or site.sent() <= 5_000
        sent = schemas(host.mock.requests[-1]).keys()
        assert sent == {*EVERYDAY, "ask_user_question", "get_goal", "load_tools"}

        site.call("load_tools", names=["read_text_file"])
        assert "A note." in site.call("mcp__filesystem__read_text_file", path=str(note))
        site.expect_ring(site.sent())

        def is_sent(name):
            return next(t.tokens > 0 for t in project.predict("web").tools.items if t.name == name)

        with site.panel() as panel:
            row(panel, "MCP tools").click()
            row(panel.locator("[data-part=mcp]"), "filesystem").click()
            server = panel.get_by_role("switch", name="Load filesystem on demand")
            tool = panel.get_by_role("switch", name="Load read_text_file on demand")
            expect(server).to_be_checked()
            expect(panel).to_contain_text(re.compile(r"filesystem 14 tools, [\d,]+ tokens on dem"))
            press(tool)
            expect(server).not_to_be_checked()
            assert is_sent("mcp__filesystem__read_text_file")
            assert not is_sent("mcp__filesystem__move_file")
            site.review("on-demand-switches")
            press(server)
            expect(tool).to_be_checked()

        with site.on_a_phone() as phone:
            panel = phone.open_panel()
            card = panel.locator(CARD)
            expect(card).to_have_attribute("aria-busy", "false")
            row(panel, "宿主工具").tap()
            expect(panel.get_by_role("switch", name="按需加载 bash")).not_to_be_checked()
            phone.review("on-demand-phone")
            assert panel.locator(".cdr-body").evaluate("e => e.scrollWidth <= e.clientWidth")
            press(card.get_by_role("button", name="发送全部工具"))
            phone.review("on-demand-phone-card")
            press(card.get_by_role("button", name="改为按需加载"))
            assert not is_sent("workflow")
            press(card.get_by_role("button", name="撤销"))

        running = host.mock.requests[-1]
        site.call("load_tools", names=["*"])
        assert schemas(host.mock.requests[-2]) == schemas(running)  # Despite the undo.
        loaded = schemas(host.mock.requests[-1])
        assert loaded == {**every_tool, "load_tools": schemas(running)["load_tools"]}
        site.expect_ring(site.sent())

        new_conversation(page)
        send(page, "After the undo.")
        assert site.sent() == whole

        with site.panel() as panel:
            promise(panel.locator(CARD))
            expect(panel.get_by_role("button", name="Undo")).to_have_count(0)  # The phone did.
            row(panel, "Host tools").click()
            press(panel.locator("[data-part=tools]").get_by_role("switch", name="Load bash on"))
        check_that_an_unloaded_tool_waits_for_approval(site)

    uninstall(project.home / ".dsh", ["web"])
    for file in ("profiles/web/cordis.patch.yml", "settings.yaml"):
        saved = project.path(f"~/.dsh/{file}")
        assert not saved.exists() or "onDemand" not in saved.read_text()


def check_that_an_unloaded_tool_waits_for_approval(site):
    mock, marker = site.host.mock, site.project.path("marker")
    wider = {"sandbox_permissions": "danger-full-access", "justification": "A test."}
    replies = iter([call("bash", command=f"touch {marker}", description="Mark", **wider)])
    mock.replies = lambda _: next(replies, Reply())
    new_conversation(site.page)
    submit(site.page, "Go.")
    allow = site.page.get_by_role("button", name="Allow once")
    expect(allow).to_be_visible()
    assert "bash" not in schemas(mock.requests[-1])
    assert not marker.exists()
    allow.click()
    expect(site.page.locator(TURN_END)).to_have_count(1)
    assert "bash" in schemas(mock.requests[-1])
    assert marker.exists()
