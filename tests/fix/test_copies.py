"""Which repeated sections `fix` removes, and from which files."""

import cProfile

import pytest

from context_doctor import audit, propose_fix
from tests.fix.conftest import DOCS, OWN, TESTS, apply_fix, reasons, track
from tests.rig.repository import PARAGRAPH, prose

P, T = PARAGRAPH, TESTS
CHINESE = "## 测试\n\n每次提交之前都要运行完整的测试套件，不得跳过任何失败的测试。\n"
SETEXT = f"Tests\n-----\n\n{P}"
NESTED = f"{T}\n### Speed\n\n- Keep it short.\n\n```sh\n# all\nmake check\n```\n"
DIVIDED = f"{DOCS}\n" + "---\n\n" * 1_500
LINKED = "## Style\n\nFollow [the guide](https://example.com/style.html) in every change.\n"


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
