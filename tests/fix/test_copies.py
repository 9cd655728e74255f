"""Which copies `fix` removes, and the reason that it gives for each of the others."""

import cProfile

import pytest

from context_doctor import audit, propose_fix
from tests.fix.conftest import DOCS, OWN, TESTS, apply_fix, track
from tests.rig.repository import OTHER, PARAGRAPH, prose

P, Q, T = PARAGRAPH, OTHER, TESTS
CHINESE = "## 测试\n\n每次提交之前都要运行完整的测试套件，不得跳过任何失败的测试。\n"
SETEXT = f"Tests\n-----\n\n{P}"
NESTED = f"{T}\n### Speed\n\n- Keep it short.\n\n```sh\n# all\nmake check\n```\n"
DIVIDED = f"{DOCS}\n" + "---\n\n" * 1_500
LINKED = "## Style\n\nFollow [the guide](https://example.com/style.html) in every change.\n"


def reasons(fix):
    return " ".join(item.reason for item in fix.declined)


# The root's text, a package's, and what is left of the package's.
REMOVED = {
    "first": (T, f"{T}\n{OWN}", OWN),
    "last": (f"{T}\n{DOCS}", f"{OWN}\n{T}", OWN),
    "in the middle": (T, f"{OWN}\n{T}\n{DOCS}", f"{OWN}\n{DOCS}"),
    "beside ordinary advice": (f"{T}\n## Style\n\nPrefer small functions.\n", f"{T}\n{OWN}", OWN),
    "two at once": (f"{T}\n{DOCS}", f"{T}\n{DOCS}\n{OWN}", OWN),
    "titles that name the place": (
        f"# Project\n\n{T}",
        f"# Parser\n\n{T}\n{OWN}",
        f"# Parser\n\n{OWN}",
    ),
    "one title and introduction": (
        f"# Acme\n\nBe brief.\n\n{T}",
        f"# Acme\n\nBe brief.\n\n{T}\n{OWN}",
        f"# Acme\n\nBe brief.\n\n{OWN}",
    ),
    "with subsections and code": (NESTED, f"{NESTED}\n{OWN}", OWN),
    "an absolute link": (LINKED, f"{LINKED}\n{OWN}", OWN),
    "an underlined heading": (SETEXT, f"{SETEXT}\n{OWN}", OWN),
    "Chinese": (CHINESE, f"{CHINESE}\n{OWN}", OWN),
    "after many dividing lines": (OWN, f"{DIVIDED}{T}\n{T}", DIVIDED + T),
    "the whole file": (T, T, ""),
    "no final newline": (T[:-1], f"{T}\n{OWN[:-1]}", OWN[:-1]),
    "CRLF and a BOM": (
        T,
        f"\ufeff{T}\n{OWN}".replace("\n", "\r\n"),
        f"\ufeff{OWN}".replace("\n", "\r\n"),
    ),
    "a form feed": (T, f"{T}\n{OWN}a\x0cb\u2028c\n", f"{OWN}a\x0cb\u2028c\n"),
    "pasted twice in a row": (DOCS, f"{T}\n{T}\n{OWN}", f"{T}\n{OWN}"),
}


@pytest.mark.parametrize("case", REMOVED)
def test_a_repeated_section_is_removed_and_the_saving_is_the_audits(repo, case):
    root, package, left = REMOVED[case]
    track(repo, {"AGENTS.md": root, "parser/AGENTS.md": package})
    before = audit(repo.path("parser")).total.tokens

    fix = apply_fix(repo)

    assert (repo.read("AGENTS.md"), repo.read("parser/AGENTS.md")) == (root, left)
    (saving,) = [saving for saving in fix.savings if saving.host == "dsh"]
    assert saving.directory == "parser"
    assert saving.saved_tokens == before - audit(repo.path("parser")).total.tokens > 0


def both(section):
    return section, f"{OWN}\n{section}"


STEP = "Run the benchmark and write down the median time.\n"
GUIDE = "## Style\n\nFollow the [style guide] in every change that you make.\n"
CODE = "## Loop\n\nWrite every loop over the orders that way.\n\n```\nif a:\n  b\n{}c\n```\n"

# By a part of the reason: the root's text, and a package's.
KEPT = {
    "part of the section": {
        "a negating heading": (f"- {P}", f"## Never do these\n\n- {P}- {Q}"),
        "a negating underlined heading": (f"- {P}", f"Forbidden\n=========\n\n- {P}- {Q}"),
        "a negating parent heading": (f"## Do\n\n#{T}", f"## Never\n\n#{T}"),
        "a negating lead-in": (f"{T}", f"## Tests\n\nWe dropped one rule:\n\n{P}"),
        "a repeated step": ("", f"Do these in order:\n\n- {STEP}- Bump.\n- {STEP}- Compare.\n"),
        "a repeated numbered step": ("", f"1. {STEP}2. Bump.\n3. {STEP}"),
        "a step of another procedure": (
            f"## Release\n\n#{T}\n### Tag\n\nTag.\n",
            f"## Release\n\n#{T}",
        ),
        "other indentation in code": (CODE.format(""), CODE.format("  ")),
        "another link target": (f"{LINKED}\n{P}", f"{LINKED.replace('.com', '.org')}\n{P}"),
        "a paragraph alone": (P, f"{P}\n{OWN}"),
    },
    "different titles or introductions": {
        "a negating title": (T, f"# Never do these\n\n{T}"),
        "a narrower title on the other copy": (f"# Frontend\n\n{T}", f"{T}\n{OWN}"),
        "a title for the root alone": (f"# Root package\n\n{T}", f"{T}\n{OWN}"),
        "a condition on the other copy": (f"Only on Windows.\n\n{T}", f"{T}\n{OWN}"),
        "a condition on this copy": (T, f"When you cut a release.\n\n{T}\n{OWN}"),
        "front matter": (T, f"---\npaths: ['*.c']\n---\n\n{T}\n{OWN}"),
    },
    "between the two copies": {
        "overruled in the other file": (f"{T}\n## Packages\n\nSkip a failing suite.\n", T),
        "overruled under one heading": (f"{T}\n## Tests\n\nOptional.\n", T),
        "overruled in this file": (T, f"## Old ways\n\nCommit without a test.\n\n{T}"),
        "overruled in other words": (f"{T}\n## Prototypes\n\nAnything goes in a lab.\n", T),
        "a condition in a section before": (f"## Web\n\nOthers can stop reading.\n\n{T}", T),
        "an exception in Chinese": (f"{T}\n## 原型\n\n实验代码无需检查。\n", T),
        "another preference": (f"{T}\n## Web\n\nPrefer a quick suite.\n", T),
        "a section for that folder": (f"{T}\n## In p\n\nA quick look is enough.\n", T),
        "a denial for that folder": (f"{T}\n## Layout\n\nWe do not check `p`.\n", T),
        "a lead-in in any words": (T, f"{OWN}\nContractors have an extra duty.\n\n{T}"),
        "a scope": (f"{T}\n## Scope\n\nThe top folder alone.\n", T),
        "a quoted rule": (T, f"## Retired\n\nWe dropped one policy in May.\n\n{T}"),
        "a step that is a section": ("", f"## Measure\n\n{STEP}\n{OWN}\n## Measure\n\n{STEP}"),
    },
    "depends on its file": {
        "a reference link": tuple(
            f"{GUIDE}\n## Links\n\n[style guide]: https://{n}.example\n" for n in "ab"
        ),
        "a full reference link": both("## Style\n\nFollow [it][guide] in every change.\n"),
        "a footnote": both("## Style\n\nUse tabs.[^1]\n"),
        "a definition that others use": both("## Links\n\n[guide]: https://a.example\n"),
        "a relative link": both("## Design\n\nRead [the notes](notes) before a change.\n"),
        "a path": both("## Exports\n\nList every name in `index.ts`.\n"),
        "a name in the directory": both("## Targets\n\nDocument every target of the Makefile.\n"),
        "the current directory": both("## Lint\n\nRun `ruff check .` often.\n"),
        "a path in one of two sections": (f"{T}\n## Exports\n\nSee `index.ts`.\n",) * 2,
        "an import": both("## Style\n\n@style\n"),
        "this package": both("## Status\n\nEverything in this package is frozen.\n"),
        "this anything": both("## Owner\n\nAsk before a change in this area.\n"),
        "this anything, in Chinese": both("## 状态\n\n本插件已冻结。\n"),
        "this directory, in Chinese": both("## 状态\n\n本目录已冻结。\n"),
    },
    "may set a condition": {
        "a tag around the other copy": (
            f"{DOCS}\n<on_windows>\n\n{T}\n## End\n\n</on_windows>\n",
            T,
        ),
        "a tool's region": (T, f"{OWN}\n<!-- sync:start -->\n\n{T}\n## End\n\n<!-- sync:end -->\n"),
        "a template condition": (f"{DOCS}\n{{% if ci %}}\n\n{T}", T),
    },
    "where this section is": {
        "above": (T, f"{T}\n{OWN}\nThe rule above holds for hotfixes too.\n"),
        "below, on the other copy": (f"{DOCS}\nAll that is below is obsolete.\n\n{T}", T),
        "below, in Chinese": (f"{DOCS}\n以下内容已废弃。\n\n{T}", T),
        "an anchor": (T, f"{T}\n{OWN}\nSee [how](#tests).\n"),
        "its name": (T, f"{T}\n{OWN}\nSee Tests.\n"),
        "a lead-in at the end of a section": (T, f"{OWN}\nOn a release day:\n\n{T}"),
        "a lead-in before a dividing line": (T, f"{OWN}\nOn a holiday:\n\n---\n\n{T}"),
        "an empty underlined heading": (T, f"{OWN}\nNever\n-----\n\n{T}"),
        "a bold label": (T, f"{OWN}\n**Never**\n\n{T}"),
        "an empty heading before it": (T, f"## Never do these\n\n{T}"),
        "an exception after it": (T, f"{OWN}\n{T}\n## Exceptions\n\nDocs need none.\n"),
        "numbered headings": both(f"## 2. Tests\n\n{P}"),
        "between two equal steps": (T, f"{OWN}\n{T}\n{OWN}"),
        "a task as the title": (f"# Deploying\n\n{T}", f"# Deploying\n\n{T}\n{OWN}"),
        "from this point": (f"{DOCS}\nFrom this point, nothing is binding.\n\n{T}", T),
        "a procedure": (f"# Release steps\n\n{T}", f"# Release steps\n\n{T}\n{OWN}"),
        "one of two repeated sections is named": (f"{T}\n{DOCS}", f"{T}\n{DOCS}\n{OWN}See Docs.\n"),
        "a lead-in as a sentence": (T, f"{OWN}\nOn Windows, do one more thing.\n\n{T}"),
        "a step under any title": (f"# Hotfix\n\n{T}", f"# Hotfix\n\n{OWN}\n{T}"),
        "a clean slate": (T, f"{T}\n{OWN}\nWhatever came from higher up is void.\n"),
        "a file that rejects its parent": (T, f"{T}\n{OWN}\nDisregard the top-level rules.\n"),
    },
    "twice on purpose": {
        "a step done twice": ("", f"{T}\n{T}\n## Compare\n\nCompare the two times.\n"),
        "for emphasis": ("", f"{T}\n{T}\n{OWN}\nThe repetition is deliberate.\n"),
    },
    "English and Chinese": {"Spanish": (f"{DOCS}\nLo de abajo ya no es válido.\n\n{T}", T)},
    "500 headings": {"a long file": (T, T + "".join(f"\n## F{n}\n\nA.\n" for n in range(499)))},
    "would join": {"before an underlined heading": ("", f"{T}{T}\nLint\n----\n\nBe strict.\n")},
    "generated": {"a generated file": (T, f"{T}\n{OWN}\n> Generated by a tool.\n")},
    "UTF-8": {"another encoding": (T, f"{T}\n{OWN}caf".encode() + b"\xe9\n")},
}


@pytest.mark.parametrize(("reason", "case"), [(r, case) for r in KEPT for case in KEPT[r]])
def test_a_copy_stays_where_its_place_may_give_it_meaning(workspace, reason, case):
    root, package = KEPT[reason][case]
    for name, text in {"AGENTS.md": root, "p/AGENTS.md": package, "p/Makefile": ""}.items():
        workspace.write(name, text)

    fix = propose_fix(workspace.root)

    assert fix.diff == ""
    assert reason in reasons(fix)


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


def test_of_a_chain_of_copies_the_widest_stays(repo):
    track(repo, {"AGENTS.md": T, "a/AGENTS.md": T, "a/b/AGENTS.md": f"{T}\n{DOCS}"})

    apply_fix(repo)

    assert [repo.read(f"{at}AGENTS.md") for at in ("", "a/", "a/b/")] == [T, "", DOCS]


def test_identical_files_are_edited_alike_so_that_one_is_still_sent(repo):
    for name in ("AGENTS.md", "CLAUDE.md"):
        track(repo, {name: T, f"a/{name}": f"{T}\n{OWN}"})

    apply_fix(repo)

    assert repo.read("a/AGENTS.md") == repo.read("a/CLAUDE.md") == OWN


def test_a_cut_that_would_make_a_host_send_both_twins_is_not_made(repo):
    twins = dict.fromkeys(["a/AGENTS.md", "a/CLAUDE.md"], f"{T}\n{OWN}")
    track(repo, {"AGENTS.md": T, **twins, "b/AGENTS.md": f"{T}\n{DOCS}"})

    fix = apply_fix(repo)

    assert [change.path for change in fix.changes] == ["b/AGENTS.md"]
    assert "skips now" in reasons(fix)


def test_nothing_is_edited_through_a_link_or_outside_the_project(repo):
    repo.link("AGENTS.md", repo.write("~/AGENTS.md", f"{T}\n{T}"))
    repo.write("../CLAUDE.md", f"{T}\n{T}")
    repo.link("a/AGENTS.md", "../docs/rules.md")
    track(repo, {"docs/rules.md": f"{DOCS}\n{DOCS}"})

    assert propose_fix(repo.root).diff == ""


def test_a_file_with_a_link_to_it_is_edited_as_itself(repo):
    repo.link("CLAUDE.md", "AGENTS.md")
    track(repo, {"AGENTS.md": f"{T}\n{T}"})

    assert [change.path for change in apply_fix(repo).changes] == ["AGENTS.md"]
    assert repo.path("CLAUDE.md").is_symlink()


@pytest.mark.parametrize(
    "files",
    [
        {"context-doctor.toml": 'disable = ["duplicate-paragraph"]'},
        {"AGENTS.md": f"<!-- context-doctor: ignore-file duplicate-paragraph -->\n{T}\n{T}"},
    ],
)
def test_a_rule_that_is_turned_off_gives_no_edit_and_no_reason(repo, files):
    track(repo, {"AGENTS.md": f"{T}\n{T}", **files})

    fix = propose_fix(repo.root)

    assert (fix.diff, fix.declined) == ("", [])


def test_a_reason_names_the_line_as_it_is_before_the_diff(repo):
    track(repo, {"AGENTS.md": T, "a/AGENTS.md": f"{T}\n## Own\n\n{prose(6)}\n{P}"})

    fix = propose_fix(repo.root)

    assert fix.diff
    assert [(item.path, item.line) for item in fix.declined] == [("a/AGENTS.md", 10)]


@pytest.mark.parametrize(
    "name", [".claude/rules/{}.md", ".claude/rules/{}/style.md", "{}/CLAUDE.md"]
)
def test_the_work_grows_with_the_number_of_files_that_share_text(workspace, name):
    def calls(count):
        for n in range(count):
            workspace.write(name.format(n), f"## Topic\n\nFact {n} holds.\n\n{T}")
        with cProfile.Profile() as profile:
            propose_fix(workspace.root)
        return sum(entry.callcount for entry in profile.getstats())

    workspace.write("CLAUDE.md", T)
    calls(1)  # Loads the modules.

    assert calls(20) * 6 > calls(100)
