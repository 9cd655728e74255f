"""`context-doctor guard`, on session logs."""

import json
import subprocess
import sys

import pytest

from context_doctor import advise_session, watch_session
from context_doctor.features.guard.view import view
from context_doctor.output.terminal import Screen, width
from context_doctor.output.text import render
from tests.guard.conversations import configure
from tests.guard.events import PROVIDER, Session


@pytest.fixture
def guard(cli, workspace):
    def run(session, *words, **header):
        log = session.save(workspace.root, **header)
        return cli("guard", workspace.root, "--session", log, *words)

    return run


@pytest.fixture
def advice(guard):
    return lambda *args, **header: json.loads(guard(*args, "--format", "json", **header).out)


def test_it_exits_with_1_and_says_why_when_it_is_time_to_compact(guard):
    outcome = guard(Session().turns(520_000, 550_000, 580_000))

    assert outcome.status == 1
    assert outcome.out.startswith("Compact now")
    sentences = " ".join(outcome.out.split())
    assert "DSH compacts by itself at 678,464 (68%)" in sentences
    assert "about 3 turns are left" in sentences


def test_it_exits_with_0_while_there_is_room(guard):
    outcome = guard(Session().turns(20_000), "--lang", "zh")

    assert (outcome.status, outcome.out.splitlines()[0]) == (0, "暂时无需压缩")


def test_the_json_has_the_fields_of_the_contract(advice):
    contract = {
        "compact": True,
        "reason": "threshold",
        "usedTokens": 300_005,
        "contextWindow": 1_000_000,
        "wallTokens": 744_000,
        "autoCompactTokens": 678_464,
        "limitTokens": 678_464,
        "turnsLeft": 3,
        "compactionHelps": True,
    }

    assert contract.items() <= advice(Session().turns(200_000, 300_000), "--threshold", 0.3).items()


def test_the_threshold_is_the_one_that_the_plugin_saved(guard, advice, workspace):
    def save(ratio):
        row = {"id": "context-doctor", "name": "dsh-context-doctor"}
        rows = [{"insert": [row | {"config": {"thresholdRatio": ratio}}]}]
        return workspace.write("~/.dsh/profiles/headless/cordis.patch.yml", json.dumps(rows))

    session = Session().turns(370_000)
    save(0.3)
    assert (guard(session).status, guard(session, "--threshold", 0.5).status) == (1, 0)

    settings = workspace.write(
        "~/.dsh/settings.yaml", "context-doctor:\r\n  thresholdRatio: 0.4\r\n"
    )
    assert advice(session, version=3)["thresholdRatio"] == 0.4
    settings.write_text("context-doctor: {thresholdRatio: 40}")
    assert f"{settings}: thresholdRatio must be" in advice(session, version=3)["explanation"]
    settings.unlink()

    watch = watch_session(workspace.root, session=session.save(workspace.root))
    assert next(watch).compact
    save(0.3).write_text("- {id: half an edit")
    Session().turns(370_000, 380_000).save(workspace.root)
    assert next(watch).threshold_ratio == 0.3
    save(0.5)
    assert not next(watch).compact

    for wrong in (80, 0, "0.3", True):
        file = save(wrong)
        assert advice(session)["thresholdRatio"] == 0.8
        assert f"{file}: thresholdRatio must be" in advice(session)["explanation"]


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("model", ["deepseek-flash", "accounts/gateway/models/" * 3])
def test_the_table_fits_a_terminal_of_60_columns(workspace, lang, model):
    session = Session()
    session.route(model, 1_000_000, 256_000)
    log = session.turns(520_000, 550_000).save(workspace.root)

    shown = render(view(advise_session(session=log, lang=lang), lang), Screen(60))

    assert max(map(width, shown.splitlines())) <= 60
    assert all(figure in shown for figure in ("550,005", "744,000", "1,000,000"))
    assert shown.count("…") == (model != "deepseek-flash")


def test_the_older_line_compacts_past_the_wall(advice):
    found = advice(Session().turns(600_000), version=3)

    assert (found["reason"], found["autoCompactTokens"]) == ("wall", 800_000)


def test_the_settings_are_those_of_the_sessions_profile_and_preset(advice, workspace):
    session = Session().turns(20_000)
    off = "- {id: compaction-basic, config: {auto: false}}"
    workspace.write("~/.dsh/profiles/headless/cordis.patch.yml", off)

    assert advice(session)["autoCompactTokens"] is None
    assert advice(session, "--profile", "sdk")["autoCompactTokens"] == 678_464
    assert advice(session, agentPreset="standard")["autoCompactTokens"] == 678_464
    session.add("agent-preset/selected", {"agentPreset": "minimal"})
    assert advice(session, agentPreset="standard", version=3)["obstacle"] == "unavailable"


def test_a_profile_without_the_command_is_not_told_to_run_it(guard, advice, workspace):
    workspace.write("~/.dsh/cordis.patch.yml", "- {id: command-compact, disabled: true}")
    session = Session().turns(600_000)

    assert guard(session).out.startswith("Running out of room")
    found = advice(session)
    assert (found["obstacle"], found["autoCompactTokens"]) == ("unavailable", 678_464)


def test_a_compaction_row_that_the_host_rejects_is_off(advice, workspace):
    workspace.write("~/.dsh/cordis.patch.yml", "- {id: compaction-basic, config: {auto: hunter2}}")

    report = advice(Session().turns(20_000))

    assert report.get("autoCompactTokens") is None
    assert "compaction-basic" in report["explanation"]
    assert "hunter2" not in str(report)


def test_a_model_that_was_chosen_but_not_yet_asked_is_looked_up(advice, workspace):
    configure(workspace.home, window=128_000, reserved=8_000)
    session = Session()
    session.route("deepseek-v4-pro", 1_000_000, 8_000)
    session.turns(300_000).add("model/selection", {"provider": PROVIDER, "model": "deepseek-flash"})
    assert (advice(session)["contextWindow"], advice(session)["compact"]) == (128_000, True)

    session.add("model/selection", {"provider": "another", "model": "unlisted"})
    assert not advice(session)["known"]


def test_a_fork_carries_its_parents_conversation(advice):
    fork = Session().turns(560_000, 580_000)
    fork.add("session/end-seed", {"inherited": True})

    assert advice(fork, isSeeded=True)["usedTokens"] == 580_005
    assert advice(fork.turns(600_000), isSeeded=True)["tokensPerTurn"] == 20_000


@pytest.mark.parametrize("session", [Session(), Session(window=None).turns(900_000)])
def test_without_usage_or_a_window_it_is_not_known_yet(guard, session):
    outcome = guard(session)

    assert (outcome.status, outcome.out.splitlines()[0]) == (0, "Not known yet")


def test_a_torn_log_gives_its_last_whole_state(workspace):
    frames = Session().turns(600_000).compact().turns(9_000).frames(workspace.root)
    log = workspace.path("session.v4.jsonl.zstd")

    def advised(data):
        log.write_bytes(data)
        return advise_session(workspace.root, session=log)

    verdicts = []
    for index, frame in enumerate(frames):
        whole = b"".join(frames[:index])
        verdicts.append(advised(whole))
        for cut in (1, len(frame) // 2, len(frame) - 1):
            assert advised(whole + frame[:cut]) == verdicts[-1]
    states = [(verdict.known, verdict.compact) for verdict in verdicts]
    assert list(dict.fromkeys(states)) == [(False, False), (True, True), (True, False)]


def test_a_log_damaged_in_the_middle_gives_no_all_clear(cli, workspace):
    frames = Session().turns(20_000, 600_000).frames(workspace.root)
    frames[-4] = b"garbage"
    log = workspace.write("session.v4.jsonl.zstd", b"".join(frames))

    outcome = cli("guard", "--session", log)

    assert (outcome.status, outcome.out) == (2, "")
    assert f"{log}: damaged data" in outcome.err


@pytest.mark.parametrize("row", [1, 3, -2])
@pytest.mark.parametrize("copies", [0, 2, "damaged"])
def test_a_lost_or_repeated_row_gives_no_all_clear(cli, workspace, row, copies):
    """DSH refuses to resume such a log, even if later rows hold all the figures."""
    session = Session().turns(20_000, 30_000)
    event = session.events[row]
    session.events[row : row + 1] = ["not an event"] if copies == "damaged" else [event] * copies

    outcome = cli("guard", "--session", session.save(workspace.root))

    assert (outcome.status, outcome.out) == (2, "")
    assert "DSH refuses to resume" in outcome.err


def test_a_header_of_the_wrong_shape_leaves_the_limits_unknown(advice):
    session = Session().turns(600_000)
    session.events[1]["data"]["header"]["tools"] = [{"name": "bare"}]

    assert advice(session)["wallTokens"] is None


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--host", "codex"], "no session of this project"),
        (["--threshold", "80"], "above 0 and at most 1"),
        (["--session", "nowhere"], "nowhere: neither a log file nor the id"),
        ([], "no session of this project"),
    ],
)
def test_what_cannot_be_done_is_refused_in_one_line(cli, workspace, words, message):
    outcome = cli("guard", workspace.root, *words)

    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert message in outcome.err


def test_watching_starts_before_the_log_has_a_first_row(workspace):
    log = workspace.write("session.v4.jsonl.zstd", b"")
    watch = watch_session(workspace.root, session=log)
    assert not next(watch).known

    Session().turns(600_000).save(workspace.root)

    assert next(watch).compact


def test_watching_cannot_be_one_page(guard):
    outcome = guard(Session(), "--watch", "--format", "html")

    assert (outcome.status, outcome.out) == (2, "")
    assert "--format html prints one page" in outcome.err


def test_watch_prints_a_line_for_each_change(workspace):
    session = Session().turns(500_000)
    log = session.save(workspace.root)
    command = [sys.executable, "-m", "context_doctor", "guard", "--watch", "--format", "json"]
    with subprocess.Popen([*command, "--session", log], stdout=subprocess.PIPE) as process:
        try:
            verdicts = [json.loads(process.stdout.readline())["compact"]]
            for change in (lambda: session.turns(600_000), session.compact):
                written = len(session.events) + 1
                with log.open("ab") as file:
                    file.write(b"".join(change().frames(workspace.root)[written:]))
                verdicts.append(json.loads(process.stdout.readline())["compact"])
        finally:
            process.kill()

    assert verdicts == [False, True, False]
