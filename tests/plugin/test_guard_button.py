"""The button on the real host, with real token counts and a provider that enforces the wall."""

import os
import signal
import threading
from random import Random

import pytest
from playwright.sync_api import expect

from tests.guard.filler import filler
from tests.rig.dsh_oracle import Reply
from tests.rig.dsh_web import (
    STOCK_MODEL,
    new_conversation,
    open_page,
    send,
    session_id,
    submit,
    web_host,
)
from tests.rig.guard_page import advice, button, ring_percent, tooltip
from tests.rig.plugin import RING, engines_of, install_into, resident_tokens

WINDOW, REPLY = 120_000, 90_000  # So the wall is at 25%, far below the threshold of 80%.
MODELS = [
    {**STOCK_MODEL, "name": "Small", "contextWindow": WINDOW},
    {**STOCK_MODEL, "id": "roomy", "name": "Roomy", "contextWindow": 1_000_000},
    {**STOCK_MODEL, "id": "tiny", "name": "Tiny", "contextWindow": REPLY},
]
LONG_MESSAGE = filler("Chinese", 16_000, Random(1)).replace("\n", "")


class Model:
    """Gives `text` as every answer and summary, once `free` is set."""

    def __init__(self):
        self.text, self.free = "ok", threading.Event()
        self.free.set()

    def __call__(self, _body):
        self.free.wait(120)
        return Reply(self.text)


@pytest.fixture(scope="module")
def web(dsh, tmp_path_factory):
    home = tmp_path_factory.mktemp("guard")
    (home / "project").mkdir()
    row = {"id": "llm-deepseek", "config": {"models": MODELS, "maxTokens": REPLY}}
    install_into(home, dsh, "web", rows=[row])
    with (
        web_host(home / "project", home=home, dsh=dsh) as host,
        open_page(host) as page,
    ):
        host.mock.window = WINDOW
        page.emulate_media(reduced_motion="reduce")  # Animations only cost CPU here.
        yield host, page


@pytest.fixture
def crowded(web):
    """A new conversation that needed no button after one turn, and is near the wall after two."""
    host, page = web
    host.mock.replies = model = Model()
    new_conversation(page)
    send(page, "hi")
    assert advice(page, host)["compact"] is False
    expect(button(page)).to_have_count(0)
    send(page, LONG_MESSAGE)
    expect(button(page)).to_have_attribute("data-state", "ready")
    yield host, page, model
    model.free.set()


def pick_model(page, name):
    page.get_by_role("button", name="Select model").click()
    page.get_by_role("menuitem", name="Model").first.click()
    page.get_by_role("menuitemradio", name=name).click()


def test_without_a_session_the_route_gives_the_default_models_limits(web):
    host, page = web

    told = page.request.get(f"{host.origin}/api/context-doctor/guard").json()

    assert (told["known"], told["compact"]) == (False, False)
    assert 0 < told["triggerTokens"] < told["wallTokens"] == WINDOW - REPLY


def test_the_button_comes_before_the_wall_compacts_once_and_goes(crowded):
    host, page, model = crowded
    told = advice(page, host)
    assert (told["reason"], told["wallTokens"]) == ("wall", WINDOW - REPLY)
    assert 0 < told["usedTokens"] - host.mock.exchanges[-1].prompt_tokens < 10  # The reply.
    expect(button(page)).to_have_accessible_name(f"Compact now {ring_percent(page)}")
    expect(tooltip(page)).to_contain_text("Requests are rejected past 30,000 (25%)")

    page.locator(RING).click()
    gauge = page.locator(".cdr-gauge")
    conversation = told["usedTokens"] - resident_tokens(host.mock.requests[-1])
    expect(gauge.get_by_role("row", name="Conversation")).to_contain_text(f"{conversation:,}")
    expect(gauge.get_by_role("row", name="Requests are rejected")).to_contain_text("25.0%")
    page.keyboard.press("Escape")

    requests = len(host.mock.requests)
    model.free.clear()
    button(page).dblclick()
    expect(button(page)).to_contain_text("Compacting…")
    button(page).click(force=True)
    model.free.set()

    expect(button(page)).to_have_count(0)
    assert len(host.mock.requests) == requests + 1
    assert advice(page, host)["usedTokens"] < told["usedTokens"] - 15_000
    expect(page.get_by_text("Compaction is unavailable")).to_have_count(0)
    assert {exchange.status for exchange in host.mock.exchanges} == {200}


def test_the_button_follows_a_reload_a_model_switch_a_turn_and_a_failure(crowded):
    host, page, model = crowded
    told, session = advice(page, host), session_id(page)

    for engine in engines_of(host.pid):
        os.kill(engine, signal.SIGKILL)
    page.reload()

    expect(button(page)).to_be_visible()
    assert (advice(page, host), session_id(page)) == (told, session)

    pick_model(page, "Tiny")
    expect(tooltip(page)).to_contain_text("Compacting cannot help")
    pick_model(page, "Roomy")
    expect(button(page)).to_have_count(0)
    assert advice(page, host)["wallTokens"] == 1_000_000 - REPLY
    pick_model(page, "Small")
    expect(button(page)).to_be_visible()

    model.free.clear()
    submit(page, "one more")
    expect(button(page)).to_be_disabled()
    expect(tooltip(page)).to_contain_text("Available when this turn ends.")
    button(page).click(force=True)
    model.free.set()
    expect(button(page)).to_have_attribute("data-state", "ready")

    model.text = LONG_MESSAGE * 2  # The host refuses a summary that saves nothing.
    button(page).click()
    expect(button(page)).to_contain_text("Not compacted")
    expect(tooltip(page)).to_contain_text("summary")

    model.text = "ok"
    button(page).click()
    expect(button(page)).to_have_count(0)
