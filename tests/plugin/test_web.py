"""The routes, the slash command and the engine's life, in the real web host in code mode.

The tests share one host and one page, and run in order.
"""

import json
import re
import shlex
import shutil
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest
from playwright.sync_api import expect

import context_doctor
from tests.plugin.site import ROUTES, check_exact_through_a_session, row, serving, wait_until
from tests.rig.dsh_web import new_conversation, send, session_id, submit
from tests.rig.encoder import count_tokens
from tests.rig.plugin import engines_of, resident_tokens
from tests.rig.provider import Reply


class TestCodePreset:
    @pytest.fixture(scope="class")
    @classmethod
    def site(cls, tmp_path_factory, line, dsh):
        presets = "agent-presets" if line == "0.1.5" else "agent-preset-registry"
        rows = [
            {"id": presets, "config": {"default": "ptc"}},
            {"id": "context-doctor", "config": {"defaultCwd": "~/notes", "cacheTtlMs": "1m"}},
        ]
        with serving(tmp_path_factory.mktemp("ptc"), dsh, rows, color_scheme="dark") as site:
            yield site

    def test_the_total_is_the_requests_before_it_after_it_and_after_edits(self, site):
        check_exact_through_a_session(site)

        assert len(site.host.mock.requests[-1]["tools"]) == 1
        assert not site.host.browser_errors

    def test_a_wrong_value_in_the_config_is_named_and_stops_nothing(self, site):
        with site.panel() as panel:
            expect(panel).to_contain_text("cacheTtlMs in the config of context-doctor must be a")
            expect(panel.get_by_role("status")).to_contain_text(f"{site.sent():,}")
            expect(panel).not_to_contain_text("Nothing is broken")
            site.review("wrong-config")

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

    def test_a_deleted_environment_is_reported_and_a_new_one_is_picked_up(self, site, tmp_path):
        [pointer] = site.host.dsh_home.glob("profiles/web/node_modules/*/engine.json")
        installed, environment = pointer.read_bytes(), tmp_path / "environment"
        shutil.copytree(Path(context_doctor.__file__).parent, environment / "context_doctor")
        python = environment / "python"
        words = shlex.join(["env", f"PYTHONPATH={environment}", sys.executable])
        python.write_text(f'#!/bin/sh\nexec {words} "$@"\n')
        python.chmod(0o755)
        pointer.write_text(json.dumps({"python": str(python)}))
        site.kill_engines()
        assert site.get("guard").status == 200  # It runs, but has not loaded the audit yet.

        shutil.rmtree(environment)

        with site.panel() as panel:
            expect(panel.get_by_role("alert")).to_contain_text("context-doctor install")
            site.review("engine-missing")
            pointer.write_bytes(installed)
            panel.get_by_role("button", name="Try again").press("Enter")
            expect(panel).to_contain_text("Host tools")
            expect(panel.locator(":focus")).to_have_count(1)

    def test_a_subagents_session_has_its_own_figures(self, site):
        code = "await tools.subagent({ description: 'Look around', prompt: 'Look.' })"
        replies = iter([Reply("", [("run_code", {"code": code, "description": "Delegate"})])])
        site.host.mock.replies = lambda _: next(replies, Reply())
        send(site.page, "Delegate.")
        # On 0.1.5 a click does nothing, and a menu opened by hovering closes if the button moves.
        site.page.get_by_role("banner").get_by_role("button", name="1 subagent").press("ArrowDown")
        site.page.get_by_role("treeitem", name=re.compile("Look around")).click()
        wait_until(lambda: any(map(is_subagents, site.host.mock.requests)))
        sent = resident_tokens(next(filter(is_subagents, site.host.mock.requests)))
        [log] = site.host.dsh_home.glob("sessions/*/[!s]*/session*.zstd")

        site.expect_ring(sent)
        with site.panel() as panel:
            expect(panel).to_contain_text("This subagent’s latest request")
            expect(panel).to_contain_text("Context window")
            site.review("subagent")
        for route in ("audit", "history", "guard", "usage"):
            assert site.get(route, sessionId=log.parent.name).status == 200

    def test_the_ring_follows_a_change_of_preset(self, site):
        new_conversation(site.page)
        in_code_mode = site.report()["total"]["tokens"]
        with site.panel() as panel:
            row(panel, "Host tools").click()
            expect(panel.get_by_role("switch", name="Load bash on demand")).to_be_disabled()
            expect(panel).to_contain_text("Loading on demand does not apply in code mode.")

        site.page.get_by_role("button", name="PTC mode").click()
        site.page.get_by_role("menuitem", name=re.compile("^Standard mode")).click()

        wait_until(lambda: site.report()["host"]["preset"] == "standard")
        predicted = site.report()["total"]["tokens"]
        site.expect_ring(predicted)
        send(site.page, "hi")
        assert in_code_mode != predicted == site.sent()


def is_subagents(request):
    return "Delegate." not in str(request) and "Look." in str(request)
