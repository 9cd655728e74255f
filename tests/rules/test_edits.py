"""A suggestion's edit loses no text on any host, and saves what it promises."""

import json

import pytest

from context_doctor.core.tokens import count
from tests.rig import client_oracle, client_request
from tests.rig.dsh_oracle import record
from tests.rig.repository import git
from tests.rules.following import followed, real_tokens

RULE = "Run the whole test suite and the linter before you open a pull request."
TESTING = f"## Testing\n\n{RULE}\n\n"
STYLE = "## Style\n\nName every database table in the plural, in small letters.\n\n"
OWN = "## Answers\n\nKeep each answer short, and say what you did not verify.\n\n"
CHINESE = "## 测试\n\n提交合并请求前，必须运行全部测试，并确认代码检查没有报错。\n\n"


def filler(lines, word):
    return "".join(f"{word} {n:05} stands.\n" for n in range(lines))


@pytest.fixture
def suggest(workspace, cli):
    def run(files, folder="", host="dsh"):
        for name, text in files.items():
            workspace.write(name, text)
        done = cli(workspace.path(folder), "--host", host, "--format", "json")
        report = json.loads(done.out)
        return report["total"]["tokens"], report["suggestions"]

    return run


def with_edits(suggestions):
    return [suggestion for suggestion in suggestions if suggestion["edits"]]


@pytest.mark.parametrize("host", ["dsh", "codex", "claude"])
@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_repeated_section_is_one_edit_with_its_saving(suggest, host, mark, line_end):
    text = mark + (STYLE + TESTING + TESTING + OWN).replace("\n", line_end)
    before, [suggestion] = suggest({"AGENTS.md": text}, host=host)

    with followed(suggestion):
        after, rest = suggest({}, host=host)

    assert suggestion["text"].startswith("Lines 9-12 repeat AGENTS.md:5 word for word. Remove")
    assert (suggestion["savesTokens"], rest) == (before - after, [])
    assert after < before


@pytest.mark.parametrize(
    ("files", "folder"),
    [
        ({"AGENTS.md": STYLE + TESTING, "CLAUDE.md": OWN + TESTING}, ""),
        ({"AGENTS.md": STYLE + CHINESE, "CLAUDE.md": CHINESE + OWN}, ""),
        ({"api/AGENTS.md": STYLE + TESTING, "api/CLAUDE.md": OWN + TESTING}, "api"),
        ({"AGENTS.md": STYLE + TESTING + CHINESE, "CLAUDE.md": STYLE + TESTING + CHINESE[:-3]}, ""),
    ],
)
def test_text_that_one_host_reads_from_one_file_is_moved_and_not_removed(suggest, files, folder):
    before, [suggestion] = suggest(files, folder)

    with followed(suggestion):
        assert suggest({}, folder)[0] == before - suggestion["savesTokens"] < before

    assert "Claude Code reads only this copy" in suggestion["text"]
    assert all(edit["moveTo"].endswith("shared.md") for edit in suggestion["edits"])


def test_the_real_hosts_keep_a_moved_block_and_dsh_saves_what_was_promised(suggest, workspace):
    block = f"<!-- tool:start -->\n{TESTING}{STYLE}<!-- tool:end -->\n"
    files = {"AGENTS.md": CHINESE + block, "CLAUDE.md": OWN + block, "src/main.py": ""}
    [suggestion] = with_edits(suggest(files | {".claude/rules/shared.md": "Use tabs."})[1])
    before = real_tokens(workspace.root)

    with followed(suggestion):
        after = real_tokens(workspace.root)
        claude = client_oracle.record("claude", workspace.path("src"), workspace.home)
        left = workspace.path("CLAUDE.md").read_text()

    assert before - after == suggestion["savesTokens"] > 0
    assert "".join(client_request.texts(claude)).count(RULE) == 1
    assert left == f"{OWN}<!-- tool:start -->\n<!-- tool:end -->\n"


LONG_ROOT = f"{TESTING}```\n{filler(500, 'Root')}```\n\n"
NO_EDIT = {
    "a host reads the nested file alone": {"CLAUDE.md": TESTING, "api/AGENTS.md": TESTING + OWN},
    "a host replaces the root file": {"AGENTS.override.md": OWN},
    "a budget drops the root file further down": {
        "AGENTS.md": LONG_ROOT,
        "api/AGENTS.md": LONG_ROOT + OWN,
        "api/deep/AGENTS.md": filler(2_700, "Rule"),
    },
    "git ignores the other copy": {".gitignore": "/AGENTS.md\n"},
    "another heading": {"api/AGENTS.md": f"## Never do these\n\n{RULE}\n"},
    "a lead-in": {"api/AGENTS.md": f"On release branches only:\n\n{TESTING}"},
    "a link that would break": {
        "api/AGENTS.md": f"{STYLE}{TESTING}See [the guide](CLAUDE.md).\n",
        "api/CLAUDE.md": f"{OWN}{TESTING}See [the guide](CLAUDE.md).\n",
    },
}


@pytest.mark.parametrize("case", NO_EDIT)
def test_a_copy_that_some_request_needs_gets_no_edit_and_no_saving(suggest, case):
    root = {} if "CLAUDE.md" in NO_EDIT[case] else {"AGENTS.md": TESTING}
    _, found = suggest(root | {"api/AGENTS.md": TESTING + OWN} | NO_EDIT[case], "api")

    copies = [each for each in found if each["rule"] == "duplicate-paragraph"]
    assert copies
    assert all((each["edits"], each["savesTokens"]) == ([], 0) for each in copies)
    assert all("only if" in each["text"] for each in copies)


NO_MOVE = {
    "git ignores the new file": {".gitignore": ".claude/\n"},
    "a private file": {".gitignore": "CLAUDE.md\n"},
    "inside a tag": {"CLAUDE.md": f"{OWN}<important if='on Windows'>\n\n{TESTING}"},
    "a condition on this copy": {"CLAUDE.md": f"{OWN}All below is obsolete.\n\n{TESTING}"},
    "a condition on the other": {"AGENTS.md": f"{STYLE}On release days:\n\n{TESTING}"},
}


@pytest.mark.parametrize("case", NO_MOVE)
def test_a_section_is_not_moved_out_of_git_or_away_from_its_condition(suggest, case):
    _, found = suggest({"AGENTS.md": STYLE + TESTING, "CLAUDE.md": OWN + TESTING} | NO_MOVE[case])

    assert found
    assert not with_edits(found)


@pytest.mark.parametrize("copy", ["api/AGENTS.md", "CLAUDE.md"])
@pytest.mark.parametrize(("hashes", "end"), [("sha1", "\n"), ("sha256", "\r\n")])
def test_an_edit_waits_until_git_has_the_copy_that_stays(suggest, workspace, copy, hashes, end):
    def edits(text):
        return with_edits(suggest({"AGENTS.md": text.replace("\n", end), "api/x": ""}, "api")[1])

    def add(name):
        git(workspace.root, "-c", "core.autocrlf=input", "-c", "core.safecrlf=false", "add", name)

    git(workspace.root, "init", "-q", f"--object-format={hashes}")
    workspace.write(copy, TESTING + OWN)
    assert not edits(TESTING)
    add(copy)
    assert not edits(STYLE)
    add("AGENTS.md")
    assert not edits(TESTING)
    add("AGENTS.md")
    assert edits(TESTING)


def test_a_session_gets_the_edit_only_while_it_holds_the_text_on_disk(suggest, workspace, cli):
    text = STYLE + TESTING + TESTING + OWN
    _, [predicted] = suggest({"AGENTS.md": text})
    log = record(workspace.root, home=workspace.home).session_logs[0]

    def edits():
        report = json.loads(cli(workspace.root, "--session", log, "--format", "json").out)
        return with_edits(report["suggestions"])

    assert edits() == [predicted]
    workspace.write("AGENTS.md", CHINESE + text)
    assert edits() == []


def test_the_same_nested_copy_gets_an_edit_where_nothing_needs_it(suggest):
    _, [suggestion] = suggest({"AGENTS.md": LONG_ROOT, "api/AGENTS.md": LONG_ROOT + OWN}, "api")

    assert [(e["line"], e["moveTo"]) for e in suggestion["edits"]] == [(1, None)]


def test_a_file_that_is_merely_imported_gets_no_edit_and_code_no_finding(suggest):
    check = "if (!user.isAdmin) throw new Error('Only an administrator may do that to an account')"
    files = {"CLAUDE.md": "@guide.md @api.ts", "guide.md": TESTING * 2}
    _, found = suggest(files | {"api.ts": f"{check}\n\n{check}\n"}, host="claude")

    assert [(each["path"][-8:], each["edits"]) for each in found] == [("guide.md", [])]


def test_a_saving_counts_the_dropped_file_that_comes_back(suggest, workspace):
    section = f"## Limits\n\n{filler(1_650, 'Rule')}\n"
    files = {"AGENTS.md": filler(300, "Root"), "api/CLAUDE.md": section * 2}
    _, found = suggest(files, "api")
    [suggestion] = with_edits(found)
    real = real_tokens(workspace.path("api"))

    with followed(suggestion):
        assert real - real_tokens(workspace.path("api")) == suggestion["savesTokens"]

    assert "instructions-cut" in {each["rule"] for each in found}
    assert 0 < suggestion["savesTokens"] < count(section, "deepseek") - 1_000


def test_an_edit_that_lets_more_back_in_than_it_removes_promises_nothing(suggest):
    files = {"AGENTS.md": filler(1_700, "Root"), "api/CLAUDE.md": TESTING * 19 + OWN}
    files["api/CLAUDE.md"] += filler(1_690, "Rule")
    before, found = suggest(files, "api")
    [suggestion] = with_edits(found)

    with followed(suggestion):
        assert suggest({}, "api")[0] > before

    assert suggestion["savesTokens"] == 0
    assert "does not shrink" in suggestion["text"]


@pytest.mark.parametrize("name", ["deer-flow", "dsh-better-sidebar", "ruflo"])
def test_no_finding_about_size_promises_the_distance_to_a_limit(corpus_repo, cli, name):
    root = corpus_repo(name)
    folder = next(root.glob("**/middlewares"), root) if name == "deer-flow" else root
    found = json.loads(cli(folder, "--format", "json").out)["suggestions"]

    assert any(each["rule"].endswith("-size") for each in found)
    assert all(each["edits"] or each["moves"] for each in found if each["savesTokens"])
