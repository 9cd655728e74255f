"""`fix` makes twin files identical, and repairs front matter."""

import pytest

from context_doctor import audit
from tests.gate.conftest import OTHER, PARAGRAPH, prose, skill

SHARED = f"# Rules\n\n{PARAGRAPH}\n- {OTHER}"
LONGER = f"{SHARED}- Sign every commit.\n"
SKILL = ".agents/skills/cut-video/SKILL.md"
SOUND = skill("cut-video", "Cuts video.")


def fenced(*lines):
    return "\n".join(["---", *lines, "---", "", "The steps.", ""])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("names", [("AGENTS.md", "CLAUDE.md"), ("CLAUDE.md", "AGENTS.md")])
def test_twins_that_differ_by_added_lines_become_identical(repo, names, newline):
    shorter, longer = (text.replace("\n", newline) for text in (SHARED, LONGER))
    repo.add(dict(zip(names, (shorter, longer), strict=True)))
    before = audit(repo.root).total.tokens

    fix = repo.fix()

    report = audit(repo.root)
    assert repo.read("AGENTS.md") == repo.read("CLAUDE.md") == longer
    assert len(report.injected.instructions.files) == 1
    saved = {saving.host: saving.saved_tokens for saving in fix.savings}
    assert saved.pop("dsh") == before - report.total.tokens
    assert [tokens < 0 for tokens in saved.values()] == [True]  # The host that gains the line.


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": f"{SHARED}- Use Codex.\n", "CLAUDE.md": f"{SHARED}- Use Claude Code.\n"},
        {"AGENTS.md": SHARED, "CLAUDE.md": LONGER.replace("\n", "\r\n")},
        {"AGENTS.md": LONGER, "CLAUDE.md": "# Rules\n"},
        {"AGENTS.md": SHARED, "CLAUDE.md": LONGER, ".gitignore": "CLAUDE.md\n"},
        {"AGENTS.md": f"{SHARED}\n{prose(60)}", "CLAUDE.md": f"{SHARED}\n{prose(90)}"}
        | {"a/AGENTS.md": "x" * (32_768 - len(f"{SHARED}\n{prose(60)}") - 5) + "\nEnd\n"},
    ],
    ids=["a line differs", "line ends", "a stub", "a private file", "a budget would cut"],
)
def test_other_twins_are_left_alone(repo, files):
    repo.add(files)

    assert repo.fix().diff == ""


REPAIRS = {
    "a colon": (skill("cut-video", "Use when: cutting"), skill("cut-video", '"Use when: cutting"')),
    "quotes inside": (
        skill("cut-video", """Say: "it's cut" """),
        skill("cut-video", """'Say: "it''s cut"'"""),
    ),
    "a backtick": (skill("cut-video", "`cut` it"), skill("cut-video", '"`cut` it"')),
    "CRLF": (
        skill("cut-video", "Use when: x").replace("\n", "\r\n"),
        skill("cut-video", '"Use when: x"').replace("\n", "\r\n"),
    ),
    "a nested value, beside prose": (
        fenced("name: cut-video", "description: |", "  Note: a: b", "args:", "  - hint: [a] [b]"),
        fenced("name: cut-video", "description: |", "  Note: a: b", "args:", '  - hint: "[a] [b]"'),
    ),
    "a blank line first": (f"\n{SOUND}", SOUND),
    "spaces after a fence": (SOUND.replace("---\n", "--- \n"), SOUND),
    "the folder's name as a title": (skill("Cut Video", "Cuts video."), SOUND),
    "no name": (fenced("description: Cuts video."), SOUND),
}


@pytest.mark.parametrize("case", REPAIRS)
def test_front_matter_is_repaired_and_shown_as_tokens_added(repo, case):
    broken, repaired = REPAIRS[case]
    repo.write(SKILL, broken)
    before = audit(repo.root).total.tokens

    fix = repo.fix()

    assert repo.read(SKILL) == repaired
    (saving,) = [saving for saving in fix.savings if saving.host == "dsh"]
    assert saving.added_tokens == audit(repo.root).total.tokens - before > 0
    assert saving.saved_tokens == 0


def test_a_bom_that_one_host_refuses_is_removed(repo):
    repo.write(SKILL, f"\ufeff{SOUND}")

    assert [saving.host for saving in repo.fix().savings] == ["codex"]
    assert repo.read(SKILL) == SOUND


@pytest.mark.parametrize(
    "text",
    [
        "No front matter.\n",
        skill("Video Tools", "Cuts video."),
        fenced("name: cut-video"),
        fenced("name: cut-video", "description: One.", "description: Two."),
        fenced("name: cut-video", 'description: "Never closed'),
        fenced("name: cut-video", "description: Use when: x", "userInvocable: true"),
    ],
)
def test_front_matter_whose_intent_is_not_plain_stays_advice(repo, text):
    repo.write(SKILL, text)

    assert repo.fix().diff == ""


def test_of_many_repairs_only_the_one_that_would_shadow_a_working_skill_is_not_made(repo):
    others = {f".dsh/skills/{name}/SKILL.md": skill(name, "Use when: x") for name in "abde"}
    repo.add(others)
    repo.add({SKILL: SOUND, ".dsh/skills/cut-video/SKILL.md": skill("cut-video", "Use when: x")})

    assert [change.path for change in repo.fix().changes] == list(others)


def test_a_repair_beside_a_secret_is_omitted(repo):
    key = "ghp_" + "x7Kq2LmN9pR4sT6vW8yZ1bC3dF5gH0jKa2B4"
    repo.write(SKILL, fenced("name: cut-video", "description: Use when: x", f"token: {key}"))

    fix = repo.fix()

    assert (fix.diff, [item.path for item in fix.omitted]) == ("", [SKILL])
