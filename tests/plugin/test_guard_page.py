"""The button and its setting on the real host, with a provider that enforces the wall.

One story from `install` to `uninstall`, since booting a host and its page is most of the cost.
"""

import os
import re
import signal
import threading
from contextlib import contextmanager
from random import Random

from playwright.sync_api import expect

from context_doctor import advise_session
from context_doctor.hosts.dsh.install import install, uninstall
from tests.guard.filler import filler
from tests.install.conftest import Machine
from tests.rig.accessibility import serious_faults
from tests.rig.dsh_web import COMPOSER, STOCK_MODEL, open_page, send, session_id, submit, web_host
from tests.rig.guard_page import (
    BUTTON,
    CARD,
    CHINESE,
    advice,
    button,
    close_card,
    expect_tooltip,
    logged_in,
    open_card,
    ring_percent,
    save,
    second_tab,
)
from tests.rig.installed import LINES
from tests.rig.plugin import RING, engines_of, resident_tokens
from tests.rig.provider import Reply

USER_PATCH = """\
# My own notes.
- id: tool-skill
  disabled: true # Keep this.
- id: agent-default-model # As DSH 0.2.1 saves the model that was last picked.
  name: "@deepseek-ai/dsh-agent-default-model"
  config:
    provider: deepseek-official
    model: deepseek-flash
    reasoningEffort: high
"""
TYPED_BY_HAND = "- id: context-doctor\n  config:\n    thresholdRatio: 80\n"
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
WINDOW, REPLY = 120_000, 90_000  # So the wall is at 25%, far below the threshold of 80%.
MODELS = [
    {**STOCK_MODEL, "name": "Small", "contextWindow": WINDOW},
    {**STOCK_MODEL, "id": "roomy", "name": "Roomy", "contextWindow": 1_000_000},
    {**STOCK_MODEL, "id": "tiny", "name": "Tiny", "contextWindow": REPLY + 5_000},
]
LONG_MESSAGE = filler("Chinese", 16_000, Random(1)).replace("\n", "")


class Model:
    """Gives `text` as every answer and summary."""

    def __init__(self):
        self.text, self._free = "ok", threading.Event()
        self._free.set()

    def __call__(self, _body):
        self._free.wait(120)
        return Reply(self.text)

    @contextmanager
    def thinking(self):
        self._free.clear()
        try:
            yield
        finally:
            self._free.set()


def test_the_button_and_its_setting_from_install_to_uninstall(workspace, line, dsh):
    machine, model = Machine(workspace.home, dsh), Model()
    machine.dump()
    (machine.web / "cordis.patch.yml").write_text(USER_PATCH)
    dump = machine.dump()
    options = {
        "home": workspace.home,
        "dsh": dsh,
        "env": {"PATH": os.fspath(dsh.parent)},
        "patch": [{"id": "llm-deepseek", "config": {"models": MODELS, "maxTokens": REPLY}}],
    }
    install(machine.dsh_home, ["web"], str(dsh))
    (machine.web / "cordis.patch.yml").write_text(USER_PATCH + TYPED_BY_HAND)
    engine_note = machine.web / "node_modules/dsh-context-doctor/engine.json"
    set_aside = engine_note.rename(workspace.home / "engine.json")

    with web_host(workspace.root, replies=model, **options) as host, still_page(host) as page:
        host.mock.window = WINDOW
        send(page, "hi")
        with_the_engine_down_the_setting_moves_the_button(page, host, line)
        with_the_engine_down_the_button_comes_before_the_wall(page)
        set_aside.rename(engine_note)
        without_a_session_the_route_gives_the_default_models_limits(page, host)
        the_button_and_the_gauge_give_the_figures_of_the_command(page, host, workspace)
        # The restart below loads the page anew on both lines.
        it_outlives_the_engine(page, host, reload=line == LINES[0])
        it_follows_a_model_switch(page, host)
        it_waits_for_a_turn_and_shows_a_failure(page, model)
        a_double_click_compacts_once_in_every_tab(page, host, model)
        without_usage_a_long_reply_gets_a_remedy_that_works(page, host, model)
        reading = ring_percent(page)
        card = open_card(page, line)
        save(card, "０。０３")
        expect(card.get_by_role("status")).to_contain_text("once the context is 3% full")
        told = advice(page, host)
        by_command = advise_session(workspace.root)
        assert (by_command.threshold_ratio, by_command.compact) == (0.03, True)
        assert by_command.explanation == told["explanation"]

    with web_host(workspace.root, **options) as host, still_page(host, locale="zh-CN") as page:
        after_a_restart_the_session_and_the_setting_are_back(page, host, line, reading)
        modules = modules_of_the_page(host)

    assert "settings-removed" in [change.kind for change in uninstall(machine.dsh_home)]
    assert machine.dump() == dump
    assert (machine.web / "cordis.patch.yml").read_text() == USER_PATCH
    assert not any("context-doctor" in path for path in machine.files())
    assert not any(b"context-doctor" in f.read_bytes() for f in machine.dsh_home.glob("*.y*ml"))
    with web_host(workspace.root, **options) as host:
        assert modules_of_the_page(host) == modules - {"dsh-context-doctor"} != modules


def with_the_engine_down_the_setting_moves_the_button(page, host, line):
    assert advice(page, host)["kind"] == "missing"
    page.locator(RING).click()
    expect(page.get_by_role("alert")).to_contain_text("context-doctor install")
    page.keyboard.press("Escape")
    expect(button(page)).to_have_count(0)
    reading = ring_percent(page)

    card = open_card(page, line)
    expect(card.get_by_role("status")).to_contain_text("thresholdRatio in the config")
    expect(card).to_contain_text("the button also appears at 17.5%")
    assert serious_faults(page, CARD) == []
    for value in ("0", "1.01", "-0.5", "80%", ""):
        save(card, value)
        expect(card.get_by_role("status")).to_contain_text("above 0 and at most 1")
    card.get_by_role("textbox").fill(str(int(reading[:-1]) / 100))
    card.get_by_role("button", name="Save").press("Enter")
    expect(card.get_by_role("status")).to_contain_text("Saved.")
    expect(card.get_by_role("button", name="Save")).to_be_focused()
    close_card(page, line)
    expect(button(page)).to_have_accessible_name(f"Compact now {reading}")
    expect_tooltip(page, f"reached your threshold of {reading}")

    card = open_card(page, line)
    card.get_by_role("button", name="Reset to default").press("Enter")
    # 0.1.5 saves in another file, so a reset brings back the value in the patch.
    expect(card.get_by_role("textbox")).to_have_value("" if line == "0.1.5" else "0.8")
    expect(card.get_by_role("textbox")).to_be_focused()
    close_card(page, line)
    expect(button(page)).to_have_count(0)


def with_the_engine_down_the_button_comes_before_the_wall(page):
    send(page, LONG_MESSAGE)

    expect_tooltip(page, "near this model’s first limit")


def without_a_session_the_route_gives_the_default_models_limits(page, host):
    told = page.request.get(f"{host.origin}/api/context-doctor/guard").json()

    assert (told["known"], told["compact"]) == (False, False)
    assert 0 < told["triggerTokens"] < told["wallTokens"] == WINDOW - REPLY


def the_button_and_the_gauge_give_the_figures_of_the_command(page, host, workspace):
    send(page, "Go on.")

    expect(button(page)).to_have_attribute("data-state", "ready")
    told = advice(page, host)
    assert (told["reason"], told["wallTokens"]) == ("wall", WINDOW - REPLY)
    assert told["compactionHelps"]
    assert 0 < told["usedTokens"] - host.mock.exchanges[-1].prompt_tokens < 10  # The reply.
    expect(button(page)).to_have_accessible_name(f"Compact now {ring_percent(page)}")
    expect_tooltip(page, "Requests are rejected past 30,000 (25%)")
    assert serious_faults(page, BUTTON) == []

    page.locator(RING).click()
    report, gauge = advise_session(workspace.root), page.locator(".cdr-gauge")
    assert report.resident_tokens == resident_tokens(host.mock.requests[-1])
    for name, tokens in [
        ("Resident", report.resident_tokens),
        ("Conversation", host.mock.exchanges[-1].prompt_tokens - report.resident_tokens),
        ("Advice begins", report.advice_tokens),
        ("Requests are rejected", WINDOW - REPLY),
    ]:
        expect(gauge.get_by_role("row", name=name)).to_contain_text(f"{tokens:,}")
    expect(gauge).to_contain_text(told["explanation"])
    assert report.explanation.startswith(told["explanation"])
    assert serious_faults(page, ".cdr-gauge") == []
    page.keyboard.press("Escape")


def it_outlives_the_engine(page, host, *, reload):
    told, session = advice(page, host), session_id(page)

    for engine in engines_of(host.pid):
        os.kill(engine, signal.SIGKILL)
    if reload:
        page.reload()
    else:
        advice(page, host)  # This call may be the one that finds the engine dead.

    expect(button(page)).to_be_visible()
    assert (advice(page, host), session_id(page)) == (told, session)


def it_follows_a_model_switch(page, host):
    pick_model(page, "Tiny")
    expect_tooltip(page, "Compacting cannot help")
    expect_tooltip(page, f"shows {ring_percent(page)} of the previous model's")
    pick_model(page, "Roomy")
    expect(button(page)).to_have_count(0)
    assert advice(page, host)["wallTokens"] == 1_000_000 - REPLY
    pick_model(page, "Small")
    expect(button(page)).to_be_visible()


def it_waits_for_a_turn_and_shows_a_failure(page, model):
    with model.thinking():
        submit(page, "one more")
        expect(button(page)).to_be_disabled()
        expect_tooltip(page, "Available when this turn ends.")
        assert serious_faults(page, BUTTON) == []
        button(page).click(force=True)
    expect(button(page)).to_have_attribute("data-state", "ready")

    model.text = LONG_MESSAGE * 2  # The host refuses a summary that saves nothing.
    button(page).click()
    expect(button(page)).to_contain_text("Not compacted")
    expect_tooltip(page, "Try again, or continue in a new session.")
    expect_tooltip(page, "Requests are rejected past 30,000")
    assert serious_faults(page, BUTTON) == []
    model.text = "ok"


def a_double_click_compacts_once_in_every_tab(page, host, model):
    used, requests = advice(page, host)["usedTokens"], len(host.mock.requests)

    with second_tab(page, host, locale="zh-CN", **PHONE) as phone:
        expect(button(phone)).to_have_accessible_name("压缩未完成")
        expect(button(phone)).to_have_accessible_description(re.compile("^压缩失败"))
        with model.thinking():
            button(page).dblclick()
            expect(button(page)).to_have_accessible_name("Compacting…")
            expect(button(phone)).to_have_accessible_name("正在压缩")
            phone.reload()
            expect(button(phone)).to_have_accessible_name("正在压缩")
            button(phone).tap(force=True)
            assert serious_faults(phone, BUTTON) == []
        expect(button(phone)).to_have_count(0)

    expect(button(page)).to_have_count(0)
    assert len(host.mock.requests) == requests + 1
    assert advice(page, host)["usedTokens"] < used - 15_000
    expect(page.get_by_text("Compaction is unavailable")).to_have_count(0)
    assert {exchange.status for exchange in host.mock.exchanges} == {200}


def without_usage_a_long_reply_gets_a_remedy_that_works(page, host, model):
    model.text, host.mock.report = LONG_MESSAGE, None
    send(page, "Write it all.")
    model.text, host.mock.report = "ok", int

    expect(button(page)).to_have_accessible_name("Low on room")
    expect_tooltip(page, "The provider reports no valid usage")
    with second_tab(page, host, **PHONE) as phone:
        expect(phone.locator(f"{RING} .cdr-arc")).to_be_attached()  # Its figure moves the button.
        button(phone).tap(force=True)
        expect(phone.get_by_role("tooltip")).to_contain_text("Send a short message, then compact.")
        expect(phone.get_by_role("tooltip")).to_be_in_viewport(ratio=1)
        assert serious_faults(phone, BUTTON) == []

        send(page, "Thanks.")
        expect(button(phone)).to_have_accessible_name("Compact")
        for control in (button(phone), phone.get_by_role("button", name="Send message")):
            expect(control).to_be_in_viewport(ratio=1)
        assert serious_faults(phone, BUTTON) == []

    used = advice(page, host)["usedTokens"]
    page.keyboard.press("Tab")  # Playwright's `press` alone would not count as keyboard focus.
    button(page).press("Enter")
    expect(button(page)).to_have_count(0)
    expect(page.locator(COMPOSER)).to_be_focused()
    assert advice(page, host)["usedTokens"] < used - 15_000


def after_a_restart_the_session_and_the_setting_are_back(page, host, line, reading):
    page.get_by_role("treeitem", name="hi").click()
    expect(button(page)).to_have_accessible_name(f"超过比例 {reading}")
    expect_tooltip(page, f"DSH 的圆环显示 {reading}")
    expect_tooltip(page, "我们的计数已达到你设定的提醒比例 3%")
    told = advice(page, host)
    assert (told["reason"], told["thresholdRatio"]) == ("threshold", 0.03)

    card = open_card(page, line, CHINESE)
    expect(card.get_by_role("textbox")).to_have_value("0.03")
    trigger = card.get_by_role("row", name="临近上限提醒")
    expect(trigger).to_contain_text(f"{told['triggerTokens']:,}")
    assert serious_faults(page, CARD) == []
    save(card, "1")
    expect(card.get_by_role("status")).to_contain_text("已保存")
    close_card(page, line)
    expect(button(page)).to_have_count(0)
    assert advice(page, host)["thresholdRatio"] == 1


@contextmanager
def still_page(host, **options):
    with open_page(host, size=(1100, 600), **options) as page:
        page.emulate_media(reduced_motion="reduce")  # Animations only cost CPU here.
        yield page


def pick_model(page, name):
    page.get_by_role("button", name="Select model").click()
    page.get_by_role("menuitem", name="Model").first.click()
    page.get_by_role("menuitemradio", name=name).click()


def modules_of_the_page(host):
    """What the page tells the browser to load."""
    with logged_in(host).open(host.origin) as reply:
        return set(re.findall(r'"id":"([^"]+)"', reply.read().decode()))
