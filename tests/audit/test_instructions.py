import os

import pytest

import context_doctor
from tests.rig.tricky import BUDGET, CHINESE, SOURCE_CAP, filler, skill


def left_out(report):
    root = report.injected.instructions.root
    return [(os.path.relpath(item.path, root), item.state) for item in report.left_out]


def sent(report):
    return [os.path.basename(file.path) for file in report.injected.instructions.files]


def test_an_empty_project_is_all_stock_and_gets_no_finding(workspace):
    report = context_doctor.audit(workspace.root)

    assert report.total.tokens == report.total.stock_tokens > 8_000
    assert (report.suggestions, report.left_out, report.unknown) == ([], [], [])
    assert (report.total.exact, report.total.severity) == (True, "green")


def test_a_big_file_that_loses_to_its_stub_is_the_first_finding(workspace):
    big = workspace.write("AGENTS.md", filler("root", 70_000))
    workspace.write("CLAUDE.md", "@AGENTS.md\n")

    report = context_doctor.audit(workspace.root)

    assert left_out(report) == [("AGENTS.md", "dropped")]
    assert (report.suggestions[0].severity, report.suggestions[0].path) == ("high", str(big))


def test_a_truncated_file_names_the_line_of_the_cut(workspace):
    text = filler("root", BUDGET + 5_000)
    workspace.write("AGENTS.md", text)

    report = context_doctor.audit(workspace.root)

    (file,), (cut,) = report.injected.instructions.files, report.left_out
    assert (file.bytes, file.sent_bytes) == (BUDGET + 5_000, 65_143)
    assert (cut.state, cut.line) == ("truncated", text[:65_143].count("\n") + 1)


def test_a_link_is_not_counted_as_a_second_file(workspace):
    workspace.write("AGENTS.md", "Run the whole test suite before every commit, however small.\n")
    workspace.path("CLAUDE.md").symlink_to("AGENTS.md")
    workspace.write(".agents/skills/a/SKILL.md", skill("a"))

    report = context_doctor.audit(workspace.root)

    assert sent(report) == ["AGENTS.md"]
    assert left_out(report) == [("CLAUDE.md", "duplicate")]
    assert (report.injected.skills.catalog_count, report.suggestions) == (1, [])


def test_two_spellings_of_a_directory_give_one_report(workspace):
    workspace.write("AGENTS.md", "Rules.\n")
    (alias := workspace.home / "alias").symlink_to(workspace.root)

    assert context_doctor.audit(f"{alias}/.git/..") == context_doctor.audit(workspace.root)


def test_a_global_file_that_is_also_on_the_chain_counts_once(workspace):
    workspace.write("~/.dsh/AGENTS.md", "Rules.\n")

    assert sent(context_doctor.audit(workspace.path("~/.dsh"))) == ["AGENTS.md"]


def test_chinese_is_counted_by_the_tokenizer_not_by_its_length(workspace):
    from tests.rig.encoder import count_tokens

    text = (CHINESE * 200)[:4_000]
    workspace.write("AGENTS.md", text)

    tokens = context_doctor.audit(workspace.root).injected.instructions.total_tokens

    assert tokens == count_tokens(text) > 2_000


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("agents.md", "Letter case"),
        ("AGENTS.override.md", "does not read this name"),
        (".claude/CLAUDE.md", "does not read this name"),
        ("~/.dsh/CLAUDE.md", "only global file"),
    ],
)
def test_a_look_alike_is_listed_as_not_read(workspace, name, cause):
    path = workspace.write(name, "Rules.\n")

    (item,) = context_doctor.audit(workspace.root).left_out

    assert (item.path, item.state) == (str(path), "not-read")
    assert cause in item.reason


def test_an_imported_file_is_listed_as_not_read_unless_the_import_is_code(workspace):
    workspace.write("AGENTS.md", "@docs/a.md\n\n```\n@docs/b.md\n```\n")
    workspace.write("CLAUDE.md", "@AGENTS.md\n")
    for name in "ab":
        workspace.write(f"docs/{name}.md", "More.\n")

    assert left_out(context_doctor.audit(workspace.root)) == [("docs/a.md", "not-read")]


@pytest.mark.parametrize(
    ("make", "state", "cause"),
    [
        (os.mkfifo, "invalid", "not a regular file"),
        (lambda path: path.mkdir(), "invalid", "not a regular file"),
        (lambda path: path.symlink_to("nowhere"), "invalid", "link to nothing"),
        (lambda path: path.symlink_to(path), "invalid", "symbolic links"),
        (lambda path: path.symlink_to("/dev/zero"), "invalid", "not a regular file"),
        (lambda path: path.write_text("Rules", "utf-16"), "invalid", "UTF-16"),
        (lambda path: path.write_text("Café", "latin-1"), "invalid", "not valid UTF-8"),
        (lambda path: path.touch() or os.truncate(path, 2**40), "dropped", f"{SOURCE_CAP:,}"),
    ],
)
def test_a_file_that_the_host_skips_is_explained_and_the_rest_still_counts(
    workspace, make, state, cause
):
    make(workspace.path("AGENTS.md"))
    workspace.write("CLAUDE.md", "Rules.\n")

    report = context_doctor.audit(workspace.root)

    assert sent(report) == ["CLAUDE.md"]
    assert left_out(report) == [("AGENTS.md", state)]
    assert cause in report.left_out[0].reason


def test_a_preset_that_sends_no_files_and_no_skills_says_so_of_each(workspace):
    for name in ("AGENTS.md", "CLAUDE.md", ".dsh/skills/a.md"):
        workspace.write(name, skill("a"))

    report = context_doctor.audit(workspace.root, preset="minimal")

    assert left_out(report) == [(n, "not-read") for n in ("AGENTS.md", "CLAUDE.md", ".dsh/skills")]
    assert report.total.tokens == report.total.stock_tokens
    assert all("turned off" in item.reason for item in report.left_out)


def test_a_configured_name_that_is_no_file_name_is_passed_over(workspace):
    config = '{maxBytes: 999, instructionFileCandidates: ["a\\0", a/b.md, RULES.md]}'
    workspace.write("~/.dsh/cordis.patch.yml", f"- {{id: agent-instructions, config: {config}}}")
    for name in ("RULES.md", "a/b.md", "AGENTS.md"):
        workspace.write(name, f"Rules in {name}.")

    assert sent(context_doctor.audit(workspace.root, profile="headless")) == ["RULES.md"]
