"""Does what the panel's first saving card says, in Chromium, and measures the next request."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import expect

from tests.conftest import Workspace
from tests.on_demand.rig import CARD, press
from tests.plugin.site import Site
from tests.rig.dsh_oracle import find_dsh
from tests.rig.dsh_web import new_conversation, open_page, send, web_host
from tests.rig.installed import unpack
from tests.rig.plugin import install_into


class Followed(NamedTuple):
    rule: str
    promised: int
    saved: int


def follow_first_cards(repo: str, folder: Path) -> Iterator[Followed]:
    """The first card, then the one that takes its place. There is no history and no server."""
    project = Workspace(unpack(repo, folder), folder / "home")
    install_into(project.home, find_dsh(), "web")
    with web_host(project.root, home=project.home) as host, open_page(host) as page:
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        site = Site(host, page, project)
        send(page, "hi")
        for _ in range(2):
            before = site.sent()
            rule, promised = _follow_first_card(site)
            new_conversation(page)
            send(page, "hi")
            site.expect_ring(site.sent())
            yield Followed(rule, promised, before - site.sent())


def _follow_first_card(site):
    with site.panel() as panel:
        expect(panel.locator(CARD)).to_have_attribute("aria-busy", "false")
        card = panel.locator("[data-cards=savings] .cdr-card:has(.cdr-saving)").first
        rule = card.get_attribute("data-rule")
        promised = int(re.sub(r"\D", "", card.locator(".cdr-saving").inner_text()))
        if rule == "on-demand":
            press(card.get_by_role("button", name="Load on demand"))
        else:
            expect(card).to_contain_text("Add | git apply to apply it.")
            _run_in_shell(f"{site.copy(card, 'command')} | git apply", site.project)
    return rule, promised


def _run_in_shell(command, project):
    env = {"HOME": str(project.home), "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
    subprocess.run(command, shell=True, cwd=project.root, env=env, capture_output=True, check=True)
