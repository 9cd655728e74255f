"""axe-core's verdict on a page, or on a part of it."""

from playwright.sync_api import Page

from tests.rig.installed import REPOSITORY

AXE = REPOSITORY / "plugin" / "node_modules" / "axe-core" / "axe.min.js"
THEMES = ("light", "dark")

_RUN = """async (selector) => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))
  for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish()
  const rules = { 'target-size': { enabled: true } }  // WCAG 2.2 AA; off by default.
  return (await axe.run(selector, { rules, resultTypes: ['violations'] })).violations
}"""


def serious_faults(page: Page, selector: str = "html") -> list[str]:
    """One line for each serious or critical fault inside `selector`, in the light and dark theme.

    A selector that matches nothing is an error. The page is left in the theme that it had.
    """
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))  # A script tag would fall under the page's policy.
    was_dark = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    faults = []
    for theme in THEMES if was_dark else reversed(THEMES):
        page.emulate_media(color_scheme=theme)
        faults += [
            f"{theme}: {rule['id']}: {node['html'][:120]}: {node['failureSummary']}"
            for rule in page.evaluate(_RUN, selector)
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"]
        ]
    return faults
