"""A few seeded rounds of each fuzz target, and each fault that longer runs have found."""

import io
import json

import pytest

from context_doctor.engine.server import serve
from tests.history.logs import Diary
from tests.rig.plugin import request_line
from tests.robustness.fuzzing import TARGETS, Fuzzer

PATCH, CODEX = "~/.dsh/cordis.patch.yml", "~/.codex/config.toml"
SKILL = ".claude/skills/deploy/SKILL.md"
SNAPSHOT = {"logVersion": 4, "model": "deepseek-flash", "system": [], "tools": []}


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_input_gives_a_result_or_a_refusal(workspace, monkeypatch, target):
    monkeypatch.chdir(workspace.root)
    fuzzer = Fuzzer(workspace, target)

    assert sum(fuzzer.attempt(seed) for seed in range(20))


def block(kind, **source):
    return {"blocks": [{"text": "x", "source": {"kind": kind, **source}}]}


@pytest.mark.parametrize(
    ("params", "snapshot"),
    [
        ({"lang": "\ud800"}, {}),
        ({"arguments": {"detail": "\ud800"}}, {}),
        ({}, {"cwd": "\0"}),
        ({}, {"tools": [{"name": "read", "description": ""}]}),
        ({}, {"tools": [{"name": [], "description": "", "parameters": {}}]}),
        ({}, block("agent-instructions", changes=True)),
        ({}, block("agent-instructions", changes=[{"action": "set", "path": 1}])),
        ({}, block("skill-catalog", entries=[1])),
        ({}, block(None)),
    ],
)
def test_the_engine_refuses_a_request_of_the_wrong_shape(workspace, params, snapshot):
    root, replies = str(workspace.root), io.BytesIO()
    params = {"directory": root, "snapshot": {**SNAPSHOT, "cwd": root, **snapshot}, **params}

    serve(io.BytesIO(request_line("audit", params)), replies)

    assert json.loads(replies.getvalue())["error"]["kind"] == "input"


@pytest.mark.parametrize(
    ("words", "name", "text", "status"),
    [
        ("--tools git.json", "git.json", '{"tools": [], "\\ud800": 1}', 0),
        ("audit", PATCH, "%YAML 1.5\n---\n- id: !!js a\n", 0),
        ("audit", PATCH, f"- id: 0x{'f' * 9_000}", 2),
        ("check", "context-doctor.toml", f"budget = 0x{'f' * 9_000}", 2),
        ("check", "context-doctor.toml", f"budgets.api = 0x{'f' * 9_000}", 2),
        ("guard", PATCH, "- {id: compaction-basic, config: {thresholdRatio: .nan}}", 2),
        ("--host codex", CODEX, 'model_instructions_file = "\\u0000"', 0),
        ("--host codex", CODEX, 'skills.config = [{path = "\\u0000"}]', 0),
        ("--host claude", SKILL, f"---\ndescription: 0x{'f' * 9_000}\n---\n", 0),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_odd_value_gives_no_traceback(furnished, cli, words, name, text, status):
    furnished.write(name, text)

    assert cli(*words.split()).status == status


@pytest.mark.parametrize(
    ("window", "billed", "verdict"),
    [(10**400, 900, "Not known yet"), (500_000, 10**400, "No need to compact yet")],
    ids=["window", "bill"],
)
def test_a_count_that_no_float_can_hold_is_not_used(workspace, cli, window, billed, verdict):
    context = {"provider": "deepseek-official", "model": "deepseek-flash", "contextWindow": window}
    Diary(workspace).add("request/context", context).reply(miss=billed).save()

    outcome = cli("guard", workspace.root)

    assert (outcome.status, outcome.out.partition("\n")[0]) == (0, verdict)
