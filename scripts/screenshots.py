"""Take the pictures in docs/images: the real host and plugin, on a made-up project.

Run `python -m scripts.screenshots [FOLDER [LINE]]` from the repository's root.
"""

import re
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page

from tests.history.logs import repeat_in_the_past
from tests.rig.dsh_web import COMPOSER, open_page, send, web_host
from tests.rig.encoder import Json
from tests.rig.installed import LINES, REPOSITORY, dsh_command
from tests.rig.plugin import RING, install_into, mcp_tool, skill
from tests.rig.provider import Reply

TESTING = """## Testing

Run the unit tests before every commit, and the browser tests before you open a pull request.
A change to checkout or payments needs a test that fails without it. Never skip a test to get a
green build: fix it, or say in the pull request why it is wrong. Keep fixtures small, and build
them in the test that uses them.
"""
AREAS = ("cart", "catalog", "checkout", "orders", "payments", "search", "shipping", "accounts")
CONVENTIONS = "".join(
    f"- `src/{area}` owns the {area} tables; reach them through `{area}/service.ts`.\n"
    for area in AREAS
)
SKILLS = {
    "add-migration": "Write a database migration, with its rollback and a test on seeded data.",
    "deploy": "Ship the main branch to staging, run the smoke tests, then promote it.",
    "release-notes": "Draft release notes from the pull requests merged since the last tag.",
    "review-copy": "Check product copy for tone, reading level and the house spelling.",
    "triage": "Sort new bug reports by area and urgency, and ask for what is missing.",
}
SERVERS = {
    "tracker": ("issue", "comment", "label", "milestone", "sprint", "board", "attachment"),
    "warehouse": ("table", "query"),
}
STEPS = [
    ("mcp__warehouse__get_query", {"query_id": "7"}),
    ("skill", {"name": "add-migration"}),
    ("read", {"file_path": "AGENTS.md"}),
    ("grep", {"pattern": "checkout"}),
    ("glob", {"pattern": "**/*.sql"}),
    ("write", {"file_path": "migrations/gift-note.sql", "content": "-- up\n"}),
    ("skill", {"name": "release-notes"}),
    ("skill", {"name": "deploy"}),
]
EARLIER_SESSIONS = 23  # Enough for the history to call something unused.
PROMPT = "Add a gift-note column to orders."
ANSWER = "I added the migration and its rollback. The tests pass."


def make_project(root: Path, home: Path) -> None:
    files = {
        root / ".git/HEAD": "",
        root / "AGENTS.md": f"# Storefront\n\n## Layout\n\n{CONVENTIONS}\n{TESTING}",
        root / "CLAUDE.md": f"Use pnpm, and keep commits small.\n\n{TESTING}",
        root / ".dsh/skills/hotfix/SKILL.md": skill("hotfix", "Use when: production is down"),
        home / ".dsh/AGENTS.md": "Answer briefly. Ask before you add a dependency.\n",
        home / ".dsh/skills/deploy/SKILL.md": skill("deploy", "Copy a static site to a bucket."),
    }
    for name, description in SKILLS.items():
        files[root / f".dsh/skills/{name}/SKILL.md"] = skill(name, description)
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def tools_for(things: tuple[str, ...]) -> list[Json]:
    return [
        mcp_tool(
            f"{verb}_{thing}",
            f"{verb.title()} a {thing} in the workspace, and return it with its history.",
            *(f"{thing}_id", "workspace", "fields", "request_key"),
        )
        for thing in things
        for verb in ("get", "create", "update", "archive")
    ]


def open_panel(page: Page) -> None:
    page.locator(f"{RING} .cdr-arc").click()
    page.get_by_role("dialog").get_by_text(re.compile("Never used|本项目从未用过")).first.wait_for()


def shoot(page: Page, file: Path, scratch: Path) -> None:
    """The panel with the composer under it."""
    page.mouse.move(0, 0)
    panel = page.get_by_role("dialog")
    panel.locator(".cdr-body").evaluate("body => body.scrollTo(0, 0)")
    if str(scratch) in panel.inner_text():
        raise SystemExit(f"{file.name} would show a path of this machine")
    box, window = panel.bounding_box(), page.viewport_size
    composer = page.locator(COMPOSER).bounding_box()
    left, top = max(0, min(box["x"], composer["x"]) - 8), max(0, box["y"] - 16)
    right = min(window["width"], max(each["x"] + each["width"] for each in (box, composer)) + 8)
    clip = {"x": left, "y": top, "width": right - left, "height": window["height"] - top}
    page.screenshot(path=file, clip=clip, animations="disabled")


def main(folder: Path = REPOSITORY / "docs" / "images", line: str = LINES[0]) -> None:
    folder = Path(folder)
    folder.mkdir(exist_ok=True)
    replies = [Reply("", STEPS[:4]), Reply("", STEPS[4:]), Reply(ANSWER)]
    with tempfile.TemporaryDirectory() as name:
        scratch, dsh = Path(name).resolve(), dsh_command(line)
        root, home = scratch / "storefront", scratch / "home"
        make_project(root, home)
        servers = {server: tools_for(things) for server, things in SERVERS.items()}
        install_into(home, dsh, "web", mcp_tools=servers)
        with web_host(root, home=home, replies=replies, dsh=dsh) as host:
            with open_page(host, size=(1280, 800), scale=1.25) as page:
                send(page, PROMPT, timeout=300)
                [log] = home.glob(".dsh/sessions/*/*/session*.zstd")
                repeat_in_the_past(log, EARLIER_SESSIONS)
                open_panel(page)
                shoot(page, folder / "panel-light.png", scratch)
                page.emulate_media(color_scheme="dark")
                page.get_by_role("button", name=re.compile("^warehouse")).click()
                shoot(page, folder / "panel-dark.png", scratch)
                page.emulate_media(color_scheme="light")
                page.get_by_role("button", name=re.compile("^warehouse")).click()
                page.set_viewport_size({"width": 375, "height": 740})
                shoot(page, folder / "panel-narrow.png", scratch)
            with open_page(host, locale="zh-CN", size=(1280, 800), scale=1.25) as page:
                page.get_by_text(PROMPT[:15]).first.click()
                page.get_by_text(ANSWER).wait_for()
                open_panel(page)
                shoot(page, folder / "panel-zh.png", scratch)


if __name__ == "__main__":
    main(*sys.argv[1:])
