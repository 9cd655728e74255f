"""The status line and the Stop hook: in the real clients' terminals, and with bad input."""

import json
import re
import subprocess
import sys

import pytest

from tests.rig.client_provider import Reply
from tests.rig.client_sessions import Stage
from tests.rig.client_terminal import Step, screens
from tests.rig.installed import REPOSITORY

COMMAND = [sys.executable, "-m", "context_doctor"]
_MANUAL = (REPOSITORY / "docs/live.md").read_text()
STATUS_LINE, HOOKS = map(json.loads, re.findall(r"```json\n(.*)", _MANUAL))  # As users paste them.


def run(*words, given, flags=()):
    argv = [sys.executable, *flags, *COMMAND[1:], *words]
    return subprocess.run(argv, input=given, capture_output=True, text=True, check=False)


def three_turns(full):
    return (
        Step("First answer", "One.", Reply("First answer", tokens=20_000)),
        Step("Context Doctor", "Two.", Reply("Second answer", tokens=full)),
        Step("Third answer", "Three.", Reply("Third answer", tokens=full)),
    )


def test_claude_code_shows_the_status_line_and_the_notice_to_the_user_only(stage):
    stage.write({"home/.claude/settings.json": HOOKS | STATUS_LINE})
    first, second, third = three_turns(300_000)

    shown = screens(
        stage,
        Step("Context: auto-compact at 367K"),
        first._replace(until="5% to auto-compact (20K/367K) · 20K resident"),
        second,
        Step("compact now · 82% to auto-compact (300K/367K)"),
        third,
    )

    assert "Context Doctor" not in shown[1]
    assert "Context Doctor: Compact now: run /compact" in shown[2]
    assert "Context Doctor" not in json.dumps([request["body"] for request in stage.requests()])


def test_codex_shows_the_notice_to_the_user_only(tmp_path):
    stage = Stage("codex", tmp_path.resolve() / "stage").write({"home/.codex/hooks.json": HOOKS})

    shown = screens(stage, Step("Ask Codex"), *three_turns(220_000))

    assert "Context Doctor: Compact now" in shown[2]
    assert shown[2].count("Context Doctor") == 1
    assert "Context Doctor" not in json.dumps([request["body"] for request in stage.requests()])


@pytest.mark.parametrize("given", ["", "[1]", '{"transcript_path": "/no/such/log", "cwd": 5}'])
def test_bad_input_never_fails_or_blocks_the_client(given):
    line, hook = run("statusline", given=given), run("guard", "--hook", given=given)

    assert (line.returncode, line.stdout.count("\n"), line.stderr) == (0, 1, "")
    assert (hook.returncode, hook.stdout, hook.stderr.count("\n")) == (0, "", 1)


def test_a_mistyped_hook_does_not_ask_the_client_to_go_on():
    assert run("guard", "--hook", "--treshold", "0.5", given="{}").returncode == 1


def test_the_status_line_loads_no_tokenizer_and_reads_both_ends_of_a_long_log(toured, log):
    log.write_bytes(log.read_bytes() * 12)
    given = json.dumps({"transcript_path": str(log), "cwd": str(toured.project)})

    done = run("statusline", given=given, flags=["-X", "importtime"])

    first, last = (f"{round(toured.requests()[n]['tokens'] / 1000)}K" for n in (0, -1))
    assert f"({last}/367K) · {first} resident" in done.stdout
    assert "splintr" not in done.stderr
