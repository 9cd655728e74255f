"""The ring and the panel, in the real host and a real browser.

The tests share one host and one page, and run in order.
"""

import os
import re
import signal
from threading import Event

import pytest
from playwright.sync_api import expect

from context_doctor import advise_session, audit
from tests.history.logs import repeat_in_the_past
from tests.plugin.site import (
    LARGE_SERVER,
    MARKUP,
    ROUTES,
    RULES,
    check_exact_through_a_session,
    row,
    serving,
    wait_until,
)
from tests.rig.dsh_web import COMPOSER, new_conversation, send, session_id, submit
from tests.rig.encoder import count_tokens
from tests.rig.plugin import RING, engines_of, skill
from tests.rig.provider import Reply

FAILING_SERVER = {
    "id": "mcp-billing",
    "name": "@deepseek-ai/dsh-mcp-client",
    "config": {"transport": "stdio", "serverName": "billing", "command": "/bin/false"},
}
DEEP = "packages/storefront/checkout/payment-providers/adapters"
CLIPPED = """panel => [...panel.querySelectorAll('.cdr-body, .cdr-name, .cdr-name *')]
  .filter((e) => e.clientWidth && e.scrollWidth > e.clientWidth).map((e) => e.textContent)"""


def number(text):
    return int(re.sub(r"\D", "", text))


class TestStandardPreset:
    @pytest.fixture(scope="class")
    @classmethod
    def shared(cls, tmp_path_factory, dsh):
        rows, servers = [{"insert": [FAILING_SERVER]}], {"archive": LARGE_SERVER}
        with serving(tmp_path_factory.mktemp("web"), dsh, rows, servers) as site:
            site.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
            yield site

    @pytest.fixture
    def site(self, shared):
        shared.host.browser_errors.clear()
        yield shared
        shared.page.unroute(f"**{ROUTES}/*")
        shared.page.unroute(f"**{ROUTES}/audit?*")
        if shared.page.get_by_role("dialog").count():
            shared.page.keyboard.press("Escape")

    def test_in_a_new_session_the_command_opens_the_panel_with_all_in_view(self, site):
        for n in range(20):
            site.project.write(f".dsh/skills/s{n}/SKILL.md", skill(f"s{n}", "Use when: asked"))

        submit(site.page, "/context-audit")

        panel = site.page.get_by_role("dialog", name="Context Doctor")
        broken = panel.locator("[data-rule=broken-skill]")
        expect(broken).to_have_text("Skills that the host ignores 21")
        expect(panel).to_contain_text("Predicted for the first request")
        heaviest = panel.locator(".cdr-heaviest li").first
        expect(heaviest).to_contain_text("archive")
        for part in (heaviest, broken, panel.locator("[data-cards=savings] article").first):
            expect(part).to_be_in_viewport(ratio=1)
        assert not site.host.mock.requests
        site.review("new-session")

    def test_a_prediction_follows_a_file_that_is_edited_before_a_reload(self, site):
        before = site.report()["total"]["tokens"]
        site.project.write("AGENTS.md", RULES * 2)

        site.page.reload()

        site.expect_ring(before + count_tokens(RULES))

    def test_the_total_is_the_requests_before_it_after_it_and_after_edits(self, site):
        check_exact_through_a_session(site)

        assert not site.host.browser_errors

    def test_after_a_compaction_the_total_is_the_next_requests(self, site):
        send(site.page, "Please remember this. " * 100)
        send(site.page, "And this.")

        submit(site.page, "/compact")
        expect(site.page.get_by_text("Compacted").first).to_be_visible()
        predicted = site.report()["total"]["tokens"]
        site.expect_ring(predicted)
        send(site.page, "Go on.")

        assert predicted == site.report()["total"]["tokens"] == site.sent()

    def test_the_panel_adds_up_and_opens_to_its_items(self, site):
        panel = site.open_panel()
        total = site.report()["total"]["tokens"]
        expect(panel.get_by_role("status")).to_contain_text(f"{total:,}")
        parts = panel.locator(".cdr-parts > li > .cdr-row")
        assert sum(map(number, parts.locator(".cdr-figure").all_inner_texts())) == total

        mcp = panel.locator("li[data-part=mcp]")
        for name in ("MCP tools", "Conflicts", "Left out"):
            row(panel, name).click()
        row(mcp, "search").click()
        mcp.get_by_role("button", name="Show 2 more").click()

        expect(mcp.get_by_text("find_")).to_have_count(8)
        expect(panel).to_contain_text("Shadowed: …/.dsh/skills/deploy/SKILL.md")
        expect(panel).to_contain_text(f".dsh/skills/{MARKUP}/SKILL.md")
        assert panel.locator("img").count() == 0
        assert not site.host.browser_errors

    def test_the_parts_have_the_names_that_the_command_gives_them(self, site):
        text = site.call("context_audit")

        parts = site.open_panel().locator(".cdr-parts > li > .cdr-row")

        expect(parts.first).to_be_visible()
        for part in parts.all():
            name = part.locator(".cdr-name").evaluate("e => e.firstChild.textContent")
            assert f"{name} {part.locator('.cdr-figure').inner_text()}" in text

    def test_a_server_that_fails_to_start_is_a_fault(self, site):
        card = site.open_panel().locator("[data-cards=faults] [data-rule=dropped-server]")

        card.get_by_role("button").click()

        expect(card).to_contain_text("billing offers no tools")
        expect(card).to_contain_text("cordis.patch.yml")
        site.review("failed-server")

    def test_a_small_server_a_skill_and_a_tool_each_open_to_their_setting(self, site):
        panel = site.open_panel()
        for part, name, words in [
            ("mcp", "search", ["- id: mcp-search", "in every project", "in a new session"]),
            ("skills", "deploy", ["disable-model-invocation: true", "in this project", "/compact"]),
            ("tools", "create_goal", ["disabled: true", "get_goal, update_goal", "Takes effect"]),
        ]:
            rows = panel.locator(f"li[data-part={part}]")
            rows.get_by_role("button").first.click()
            if part == "tools":
                rows.get_by_role("button", name=re.compile("^Show")).click()
            row(rows, name).click()
            for expected in words:
                expect(rows.locator(".cdr-turn-off")).to_contain_text(expected)
        site.review("settings")

    def test_the_keyboard_scrolls_and_the_focus_never_leaves(self, site):
        ring, keyboard = site.page.locator(RING), site.page.keyboard
        site.page.set_viewport_size({"width": 1280, "height": 480})
        ring.press("Enter")
        panel = site.page.get_by_role("dialog", name="Context Doctor")
        expect(panel).to_contain_text("Context window")

        keyboard.press("PageDown")
        wait_until(lambda: panel.locator(".cdr-body").evaluate("e => e.scrollTop") > 0)
        site.page.set_viewport_size({"width": 1280, "height": 800})
        for key in ("Tab", "Shift+Tab"):
            for _ in range(panel.get_by_role("button").count() + 2):
                keyboard.press(key)
                assert panel.evaluate("e => e.contains(document.activeElement)")
        tools = panel.locator("li[data-part=tools]")
        row(tools, "Host tools").press("Enter")
        tools.get_by_role("button", name=re.compile("^Show")).press("Enter")
        expect(tools.locator("li:focus-within")).to_have_text(
            tools.locator("li").nth(6).text_content()
        )
        keyboard.press("Escape")

        expect(panel).to_have_count(0)
        expect(ring).to_be_focused()

    def test_a_suggestion_fills_a_composer_that_was_never_touched(self, site):
        site.page.reload()
        composer = site.page.locator(COMPOSER)

        site.open_panel().get_by_role("button", name="Ask the agent").first.click()

        expect(composer).to_have_text(re.compile("^Please act on.*- id: mcp-archive", re.DOTALL))
        composer.press("ControlOrMeta+a")
        composer.press("Backspace")
        expect(composer).to_have_text("")

    def test_a_suggestion_joins_the_draft_keeps_its_chips_and_is_not_sent(self, site):
        composer, requests = site.page.locator(COMPOSER), len(site.host.mock.requests)
        composer.click()
        site.page.keyboard.type("See @AGENTS")
        site.page.get_by_role("option").filter(has_text="AGENTS.md").first.click()
        chips = composer.locator("[data-composer-chip]")
        expect(chips).to_have_count(1)
        site.page.keyboard.insert_text("My own words.")
        site.page.keyboard.press("Shift+ArrowLeft")  # What is selected must not be replaced.

        card = site.open_panel().locator("[data-rule=broken-skill]")
        card.get_by_role("button").click()
        card.get_by_role("button", name="Ask the agent").click()

        expect(composer).to_contain_text(re.compile(r"My own words\.\s*Please act on"))
        expect(chips).to_have_count(1)
        expect(composer).to_contain_text(f"{MARKUP}/SKILL.md:3")
        site.page.keyboard.type(" Thanks.")
        expect(composer).to_contain_text(re.compile(r"Thanks\.$"))
        assert len(site.host.mock.requests) == requests
        composer.press("ControlOrMeta+a")
        composer.press("Backspace")

    def test_an_incomplete_total_says_at_least_and_is_never_green(self, site):
        report = site.report()
        report["total"].update(tokens=9_000, severity="green", exact=False)
        report["unknown"] = [{"what": "A model", "why": "It has no public tokenizer."}]
        site.page.route(f"**{ROUTES}/audit?*", lambda route: route.fulfill(json=report))

        panel = site.open_panel()

        expect(site.page.locator(RING)).to_have_text("≥9K")
        expect(site.page.locator(RING)).to_have_attribute("data-tone", "none")
        expect(panel.get_by_role("status")).to_contain_text("at least9,000")
        expect(panel).to_contain_text("Not known")
        site.review("inexact")

    @pytest.mark.parametrize(
        ("answer", "words"),
        [
            ({"status": 504, "json": {"kind": "timeout", "error": ""}}, "starts a new one"),
            ({"status": 404, "body": "not found"}, "not running in DSH"),
            ({"status": 401, "body": "unauthorized"}, "you are logged in"),
            ({"status": 200, "json": {"total": {"tokens": 1}, "unknown": []}}, "The audit failed"),
        ],
    )
    def test_the_panel_explains_a_failure_and_recovers(self, site, answer, words):
        site.page.route(f"**{ROUTES}/*", lambda route: route.fulfill(**answer))
        panel = site.open_panel()
        expect(panel.get_by_role("alert")).to_contain_text(words)
        expect(site.page.locator(COMPOSER)).to_be_visible()
        site.review(f"failure-{answer['status']}")

        site.page.unroute(f"**{ROUTES}/*")
        panel.get_by_role("button", name="Try again").click()

        expect(panel).to_contain_text("Host tools")

    def test_a_stalled_scan_of_the_logs_delays_nothing_else(self, site):
        site.kill_engines()
        site.report(refresh=1)
        site.uses(refresh=1)
        _, scanner = engines_of(site.host.pid)
        os.kill(scanner, signal.SIGSTOP)
        try:
            panel = site.open_panel()
            panel.get_by_role("button", name="Refresh").click()

            assert site.report(refresh=1)["total"]["tokens"] > 0
            assert site.get("guard", sessionId=session_id(site.page)).status == 200
            site.page.keyboard.press("Escape")
            assert "tokens in every request" in site.call("context_audit")
        finally:
            os.kill(scanner, signal.SIGCONT)

    def test_the_panel_says_when_it_is_waiting_for_the_engine(self, site):
        site.report(refresh=1)
        engine = engines_of(site.host.pid)[0]
        os.kill(engine, signal.SIGSTOP)
        try:
            panel = site.open_panel()
            expect(panel).to_contain_text("Still waiting for the engine")
            site.review("waiting")
        finally:
            os.kill(engine, signal.SIGCONT)

        expect(panel).not_to_contain_text("Still waiting")

    def test_on_a_phone_in_chinese_everything_can_be_read_and_tapped(self, site):
        for name in ("alpha", "beta"):
            site.project.write(f"{DEEP}/{name}/AGENTS.md", f"Use {name}.\n")
            site.call("read", file_path=f"{DEEP}/{name}/AGENTS.md")
        site.project.write("AGENTS.md", f"{RULES}Write tests first.\n")
        send(site.page, "Go on.")

        with site.on_a_phone() as phone:
            phone.page.locator(f"{RING} .cdr-arc").tap()
            panel = phone.page.get_by_role("dialog")
            later = panel.locator("li[data-part=later]")
            row(later, "会话中追加").tap()
            row(panel, "指令链").tap()

            for name in ("alpha", "beta"):
                expect(later).to_contain_text(f"{DEEP}/{name}/AGENTS.md")
            expect(panel.locator("li[data-part=instructions]")).to_contain_text("已过时，仍在发送")
            assert panel.evaluate(CLIPPED) == []
            expect(panel).to_be_in_viewport(ratio=1)
            expect(panel.get_by_role("article").first).to_contain_text(re.compile("[一-鿿]{2}"))
            phone.review("phone")
            panel.get_by_role("button", name="关闭", exact=True).tap()

            phone.page.locator(COMPOSER).tap()
            phone.page.keyboard.type("/context-a")
            expect(phone.page.get_by_role("option")).to_contain_text("查看每次请求携带的内容")
            phone.page.locator(COMPOSER).fill("")
        for query in ({"sessionId": "nobody"}, {"cwd": "nowhere"}, {"detail": "all"}):
            assert re.search("[一-鿿]{2}", site.get(lang="zh", **query).json()["error"])

    def test_the_panel_and_the_tool_say_what_was_never_used(self, site):
        site.call("mcp__search__find_1", query="a")
        [log] = site.host.dsh_home.glob(f"sessions/*/{session_id(site.page)}/session*.zstd")
        wait_until(lambda: "find_1" in str(site.uses(refresh=1)))
        repeat_in_the_past(log, 25)
        assert site.uses(refresh=1)["mcp__search__find_1"] == 26

        with site.panel() as panel:
            heaviest = panel.locator(".cdr-heaviest li")
            expect(heaviest.filter(has_text="search")).to_contain_text("26 uses")
            expect(heaviest.filter(has_text="archive")).to_contain_text("never used")
            expect(panel.locator(".cdr-usage")).to_contain_text(f"of the {site.sent():,} tokens")
            expect(panel.locator("[data-rule=unused-server]")).to_have_count(1)
            assert "server-size" in [each["rule"] for each in site.report()["suggestions"]]
            expect(panel.locator("[data-rule=server-size]")).to_have_count(0)
            site.review("history")
        text = site.call("context_audit")
        assert "never used" in text
        assert count_tokens(text) < 1_000

    def test_the_copied_setting_saves_what_its_card_says_and_the_card_goes(self, site):
        new_conversation(site.page)
        send(site.page, "hi")
        before = site.sent()
        with site.panel() as panel:
            card = panel.locator("[data-rule=unused-server]")
            row(card, "MCP servers").click()  # The card about unused tools comes first.
            expect(card).to_contain_text("in a new session; no restart")
            promised = number(card.locator(".cdr-saving").inner_text())
            file, setting = (site.copy(card, what) for what in ("path", "setting"))

        with open(file, "a") as patch:
            patch.write(f"{setting}\n")

        wait_until(lambda: "turnedOff': True" in str(site.report(refresh=1)))
        with site.panel() as panel:
            expect(panel.locator(".cdr-heaviest")).to_contain_text("turned off since this request")
            expect(panel.locator(".cdr-usage")).to_contain_text("Never used")
            expect(
                panel.locator("[data-rule=unused-server], [data-rule=server-size]")
            ).to_have_count(0)
            site.review("turned-off")
        new_conversation(site.page)
        with site.panel() as panel:  # The sentence about uses follows the total at once.
            expect(panel.locator(".cdr-usage")).to_contain_text(
                f"of the {before - promised:,} tokens"
            )
        send(site.page, "hi")
        assert before - site.sent() == promised > 0

    def test_a_new_conversation_has_a_ring_of_its_own(self, site):
        send(site.page, "hi")
        site.project.write("AGENTS.md", RULES * 40)

        new_conversation(site.page)

        predicted = site.report()["total"]["tokens"]
        assert predicted != site.sent()
        site.expect_ring(predicted)

    @pytest.mark.parametrize(
        ("change", "words"),
        [
            ({}, "the model needs nothing under Left out"),  # The project has a broken skill.
            ({"losesText": False, "unknown": [{"what": "A", "why": "B"}]}, "could not be checked"),
            ({"losesText": False, "unknown": []}, "Nothing is broken"),
        ],
    )
    def test_there_is_no_all_clear_beside_something_broken(self, site, change, words):
        report = {**site.report(), "cards": [], **change}
        site.page.route(f"**{ROUTES}/*", lambda route: route.abort())
        site.page.route(f"**{ROUTES}/audit?*", lambda route: route.fulfill(json=report))

        expect(site.open_panel().locator("[data-cards=faults]")).to_contain_text(words)

    def test_the_open_panel_follows_what_fills_the_conversation(self, site, monkeypatch):
        new_conversation(site.page)
        site.project.write(f"{DEEP}/card.ts", "export const fee = 0.029\n" * 300)
        key = "ghp_" + "Zq8Lm3Xv7Rt2Kd9Wb4Nc6Hy1Pj5Fs0Ga8Ue3"
        site.call("bash", command=f"TOKEN={key} seq 400 || ls '<img/src=x>'", description="Count.")
        site.call("read", file_path=f"{DEEP}/card.ts")
        submitted = len(site.host.mock.requests)
        calls = [("read", {"file_path": f"{DEEP}/card.ts"})]
        replies = iter([Reply("", calls, reasoning="Let me look again. " * 50)])
        opened = Event()
        site.host.mock.replies = lambda _: opened.wait(60) and next(replies, Reply())
        submit(site.page, "Read it again.")
        contents = site.open_panel().locator(".cdr-contents")
        expect(contents).to_contain_text("Heaviest results")
        expect(contents).not_to_contain_text("Read more than once")
        opened.set()

        row(contents, "Read more than once").click()
        wait_until(lambda: len(site.host.mock.requests) == submitted + 2)
        monkeypatch.setenv("DSH_HOME", str(site.host.dsh_home))
        root, session = site.project.root, session_id(site.page)
        wait_until(lambda: advise_session(root, session=session).unsent_tokens == 5)
        logged = advise_session(root, session=session)
        sizes = [f"{group.tokens:,}" for group in logged.conversation.groups]
        expect(contents.locator("td.cdr-figure")).to_have_text(sizes)
        assert "remainder" not in {group.kind for group in logged.conversation.groups}
        resident = audit(root, session=session).total.tokens
        assert logged.resident_tokens == resident == site.sent()
        site.expect_ring(resident)
        expect(contents.locator("li", has_text="2×")).to_contain_text([f"{DEEP}/card.ts"] * 2)
        expect(contents).to_contain_text("seq 400 || ls '<img/src=x>'")
        assert key not in contents.inner_html()
        expect(contents.get_by_role("img")).to_have_accessible_name(re.compile("last 3 turns"))
        contents.locator("figure").scroll_into_view_if_needed()
        site.review("conversation")
        with site.on_a_phone() as phone:
            phone.page.locator(RING).tap()
            panel = phone.page.get_by_role("dialog", name="Context Doctor")
            expect(panel).to_contain_text("对话的构成")
            panel.locator("figure").scroll_into_view_if_needed()
            assert panel.evaluate(CLIPPED) == []
            phone.review("conversation-phone")

    def test_a_file_opens_to_its_sections_and_the_request_names_the_move(self, site):
        tree = "".join(f"src/part{n}/  the part number {n}\n" for n in range(300))
        text = f"# Shop\n\n## Layout\n\n```\n{tree}```\n\n## Safety\n\nNever push to main.\n"
        site.project.write("AGENTS.md", text)
        new_conversation(site.page)
        panel = site.open_panel()
        files = panel.locator("li[data-part=instructions]")

        row(files, "Instructions").click()
        row(files, "AGENTS.md").click()

        sections = files.locator(".cdr-opened .cdr-opened li")
        expect(sections.locator(".cdr-name")).to_have_text(
            ["Layout reference, line 3", "Safety rules, line 308", "Shop reference, line 1"]
        )
        figures = sections.locator(".cdr-figure").all_inner_texts()
        assert sum(map(number, figures)) == count_tokens(text)
        site.review("sections")
        card = panel.locator("[data-rule=instructions-size]")
        if card.get_by_role("button").first.get_attribute("aria-expanded") == "false":
            card.get_by_role("button").first.click()
        whole = files.locator(".cdr-figure").first.inner_text()
        expect(card).to_contain_text(f"Instructions cost {whole} tokens")
        command = "context-doctor fix --move 'AGENTS.md#Layout'"
        assert site.copy(card, "command") == command
        card.get_by_role("button", name="Ask the agent").click()
        expect(site.page.locator(COMPOSER)).to_contain_text(command)
