"""The ring, the panel, the routes and the slash command, in the real host and a real browser.

The tests of a class share one host, one page and one conversation.
"""

import os
import re
import signal
from http.client import HTTPConnection
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.history.logs import repeat_in_the_past
from tests.plugin.site import LARGE_SERVER, MARKUP, ROUTES, RULES, serving, wait_until
from tests.rig.dsh_web import (
    COMPOSER,
    new_conversation,
    send,
    session_id,
    submit,
)
from tests.rig.encoder import count_tokens
from tests.rig.plugin import (
    RING,
    engines_of,
    skill,
)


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


class TestStandardPreset:
    @pytest.fixture(scope="class")
    @classmethod
    def shared(cls, tmp_path_factory, dsh):
        rows = [{"id": "context-doctor", "config": {"defaultCwd": "~/notes"}}]
        with serving(tmp_path_factory.mktemp("web"), dsh, rows, {"archive": LARGE_SERVER}) as site:
            yield site

    @pytest.fixture
    def site(self, shared):
        shared.host.browser_errors.clear()
        yield shared
        shared.page.unroute(f"**{ROUTES}/*")
        shared.page.unroute(f"**{ROUTES}/audit?*")
        if shared.page.get_by_role("dialog").count():
            shared.page.keyboard.press("Escape")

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

    def test_the_slash_command_makes_no_model_call(self, site):
        send(site.page, "hi")
        requests = len(site.host.mock.requests)

        submit(site.page, "/context-audit developer")
        expect(site.page.get_by_text(f"{site.sent():,} tokens in every").first).to_be_visible()
        submit(site.page, "/context-audit everything")
        expect(site.page.get_by_text("must be summary or developer").first).to_be_visible()

        assert len(site.host.mock.requests) == requests

    @pytest.mark.parametrize("route", ["audit", "history", "guard"])
    def test_a_route_needs_the_login_and_get(self, site, route):
        stranger = HTTPConnection(site.host.origin.removeprefix("http://"))
        stranger.request("GET", f"{ROUTES}/{route}?sessionId={session_id(site.page)}")

        assert stranger.getresponse().status == 401
        assert site.page.request.post(f"{site.host.origin}{ROUTES}/{route}").status == 404
        assert site.get(route, sessionId=session_id(site.page)).status == 200
        stranger.close()

    @pytest.mark.parametrize(
        ("route", "query", "status", "message"),
        [
            ("audit", {"cwd": "nowhere"}, 400, "nowhere: No such file or directory"),
            ("history", {"cwd": "nowhere"}, 400, "nowhere: No such file or directory"),
            ("audit", {"detail": "all"}, 400, "detail must be summary or developer"),
            ("audit", {"refresh": "maybe"}, 400, "refresh must be one of"),
            ("audit", {"lang": "fr"}, 400, "lang must be one of en, zh"),
            ("audit", {"sessionId": "nobody"}, 404, "sessionId names no session"),
        ],
    )
    def test_a_wrong_query_is_explained(self, site, route, query, status, message):
        site.project.write("~/notes/README.md", "")

        response = site.get(route, **query)

        assert response.status == status
        assert message in response.json()["error"]

    def test_without_a_session_default_cwd_is_audited_and_cached_until_refresh(self, site):
        def tokens(**query):
            report = site.get(**query).json()
            assert report["cwd"] == str(site.project.home / "notes")
            assert report["host"]["source"] == "disk"
            return report["injected"]["instructions"]["files"][-1]["tokens"]

        site.project.write("~/notes/AGENTS.md", "Short.")
        assert tokens() == count_tokens("Short.")
        site.project.write("~/notes/AGENTS.md", "Much longer than it was.")

        assert tokens() == count_tokens("Short.")
        assert tokens(refresh=1) == count_tokens("Much longer than it was.")

    def test_the_engine_sees_no_api_key_and_comes_back_when_killed(self, site):
        site.report(refresh=1)
        environment = Path(f"/proc/{engines_of(site.host.pid)[0]}/environ").read_text()
        assert "DSH_HOME=" in environment
        assert "DEEPSEEK" not in environment

        site.kill_engines()
        send(site.page, "Are you still there?")

        assert site.report()["total"]["tokens"] == site.sent()

    def test_the_panel_adds_up_and_opens_to_its_items(self, site):
        panel = site.open_panel()
        figures = panel.locator(".cdr-parts > li > :is(.cdr-row, details) .cdr-figure")
        total = site.report()["total"]["tokens"]
        expect(panel.get_by_role("status")).to_contain_text(f"{total:,}")
        assert sum(int(text.replace(",", "")) for text in figures.all_inner_texts()) == total

        for row in ("Instruction chain", "MCP tools", "search", "Conflicts", "Left out"):
            panel.locator("summary").filter(has_text=row).first.click()
        panel.locator("[data-part=mcp]").get_by_role("button", name="Show 2 more").click()

        expect(panel.locator("[data-part=mcp]").get_by_text("find_")).to_have_count(8)
        expect(panel).to_contain_text("Shadowed: …/.dsh/skills/deploy/SKILL.md")
        expect(panel).to_contain_text(f".dsh/skills/{MARKUP}/SKILL.md")
        assert panel.locator("img").count() == 0
        assert not site.host.browser_errors

    def test_the_panel_works_from_the_keyboard(self, site):
        ring, keyboard = site.page.locator(RING), site.page.keyboard
        ring.press("Enter")
        panel = site.page.get_by_role("dialog", name="Context Doctor")
        expect(panel).to_be_focused()
        expect(panel.locator("summary").first).to_be_visible()

        for key in ("Tab", "Tab", "Tab", "Enter"):
            keyboard.press(key)
        expect(panel.locator("details[open]")).to_contain_text("AGENTS.md")
        keyboard.press("Escape")

        expect(panel).to_have_count(0)
        expect(ring).to_be_focused()

    def test_a_suggestion_fills_a_composer_that_was_never_touched(self, site):
        site.page.reload()
        composer = site.page.locator(COMPOSER)

        site.open_panel().get_by_role("button", name="Ask the agent").first.click()

        expect(composer).to_have_text(re.compile("^Please act on"))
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

        card = site.open_panel().get_by_role("article").filter(has_text=MARKUP)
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
        expect(panel).to_contain_text("Not counted")

    @pytest.mark.parametrize(
        ("answer", "words"),
        [
            ({"status": 503, "json": {"kind": "missing", "error": ""}}, "context-doctor install"),
            ({"status": 401, "body": "unauthorized"}, "you are logged in"),
            ({"status": 200, "json": {"total": {"tokens": 1}, "unknown": []}}, "The audit failed"),
        ],
    )
    def test_the_panel_explains_a_failure_and_recovers(self, site, answer, words):
        site.page.route(f"**{ROUTES}/*", lambda route: route.fulfill(**answer))
        panel = site.open_panel()
        expect(panel.get_by_role("alert")).to_contain_text(words)
        expect(site.page.locator(COMPOSER)).to_be_visible()

        site.page.unroute(f"**{ROUTES}/*")
        panel.get_by_role("button", name="Try again").click()

        expect(panel).to_contain_text("Instruction chain")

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

    def test_the_panel_and_the_tool_say_what_was_never_used(self, site):
        site.call("mcp__search__find_1", query="a")
        [log] = site.host.dsh_home.glob(f"sessions/*/{session_id(site.page)}/session*.zstd")
        wait_until(lambda: "find_1" in str(site.uses(refresh=1)))
        repeat_in_the_past(log, 25)
        assert site.uses(refresh=1)["mcp__search__find_1"] == 26

        panel = site.open_panel()
        for row in ("Skills catalog", "MCP tools"):
            panel.locator("summary").filter(has_text=row).click()

        expect(panel.locator("[data-part=skills] li")).to_have_text(
            re.compile("^deploy.*never used")
        )
        servers = panel.locator("[data-part=mcp] li")
        expect(servers.filter(has_text="search")).to_contain_text("26 uses")
        expect(servers.filter(has_text="archive")).to_contain_text("never used")
        while (more := panel.get_by_role("button", name=re.compile(r"^Show \d+ more"))).count():
            more.last.click()
        assert "server-size" in [each["rule"] for each in site.report()["suggestions"]]
        cards = panel.get_by_role("article").filter(has_text="MCP server archive")
        expect(cards).to_have_text([re.compile("^An MCP server is never called")])
        site.page.keyboard.press("Escape")
        text = site.call("context_audit")
        assert "never used" in text
        assert count_tokens(text) < 1_000

    def test_a_new_conversation_has_a_ring_of_its_own(self, site):
        send(site.page, "hi")
        site.project.write("AGENTS.md", RULES * 40)

        new_conversation(site.page)

        predicted = site.report()["total"]["tokens"]
        assert predicted != site.sent()
        site.expect_ring(predicted)


class TestCodePreset:
    @pytest.fixture(scope="class")
    @classmethod
    def site(cls, tmp_path_factory, line, dsh):
        row = "agent-presets" if line == "0.1.5" else "agent-preset-registry"
        rows = [{"id": row, "config": {"default": "ptc"}}]
        with serving(tmp_path_factory.mktemp("ptc"), dsh, rows, color_scheme="dark") as site:
            yield site

    def test_the_total_is_the_requests_before_it_after_it_and_after_edits(self, site):
        check_exact_through_a_session(site)

        assert len(site.host.mock.requests[-1]["tools"]) == 1
        assert not site.host.browser_errors

    def test_the_ring_follows_a_change_of_preset(self, site):
        new_conversation(site.page)
        in_code_mode = site.report()["total"]["tokens"]

        site.page.get_by_role("button", name="PTC mode").click()
        site.page.get_by_role("menuitem", name=re.compile("^Standard mode")).click()

        wait_until(lambda: site.report()["host"]["preset"] == "standard")
        predicted = site.report()["total"]["tokens"]
        site.expect_ring(predicted)
        send(site.page, "hi")
        assert in_code_mode != predicted == site.sent()

    def test_the_panel_fits_a_narrow_window_in_chinese(self, site):
        site.page.context.add_init_script(
            "for (const [name, value] of [['language', 'zh-CN'], ['languages', ['zh-CN']]])"
            " Object.defineProperty(navigator, name, { value })"
        )
        site.page.set_viewport_size({"width": 375, "height": 500})
        site.page.reload()

        panel = site.open_panel()

        expect(panel).to_contain_text("指令链")
        expect(panel.get_by_role("article").first).to_contain_text(re.compile("[一-鿿]{2}"))
        expect(panel).to_be_in_viewport(ratio=1)
        body = panel.locator(".cdr-body")
        assert body.evaluate(
            "e => e.scrollWidth <= e.clientWidth && e.scrollHeight > e.clientHeight"
        )
