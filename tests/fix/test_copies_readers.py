"""The copies that `fix` keeps because some reader would not get the other one."""

import pytest

from context_doctor import propose_fix
from tests.fix.conftest import DOCS, OWN, TESTS, apply_fix, reasons, track

T = TESTS


CHECK = "  if (!user.isAdmin) throw new Error('Only an admin may do this');\n"
IMPORTED = {
    "src/api.ts": f"function a() {{\n\n{CHECK}\n}}\n\nfunction b() {{\n\n{CHECK}\n}}\n",
    "include/api.h": "# define A\n\nint open_the_channel(const char *name, int flags);\n\n" * 2,
    "node_modules/x/README.md": f"{T}\n{T}",
    "docs/testing.md": f"{T}\n{T}",
}


@pytest.mark.parametrize("name", IMPORTED)
def test_a_file_that_is_only_imported_is_never_edited(repo, name):
    track(repo, {"CLAUDE.md": f"@{name}\n", name: IMPORTED[name]})

    fix = propose_fix(repo.root)

    assert fix.diff == ""
    if name.endswith(".md"):  # The audit suggests no edit of code, so that needs no reason.
        assert "only imported" in reasons(fix)


@pytest.mark.parametrize(
    "state", ["untracked", "ignored", "intent to add", "not staged", "skipped"]
)
def test_a_copy_stays_unless_git_has_the_other(repo, state):
    repo.commit({"api/AGENTS.md": f"{T}\n{OWN}", ".gitignore": "/AGENTS.md" * (state == "ignored")})
    if state in ("not staged", "skipped"):
        repo.commit({"AGENTS.md": DOCS})
    repo.write("AGENTS.md", T)
    if state == "intent to add":
        repo.git("add", "-N", "AGENTS.md")
    if state == "skipped":
        repo.git("update-index", "--skip-worktree", "AGENTS.md")

    fix = propose_fix(repo.root)

    assert fix.diff == ""
    assert "fresh clone" in reasons(fix)
    repo.git(
        "update-index",
        "--add",
        "--cacheinfo",
        f"100644,{repo.git('hash-object', '-w', 'AGENTS.md')},AGENTS.md",
    )
    assert [change.path for change in propose_fix(repo.root).changes] == ["api/AGENTS.md"]


@pytest.mark.parametrize("name", ["CLAUDE.local.md", "a/CLAUDE.md", ".claude/rules/mine.md"])
def test_an_untracked_file_is_never_edited(repo, name):
    repo.commit({"CLAUDE.md": DOCS})
    repo.write(name, f"{T}\n{T}")

    fix = propose_fix(repo.root)

    assert fix.diff == ""
    assert "does not track" in reasons(fix)


@pytest.mark.parametrize(
    ("longer", "more", "tracked"),
    [
        ("CLAUDE.md", "My own note.\n", False),
        ("CLAUDE.md", "\n## Claude Code only\n\nUse plan mode.\n", True),
        ("AGENTS.md", "\n## Codex only\n\nAsk before you push.\n", True),
    ],
)
def test_twins_are_never_made_identical(repo, longer, more, tracked):
    shared = f"{T}\n{DOCS}"
    repo.commit({name: shared for name in ("AGENTS.md", "CLAUDE.md") if tracked or name != longer})
    repo.write(longer, shared + more)

    fix = propose_fix(repo.root)

    assert fix.diff == ""
    assert "lines written for another" in reasons(fix)


BIG = "## Terms\n\n" + "Root. " * 5_000 + "\n"
ELSEWHERE = {
    "global": {"~/.dsh/AGENTS.md": T, "~/.codex/AGENTS.md": T, "~/.claude/CLAUDE.md": T},
    "local": {"AGENTS.local.md": T, "CLAUDE.local.md": T},
    "overridden for one host": {"AGENTS.md": T, "AGENTS.override.md": DOCS},
    "dropped by a budget": {"AGENTS.md": f"{T}\n{BIG}", "a/b/c/AGENTS.md": "Deep. " * 6_000},
    "dropped on this machine": {"AGENTS.md": f"{T}\n{BIG}", ".gitignore": "*.local.md\n"}
    | {"a/b/c/CLAUDE.local.md": "Mine. " * 6_000},
    "one host's": {"CLAUDE.md": T},
    "not above": {"a/b/c/AGENTS.md": T, "a/other/AGENTS.md": T},
    "overruled on the way": {"AGENTS.md": T, "a/AGENTS.md": T.replace("never", "do")},
    "a rule": {".claude/rules/frontend.md": T},
    "a rule for some paths": {".claude/rules/a.md": f"---\npaths: ['a/**']\n---\n{T}"},
    "an import": {"AGENTS.md": "@docs/tests.md\n", "docs/tests.md": T},
    "read by a command": {"AGENTS.md": T, ".claude/commands/r.md": "Obey @a/b/AGENTS.md\n"},
    "read by another tool": {"AGENTS.md": T, "tool.json": '{"rules": ["a/b/AGENTS.md"]}'},
    "packaged": {"AGENTS.md": T, "a/b/package.json": '{"files": ["AGENTS.md"]}'},
    "in a project with its own licence": {"AGENTS.md": T, "a/LICENSE.txt": "MIT"},
    "with its own workflows": {"AGENTS.md": T, "a/.github/workflows/ci.yml": "on: push"},
    "in a plugin": {"AGENTS.md": T, "a/b/.claude-plugin/plugin.json": "{}"},
    "named for Claude Code": {"AGENTS.md": T, "a/b/CLAUDE.md": "Read AGENTS.md.\n"},
    "imported elsewhere": {"a/AGENTS.md": T, "c/CLAUDE.md": "@../a/b/AGENTS.md\n"},
    "read by a pattern": {"AGENTS.md": T, "tool.json": '{"rules": ["**/AGENTS.md"]}'},
    "read by a script": {"AGENTS.md": T, "run.py": 'open(join("a", "b", "AGENTS.md"))'},
    "published alone": {"AGENTS.md": T, "push.sh": "git subtree push --prefix a/b origin main"},
    "linked to": {"AGENTS.md": T, "README.md": "See [how](a/b/AGENTS.md#tests).\n"},
}


@pytest.mark.parametrize("case", ELSEWHERE)
def test_a_copy_stays_unless_the_other_serves_all_its_readers(repo, case):
    track(repo, {"a/b/AGENTS.md": f"{T}\n{OWN}", **ELSEWHERE[case]})

    apply_fix(repo)

    assert repo.read("a/b/AGENTS.md") == f"{T}\n{OWN}"


@pytest.mark.parametrize("folder", ["templates/app", "template-react", "{{name}}", "testdata/a"])
def test_a_template_keeps_what_it_needs_once_it_is_copied(repo, folder):
    track(repo, {"AGENTS.md": T, f"{folder}/AGENTS.md": f"{T}\n{OWN}"})

    assert propose_fix(repo.root).diff == ""


def test_a_copy_stays_if_a_link_shows_its_folder_elsewhere(repo):
    repo.link("b", "a/x")
    track(repo, {"a/AGENTS.md": T, "a/x/AGENTS.md": f"{T}\n{OWN}"})

    assert propose_fix(repo.root).diff == ""


def test_a_copy_stays_if_a_link_shows_it_where_the_other_does_not_reach(repo):
    repo.link("b/AGENTS.md", "../a/x/AGENTS.md")
    track(repo, {"a/AGENTS.md": T, "a/x/AGENTS.md": f"{T}\n{OWN}"})

    assert propose_fix(repo.root).diff == ""


def test_a_copy_stays_if_a_link_gives_it_to_another_tool(repo):
    repo.link("a/GEMINI.md", "AGENTS.md")
    track(repo, {"AGENTS.md": T, "a/AGENTS.md": f"{T}\n{OWN}"})

    assert "another tool" in reasons(propose_fix(repo.root))


def test_a_link_to_one_repeated_section_keeps_its_neighbours_too(repo):
    shared = f"{T}\n{DOCS}"
    track(repo, {"AGENTS.md": shared, "a/AGENTS.md": shared, "x.md": "[How](a/AGENTS.md#docs)"})

    assert propose_fix(repo.root).diff == ""


def test_a_root_file_that_only_imports_its_twin_does_not_keep_a_copy(repo):
    track(repo, {"AGENTS.md": T, "CLAUDE.md": "@AGENTS.md\n", "a/AGENTS.md": f"{T}\n{OWN}"})

    apply_fix(repo)

    assert repo.read("a/AGENTS.md") == OWN
