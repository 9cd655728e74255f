"""`--staged`, and the hook under the real pre-commit, started by the real git."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.check.verdicts import sizes
from tests.rig.installed import REPOSITORY
from tests.rig.repository import OTHER, PARAGRAPH, git, prose

OVER = "past the budget of 200 tokens"


@pytest.fixture
def hooked(repo, tmp_path):
    """Installs the real manifest. Only pre-commit's own `pip install` is left out."""
    hooks = tmp_path / "hooks"
    git(tmp_path, "init", "-q", hooks)
    shutil.copy(REPOSITORY / ".pre-commit-hooks.yaml", hooks)
    git(hooks, "add", "--all")
    git(hooks, "commit", "-qm", "Hooks")
    git(tmp_path, "init", "-q", "--bare", "remote")
    repo.git("remote", "add", "origin", tmp_path / "remote")
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    env = {**os.environ, "PATH": path, "PRE_COMMIT_HOME": str(tmp_path / "cache")}

    def run(*words):
        author = ["-c", "user.name=T", "-c", "user.email=t@example.invalid"]
        done = subprocess.run(
            ["git", *author, *words], cwd=repo.root, env=env, capture_output=True, text=True
        )
        return done.returncode, done.stdout + done.stderr

    def install(stage, base):
        args = ["--budget", "200", "--base", base]
        hook = {"id": "context-doctor", "language": "system", "args": args}
        source = {"repo": str(hooks), "rev": git(hooks, "rev-parse", "HEAD"), "hooks": [hook]}
        repo.write(".pre-commit-config.yaml", json.dumps({"repos": [source]}))
        repo.git("add", ".pre-commit-config.yaml")
        subprocess.run(["pre-commit", "install", "-t", stage], cwd=repo.root, env=env, check=True)
        return run

    return install


def refused(outcome):
    return outcome[0] != 0 and OVER in outcome[1]


def accepted(outcome):
    return outcome[0] == 0 and "Passed" in outcome[1]


def test_the_hook_judges_what_is_being_committed(repo, hooked):
    run = hooked("pre-commit", "HEAD")
    repo.add({"AGENTS.md": prose(300), "CLAUDE.local.md": prose(300)})

    repo.git("add", "AGENTS.md")
    assert refused(run("commit", "-m."))  # The first commit.
    repo.write("AGENTS.md", PARAGRAPH)
    assert accepted(run("commit", "-am."))  # The index on disk still holds the large file.
    repo.write("AGENTS.md", prose(300))
    assert refused(run("commit", "-m.", "AGENTS.md"))


def test_the_hook_judges_what_is_being_pushed(repo, hooked):
    run = hooked("pre-push", "HEAD")
    repo.commit({"AGENTS.md": prose(300)})
    repo.commit({"notes.txt": "The last commit is harmless.\n"})

    assert refused(run("push", "origin", "main"))  # The remote is empty.
    run("push", "--no-verify", "origin", "main")
    repo.git("switch", "-qc", "topic")
    repo.commit({"AGENTS.md": prose(330)})
    repo.commit({"notes.txt": "So is this one.\n"})
    assert refused(run("push", "origin", "topic"))
    repo.git("switch", "-q", "main")
    assert refused(run("push", "origin", "topic"))  # It is not checked out.
    repo.commit({"notes.txt": "Over the budget, but no larger.\n"})
    repo.write("api/AGENTS.md", prose(300))
    repo.git("add", "api")
    assert accepted(run("push", "origin", "main"))


def test_merging_the_base_branch_brings_nothing_new(repo, hooked, check):
    run = hooked("pre-merge-commit", "main")
    repo.commit({"AGENTS.md": PARAGRAPH})
    repo.git("branch", "topic")
    repo.commit({"AGENTS.md": prose(300)})
    repo.git("switch", "-q", "topic")
    repo.commit({"notes.txt": "Work.\n"})

    repo.git("merge", "--no-commit", "main")
    assert check("--staged", "--base", "main", "--budget", 200)["passed"]
    repo.git("merge", "--abort")
    assert accepted(run("merge", "--no-edit", "main"))


@pytest.mark.parametrize("base", ["HEAD", "main", "HEAD~2"])
def test_a_push_is_never_compared_with_itself(repo, check, monkeypatch, base):
    for words in (30, 300, 300):
        repo.commit({"AGENTS.md": prose(words)})
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", repo.git("rev-parse", "HEAD~2"))
    monkeypatch.setenv("PRE_COMMIT_TO_REF", repo.git("rev-parse", "HEAD"))

    assert not check("--staged", "--base", base, "--budget", 200)["passed"]


@pytest.mark.parametrize("words", [["HEAD"], ["main"], ["HEAD", "--staged"]])
def test_before_the_first_commit_the_base_is_empty(repo, check, words):
    repo.write("AGENTS.md", PARAGRAPH)
    repo.git("add", "--all")

    verdict = check("--base", *words)

    assert verdict["base"]["commit"] is None
    assert verdict["requests"][0]["change"] == verdict["requests"][0]["tokens"] > 0


def test_before_the_first_commit_an_unknown_base_is_still_an_error(repo, cli):
    assert "names no commit" in cli("check", repo.root, "--base", "mian").err


def test_only_staged_content_counts(repo, check):
    repo.commit({"AGENTS.md": PARAGRAPH, "a/AGENTS.md": OTHER})
    committed = check()
    repo.add({"AGENTS.md": prose(300), "CLAUDE.local.md": OTHER, "b/AGENTS.md": OTHER})
    repo.write("context-doctor.toml", "budget = 1\n")
    repo.git("add", "--intent-to-add", "b")
    repo.path("a/AGENTS.md").unlink()

    assert check("--staged") == committed
    repo.git("add", "--all")
    assert check("--staged") == check() != committed


def test_the_index_of_another_repositorys_hook_is_not_read(repo, check, monkeypatch):
    repo.commit({"AGENTS.md": PARAGRAPH})
    monkeypatch.setenv("GIT_INDEX_FILE", str(repo.home / "index"))

    assert sizes(check("--staged"))["."] > 0


def test_a_merge_conflict_in_the_index_is_named(repo, cli):
    repo.commit({"AGENTS.md": PARAGRAPH})
    blob = repo.git("rev-parse", ":AGENTS.md")
    git(repo.root, "update-index", "--index-info", stdin=f"100644 {blob} 2\tCLAUDE.md\n".encode())

    outcome = cli("check", repo.root, "--staged")

    assert outcome.status == 2
    assert "CLAUDE.md: it has a merge conflict" in outcome.err
