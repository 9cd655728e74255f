"""Files, order, skills, bytes and tokens equal what the real DSH sends."""

import json
import os

import pytest

import context_doctor
from tests.audit.compare import expected, first_request_total, reported
from tests.audit.workspaces import generate
from tests.rig import tricky
from tests.rig.dsh_oracle import figures, record
from tests.rig.installed import LINES, dsh_command

# The last four reach escaped tags, a broken namesake, and budgets too small for the wrapper.
SEEDS = range(int(n)) if (n := os.environ.get("WORKSPACE_SEEDS")) else [0, 2, 14, 16, 24, 97]


@pytest.mark.parametrize("case", tricky.CASES)
def test_a_tricky_workspace_gets_the_hosts_recorded_answer(case, home, monkeypatch):
    cwd = tricky.write_case(case, home.parent)
    monkeypatch.setenv("HOME", str(own_home := home.parent / case / "home"))

    report = context_doctor.audit(cwd, profile="headless")

    assert reported(report, own_home) == expected(tricky.EXPECTED[case])


def test_each_corpus_directory_gets_the_hosts_recorded_answer(corpus, corpus_repo, home):
    cases = json.loads((corpus / "expected.json").read_text("utf-8"))["cases"]

    ours = [context_doctor.audit(corpus_repo(case["repo"]) / case["cwd"]) for case in cases]

    assert len(cases) == 24
    assert [reported(report, home) for report in ours] == [expected(case) for case in cases]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_workspace_is_predicted_and_observed_as_the_host_sends_it(
    seed, workspace, monkeypatch
):
    dsh = dsh_command(LINES[seed % 3 == 2])
    monkeypatch.setenv("PATH", f"{dsh.parent}{os.pathsep}{os.environ['PATH']}")
    cwd = generate(workspace, seed)
    predicted = context_doctor.audit(cwd, profile="headless")

    run = record(cwd, home=workspace.home, dsh=dsh)
    observed = context_doctor.audit(cwd, session=run.session_log)

    assert reported(predicted, workspace.home) == expected(figures(run))
    assert observed.injected.instructions == predicted.injected.instructions
    assert observed.injected.skills == predicted.injected.skills
    assert {(i.path, i.state) for i in observed.left_out} == {
        (i.path, i.state) for i in predicted.left_out
    }
    assert observed.total.tokens == first_request_total(run)
