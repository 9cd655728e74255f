"""The commands that read Codex's and Claude Code's logs, and the gauges that run inside them."""

import json
import os
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.rig.client_sessions import Stage
from tests.robustness import client_logs
from tests.robustness.conftest import run
from tests.robustness.fuzzing import CLIENT_TARGETS, ClientFuzzer, call
from tests.robustness.test_limits import CAPPED, MIB, letters
from tests.robustness.test_read_only import trace

ALL_LIMITS = os.environ.get("ALL_LIMITS")
LIVE = ("statusline", "guard --hook")
READING = ("--session latest --detail developer", "guard", "history --detail developer")


class Copy(NamedTuple):
    """A played session whose logs are in this test's home."""

    stage: Stage
    log: Path
    given: bytes

    def words(self, command):
        return command if command in LIVE else f"{command} {self.stage.project}"


@pytest.fixture(scope="module")
def stages(tmp_path_factory):
    return {c: client_logs.play(c, tmp_path_factory.mktemp(c)) for c in client_logs.CLIENTS}


@pytest.fixture(params=client_logs.CLIENTS)
def copy(request, stages, workspace):
    stage = stages[request.param]
    log = client_logs.copy_home(stage, workspace.home)[0]
    return Copy(stage, log, client_logs.client_input(stage, log))


@pytest.mark.parametrize("target", CLIENT_TARGETS)
def test_damaged_input_gives_a_result_or_a_refusal(workspace, stages, target):
    fuzzer = ClientFuzzer(workspace, target, stages[CLIENT_TARGETS[target]])

    assert sum(fuzzer.attempt(seed) for seed in range(20))


def test_no_output_shows_a_secret_or_the_conversations_text(copy):
    commands = [*READING, "audit --detail developer", "history --host all"]
    forms = ("text", "markdown", "json", "html")
    lines = [f"{copy.words(words)} --format {form}" for words, form in product(commands, forms)]
    shown = ""
    for line, lang in product([*lines, *LIVE], ("en", "zh")):
        status, out, err = call([*line.split(), "--lang", lang], copy.given)
        assert (status < 2, bool(out), err) == (True, True, ""), line
        shown += out.lower()

    planted = client_logs.MARK[:6].lower(), "marmalade"
    assert all(word in copy.log.read_text().lower() for word in planted)
    assert [line for line in shown.splitlines() if any(word in line for word in planted)] == []
    assert all(f"seq {n}" in shown for n in (600, 700, 800, 900))  # The commands were listed.


def test_nothing_is_written_or_started_and_no_socket_is_opened(copy, workspace):
    for command in (*READING, *LIVE):
        assert trace(workspace, copy.words(command), input=copy.given) == ([], [], []), command


def test_torn_unknown_and_huge_records_are_named_and_the_rest_counts(copy, workspace):
    def figures():
        commands = ("guard --threshold 0.9", "history", "--session latest")
        words = (f"{copy.words(command)} --format json" for command in commands)
        done = [run(workspace, each, before=CAPPED).stdout.decode() for each in words]
        guard, history, audit = map(json.loads, done)
        return (guard["usedTokens"], history["billed"], audit["injected"]), done

    whole, _ = figures()
    lines = copy.log.read_bytes().splitlines(keepends=True)
    huge = b'{"type":"note","text":"' + b"a" * (33 * MIB) + b'"}\n'
    lines[3:3] = [lines[3][:40] + b"\n", b'{"type":[]}\n', huge]
    copy.log.write_bytes(b"".join(lines) + lines[-1][:30])

    damaged, outputs = figures()

    assert damaged == whole
    causes = "line 4: not valid JSON", "line 5: a record of an unknown form", "line 6: over 32 MiB"
    assert all(cause in output for cause, output in product(causes, outputs))
    assert b"Compact now" in run(workspace, LIVE[1], before=CAPPED, input=copy.given).stdout


@pytest.mark.parametrize("words", ["marmalade", "seq 900"][: 2 if ALL_LIMITS else 1])
def test_long_messages_and_commands_fit_in_memory(copy, workspace, words):
    lines = copy.log.read_text().splitlines(keepends=True)
    text = letters(31 * MIB if ALL_LIMITS else MIB // 4)
    long = [n for n, line in enumerate(lines) if words in line and '"api-request' not in line][-3:]
    for n in long:
        lines[n] = lines[n].replace(words, text, 1)
    copy.log.write_text("".join(lines))

    for command in (*READING, *LIVE) if ALL_LIMITS else ["guard"]:
        done = run(workspace, copy.words(command), before=CAPPED, input=copy.given)

        assert (done.returncode < 2, bool(done.stdout), done.stderr) == (True, True, b""), command


def test_the_gauges_wait_for_no_pipe_and_need_no_working_directory(copy, workspace, monkeypatch):
    gone = workspace.home / "gone"
    gone.mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert "Compact now" in call(LIVE[1].split(), copy.given)[1]
    assert "compact now" in call(["statusline"], copy.given)[1]

    monkeypatch.chdir(workspace.root)
    for path in (workspace.path("~/.claude/settings.json"), workspace.path("~/.codex/config.toml")):
        path.parent.mkdir(exist_ok=True)
        path.unlink(missing_ok=True)
        os.mkfifo(path)
    assert [run(workspace, words, input=copy.given).returncode for words in LIVE] == [0, 0]

    copy.log.unlink()
    os.mkfifo(copy.log)
    assert [run(workspace, words, input=copy.given).returncode for words in LIVE] == [0, 0]


@pytest.mark.parametrize("words", LIVE)
def test_input_with_a_bom_or_half_an_emoji_gives_the_same_output(copy, words):
    odd = b"\xef\xbb\xbf" + copy.given.replace(b"marmalade", b"\\ud83d \xff") + b"\r\n"

    assert call(words.split(), odd) == call(words.split(), copy.given)


@pytest.mark.parametrize("words", LIVE)
def test_input_over_the_limit_is_named(words):
    at, over = (b'{"transcript_path": ""}'.ljust(32 * MIB + n) for n in (0, 1))

    assert "context-doctor:" not in str(call(words.split(), at))
    status, out, err = call(words.split(), over)
    assert (status, "over the limit of 32 MiB" in out + err) == (0, True)


def test_a_mistyped_status_line_says_so_in_its_line():
    status, out, _ = call(["statusline", "--treshold", "0.5"])

    assert (status, out.count("\n"), "--help" in out) == (0, 1, True)


def test_a_hook_that_cannot_write_does_not_ask_the_client_to_go_on(copy, workspace):
    with open("/dev/full", "w") as full:
        assert run(workspace, LIVE[1], input=copy.given, stdout=full).returncode == 1
