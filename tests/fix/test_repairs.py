"""`fix` repairs front matter."""

import pytest

from context_doctor import audit, propose_fix
from tests.fix.conftest import apply_fix, track
from tests.rig.repository import skill

SKILL = ".agents/skills/cut-video/SKILL.md"
SOUND = skill("cut-video", "Cuts video.")


def fenced(*lines):
    return "\n".join(["---", *lines, "---", "", "The steps.", ""])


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
    track(repo, {SKILL: broken})
    before = audit(repo.root).total.tokens

    fix = apply_fix(repo)

    assert repo.read(SKILL) == repaired
    (saving,) = [saving for saving in fix.savings if saving.host == "dsh"]
    assert saving.added_tokens == audit(repo.root).total.tokens - before > 0
    assert saving.saved_tokens == 0


def test_a_bom_that_one_host_refuses_is_removed(repo):
    track(repo, {SKILL: f"\ufeff{SOUND}"})

    assert [saving.host for saving in apply_fix(repo).savings] == ["codex"]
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
    track(repo, {SKILL: text})

    fix = apply_fix(repo)

    assert (fix.diff, [item.path for item in fix.declined]) == ("", [SKILL])


def test_of_many_repairs_only_the_one_that_would_shadow_a_working_skill_is_not_made(repo):
    others = {f".dsh/skills/{name}/SKILL.md": skill(name, "Use when: x") for name in "abde"}
    track(repo, others)
    track(repo, {SKILL: SOUND, ".dsh/skills/cut-video/SKILL.md": skill("cut-video", "Use when: x")})

    assert [change.path for change in apply_fix(repo).changes] == list(others)


def test_a_repair_beside_a_secret_is_omitted(repo):
    key = "ghp_" + "x7Kq2LmN9pR4sT6vW8yZ1bC3dF5gH0jKa2B4"
    track(repo, {SKILL: fenced("name: cut-video", "description: Use when: x", f"token: {key}")})

    fix = apply_fix(repo)

    assert (fix.diff, [item.path for item in fix.omitted]) == ("", [SKILL])


def test_an_untracked_skill_is_not_repaired(repo):
    repo.write(SKILL, skill("cut-video", "Use when: cutting"))

    fix = apply_fix(repo)

    assert fix.diff == ""
    assert "does not track" in fix.declined[0].reason


def test_a_page_of_docs_among_the_skills_is_not_made_into_one(repo):
    track(repo, {".agents/skills/overview.md": fenced("description: Lists our skills.")})

    assert apply_fix(repo).diff == ""


@pytest.mark.parametrize(
    ("front", "reason"),
    [
        ("name: ship_it\ndescription: Ships.", "rename a skill"),
        ("name: Ship It\ndescription: Ships.", "rename a skill"),
        ("name: ship-it\ndescription: Ships.\nallowed-tools: [Read, Grep", "only the author"),
    ],
)
def test_a_repair_changes_no_name_in_use_and_no_type(workspace, front, reason):
    workspace.write("AGENTS.md", "Release with $ship_it, which was once Ship It.\n")
    workspace.write(".agents/skills/ship-it/SKILL.md", f"---\n{front}\n---\nThe steps.\n")

    fix = propose_fix(workspace.root)

    assert fix.diff == ""
    assert reason in fix.declined[0].reason


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".agents/skills/other/SKILL.md", skill("other", "Help.") + "Then call $My_Skill.\n"),
        (".codex/config.toml", '[[skills.config]]\nname = "My_Skill"\nenabled = false\n'),
    ],
)
def test_a_skill_that_a_body_or_a_config_names_is_not_renamed(repo, name, text):
    track(repo, {".agents/skills/my-skill/SKILL.md": skill("My_Skill", "Do it.")})
    assert propose_fix(repo.root).diff
    track(repo, {name: text})

    assert propose_fix(repo.root).diff == ""
