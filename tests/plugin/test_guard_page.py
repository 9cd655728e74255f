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

from context_doctor.hosts.dsh.install import install, uninstall
from tests.guard.filler import filler
from tests.install.conftest import Machine
from tests.rig.dsh_web import STOCK_MODEL, open_page, send, session_id, submit, web_host
from tests.rig.guard_page import (
    CHINESE,
    advice,
    button,
    close_card,
    logged_in,
    open_card,
    ring_percent,
    save,
    tooltip,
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
    engine_note = machine.web / "node_modules/dsh-context-doctor/engine.json"
    set_aside = engine_note.rename(workspace.home / "engine.json")

    with web_host(workspace.root, replies=model, **options) as host, still_page(host) as page:
        host.mock.window = WINDOW
        send(page, "hi")
        with_the_engine_down_the_setting_moves_the_button(page, host, line)
        set_aside.rename(engine_note)
        without_a_session_the_route_gives_the_default_models_limits(page, host)
        the_button_comes_before_the_wall(page, host)
        # The restart below loads the page anew on both lines.
        it_outlives_the_engine(page, host, reload=line == LINES[0])
        it_follows_a_model_switch(page, host)
        it_waits_for_a_turn_and_shows_a_failure(page, model)
        a_double_click_compacts_once_and_it_goes(page, host, model)
        reading = ring_percent(page)
        card = open_card(page, line)
        save(card, "０。０３")
        expect(card.get_by_role("status")).to_contain_text("once the context is 3% full")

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
    expect(card.get_by_role("textbox")).to_have_value("0.8")
    for value in ("0", "1.01", "-0.5", "80%", ""):
        save(card, value)
        expect(card.get_by_role("status")).to_contain_text("above 0 and at most 1")
    save(card, str(int(reading[:-1]) / 100))
    expect(card.get_by_role("status")).to_contain_text("Saved.")
    close_card(page, line)
    expect(button(page)).to_have_accessible_name(f"Compact now {reading}")
    expect(tooltip(page)).to_contain_text(f"reached your reminder threshold of {reading}")

    card = open_card(page, line)
    card.get_by_role("button", name="Reset to default").click()
    expect(card.get_by_role("textbox")).to_have_value("0.8")
    close_card(page, line)
    expect(button(page)).to_have_count(0)


def without_a_session_the_route_gives_the_default_models_limits(page, host):
    told = page.request.get(f"{host.origin}/api/context-doctor/guard").json()

    assert (told["known"], told["compact"]) == (False, False)
    assert 0 < told["triggerTokens"] < told["wallTokens"] == WINDOW - REPLY


def the_button_comes_before_the_wall(page, host):
    assert advice(page, host)["compact"] is False

    send(page, LONG_MESSAGE)

    expect(button(page)).to_have_attribute("data-state", "ready")
    told = advice(page, host)
    assert (told["reason"], told["wallTokens"]) == ("wall", WINDOW - REPLY)
    assert told["compactionHelps"]
    assert 0 < told["usedTokens"] - host.mock.exchanges[-1].prompt_tokens < 10  # The reply.
    expect(button(page)).to_have_accessible_name(f"Compact now {ring_percent(page)}")
    expect(tooltip(page)).to_contain_text("Requests are rejected past 30,000 (25%)")

    page.locator(RING).click()
    gauge = page.locator(".cdr-gauge")
    conversation = told["usedTokens"] - resident_tokens(host.mock.requests[-1])
    assert conversation == told["conversationTokens"] + told["unsentTokens"]
    expect(gauge.get_by_role("row", name="Conversation")).to_contain_text(f"{conversation:,}")
    expect(gauge.get_by_role("row", name="Requests are rejected")).to_contain_text("25.0%")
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
    expect(tooltip(page)).to_contain_text("Compacting cannot help")
    pick_model(page, "Roomy")
    expect(button(page)).to_have_count(0)
    assert advice(page, host)["wallTokens"] == 1_000_000 - REPLY
    pick_model(page, "Small")
    expect(button(page)).to_be_visible()


def it_waits_for_a_turn_and_shows_a_failure(page, model):
    with model.thinking():
        submit(page, "one more")
        expect(button(page)).to_be_disabled()
        expect(tooltip(page)).to_contain_text("Available when this turn ends.")
        button(page).click(force=True)
    expect(button(page)).to_have_attribute("data-state", "ready")

    model.text = LONG_MESSAGE * 2  # The host refuses a summary that saves nothing.
    button(page).click()
    expect(button(page)).to_contain_text("Not compacted")
    expect(tooltip(page)).to_contain_text("summary")
    model.text = "ok"


def a_double_click_compacts_once_and_it_goes(page, host, model):
    used, requests = advice(page, host)["usedTokens"], len(host.mock.requests)

    with model.thinking():
        button(page).dblclick()
        expect(button(page)).to_contain_text("Compacting…")
        button(page).click(force=True)

    expect(button(page)).to_have_count(0)
    assert len(host.mock.requests) == requests + 1
    assert advice(page, host)["usedTokens"] < used - 15_000
    expect(page.get_by_text("Compaction is unavailable")).to_have_count(0)
    assert {exchange.status for exchange in host.mock.exchanges} == {200}


def after_a_restart_the_session_and_the_setting_are_back(page, host, line, reading):
    page.get_by_role("treeitem", name="hi").click()
    expect(button(page)).to_have_accessible_name(f"立即压缩 {reading}")
    expect(tooltip(page)).to_contain_text("已达到你设定的提醒比例 3%")
    told = advice(page, host)
    assert (told["reason"], told["thresholdRatio"]) == ("threshold", 0.03)

    card = open_card(page, line, CHINESE)
    expect(card.get_by_role("textbox")).to_have_value("0.03")
    expect(card.get_by_role("row", name="提前提醒")).to_contain_text(f"{told['triggerTokens']:,}")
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
