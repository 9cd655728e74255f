import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from context_doctor import __version__
from context_doctor.engine import audit
from context_doctor.engine import server as engine
from context_doctor.hosts.dsh.plugin import bundle_directory
from tests.rig.encoder import count_tokens
from tests.rig.plugin import request_line, skill

SNAPSHOT = {"logVersion": 4, "model": "deepseek-flash", "system": ["Be brief."], "tools": []}


def serve(*lines):
    replies = io.BytesIO()
    engine.serve(io.BytesIO(b"\n".join(lines)), replies)
    return [json.loads(reply) for reply in replies.getvalue().splitlines()]


def audit_line(workspace, arguments=None, **snapshot):
    root = str(workspace.root)
    snapshot = {**SNAPSHOT, "cwd": root, **snapshot}
    return request_line("audit", {"directory": root, "arguments": arguments, "snapshot": snapshot})


def test_the_plugin_and_the_engine_have_one_version():
    manifest = json.loads(Path(bundle_directory(), "package.json").read_text("utf-8"))

    assert manifest["version"] == __version__


def test_the_command_answers_until_its_input_ends(workspace):
    argv = [sys.executable, "-I", "-m", "context_doctor", "engine"]
    lines = audit_line(workspace) + b"\r\n\n" + audit_line(workspace)

    done = subprocess.run(argv, input=lines, capture_output=True, check=True)

    reports = [json.loads(line)["result"]["report"] for line in done.stdout.splitlines()]
    assert [report["host"]["source"] for report in reports] == ["live", "live"]
    assert done.stderr == b""


@pytest.mark.parametrize(
    "line",
    [
        b"{",
        b"\xff\xfe\x00",
        b"null",
        b"[" * 200_000,
        b'{"id": ' + b"9" * 5_000 + b"}",
        b'{"id": "one"}',
        request_line("__init__", {}),
        request_line("audit", {}),
        request_line("audit", {"directory": "/", "snapshot": {"cwd": 1}}),
    ],
    ids=lambda line: repr(line[:12] + line[-20:]),
)
def test_a_malformed_line_is_refused_and_the_next_one_answered(workspace, line):
    refusal, answer = serve(line, audit_line(workspace))

    assert refusal["error"]["kind"] == "input"
    assert answer["result"]["report"]["cwd"] == str(workspace.root)


@given(st.binary().filter(lambda data: data.strip() and b"\n" not in data))
def test_any_line_gets_exactly_one_refusal(line):
    assert [reply["error"]["kind"] for reply in serve(line)] == ["input"]


def test_a_line_past_the_limit_is_refused_whole(workspace):
    refusal, answer = serve(b"x" * (engine.MAX_LINE_BYTES + 3_000_000), audit_line(workspace))

    assert refusal["error"]["message"] == "a request is over the limit of 33,554,432 bytes"
    assert "result" in answer


def test_a_plugin_of_another_version_is_told_the_engines():
    [reply] = serve(request_line("audit", {}, version="0.0.1"))

    assert reply == {"id": 1, "error": {"kind": "version", "message": __version__}}


def test_a_fault_in_a_method_quotes_nothing_and_stops_nothing(workspace, monkeypatch):
    monkeypatch.setattr(audit, "run", lambda params: {}["a secret"])

    replies = serve(audit_line(workspace), audit_line(workspace))

    assert [reply["error"] for reply in replies] == [
        {"kind": "internal", "message": "KeyError"}
    ] * 2


def test_a_fault_whose_traceback_cannot_be_printed_is_answered(workspace, monkeypatch):
    monkeypatch.setattr(audit, "run", lambda params: 1 / 0)
    monkeypatch.setattr("traceback.print_exc", workspace.path("gone").read_text)

    [reply] = serve(audit_line(workspace))

    assert reply["error"] == {"kind": "internal", "message": "ZeroDivisionError"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("all", "the arguments must be an object"),
        ({"path": "."}, "unknown argument 'path': choose from cwd, includeSkillBodies, "),
        ({"cwd": 7}, "cwd must be a directory's path"),
        ({"cwd": "a" * 5_000}, "at most 4,096 characters"),
        ({"cwd": "nowhere"}, "nowhere: No such file or directory"),
        ({"cwd": "AGENTS.md"}, "AGENTS.md: not a directory"),
        ({"cwd": "a\0b"}, "not a valid path"),
        ({"cwd": "~\0"}, "not a valid path"),
        ({"includeSkillBodies": "yes"}, "includeSkillBodies must be true or false"),
        ({"maxSkillBodies": -1}, "maxSkillBodies must be a whole number"),
        ({"maxSkillBodies": 1.5}, "maxSkillBodies must be a whole number"),
        ({"detail": "full"}, "detail must be summary or developer"),
    ],
)
def test_a_wrong_argument_is_named(workspace, arguments, message):
    workspace.write("AGENTS.md", "Be kind.\n")

    [reply] = serve(audit_line(workspace, arguments))

    assert reply["error"]["kind"] == "input"
    assert message in reply["error"]["message"]


def test_cwd_is_relative_to_the_session_and_null_means_the_default(workspace):
    nested = workspace.write("api/AGENTS.md", "Use REST.\n")

    [reply] = serve(audit_line(workspace, {"cwd": "api", "detail": None}))

    report = reply["result"]["report"]
    assert [file["path"] for file in report["injected"]["instructions"]["files"]] == [str(nested)]
    assert "receipt" not in report


def test_skill_bodies_are_counted_only_when_asked_for(workspace):
    for name in "abc":
        workspace.write(f".dsh/skills/{name}/SKILL.md", skill(name, f"Does {name}."))
    asked = [{"maxSkillBodies": 2}, {"includeSkillBodies": True, "maxSkillBodies": 2}]

    replies = serve(*(audit_line(workspace, arguments) for arguments in asked))

    without, capped = (reply["result"]["report"]["injected"]["skills"] for reply in replies)
    assert "bodies" not in without
    assert capped["bodies"]["count"] == 2


def test_the_total_for_another_vendors_model_is_not_exact(workspace):
    [reply] = serve(audit_line(workspace, model="qwen3-coder"))

    report = reply["result"]["report"]
    assert not report["total"]["exact"]
    assert "qwen3-coder" in report["unknown"][0]["what"]


def test_half_a_surrogate_pair_from_the_host_is_counted(workspace):
    [reply] = serve(audit_line(workspace, system=["Smile \ud83d"]))

    assert reply["result"]["report"]["injected"]["system"]["tokens"] == count_tokens("Smile \ud83d")


@pytest.mark.parametrize(("detail", "limit"), [("summary", 848), ("developer", 3_848)])
def test_the_text_stays_short_however_large_the_project(workspace, detail, limit):
    for n in range(300):
        description = "Use when: broken" if n % 3 else "一项很长的技能说明。" * 80
        workspace.write(f".dsh/skills/s{n}/SKILL.md", skill(f"s{n}", description))
    tools = [
        {"name": f"mcp__s{n % 40}__t{n}", "description": "Does a thing. " * 50, "parameters": {}}
        for n in range(500)
    ]

    [reply] = serve(audit_line(workspace, {"detail": detail}, tools=tools))

    assert limit / 2 < count_tokens(reply["result"]["text"]) <= limit  # The history adds 150.


def test_an_error_is_in_chinese_in_the_engine_and_the_terminal(workspace, cli):
    missing = str(workspace.root / "nowhere")

    [reply] = serve(
        request_line("audit", {"directory": "/", "arguments": {"cwd": missing}, "lang": "zh"})
    )

    assert reply["error"]["message"] == f"{missing}: 目录不存在"
    assert reply["error"]["message"] in cli(missing, "--lang", "zh").err


def test_a_long_command_is_given_whole_to_the_model_and_in_the_terminal(workspace, cli):
    heading = "Where each of the many parts of the shop is kept"
    rows = "".join(f"- `src/part{n}/` holds the code of part {n}.\n" for n in range(100))
    workspace.write("AGENTS.md", "".join(f"## {heading} {n}\n\n{rows}\n" for n in range(3)))

    [reply] = serve(audit_line(workspace, {}))

    [command] = (s["command"] for s in reply["result"]["report"]["suggestions"] if s["command"])
    assert command.count(heading) == 3
    assert command in reply["result"]["text"].splitlines()
    assert command in map(str.strip, cli(workspace.root).out.splitlines())
