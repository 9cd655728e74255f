"""A rename never fails the check, and never hides a new fault."""

import pytest

from tests.check.verdicts import ALL_HOSTS, failing, numbered, team
from tests.rig.repository import OTHER, PARAGRAPH, prose, skill

STRICT = ["--base", "HEAD", "--budget", 1, "--fail-on", "low"]
TOKENS = ["ghp_" + "x7Kq2LmN9pR4sT6vW8yZ1bC3dF5gH0jK" + end for end in ("a2B4", "c9D1")]
FAULTY = f"{OTHER}\nRead [the guide](guide.md) first.\n\nThe token is {TOKENS[0]}\n"
LONGER = "packages/a-much-longer-name-than-before"
BROKEN = skill("cut", "Use when: cutting video")
SKILLS = ".agents/skills"

# The base, and the old and new path of each move.
RENAMES = {
    "a folder with faults": ({"AGENTS.md": PARAGRAPH, "a/AGENTS.md": FAULTY}, [("a", LONGER)]),
    "a folder that is cut": ({"a/AGENTS.md": numbered("Deep", 700)}, [("a", LONGER)]),
    "a folder that pushes out the root's file": (
        {"AGENTS.md": numbered("Root", 400), "a/AGENTS.md": numbered("Deep", 400)},
        [("a", LONGER)],
    ),
    "a folder with imports and skills": (
        {
            "a/AGENTS.md": "@docs/api.md\n",
            "a/docs/api.md": FAULTY,
            "a/.claude/skills/ship/SKILL.md": skill("ship"),
            f"a/{SKILLS}/ship/SKILL.md": skill("ship"),
        },
        [("a", LONGER)],
    ),
    "a folder with only settings": (
        {"a/.codex/config.toml": f'developer_instructions = "{OTHER.strip()}"\n'},
        [("a", LONGER)],
    ),
    "two folders swapped": (
        {"a/AGENTS.md": FAULTY, "b/AGENTS.md": prose(300)},
        [("a", "c"), ("b", "a"), ("c", "b")],
    ),
    "two folders with identical subfolders": (
        {
            "a/AGENTS.md": PARAGRAPH,
            "b/AGENTS.md": prose(300),
            "a/s/AGENTS.md": OTHER,
            "b/s/AGENTS.md": OTHER,
        },
        [("a", "z"), ("b", "y")],
    ),
    "a file to another name": ({**team("dsh"), "AGENTS.md": FAULTY}, [("AGENTS.md", "CLAUDE.md")]),
    "a file to another folder": (
        {"a/AGENTS.md": FAULTY, "b/main.py": ""},
        [("a/AGENTS.md", "b/AGENTS.md")],
    ),
    "a rule that then loads first": (
        {**team("claude"), ".claude/rules/m.md": OTHER, ".claude/rules/z.md": FAULTY},
        [(".claude/rules/z.md", ".claude/rules/a-longer-name.md")],
    ),
    "a folder whose skill has instructions": (
        {f"a/{SKILLS}/ship/SKILL.md": skill("ship"), f"a/{SKILLS}/ship/AGENTS.md": FAULTY},
        [("a", LONGER)],
    ),
    "a broken skill": ({f"{SKILLS}/cut/SKILL.md": BROKEN}, [(f"{SKILLS}/cut", f"{SKILLS}/trim")]),
    "one of two skills with one description": (
        {f".claude/skills/{name}/SKILL.md": skill(name) for name in "mz"},
        [(".claude/skills/z", ".claude/skills/a-longer-name")],
    ),
}


@pytest.mark.parametrize(("base", "moves"), RENAMES.values(), ids=RENAMES)
def test_a_rename_passes(repo, check, base, moves):
    repo.commit({**ALL_HOSTS, **base})
    for old, new in moves:
        repo.path(new).parent.mkdir(exist_ok=True)
        repo.path(old).rename(repo.path(new))

    verdict = check(*STRICT)
    repo.git("add", "--all")

    assert check(*STRICT, "--staged") == verdict
    assert (failing(verdict), [r for r in verdict["requests"] if r["fails"]]) == ([], [])
    assert not check(*STRICT[2:])["passed"]


def test_a_renamed_and_edited_folder_is_compared_with_what_it_was(repo, check):
    repo.commit({"a/AGENTS.md": FAULTY + prose(300)})
    repo.path("a").rename(repo.path("b"))  # Git has not been told.

    repo.write("b/AGENTS.md", FAULTY + prose(270))
    assert check(*STRICT)["passed"]
    repo.write("b/AGENTS.md", FAULTY + prose(330))
    (grown,) = [request for request in check(*STRICT)["requests"] if request["fails"]]
    assert (grown["directory"], grown["renamedFrom"]) == ("b", "a")
    assert 0 < grown["change"] < 100


@pytest.mark.parametrize("move", [("a", "b/a"), ("a/AGENTS.md", "b/AGENTS.md")])
def test_a_move_that_adds_one_file_to_another_is_growth(repo, check, move):
    repo.commit({"a/AGENTS.md": prose(300), "b/CLAUDE.md": PARAGRAPH})
    repo.git("mv", *move)

    assert not check(*STRICT)["passed"]


def test_a_skill_behind_a_linked_folder_can_be_renamed(repo, check):
    repo.link(".claude/skills", f"../{SKILLS}")
    repo.commit({**ALL_HOSTS, f"{SKILLS}/ship/SKILL.md": skill("ship")})
    repo.git("mv", f"{SKILLS}/ship", f"{SKILLS}/ship-a-new-release")

    assert check(*STRICT)["passed"]


def test_a_copy_is_not_a_rename(repo, check):
    repo.commit({"a/AGENTS.md": FAULTY})
    repo.write("b/AGENTS.md", FAULTY)

    assert failing(check("--base", "HEAD")) == [("secret", "b/AGENTS.md", 5)]


def test_a_deleted_file_does_not_excuse_another_of_the_same_name(repo, check):
    repo.commit({f"{SKILLS}/cut/SKILL.md": BROKEN})
    repo.git("rm", "-qr", SKILLS)
    repo.write(f"{SKILLS}/ship/SKILL.md", "Ships a release, and has no front matter.\n")

    assert failing(check("--base", "HEAD")) == [("broken-skill", f"{SKILLS}/ship/SKILL.md", 1)]


@pytest.mark.parametrize(
    ("name", "text", "old", "new"),
    [
        ("AGENTS.md", "The token is {}\n", *TOKENS),
        ("AGENTS.md", f"The tokens are {TOKENS[0]} {{}}\n", "and no other", TOKENS[1]),
        (f"{SKILLS}/a/SKILL.md", skill("a", "Logs in with {}"), *TOKENS),
        ("AGENTS.md", "Be brief.{}\n", "\U000e0041", "\U000e0042"),
    ],
)
def test_a_replaced_secret_or_hidden_text_is_new(repo, check, name, text, old, new):
    repo.commit({name: text.format(old)})
    repo.write(name, text.format(new))

    assert [path for _, path, _ in failing(check("--base", "HEAD"))] == [name]


def test_an_old_secret_stays_old_when_its_line_is_reworded_or_moved(repo, check):
    repo.commit({"AGENTS.md": FAULTY})
    repo.add({"AGENTS.md": OTHER, "CLAUDE.md": f"{PARAGRAPH}\nLog in with {TOKENS[0]}\n"})

    assert check("--base", "HEAD")["passed"]


def test_a_size_finding_stays_old_when_another_file_becomes_the_largest(repo, check):
    repo.commit({"AGENTS.md": numbered("Root", 200), "CLAUDE.md": numbered("Other", 150)})
    repo.write("AGENTS.md", numbered("Root", 100))

    verdict = check(*STRICT)

    assert verdict["passed"]
    assert "instructions-size" in [finding["rule"] for finding in verdict["findings"]]
