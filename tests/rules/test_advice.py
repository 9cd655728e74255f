"""Advice that needs judgement: it harms no host, and is not given where nothing is wrong."""

from pathlib import Path

import pytest

from context_doctor import audit
from tests.rig import client_oracle, client_request
from tests.rig.repository import OTHER, git, skill

RULE = "Always run the whole test suite and the linter before you open a pull request."


def found(workspace, folder="", host="dsh", rule=None):
    suggestions = audit(workspace.path(folder), host=host).suggestions
    return [each for each in suggestions if rule in (None, each.rule)]


def write_large_catalog(workspace):
    """Large also on a host that lists names alone."""
    names = [f"task-{n}" for n in range(220)]
    for n, name in enumerate(names):
        words = " ".join(f"{n}w{k}" for k in range(4 if n else 20))
        workspace.write(f".agents/skills/{name}/SKILL.md", skill(name, words))
    return names


@pytest.mark.parametrize("host", ["dsh", "codex"])
def test_no_skill_is_to_be_hidden_when_the_instructions_name_them_all(workspace, host):
    names = write_large_catalog(workspace)
    workspace.write("AGENTS.md", "".join(f"- Read the `{name}` skill.\n" for name in names))

    [suggestion] = found(workspace, host=host, rule="catalog-size")

    assert "hide" not in suggestion.text.lower()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("AGENTS.md", "Run /task-0, but not task-10x."),
        ("AGENTS.md", "发布前先读task-0技能。"),
        ("CLAUDE.md", "See .agents/skills/task-0/SKILL.md"),
        (".agents/skills/other/SKILL.md", skill("other", "Use after task-0.")),
    ],
)
def test_the_advice_to_hide_spares_a_skill_that_sent_text_names(workspace, name, text):
    write_large_catalog(workspace)
    assert "task-0" in found(workspace, rule="catalog-size")[0].path
    workspace.write(name, text)

    [suggestion] = found(workspace, rule="catalog-size")

    assert "task-0" not in suggestion.path
    assert "(1): task-0. `context-doctor fix --hide task-" in suggestion.text


def write_folders(workspace):
    """More than the audit walks through."""
    for n in range(110):
        workspace.write(f"lib{n}/index.js", "")


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        {"web/app/AGENTS.md": "Run /task-0."},
        {"web/app/CLAUDE.md": "@../release.md", "web/release.md": "Run /task-0."},
        {"web/.claude/rules/release.md": "Run /task-0."},
        {"web/agent-docs/release.md": "Run /task-0."},
    ],
)
def test_the_advice_spares_a_skill_that_another_directory_names(workspace, files, is_large):
    write_large_catalog(workspace)
    for name, text in files.items():
        workspace.write(name, text)
    if is_large:
        write_folders(workspace)
        git(workspace.root, "init")
        git(workspace.root, "add", "web")

    [suggestion] = found(workspace, rule="catalog-size")

    assert len(suggestion.names) == 1
    assert "task-0" not in (*suggestion.names, Path(suggestion.path).parent.name)


def test_in_a_project_too_large_to_search_only_fix_may_hide_a_skill(workspace):
    write_large_catalog(workspace)
    write_folders(workspace)

    [suggestion] = found(workspace, rule="catalog-size")

    assert not suggestion.names
    assert "disable-model-invocation" not in suggestion.text
    assert "fix --hide task-0` hides it, unless" in suggestion.text


def test_the_stated_setting_hides_a_skill_from_the_real_codex(workspace):
    write_large_catalog(workspace)
    [suggestion] = found(workspace, host="codex", rule="catalog-size")
    _, setting, rest, *_ = suggestion.text.split("`")
    assert rest.startswith(" in agents/openai.yaml")

    folder = Path(suggestion.path).parent

    workspace.write(f"{folder}/agents/openai.yaml", setting)

    request = client_oracle.record("codex", workspace.root, workspace.home)
    catalog = client_request.codex_catalog(request)
    assert (f"{folder.name}/" in catalog, catalog.count("/task-")) == (False, 219)


@pytest.mark.parametrize(
    "root",
    [
        f"<!-- Generated from .agents/AGENTS.md -->\n\n# Rules\n\n{RULE}\n",
        f"\ufeff# Project\r\n\r\n{RULE}\r\n",
        f"Use tabs.\n\n{RULE}\n\nWrite short commits.\n",
    ],
)
def test_an_import_whose_text_is_already_sent_is_no_finding(workspace, root):
    workspace.write("AGENTS.md", root)
    workspace.write("CLAUDE.md", "@.agents/AGENTS.md\n")
    workspace.write(".agents/AGENTS.md", f"# Rules\n\n{RULE}\n")
    assert found(workspace) == []

    workspace.write(".agents/AGENTS.md", f"{RULE}\n\nNever push to main.\n")

    [suggestion] = found(workspace)
    assert "Keep the import" in suggestion.text


@pytest.mark.parametrize(
    ("host", "lines", "rule"),
    [
        ("dsh", 3_000, "instructions-size"),
        ("dsh", 9_000, "instructions-cut"),
        ("codex", 3_000, "instructions-cut"),
    ],
)
def test_large_instructions_are_to_move_into_a_linked_file(workspace, host, lines, rule):
    workspace.write("api/AGENTS.md", "".join(f"Rule {n} stands.\n" for n in range(lines)))

    [suggestion] = found(workspace, "api", host, rule)

    assert ("linked file" in suggestion.text, "skill" in suggestion.text) == (True, False)
    assert suggestion.saves_tokens == 0


@pytest.mark.parametrize("host", ["dsh", "codex", "claude"])
@pytest.mark.parametrize(
    ("folder", "sign"),
    [
        ("templates/app", None),
        ("packages/react-starter", None),
        ("examples/blog", None),
        ("site", ".github/workflows/ci.yml"),
        ("kit", ".agents/skills/lint/SKILL.md"),
    ],
)
def test_a_folder_that_ships_alone_may_repeat_the_root(workspace, host, folder, sign):
    def fill(base, rule, description):
        workspace.write(f"{base}AGENTS.md", f"{rule}\n\n{OTHER}")
        workspace.write(f"{base}.agents/skills/ship/SKILL.md", skill("ship", description))

    fill("", RULE, "Ships it.")
    workspace.write(".agents/skills/lint/SKILL.md", skill("lint"))
    for base in (folder, "api"):
        fill(f"{base}/", RULE.replace("open", "create"), "Ships the app.")
    if sign:
        workspace.write(f"{folder}/{sign}", skill("lint"))

    assert found(workspace, folder, host) == []
    assert {each.rule for each in found(workspace, "api", host)} >= {"edited-copy"}


def test_a_copy_inside_a_folder_that_ships_alone_is_still_reported(workspace):
    workspace.write("templates/app/AGENTS.md", f"{RULE}\n\n{RULE}\n")

    assert [each.line for each in found(workspace, "templates/app")] == [3]


def test_a_skill_that_loses_its_name_to_an_identical_one_is_no_finding(workspace):
    workspace.write(".dsh/skills/ship/SKILL.md", skill("ship"))
    workspace.write(".agents/skills/ship/SKILL.md", skill("ship").replace("\n", "\r\n"))
    assert found(workspace) == []

    workspace.write(".agents/skills/ship/SKILL.md", skill("ship") + "One more step.\n")

    [suggestion] = found(workspace)
    assert suggestion.text.endswith("Rename one.")


def test_the_templates_and_the_import_of_a_public_repository_raise_no_noise(corpus_repo):
    root = corpus_repo("plate")
    noise = {"shadowed-skill", "edited-copy", "duplicate-paragraph", "unsent-import"}

    for host in ("dsh", "codex"):
        for folder in (root, root / "templates" / "plate-template"):
            assert noise.isdisjoint(each.rule for each in audit(folder, host=host).suggestions)
