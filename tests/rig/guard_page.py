"""The guard's button and settings card, as a user finds them on the page."""

import re
import time
from contextlib import contextmanager, suppress
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.rig.dsh_web import session_id, stay_on_loopback

PATIENCE = 60_000  # Milliseconds; the machine may be busy.
BUTTON, CARD = ".cdr-compact", ".cdr-settings"
ENGLISH = {"settings": "Settings", "plugins": "Plugins", "card": "Compaction reminder timing"}
CHINESE = {"settings": "设置", "plugins": "插件", "card": "压缩提醒时机"}

expect.set_options(timeout=PATIENCE)


def logged_in(host):
    """A client that is far cheaper than a browser."""
    client = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    client.open(host.url).close()
    return client


@contextmanager
def second_tab(page, host, **options):
    """The same conversation in another browser window."""
    browser, state = page.context.browser, page.context.storage_state()
    with browser.new_context(storage_state=state, reduced_motion="reduce", **options) as context:
        tab = context.new_page()
        stay_on_loopback(tab)
        tab.goto(host.origin)
        yield tab


def button(page):
    return page.locator(BUTTON)


def expect_tooltip(page, words):
    """Hover again where needed: a neighbour that changes its width moves the button away."""
    tooltip, deadline = page.get_by_role("tooltip"), time.monotonic() + PATIENCE / 1000
    while not tooltip.filter(has_text=words).count():
        assert time.monotonic() < deadline, tooltip.all_inner_texts()
        page.mouse.move(0, 0)
        button(page).hover()
        with suppress(PlaywrightTimeout):
            tooltip.filter(has_text=words).wait_for(timeout=2_000)


def advice(page, host):
    url = f"{host.origin}/api/context-doctor/guard?sessionId={session_id(page)}"
    return page.request.get(url, timeout=PATIENCE).json()


def ring_percent(page):
    """What the host's own meter reads."""
    label = page.get_by_role("button", name="of context used").get_attribute("aria-label")
    return re.match(r"\d+%", label)[0]


def open_card(page, line, words=ENGLISH):
    if line == "0.1.5":
        page.get_by_role("button", name=words["settings"], exact=True).click()
    page.get_by_role("button", name=words["plugins"], exact=True).click()
    page.get_by_text(words["card"] if line == "0.1.5" else "Context Doctor").first.click()
    card = page.locator(CARD)
    expect(card.get_by_role("heading", name=words["card"])).to_be_visible()
    return card


def close_card(page, line):
    if line == "0.1.5":
        page.keyboard.press("Escape")
    else:
        page.get_by_role("treeitem").last.click()
    page.locator(".cdr-ring").wait_for()


def save(card, value):
    card.get_by_role("textbox").fill(value)
    card.get_by_role("textbox").press("Enter")
