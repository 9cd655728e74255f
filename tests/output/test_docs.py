"""The docs lead somewhere, and quote what the product prints."""

import re
import shlex
from collections import Counter

import pytest

from context_doctor import __version__
from context_doctor.core.rulebook import TITLES
from tests.rig.installed import REPOSITORY, unpack
from tests.rig.repository import git

PAGES = sorted(
    page.relative_to(REPOSITORY).as_posix()
    for pattern in ("*.md", "docs/*.md", "src/**/README*.md")
    for page in REPOSITORY.glob(pattern)
)


def read(name):
    return (REPOSITORY / name).read_text("utf-8")


def without_code_blocks(page):
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", page.read_text("utf-8"))


def anchors(page):
    """The ids that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)$", without_code_blocks(page))
    slugs = Counter(re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings)
    return {f"{slug}-{n}" if n else slug for slug, count in slugs.items() for n in range(count)}


def dead_links(page):
    text = re.sub(r"`[^`\n]*`", "", without_code_blocks(page))
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("name", PAGES)
def test_every_link_and_anchor_exists(name):
    assert list(dead_links(REPOSITORY / name)) == []


def test_a_dead_link_is_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text('# A `b`: c\n[`x`](#a-b-c) [x](a.md#d) [x](b.md) <img src="c.png"> `[x](e)`\n')

    assert list(dead_links(page)) == ["a.md#d", "b.md", "c.png"]


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_the_readme_links_to_every_page(readme):
    assert [name for name in PAGES if name.startswith("docs/") and name not in read(readme)] == []


def test_every_rule_is_listed():
    table = read("docs/rules.md").split("\n## ")[1]

    assert set(re.findall(r"(?m)^\| `([a-z-]+)` \|", table)) == set(TITLES)


def test_the_changelog_begins_with_this_version():
    assert read("CHANGELOG.md").startswith(f"# Changelog\n\n## {__version__}\n")


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_the_before_and_after_is_what_the_commands_print(readme, corpus, home, cli, monkeypatch):
    root = unpack("deer-flow", home.parent)
    git(root, "init")
    git(root, "add", "--all")
    monkeypatch.chdir(root)
    monkeypatch.setenv("COLUMNS", "80")
    [session] = re.findall(r"(?s)```console\n\$ context-doctor(.*?)```", read(readme))

    for step in session.split("$ context-doctor"):
        command, quoted = step.split("\n", 1)
        words, piped, _ = command.partition(" | git apply")
        outcome = cli(*shlex.split(words))
        if piped:
            git(root, "apply", stdin=outcome.out.encode())

        for passage in quoted.split("…\n"):
            assert passage in (outcome.err if piped else outcome.out)
