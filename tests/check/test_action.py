"""The GitHub action, on a checkout as GitHub makes it for a pull request."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from threading import Thread

import pytest
from ruamel.yaml import YAML

from tests.check.github import ACTION, BOT, PROJECT, Api, Job
from tests.rig.installed import RIG
from tests.rig.repository import OTHER, PARAGRAPH, git, prose

UPLOAD = "github/codeql-action/upload-sarif@v4"


@pytest.fixture
def api():
    with Api() as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def push(repo, api):
    """Commits to the pull request, and runs the action on a shallow clone of its merge commit."""
    repo.commit({"AGENTS.md": PARAGRAPH, "context-doctor.toml": "budget = 300\n"})
    repo.git("branch", "topic")
    repo.commit({"later/AGENTS.md": "Added to main after the branch left it.\n"})

    def run(files, **inputs):
        repo.git("checkout", "-q", "topic")
        repo.commit(files)
        repo.git("checkout", "-q", "--detach", "main")
        repo.git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
        repo.git("update-ref", "refs/pull/7/merge", "HEAD")
        workspace = Path(tempfile.mkdtemp(dir=repo.home))
        git(workspace, "init", "-q")
        git(workspace, "remote", "add", "origin", repo.root.as_uri())
        git(workspace, "fetch", "-q", "--depth=1", "origin", "refs/pull/7/merge")
        git(workspace, "checkout", "-q", "FETCH_HEAD")
        return Job(workspace, api, **inputs)

    return run


def test_one_comment_follows_the_pull_request(push, api):
    job = push({"main.go": "package main\n", "json.py": "raise SystemExit(9)\n"})
    assert (job.status, api.comments) == (0, []), job.log
    assert "No request changes in size." in job.summary.read_text()
    for _ in range(100):
        api.add("Another tool's comment.", BOT)

    job = push({"AGENTS.md": PARAGRAPH + OTHER})
    ours = api.comments[100]
    assert (job.status, UPLOAD in job.used) == (0, False)
    assert "passed" in ours["body"]
    assert "| +13 | AGENTS.md | edited |" in ours["body"]
    assert "later/AGENTS.md" not in ours["body"]
    api.comments[0].update(body=ours["body"], user={"login": "visitor", "type": "User"})

    job = push({"AGENTS.md": prose(600)}, sarif="true")
    assert (job.status, job.values["steps.check.outputs.passed"]) == (1, "false")
    assert "grew past the budget of 300" in ours["body"]
    (run,) = json.loads(Path(job.used[UPLOAD]["sarif_file"]).read_text())["runs"]
    assert run["results"][0]["ruleId"] == "over-budget"

    job = push({"context-doctor.toml": "budget = "}, sarif="true")
    assert (job.status, UPLOAD in job.used) == (2, False)
    assert "not valid TOML" in ours["body"]
    assert api.writes == ["POST", "PATCH", "PATCH"]


def test_a_token_that_cannot_comment_leaves_the_verdict_as_it_is(push, api):
    api.read_only = True

    job = push({"AGENTS.md": prose(600)}, args="--budget 9000 --host codex --lang zh")

    assert job.status == 0
    assert "::warning::The comment was not written" in job.log
    assert "已在 Codex 上检查" in job.summary.read_text()


def test_actionlint_accepts_the_documented_workflow_and_the_steps(tmp_path):
    path = os.pathsep.join([str(RIG / "actionlint" / "bin"), os.environ["PATH"]])
    actionlint, shellcheck = (shutil.which(it, path=path) for it in ("actionlint", "shellcheck"))
    assert None not in (actionlint, shellcheck), "install both: see CONTRIBUTING.md"
    manual = (PROJECT / "docs" / "check.md").read_text()
    workflow = re.search(r"```yaml\n(name: Context\n.*?)```", manual, re.DOTALL)[1]
    folder = tmp_path / ".github" / "workflows"
    folder.mkdir(parents=True)
    (tmp_path / ".git").mkdir()
    (tmp_path / "action.yml").write_bytes((PROJECT / "action.yml").read_bytes())
    (folder / "documented.yml").write_text(workflow.replace("OWNER/context-doctor@REV", "./"))
    # actionlint reads only the metadata of a composite action, so its steps become a job.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    YAML().dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}}, folder / "a.yml")

    argv = [actionlint, "-shellcheck", shellcheck]
    done = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True)

    assert (done.returncode, done.stdout) == (0, "")
