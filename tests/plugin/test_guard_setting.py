"""One setting's life on the real host: saved with no engine, kept by a restart, uninstalled."""

import os
import re

from playwright.sync_api import expect

from context_doctor.hosts.dsh.install import uninstall
from tests.install.conftest import Machine
from tests.rig.dsh_oracle import Reply
from tests.rig.dsh_web import open_page, send, web_host
from tests.rig.guard_page import (
    CHINESE,
    advice,
    button,
    close_card,
    logged_in,
    open_card,
    save,
    tooltip,
)
from tests.rig.plugin import RING

USER_PATCH = "# My own notes.\n- id: tool-skill\n  disabled: true # Keep this.\n"


def test_the_threshold_is_live_validated_persistent_and_goes_with_the_plugin(
    workspace, line, dsh, cli
):
    machine = Machine(workspace.home, dsh)
    machine.dump()
    (machine.web / "cordis.patch.yml").write_text(USER_PATCH)
    dump = machine.dump()
    options = {"home": workspace.home, "dsh": dsh, "env": {"PATH": os.fspath(dsh.parent)}}

    assert cli("install", "--profile", "web", "--dsh", dsh).status == 0
    (machine.web / "node_modules/dsh-context-doctor/engine.json").unlink()
    replies = [Reply(prompt_tokens=400_000)]
    with web_host(workspace.root, replies=replies, **options) as host, open_page(host) as page:
        send(page, "hi")
        with_the_engine_down_the_setting_moves_the_button(page, host, line)

    assert cli("install", "--profile", "web", "--dsh", dsh).status == 0
    with web_host(workspace.root, **options) as host, open_page(host, locale="zh-CN") as page:
        after_a_restart_the_session_and_the_setting_are_back(page, host, line)
        modules = modules_of_the_page(host)

    assert "settings-removed" in [change.kind for change in uninstall(machine.dsh_home)]
    assert machine.dump() == dump
    assert (machine.web / "cordis.patch.yml").read_text() == USER_PATCH
    assert not any("context-doctor" in path for path in machine.files())
    assert not any(b"context-doctor" in f.read_bytes() for f in machine.dsh_home.glob("*.y*ml"))
    with web_host(workspace.root, **options) as host:
        assert modules_of_the_page(host) == modules - {"dsh-context-doctor"} != modules


def modules_of_the_page(host):
    """What the page tells the browser to load."""
    with logged_in(host).open(host.origin) as reply:
        return set(re.findall(r'"id":"([^"]+)"', reply.read().decode()))


def with_the_engine_down_the_setting_moves_the_button(page, host, line):
    assert advice(page, host)["kind"] == "missing"
    page.locator(RING).click()
    expect(page.get_by_role("alert")).to_contain_text("context-doctor install")
    page.keyboard.press("Escape")
    expect(button(page)).to_have_count(0)

    card = open_card(page, line)
    expect(card.get_by_role("textbox")).to_have_value("0.8")
    for value in ("0", "1.01", "-0.5", "80%", ""):
        save(card, value)
        expect(card.get_by_role("status")).to_contain_text("above 0 and at most 1")
    save(card, "0.4")
    expect(card.get_by_role("status")).to_contain_text("Saved.")
    close_card(page, line)
    expect(button(page)).to_have_accessible_name("Compact now 40%")
    expect(tooltip(page)).to_contain_text("reached your reminder threshold of 40%")

    card = open_card(page, line)
    card.get_by_role("button", name="Reset to default").click()
    expect(card.get_by_role("textbox")).to_have_value("0.8")
    close_card(page, line)
    expect(button(page)).to_have_count(0)

    card = open_card(page, line)
    save(card, "０。３５")
    expect(card.get_by_role("status")).to_contain_text("once the context is 35% full")


def after_a_restart_the_session_and_the_setting_are_back(page, host, line):
    page.get_by_role("treeitem", name="hi").click()
    expect(button(page)).to_have_accessible_name("立即压缩 40%")
    expect(tooltip(page)).to_contain_text("占窗口的 40%")
    told = advice(page, host)
    assert (told["reason"], told["thresholdRatio"]) == ("threshold", 0.35)

    card = open_card(page, line, CHINESE)
    expect(card.get_by_role("textbox")).to_have_value("0.35")
    expect(card.get_by_role("row", name="提前提醒")).to_contain_text(f"{told['triggerTokens']:,}")
    save(card, "1")
    expect(card.get_by_role("status")).to_contain_text("已保存")
    close_card(page, line)
    expect(button(page)).to_have_count(0)
    assert advice(page, host)["thresholdRatio"] == 1
