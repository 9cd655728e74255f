"""The HTML format in Chromium: a plain Document, and the map that `check` draws."""

import json
import re

import pytest
from playwright.sync_api import expect

from context_doctor.output import html
from context_doctor.output.document import (
    Bar,
    Code,
    Column,
    Document,
    Items,
    Note,
    Section,
    Table,
    Text,
)
from tests.rig.accessibility import serious_faults
from tests.rig.html_page import chromium, figures_shown, figures_wanted, visit
from tests.rig.many_files import instruction_files
from tests.rig.repository import prose, repo, skill

__all__ = ["repo"]

MARKUP = "<img src=x><b> &amp; <!--<script>\"'"
GAP = "Mind the gap. " * 400  # Codex's budget ends inside it.
FILES = {
    "AGENTS.md": "# Project\n\nRun the tests.\n\n## Style\n\nKeep it short.\n",
    "api/AGENTS.md": f"# Kept\n\n{prose(5400)}\n## Halved\n\n{GAP}\n\n## Lost\n\nBye.\n",
    "api/auth/AGENTS.md": "# Tokens\n\nRotate them.\n",
    "web/CLAUDE.md": f"# Web\n\n{prose(900)}",
    ".agents/skills/deploy/SKILL.md": skill("deploy"),
    "context-doctor.toml": 'hosts = ["dsh", "codex", "claude"]\nbudget = 5000\n',
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def opened(browser, tmp_path):
    def open_page(text, **options):
        (file := tmp_path / "page.html").write_text(text, "utf-8")
        return visit(browser, file, **options)

    return open_page


@pytest.fixture
def mapped(cli, repo, opened):
    def open_map(files, *words, **options):
        repo.add(files)
        return opened(cli("check", repo.root, "--format", "html", *words).out, **options)

    return open_map


def rows(page, heading):
    links = page.locator(f"h4:has-text('{heading}') + ul .row")
    return [tuple(text.split("\n")) for text in links.all_inner_texts()]


def test_users_text_stays_text_in_every_block(opened):
    table = Table([Column(MARKUP), Column()], [[MARKUP, Bar(0.25)], [Text(MARKUP, "red"), Bar(7)]])
    blocks = [
        MARKUP,
        table,
        Items([MARKUP, Note(MARKUP, MARKUP, MARKUP)]),
        Code(f"+{MARKUP}", "diff"),
    ]
    document = Document(title=MARKUP, aside="a\u202eb\x1b", sections=[Section(MARKUP, blocks)])

    with opened(html.render(document)) as seen:
        text = seen.page.locator("body").inner_text()
        assert (text.count(MARKUP), seen.page.title()) == (11, MARKUP)
        assert r"a\u202eb\x1b" in text
        assert seen.page.locator("img, script").count() == 0
        short, full = (bar.bounding_box()["width"] for bar in seen.page.locator("rect").all())
        assert short * 4 == pytest.approx(full)


def test_empty_sections_and_columns_are_not_shown():
    table = Table([Column("Kept"), Column("Gone")], [["a", Text("", "red")]])
    sections = [Section("Gone", [Items([]), Code(""), ""]), Section("", [table])]

    assert re.findall("Kept|Gone", html.render(Document(sections=sections))) == ["Kept"]


@pytest.mark.parametrize("command", ["audit", "history", "explain"])
def test_each_command_gives_a_page_that_fits_a_phone(cli, repo, opened, command):
    repo.add(FILES)
    target = repo.path("api/AGENTS.md" if command == "explain" else "api")
    words = [command, target, "--lang", "zh", "--format"]
    title = cli(*words, "markdown").out.splitlines()[0].lstrip("# ").replace("\\", "")

    with opened(cli(*words, "html").out, size=(375, 700)) as seen:
        assert seen.page.locator("html[lang=zh-CN] h1").inner_text() == title
        assert seen.page.evaluate("document.documentElement.scrollWidth") == 375
        assert serious_faults(seen.page) == seen.errors == []


def test_the_map_shows_every_figure_of_the_json_and_loads_nothing(cli, repo, mapped):
    with mapped(instruction_files(40) | FILES) as seen:
        wanted = figures_wanted(json.loads(cli("check", repo.root, "--format", "json").out))

        assert len(wanted) > 100
        assert figures_shown(seen.page, wanted) == wanted
        assert (seen.requests, seen.errors) == ([seen.page.url.partition("#")[0]], [])


def test_the_policy_stops_any_other_script(mapped):
    with mapped(FILES) as seen:
        seen.page.evaluate("document.body.setAttribute('style', 'color: red')")
        with pytest.raises(Exception, match="TrustedScript"):
            seen.page.add_script_tag(content="document.title = 'ran'")

        assert "style-src" in seen.errors[0]


def test_areas_follow_tokens_and_a_click_zooms(mapped):
    files = {"AGENTS.md": f"# One\n\n{prose(900)}# Two\n\n{prose(300)}", "a/AGENTS.md": prose(600)}
    with mapped(files) as seen:
        page = seen.page
        page.locator(".tile[data-id=a]").click()
        expect(page.locator(".trail a")).to_have_text(["(root)", "a"])
        page.go_back()
        page.locator(".tile[data-id='AGENTS.md'] > .label").click()
        expect(page.locator(".panel h3")).to_have_text("AGENTS.md")

        one, two = (tile.bounding_box() for tile in page.locator(".tile").all())
        first, second = (int(figure.replace(",", "")) for _, figure in rows(page, "Inside"))
        ratio = one["width"] * one["height"] / (two["width"] * two["height"])
        assert ratio == pytest.approx(first / second, rel=0.02)


def test_cuts_and_budgets_are_marked_for_the_chosen_host(mapped):
    def marked(selector):
        return page.locator(selector).evaluate_all("all => all.map(tile => tile.dataset.id).sort()")

    with mapped(FILES) as seen:
        page = seen.page
        assert "api" in marked(".tile.over")
        assert "web" not in marked(".tile.over")
        assert marked(".tile.cut") == []

        page.locator(".row[data-target=api]").click()
        page.get_by_role("radio", name="Codex").check()
        expect(page.locator(".remarks")).to_contain_text("The host cuts")
        page.locator(".panel").locator(".row", has_text="api/AGENTS.md").click()
        expect(page.locator(".remarks")).to_contain_text("Cut from line")

        cut = page.locator("h4:has-text('Inside') + ul .cut span").all_inner_texts()
        assert cut == ["Halved", "Lost"]
        expect(page.locator(".panel .note p").first).to_contain_text("the model never sees")


def test_the_page_names_the_host_that_fails_and_opens_on_it(mapped):
    with mapped({".claude/rules/a.md": prose(900)}, "--host", "all", "--budget", "900") as seen:
        expect(seen.page.locator("header")).to_contain_text("900 tokens on Claude Code.")
        expect(seen.page.get_by_role("radio", name="Claude Code")).to_be_checked()


def test_a_shared_finding_has_each_hosts_own_figures(cli, repo, mapped):
    files = {"AGENTS.md": f"# All\n\n{prose(12_000)}"}
    with mapped(files, "--host", "all") as seen:
        texts = set()
        for host, title in (("dsh", "DSH"), ("codex", "Codex")):
            alone = json.loads(cli("check", repo.root, "--host", host, "--format", "json").out)
            (text,) = (f["text"] for f in alone["findings"] if f["rule"] == "instructions-cut")
            seen.page.get_by_role("radio", name=title).press("Space")
            expect(seen.page.locator(".panel")).to_contain_text(text)
            texts.add(text)
        assert len(texts) == 2


def test_a_file_that_the_host_skips_is_marked_with_the_reason(mapped):
    files = {"AGENTS.md": prose(90), "AGENTS.override.md": prose(60)}
    with mapped(files, "--host", "codex") as seen:
        seen.page.locator(".file.unsent[data-id='AGENTS.md']").click()

        expect(seen.page.locator(".remarks.unsent")).to_contain_text("AGENTS.override.md")


def test_the_parts_of_a_directory_add_up_to_its_figure(mapped):
    with mapped(FILES) as seen:
        seen.page.get_by_role("link", name="Heaviest directory").click()
        expect(seen.page.locator(".panel h3")).to_have_text("api/auth")

        parts = dict(rows(seen.page, "Made up of"))
        total = sum(int(figure.replace(",", "")) for figure in parts.values())
        assert list(parts)[:4] == [
            "AGENTS.md",
            "api/AGENTS.md",
            "api/auth/AGENTS.md",
            "Skill catalog",
        ]
        assert seen.page.locator(".figure b").inner_text() == f"{total:,}"


def test_the_keyboard_alone_switches_zooms_and_returns(mapped):
    with mapped(FILES) as seen:
        page, press = seen.page, seen.page.keyboard.press
        press("Tab")
        press("ArrowRight")
        expect(page.locator(".cards")).to_contain_text("Codex adds no nested file")
        for _ in range(30):
            press("Tab")
            if page.evaluate("document.activeElement.dataset.target") == "api":
                break
        expect(page.locator(".tile.pointed")).to_have_attribute("data-id", "api")
        press("Enter")
        expect(page.locator(".panel h3:focus")).to_have_text("api")
        press("ArrowDown")
        expect(page.locator(".panel a").first).to_be_focused()
        press("Escape")
        expect(page.locator(".panel h3:focus")).to_have_text("(root)")


@pytest.mark.parametrize(("lang", "width"), [("en", 1280), ("zh", 375)])
def test_the_map_is_accessible(mapped, lang, width):
    with mapped(FILES, "--lang", lang, size=(width, 800)) as seen:
        seen.page.locator("summary").click()
        assert serious_faults(seen.page) == []
        seen.page.evaluate("location.hash = 'host=codex&at=api'")
        expect(seen.page.locator(".panel h3")).to_have_text("api")

        assert serious_faults(seen.page, "#map") == []
        assert seen.page.evaluate("document.documentElement.scrollWidth") == width


def test_names_and_headings_stay_text_and_secrets_stay_out(mapped):
    folder, key = "<b>a&at=#%20\u202e", "ghp_" + "a1B2c3D4e5F6" * 3
    text = f"# `</script>{MARKUP}`\n\nOne.\n\n# Use {key}\n\nA private sentence.\n"
    with mapped({f"{folder}/AGENTS.md": text}) as seen:
        page = seen.page
        page.get_by_role("link", name="Heaviest directory").click()
        expect(page.locator(".panel h3")).to_have_text(r"<b>a&at=#%20\u202e")

        expect(page.locator(".canvas")).to_contain_text(f"</script>{MARKUP}")
        assert (page.locator("img").count(), seen.errors) == (0, [])
        assert not re.search(f"{key}|private sentence", page.content())


def test_a_repository_with_nothing_to_draw_says_so(mapped):
    files = {"a/AGENTS.md": "Hello.\n", "context-doctor.toml": 'exclude = ["**"]\n'}
    with mapped(files) as seen:
        expect(seen.page.locator(".canvas")).to_have_text("Nothing here adds tokens.")
        assert seen.errors == []


def test_a_change_that_removes_a_directory_is_drawn(repo, mapped):
    repo.commit(FILES)
    repo.git("rm", "-rq", "api/auth")
    with mapped({"AGENTS.md": prose(90)}, "--base", "HEAD") as seen:
        expect(seen.page.locator(".remarks")).to_have_text(re.compile(r"^\+\d+ since the base"))
        assert seen.errors == []
