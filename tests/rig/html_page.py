"""Opens a page that `--format html` wrote, in Chromium with no network."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field

from playwright.sync_api import Page, sync_playwright

from tests.rig.dsh_web import CHROMIUM_FLAGS

# From the start of navigation until the frame after the one that first holds the map.
_TIME_THE_PAINT = """window.painted = new Promise((done) => addEventListener('DOMContentLoaded',
  () => requestAnimationFrame(() => setTimeout(() => done(performance.now())))))"""


@dataclass(frozen=True)
class Visit:
    page: Page
    requests: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # A breach of the page's policy is one too.

    def paint_seconds(self):
        return self.page.evaluate("painted") / 1000


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            # Else Chromium ignores a page that changes its address 200 times in ten seconds.
            args=[*CHROMIUM_FLAGS, "--disable-ipc-flooding-protection"],
        )


@contextmanager
def visit(browser, file, *, size=(1280, 800), **options):
    viewport = {"width": size[0], "height": size[1]}
    with browser.new_context(viewport=viewport, offline=True, **options) as context:
        seen = Visit(page := context.new_page())
        page.add_init_script(_TIME_THE_PAINT)
        page.on("request", lambda request: seen.requests.append(request.url))
        page.on("pageerror", lambda error: seen.errors.append(str(error)))
        page.on("console", lambda line: seen.errors.append(line.text))
        page.goto(file.as_uri())
        yield seen


def figures_wanted(verdict):
    """From the JSON of `check`, by host and directory."""
    return {
        (r["host"], r["directory"]): f"{'~' * r['estimated']}{r['tokens']:,}"
        for r in verdict["requests"]
    }


def figures_shown(page, places):
    """Opens each (host, directory) of the map by its address, and reads the figure on show."""
    read = """(places) => places.map(([host, at]) => {
      history.replaceState(null, '', `#${new URLSearchParams({ host, at })}`)
      dispatchEvent(new Event('hashchange'))
      const title = document.querySelector('.panel h3').textContent
      const place = [document.querySelector(':checked').value, title === '(root)' ? '.' : title]
      return [place, document.querySelector('.figure b').textContent]
    })"""
    shown = page.evaluate(read, list(map(list, places)))
    return {tuple(place): figure for place, figure in shown}
