"""Logs as they are found on disk: moved, compressed, damaged, or from older versions."""

import json
import os

import pytest
import zstandard

from context_doctor import InputError, advise_session, audit, usage_history, watch_session
from context_doctor.hosts.codex.log import records
from context_doctor.hosts.shared import jsonl
from tests.codex_logs.stories import o200k

PARENT, FORK = "019e7583-0b33-7912-a209-000000000001", "019e7590-0000-7000-8000-000000000002"
EARLY_TURN, LATE_TURN = PARENT.replace("0b33", "0c00"), FORK.replace("-0000-", "-0100-")


def history(project):
    return usage_history(project, host="codex")


def billed(requests):
    return len(requests), sum(request["tokens"] for request in requests)


def figures(found):
    return found.requests, found.billed.tokens


def test_archived_and_compressed_logs_give_the_same_results(played, logs, home):
    def results():
        fork = played.sessions()[1]
        return history(played.project), advise_session(played.project, session=fork)

    expected = results()
    (archive := home / ".codex/archived_sessions").mkdir()
    for log in logs:
        (archive / f"{log.name}.zst").write_bytes(zstandard.compress(log.read_bytes()))
        log.unlink()

    assert results() == expected
    assert figures(expected[0]) == billed(played.requests())


def test_a_fork_carries_its_parent_s_context_and_says_when_that_is_gone(played, logs):
    parent, _, fork = logs
    whole = audit(played.project, session=fork)
    assert [file.path for file in whole.injected.instructions.files] == [
        str(played.project / "AGENTS.md")
    ]
    assert "tool-result" in [g.kind for g in advise_session(session=fork).conversation.groups]

    parent.unlink()

    found = history(played.project)
    own = [r for r in played.requests() if r["child"] or r["session"] == played.sessions()[1]]
    assert figures(found) == billed(own)
    assert [item.path for item in found.skipped] == [str(fork)]
    assert "forked from is missing" in audit(played.project, session=fork).unknown[0].why


def test_the_latest_session_is_never_a_subagent_s(played, logs):
    for age, log in enumerate((logs[0], logs[2], logs[1])):
        os.utime(log, (age, age))

    assert advise_session(played.project) == advise_session(session=logs[2], host="codex")


def test_torn_unknown_and_huge_records_are_named_and_the_rest_counts(played, logs, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE_BYTES", 200_000)
    header, rest = logs[2].read_bytes().split(b"\n", 1)
    odd = [
        b'{"type":"response_item","payload":{"ty',
        b'{"type":"response_item","payload":{"type":"hologram"}}',
        b'{"type":"event_msg","payload":{"type":"of no use","content":5}}',
        b'"' + b"x" * 500_000 + b'"',
    ]
    logs[2].write_bytes(b"\r\n".join([b"\xef\xbb\xbf" + header, *odd, rest]) + b'{"timest')

    found = history(played.project)

    assert figures(found) == billed(played.requests())
    lines = sorted(int(item.reason.split()[1].rstrip(":")) for item in found.skipped)
    assert lines == [2, 3, 5, len(logs[2].read_bytes().split(b"\n"))]


@pytest.mark.parametrize("damage", [lambda data: data[:-40], lambda data: b"x" + data])
def test_a_damaged_compressed_log_is_named(played, logs, damage):
    (packed := logs[2].with_suffix(".jsonl.zst")).write_bytes(
        damage(zstandard.compress(logs[2].read_bytes()))
    )
    logs[2].unlink()

    [skipped] = history(played.project).skipped

    assert (skipped.path, "compressed" in skipped.reason) == (str(packed), True)


def test_another_file_is_refused_by_name(workspace):
    path = workspace.write("notes.jsonl", '{"type": "user", "message": {}}\n')

    with pytest.raises(InputError, match=r"notes\.jsonl: not a Codex session log"):
        audit(workspace.root, host="codex", session=path)


def test_a_long_file_of_another_kind_is_not_read_to_its_end(workspace):
    log = records.read(str(workspace.write("notes.jsonl", '{"type": "user"}\n' * 10_000)))

    assert log.first() is None
    assert log.line <= 100


def test_the_guard_follows_a_growing_log(played, logs):
    expected, data = advise_session(session=logs[0]), logs[0].read_bytes()
    logs[0].write_bytes(data[: len(data) // 2])
    watch = watch_session(session=logs[0])
    assert next(watch) != expected

    logs[0].write_bytes(data)

    assert next(watch) == expected


def record(kind, **payload):
    return {"timestamp": "2026-05-01T10:00:00.000Z", "type": kind, "payload": payload}


def message(role, text):
    return record("response_item", type="message", role=role, content=[{"text": text}])


def count(total, last, **more):
    usage = {"total_token_usage": {"input_tokens": total} | more, "model_context_window": 258_400}
    info = usage | {"last_token_usage": {"input_tokens": last}}
    return record("event_msg", type="token_count", info=info)


def old_log(workspace, session, *records, **header):
    lines = [record("session_meta", id=session, cwd=str(workspace.root), **header), *records]
    text = "".join(f"{json.dumps(line)}\n" for line in lines)
    return workspace.write(f"~/.codex/sessions/2026/05/01/rollout-0-{session}.jsonl", text)


def old_turn(turn, *records):
    return [record("event_msg", type="task_started", turn_id=turn), *records]


@pytest.mark.parametrize("turns", [(EARLY_TURN, LATE_TURN), (None, None)])
def test_an_older_log_counts_repeated_and_copied_totals_once(workspace, turns):
    rules = "# AGENTS.md instructions for /x\n\n<INSTRUCTIONS>\nBe brief.\n</INSTRUCTIONS>"
    call = record("response_item", type="function_call", name="mcp__docs__find", call_id="c")
    event = {"call_id": "c", "invocation": {"server": "docs", "tool": "find"}}
    ended = record("event_msg", type="mcp_tool_call_end", **event)
    first = old_turn(turns[0], message("user", rules), count(100, 100), call, ended)
    first += count(100, 100), count(300, 200)
    old_log(workspace, PARENT, *first)
    copied = record("session_meta", id=PARENT), *first
    old_log(workspace, FORK, *copied, *old_turn(turns[1], count(700, 400)), forked_from_id=PARENT)

    found = history(workspace.root)

    assert figures(found) == (3, 700)
    assert [(item.name, item.tokens) for item in found.items] == [("AGENTS.md", o200k("Be brief."))]
    assert {use.name: use.uses for use in found.other_uses} == {"docs": 1, "mcp__docs__find": 1}
    assert len(found.gaps) == 2


def test_the_guard_forgets_turns_that_were_rolled_back(workspace):
    kept = old_turn("1", message("user", "One."), message("assistant", "Yes."), count(9_000, 9_000))
    undone = old_turn("2", message("user", "word " * 50_000), count(69_000, 60_000))
    back = record("event_msg", type="thread_rolled_back", num_turns=1)

    advice = advise_session(session=old_log(workspace, PARENT, *kept, *undone, back))

    assert advice.used_tokens == advice.resident_tokens + o200k("One.") + o200k("Yes.")


def test_one_large_turn_brings_no_advice_below_70_percent(workspace):
    def advised(size):
        turn = old_turn("1", count(9_000, 9_000), count(9_000 + size, size))
        return advise_session(session=old_log(workspace, PARENT, *turn)).compact

    assert (advised(171_000), advised(172_000)) == (False, True)


def test_sub_agents_stay_on_if_another_model_uses_them(workspace):
    call = {"type": "function_call", "namespace": "multi_agent_v1", "name": "spawn_agent"}
    tools = [{"name": "collaboration", "tools": [{"name": "spawn_agent"}]}]
    listed = record("response_item", type="additional_tools", tools=tools)
    old_log(workspace, PARENT, listed, count(100, 100))
    old_log(workspace, FORK, record("response_item", **call), count(200, 200))

    [item] = history(workspace.root).items

    assert (item.name, item.verdict) == ("collaboration.spawn_agent", "used")


def test_the_guard_knows_that_the_provider_refused_a_request(workspace):
    turn = old_turn("1", count(9_000, 9_000), count(0, 0, total_tokens=258_400))

    advice = advise_session(session=old_log(workspace, PARENT, *turn))

    assert (advice.compact, advice.rejected) == (True, True)
