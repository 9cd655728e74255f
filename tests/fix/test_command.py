"""What `fix` prints, and where its diff applies."""

import json

import pyromark
import pytest

from context_doctor import propose_fix
from context_doctor.core.model import Phrase
from context_doctor.features.fix import work
from context_doctor.features.fix.edit import Edit, EditKind
from tests.fix.conftest import DOCS, OWN, TESTS, apply_fix, track
from tests.rig.repository import PARAGRAPH, git, skill

SECRET = "ghp_" + "x7Kq2LmN9pR4sT6vW8yZ1bC3dF5gH0jKa2B4"


@pytest.mark.parametrize("name", ["two words", "文档", 'q"uo\\te', "tab\tand\nbreak", "\udcff"])
def test_any_directory_name_gives_a_diff_that_applies(repo, name):
    track(repo, {"AGENTS.md": TESTS, f"{name}/AGENTS.md": f"{TESTS}\n{OWN}"})

    apply_fix(repo)

    assert repo.read(f"{name}/AGENTS.md") == OWN


def test_standard_output_is_the_diff_and_nothing_else(repo, cli):
    track(repo, {"AGENTS.md": TESTS, "api/AGENTS.md": f"{TESTS}\n{OWN}"})

    outcome = cli("fix", repo.root)

    assert outcome.status == 0
    assert outcome.out == (
        "diff --git a/api/AGENTS.md b/api/AGENTS.md\n--- a/api/AGENTS.md\n+++ b/api/AGENTS.md\n"
        f"@@ -1,7 +1,3 @@\n-## Tests\n-\n-{PARAGRAPH}-\n ## Build\n \n {OWN.splitlines()[2]}\n"
    )
    assert "  api on DSH: saves 19 tokens\n" in outcome.err
    assert "目录 api（DSH）：节省 19 token" in cli("fix", repo.root, "--lang", "zh").err
    assert json.loads(cli("fix", repo.root, "--format", "json").out)["diff"] == outcome.out
    git(repo.root, "apply", stdin=outcome.out.encode())
    assert cli("fix", repo.root).out == ""


def test_the_directory_that_was_asked_about_comes_first(repo):
    track(
        repo,
        {"AGENTS.md": TESTS, "a/AGENTS.md": f"{TESTS}\n{OWN}", "a/src/main.py": ""},
    )
    track(repo, {"b/AGENTS.md": f"{TESTS}\n{DOCS}\n{OWN}"})

    fix = propose_fix(repo.path("a/src"))

    assert fix.savings[0].directory == "a/src"
    assert [change.path for change in fix.changes] == ["a/AGENTS.md", "b/AGENTS.md"]


@pytest.mark.parametrize("config", [".codex/config.toml", "~/.codex/config.toml"])
def test_a_broken_config_stops_the_fix_only_if_the_team_uses_that_host(repo, cli, config):
    track(repo, {config: "{ = [", "CLAUDE.md": TESTS, "a/CLAUDE.md": f"{TESTS}\n{OWN}"})
    track(
        repo, {"b/AGENTS.md": f"{TESTS}\n{OWN}"}
    )  # Codex would lose it, once its config is mended.

    assert [change.path for change in apply_fix(repo).changes] == ["a/CLAUDE.md"]
    repo.write("context-doctor.toml", 'hosts = ["codex", "claude"]')
    assert cli("fix", repo.root).status == 2


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_an_edit_that_would_print_a_secret_is_omitted_and_named(repo, cli, form):
    track(repo, {"AGENTS.md": TESTS, "a/AGENTS.md": f"{TESTS}\n## Login\n\ntoken: {SECRET}\n"})

    outcome = cli("fix", repo.root, "--format", form)

    assert SECRET[6:] not in outcome.out + outcome.err
    assert "omitted" in (outcome.out + outcome.err).lower()
    fix = propose_fix(repo.root)
    assert (fix.diff, [(item.path, item.line) for item in fix.omitted]) == (
        "",
        [("a/AGENTS.md", 1)],
    )


def test_a_word_that_looks_like_a_password_is_not_printed_as_context(repo):
    track(repo, {"AGENTS.md": TESTS, "a/AGENTS.md": f"{TESTS}\n## Door\n\nType Winter2024!x.\n"})

    fix = propose_fix(repo.root)

    assert (fix.diff, len(fix.omitted)) == ("", 1)


def test_a_declined_edit_is_explained_in_both_languages(repo, cli):
    track(repo, {"AGENTS.md": TESTS, "a/AGENTS.md": f"## Never\n\n{PARAGRAPH}"})

    assert "a/AGENTS.md:3: Only part of the section" in cli("fix", repo.root).err
    assert "a/AGENTS.md:3：只有章节的一部分" in cli("fix", repo.root, "--lang", "zh").err


def test_a_fence_in_the_diff_does_not_end_the_markdowns_code_block(repo, cli):
    track(repo, {"AGENTS.md": "## Screen\n\n````\n< b >\x1b[2J\n````\n\n" * 2})

    html = pyromark.html(cli("fix", repo.root, "--format", "markdown").out)

    assert (
        "&lt; b &gt;\\x1b[2J" in html.partition('class="language-diff"')[2].partition("</pre>")[0]
    )


def test_in_a_subdirectory_the_diff_is_all_that_git_applies_there(repo, cli, monkeypatch):
    track(repo, {"AGENTS.md": TESTS, **{f"{at}/AGENTS.md": f"{TESTS}\n{OWN}" for at in "ab"}})
    monkeypatch.chdir(repo.path("a"))

    outcome = cli("fix")
    git(repo.path("a"), "apply", stdin=outcome.out.encode())

    assert repo.read("a/AGENTS.md") == OWN
    assert outcome.out.count("diff --git") == 1
    assert "This covers only a" in outcome.err


def test_a_kind_of_edit_can_create_a_file_that_the_hosts_then_see(repo, monkeypatch):
    track(repo, {"AGENTS.md": TESTS})
    name = ".agents/skills/new/SKILL.md"
    path = str(repo.path(name))
    edit = Edit(path, 1, {path: skill("new")}, Phrase("created", "已创建"))
    kind = EditKind(
        name="create",
        rule="",
        propose=lambda survey: [] if path in survey.texts else [edit],
        affects=lambda survey, _: survey.places,
        helps=lambda _, before, after: len(after.catalog.skills) > len(before.catalog.skills),
    )
    monkeypatch.setattr(work, "KINDS", [kind])

    git(repo.root, "apply", stdin=propose_fix(repo.root).diff.encode())

    assert repo.read(name) == skill("new")
