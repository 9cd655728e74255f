"""`check --base` shows what a change adds, and fails only on what is new."""

import shutil

import pytest

from tests.check.verdicts import failing
from tests.rig.repository import OTHER, PARAGRAPH, git, prose, skill

STALE = "Read [the guide](guide.md) first.\n"


def changes(verdict):
    return {request["directory"]: request["change"] for request in verdict["requests"]}


def test_the_change_is_the_difference_between_two_checks(repo, check):
    repo.commit({"AGENTS.md": PARAGRAPH, "gone/AGENTS.md": OTHER, "same/AGENTS.md": OTHER})
    before = {r["directory"]: r["tokens"] for r in check()["requests"]}
    repo.git("switch", "-qc", "topic")
    shutil.rmtree(repo.path("gone"))
    repo.commit({"new/AGENTS.md": prose(60)})
    after = {r["directory"]: r["tokens"] for r in check()["requests"]}

    assert changes(check("--base", "main")) == {
        ".": 0,
        "same": 0,
        "gone": after["."] - before["gone"],
        "new": after["new"] - before["."],
    }


def test_a_new_skill_adds_to_every_directory(repo, check):
    repo.commit({"AGENTS.md": PARAGRAPH, "a/AGENTS.md": OTHER})
    repo.write(".agents/skills/deploy/SKILL.md", skill("deploy"))

    added = changes(check("--base", "HEAD"))

    assert added["."] == added["a"] > 100


def test_a_directory_over_the_budget_fails_only_if_it_grew(repo, check):
    repo.commit({"AGENTS.md": prose(300)})
    gate = ["--base", "HEAD", "--budget", 100]

    assert check(*gate)["passed"]
    repo.write("AGENTS.md", prose(270))
    assert check(*gate)["passed"]
    repo.write("AGENTS.md", prose(303))
    assert not check(*gate)["passed"]


def test_an_old_finding_passes_on_another_line_and_in_a_new_directory(repo, check):
    repo.commit({"AGENTS.md": STALE})
    repo.add({"AGENTS.md": f"{PARAGRAPH}\n{STALE}\nSee [this](too.md).\n", "a/AGENTS.md": OTHER})

    verdict = check("--base", "HEAD", "--fail-on", "low")

    assert failing(verdict) == [("missing-reference", "AGENTS.md", 5)]
    assert [finding["new"] for finding in verdict["findings"]] == [True, False]


def test_a_fault_that_spreads_to_another_directory_is_new(repo, check):
    repo.commit({"AGENTS.md": "Root. " * 6_000, "a/AGENTS.md": "Deep. " * 6_000})
    assert check("--base", "HEAD")["passed"]

    repo.write("b/AGENTS.md", "More. " * 6_000)

    (cut,) = [finding for finding in check("--base", "HEAD")["findings"] if finding["fails"]]
    assert (cut["rule"], cut["path"], cut["directory"]) == ("instructions-cut", "AGENTS.md", "b")


def test_later_work_on_the_base_branch_plays_no_part(repo, check):
    repo.commit({"AGENTS.md": STALE + prose(300)})
    repo.git("branch", "topic")
    repo.commit({"AGENTS.md": PARAGRAPH})
    repo.git("switch", "-q", "topic")

    verdict = check("--base", "main", "--fail-on", "low", "--budget", 100)

    assert verdict["passed"]
    assert verdict["base"] == {"ref": "main", "commit": repo.git("rev-parse", "topic")}


def test_links_at_the_base_are_followed_within_the_base(repo, check):
    repo.link(".agents/skills", "../skills")
    repo.commit({"skills/deploy/SKILL.md": skill("deploy")})
    repo.write("skills/deploy/SKILL.md", skill("deploy", "Deploys."))

    assert -10 < changes(check("--base", "HEAD"))["."] < 0


def test_a_linked_worktree_is_checked_as_itself(repo, check, tmp_path, monkeypatch):
    repo.commit({"AGENTS.md": PARAGRAPH})
    repo.git("worktree", "add", "-q", tmp_path / "tree")
    (tmp_path / "tree" / "AGENTS.md").write_text(PARAGRAPH + OTHER)
    monkeypatch.setenv("GIT_DIR", str(repo.home))  # As a hook of another repository leaves it.

    assert changes(check("--base", "main", path=tmp_path / "tree"))["."] > 0


@pytest.mark.parametrize("ref", ["no-such-branch", "--all", "", "HEAD:AGENTS.md", "^HEAD"])
def test_an_unknown_ref_is_an_error(repo, cli, ref):
    repo.commit({"AGENTS.md": PARAGRAPH})

    outcome = cli("check", repo.root, f"--base={ref}")

    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err == f"context-doctor: --base {ref}: names no commit\n"


def test_a_base_without_git_is_an_error(workspace, cli):
    outcome = cli("check", workspace.root, "--base", "main")

    assert outcome.status == 2
    assert "is not a git repository" in outcome.err


@pytest.mark.parametrize("ref", ["origin/main", "HEAD~1"])
def test_a_shallow_clone_is_named_as_the_cause(repo, cli, tmp_path, ref):
    repo.commit({"AGENTS.md": PARAGRAPH})
    repo.git("switch", "-qc", "topic")
    repo.commit({"AGENTS.md": OTHER})
    git(tmp_path, "clone", "-q", "--depth=1", "--no-single-branch", repo.root.as_uri(), "clone")

    outcome = cli("check", tmp_path / "clone", "--base", ref)

    assert (outcome.status, outcome.out) == (2, "")
    assert "shallow clone; run `git fetch --unshallow`" in outcome.err


def test_a_partial_clone_is_not_filled_in_from_its_remote(repo, cli, tmp_path):
    repo.commit({"AGENTS.md": PARAGRAPH})
    repo.commit({"AGENTS.md": OTHER})
    repo.git("config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", repo.root.as_uri(), "clone")

    outcome = cli("check", tmp_path / "clone", "--base", "HEAD~1")

    assert outcome.status == 2
    assert "AGENTS.md: its content is missing from this clone" in outcome.err
