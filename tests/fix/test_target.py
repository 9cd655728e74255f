"""What `--target` chooses, where it stops, and that the real hosts confirm its promise."""

import json
from pathlib import Path

import pytest

from context_doctor import audit, propose_fix
from context_doctor.core.tokens import count
from context_doctor.edits.moves import content
from tests.fix.conftest import track
from tests.fix.move_hosts import halve
from tests.fix.move_projects import check_seed
from tests.fix.test_moves import FACTS, apply
from tests.rig.installed import LINES, dsh_command, unpack
from tests.rig.plugin import install_into
from tests.rig.repository import skill
from tests.rules.following import followed, real_tokens

ADVICE = "".join(f"- Prefer form {n} for a job of size {n}.\n" for n in range(60))
RULES = "".join(f"- Never run job {n} twice.\n" for n in range(30))
GUIDE = (
    f"# Guide\n\n## Style\n\n{ADVICE}\n## Mail\n\n{FACTS}\n## Jobs\n\n{RULES}\n"
    f"## Queues\n\n{FACTS}{FACTS}"
)


def moved(fix):
    return [move.section.partition("#")[2] for move in fix.moves]


def test_sections_are_classified_and_add_up_to_the_file():
    sections = content.price_sections(GUIDE, "deepseek")

    assert [s.kind for s in sections[1:]] == ["mixed", "reference", "rules", "reference"]
    assert sum(s.tokens for s in sections) == count(GUIDE, "deepseek")


@pytest.mark.parametrize(
    ("target", "sections"),
    [("0%", []), ("9k", []), ("20%", ["Queues"]), ("60%", ["Queues", "Mail", "Style"])],
)
def test_reference_goes_before_mixed_and_it_stops_at_the_target(repo, target, sections):
    track(repo, {"AGENTS.md": GUIDE})

    fix = propose_fix(repo.root, target=target)

    assert (moved(fix), fix.target.reached, fix.target.blockers) == (sections, True, [])
    assert fix.target.before - fix.target.after == sum(move.saved_tokens for move in fix.moves)
    assert propose_fix(repo.root, move=[move.section for move in fix.moves]).diff == fix.diff


def test_a_file_that_the_budget_still_drops_is_named_as_what_blocks_the_rest(repo):
    track(repo, {"AGENTS.md": f"## Jobs\n\n{RULES * 100}", "CLAUDE.md": "Read AGENTS.md.\n"})

    (blocker,) = propose_fix(repo.root, target="50%").target.blockers

    assert (blocker.name, "budget drops it" in blocker.reason) == ("AGENTS.md", True)


def test_text_under_a_later_tag_does_not_move_with_a_heading(repo):
    rest = f"</JOBS>\n\n<TESTS>\n{FACTS}</TESTS>\n\n"
    text = f"<JOBS>\n\n## Jobs\n\n{FACTS}\n- A fact.\n{rest}### Mail\n\n{FACTS}"
    track(repo, {"AGENTS.md": text, "CLAUDE.md": text})
    named = propose_fix(repo.root, move=["AGENTS.md#Jobs", "AGENTS.md#Mail"])

    fix = apply(repo, target="90%")

    assert (moved(fix), fix.diff) == (["Jobs", "Mail"], named.diff)
    assert f"(from the repo root).\n\n{rest}### Mail" in repo.read("CLAUDE.md")
    assert repo.read("agent-docs/jobs.md").endswith("- A fact.\n")


@pytest.mark.parametrize(
    ("subsections", "sections"),
    [
        (["Testing", "Releases", "Troubleshooting"], ["Testing", "Releases", "Troubleshooting"]),
        ([f"Queue {n}" for n in range(10)], ["Handbook"]),
    ],
)
def test_a_section_is_divided_by_occasion_but_not_into_many_small_files(
    repo, subsections, sections
):
    parts = "".join(f"### {name}\n\n{FACTS}\n" for name in subsections)
    track(repo, {"AGENTS.md": f"# Guide\n\n## Handbook\n\n{parts}"})

    assert sorted(moved(propose_fix(repo.root, target="100%"))) == sorted(sections)


def test_a_repeated_section_is_removed_before_anything_moves(repo):
    track(repo, {"AGENTS.md": f"## Mail\n\n{FACTS}\n" * 2})

    fix = apply(repo, target="30%")

    assert ([change.kind for change in fix.changes], fix.target.reached) == (["copy"], True)


def test_it_says_what_blocks_the_rest_and_hides_no_skill_without_history(repo, cli):
    skills = {f".agents/skills/s{n}/SKILL.md": skill(f"s{n}") for n in range(12)}
    track(repo, {"AGENTS.md": GUIDE, **skills})

    outcome = cli("fix", repo.root, "--target", "100")

    said = " ".join(outcome.err.split())
    assert "SKILL.md" not in outcome.out
    for words in ("Target not reached", "What is left is rules", "--hide SKILL", "--target 100 |"):
        assert words in said
    assert "read only when the model follows the pointer" in said


def test_it_lists_tools_to_deny_but_none_that_the_agent_needs(repo):
    settings = propose_fix(repo.root, target="50%", host="claude").settings

    assert [s.setting for s in settings] == [
        f'"permissions": {{"deny": ["{s.names[0]}"]}}' for s in settings
    ]
    assert len(settings) == 3
    assert {"Bash", "Read", "Edit"}.isdisjoint(name for s in settings for name in s.names)


def test_with_the_plugin_it_lists_tools_on_demand(repo):
    install_into(repo.home, dsh_command(LINES[-1]), "web")
    before = audit(repo.root).total.tokens

    (setting,) = propose_fix(repo.root, target="50%").settings
    Path(setting.file).write_text(setting.setting)

    assert "onDemand" in setting.setting
    assert before - audit(repo.root).total.tokens == setting.saves_tokens


def test_the_users_own_instructions_are_not_part_of_the_target(repo):
    track(repo, {"AGENTS.md": GUIDE})
    alone = propose_fix(repo.root, target="0%").target.before
    (repo.home / ".dsh").mkdir(exist_ok=True)
    (repo.home / ".dsh" / "AGENTS.md").write_text(RULES * 9)

    assert abs(propose_fix(repo.root, target="0%").target.before - alone) < 20


def test_a_chain_over_the_hosts_budget_is_made_to_fit_first(repo):
    track(repo, {"AGENTS.md": f"## Mail\n\n{FACTS * 30}\n## Jobs\n\n{RULES}"})

    assert propose_fix(repo.root, target="0%").diff == ""
    fix = propose_fix(repo.root, target="0%", host="codex")

    assert (moved(fix), fix.target.restored, fix.target.still_cut) == (["Mail"], ["AGENTS.md"], [])


def test_nothing_is_lost_in_random_repositories(repo):
    assert sum(check_seed(seed, repo.home / str(seed)) for seed in range(5)) > 20


def test_the_oracle_catches_a_move_that_takes_hard_rules_along(repo, monkeypatch):
    monkeypatch.setattr(content, "staying", lambda *_: {})

    with pytest.raises(AssertionError, match=r"item \d"):
        check_seed(1_000, repo.home / "project")  # A seed of its own, as sections are cached.


def test_the_root_file_reaches_the_model_again_in_a_public_repository(corpus, tmp_path, home):
    root = unpack("deer-flow", tmp_path.resolve())
    cwd = root / "backend/packages/harness/deerflow/agents/middlewares"

    before, after = halve(root, cwd, home, ["dsh"])

    assert set(after.paths) - set(before.paths) == {"AGENTS.md"}


def test_the_promise_holds_on_the_real_codex_and_claude_code(repo):
    track(repo, {"AGENTS.md": GUIDE, "CLAUDE.md": GUIDE})
    (repo.root / ".git").rename(repo.home / "git")  # Claude Code would send git's status too.
    (repo.root / ".git").mkdir()

    before, after = halve(repo.root, repo.root, repo.home, ["codex", "claude"])

    assert before.size - after.size > len(GUIDE) / 2


def test_the_audits_command_saves_what_the_audit_says(repo, cli):
    track(repo, {"AGENTS.md": GUIDE.replace("Mail", "Bob's `mail`"), "CLAUDE.md": "@AGENTS.md\n"})
    report = json.loads(cli(repo.root, "--profile", "headless", "--format", "json").out)
    (advice,) = [each for each in report["suggestions"] if each["rule"] == "instructions-size"]
    before = real_tokens(repo.root)

    with followed(advice):
        assert before - real_tokens(repo.root) == advice["savesTokens"] > 1_000
    assert (advice["severity"], len(advice["moves"])) == ("low", 3)


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": f"## Jobs\n\n{RULES * 12}\n## Mail\n\n{FACTS}"},
        {"AGENTS.md": f"<!-- context-doctor: ignore-file instructions-size -->\n{GUIDE}"},
        {"AGENTS.md": f"<!-- Generated by a tool -->\n{GUIDE}"},
        {"AGENTS.md": GUIDE, "context-doctor.toml": 'disable = ["instructions-size"]\n'},
    ],
)
def test_the_audit_is_silent_where_a_move_is_small_or_unwanted(repo, files):
    track(repo, files)

    assert "instructions-size" not in {each.rule for each in audit(repo.root).suggestions}


def test_the_audit_promises_nothing_for_a_file_that_fix_would_not_edit(repo):
    track(repo, {"api/AGENTS.md": "Be brief.\n"})
    repo.write("AGENTS.md", GUIDE)

    assert not any(each.moves for each in audit(repo.root).suggestions)
