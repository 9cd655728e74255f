"""Damaged, older and copied logs, and the choice of the host."""

import json
import os
from datetime import UTC, datetime

import pytest

from context_doctor import InputError, advise_session, audit, usage_history, watch_session
from context_doctor.core.tokens import _tokenizer
from context_doctor.hosts.shared import jsonl
from tests.history.logs import Diary


def totals(project):
    history = usage_history(project, host="claude")
    return (history.requests, history.billed.tokens), [skip.reason for skip in history.skipped]


def old_line(kind, uuid, project, parent=None, **message):
    """As version 1 wrote it: no attachments, and no record of the request."""
    line = {"type": kind, "uuid": uuid, "parentUuid": parent, "cwd": str(project), "sessionId": "s"}
    return line | {"timestamp": datetime.now(UTC).isoformat(), "message": message}


def old_reply(name, project, tokens, *content):
    usage = {"input_tokens": tokens, "output_tokens": 5}
    fields = {"id": name, "model": "claude-sonnet-4-20250514", "content": content, "usage": usage}
    return old_line("assistant", name, project, **fields)


def save(workspace, name, *lines):
    folder = "".join(c if c.isalnum() else "-" for c in str(workspace.root))
    text = "".join(json.dumps(line) + "\n" for line in lines)
    return workspace.write(f"~/.claude/projects/{folder}/{name}.jsonl", text)


def test_a_torn_unknown_or_huge_record_is_named_and_the_rest_counts(toured, log, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE_BYTES", 1 << 20)
    whole, _ = totals(toured.project)
    odd = [b'{"type":"user","mess', b'{"type":"assistant","message":5}', b"x" * (3 << 20)]
    lines = log.read_bytes().splitlines()
    log.write_bytes(b"\n".join([*lines[:20], *odd, b'{"type":"novel"}', *lines[20:], b'{"ty']))

    assert totals(toured.project) == (
        whole,
        [
            f"line {len(lines) + 5}: cut short",
            "line 21: not valid JSON",
            "line 22: a record of an unknown form",
            "line 23: over 32 MiB",
        ],
    )
    assert "line 21" in advise_session(toured.project, session=log).explanation
    assert "line 21" in audit(toured.project, session=log).unknown[0].why


def test_a_bom_crlf_blank_lines_and_half_an_emoji_change_nothing(toured, log):
    whole = totals(toured.project)
    data = log.read_bytes().replace(b'"text":"ok"', b'"text":"ok \\ud83d"')

    log.write_bytes(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n"))

    assert totals(toured.project) == whole


def test_another_kind_of_file_is_refused_by_name(workspace):
    path = workspace.write("notes.jsonl", '{"a": 1}\n{"a": 2}\n')

    for read in (audit, advise_session):
        with pytest.raises(InputError, match=r"notes\.jsonl: not a Claude Code session log"):
            read(workspace.root, host="claude", session=path)


def test_older_logs_give_bills_and_uses_once_and_say_what_they_lack(workspace):
    root = workspace.root
    call = {"type": "tool_use", "id": "t1", "name": "mcp__git__log", "input": {}}
    first = old_reply("m1", root, 100, call)
    lost, kept = old_reply("m3", root, 7), old_reply("m4", root, 9)
    progress = [
        {"type": "progress", "data": {"agentId": agent, "message": reply}}
        for agent, reply in (("gone", lost), ("gone", lost), ("kept", kept))
    ]
    save(workspace, "first", first, first, *progress)
    save(workspace, "agent-kept", kept | {"isSidechain": True})
    save(workspace, "resumed", first, old_reply("m2", root, 1_000))

    history = usage_history(root)

    assert (history.host, history.requests, history.billed.tokens) == ("claude", 4, 1_116)
    uses = {(use.name, use.uses) for use in history.other_uses}
    assert uses == {("mcp__git__log", 1), ("git", 1)}
    assert any("tool schemas" in gap for gap in history.gaps)
    assert "tool schemas" in audit(root, session="latest").unknown[0].what


def test_no_share_is_given_of_a_resident_context_that_is_logged_in_part(workspace, cli):
    root = workspace.root
    listing = {"type": "skill_listing", "content": "- idle: Waits.", "names": ["idle"]}
    listed = old_line("attachment", "a1", root) | {"attachment": listing}
    save(workspace, "s", listed, old_reply("m1", root, 20_000))

    history = usage_history(root)

    assert (history.too_new.skills, history.resident_is_partial) == (1, True)
    assert "%" not in history.headline
    assert "%" not in cli("history", root, "--host", "all").out


@pytest.mark.parametrize(("parent", "resident"), [(None, 17_000), ("elsewhere", 0)])
def test_an_older_logs_resident_figure_comes_from_its_first_bill(workspace, parent, resident):
    root = workspace.root
    asked = old_line("user", "u1", root, parent, content="Go " * 1_000)
    save(workspace, "s", asked, old_reply("m1", root, 18_000), old_reply("m2", root, 40_000))

    assert advise_session(root).resident_tokens == resident


def test_an_interruption_is_not_a_turn(workspace):
    root = workspace.root
    first = old_line("user", "u1", root, content="Hi."), old_reply("m1", root, 9_000)
    stopped = old_line("user", "u2", root, "m1", content="[Request interrupted by user]")
    second = old_line("user", "u3", root, "u2", content="No."), old_reply("m2", root, 9_100)
    save(workspace, "s", *first, stopped, *second)

    assert len(advise_session(root).conversation.growth) == 2


def test_a_log_of_file_snapshots_alone_is_not_called_damaged(workspace):
    save(workspace, "s").write_text('{"type":"file-history-snapshot","snapshot":{}}\n' * 3)

    assert totals(workspace.root) == ((0, 0), [])


def test_with_no_session_the_error_names_every_hosts_folder(workspace, cli):
    workspace.write("~/.claude/settings.json", "{}")

    for words in (["guard"], ["--session", "latest"], ["guard", "--session", "abc"]):
        error = cli(*words, workspace.root).err
        assert all(folder in error for folder in (".dsh", ".codex", ".claude"))
    assert usage_history(workspace.root).host == "claude"


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ('git commit -m "Fire Bob" && git push', 'git commit -m "…" && git push'),
        ("grep -r 'TODO' src  # Before Bob sees it", "grep -r 'TODO' src"),
        ("echo Fire Bob > plan.txt; ls", "echo … > plan.txt; ls"),
        ('claude -p "解雇鲍勃"', 'claude -p "…"'),
        ('python -c "print(1, 2)\nprint(3)"', 'python -c "…"…'),
    ],
)
def test_a_listed_command_leaves_out_free_text(workspace, command, shown):
    root = workspace.root
    call = {"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": "t1", "content": "Done."}
    answer = old_line("user", "u1", root, "m1", content=[result])
    save(workspace, "s", old_reply("m1", root, 9_000, call), answer, old_reply("m2", root, 9_100))

    assert [row.target for row in advise_session(root).conversation.heaviest] == [shown]


def test_a_rewound_turn_no_longer_fills_the_conversation(workspace):
    root = workspace.root
    start = [old_line("user", "u1", root, content="Hi."), old_reply("m1", root, 9_000)]
    undone = [
        old_line("user", "u2", root, "m1", content="word " * 3_000),
        old_reply("m2", root, 13_000),
    ]
    log = save(workspace, "s", *start, *undone)
    watch = watch_session(root, session=log)
    assert next(watch).conversation.growth[1] > 2_000

    again = [old_line("user", "u3", root, "m1", content="No."), old_reply("m3", root, 9_100)]
    save(workspace, "s", *start, *undone, *again)

    advice = next(watch)
    assert advice.used_tokens == 9_105
    assert [size < 20 for size in advice.conversation.growth] == [True, True]


@pytest.mark.parametrize(("tokens", "compact"), [(250_000, False), (260_000, True)])
def test_one_huge_turn_brings_no_advice_below_70_percent_of_the_point(workspace, tokens, compact):
    replies = [old_reply(f"m{size}", workspace.root, size) for size in (20_000, tokens)]
    save(workspace, "s", *(reply | {"requestedModel": "claude-opus-5-6"} for reply in replies))

    advice = advise_session(workspace.root)

    assert (advice.auto_compact_tokens, advice.compact) == (367_000, compact)


def test_without_a_host_dsh_comes_first_and_all_sets_them_side_by_side(workspace, cli):
    claude = save(workspace, "s", old_reply("m1", workspace.root, 4_321))
    assert advise_session(workspace.root).host == "claude"
    Diary(workspace).reply(3).save()
    os.utime(claude)

    assert usage_history(workspace.root).host == advise_session(workspace.root).host == "dsh"
    assert advise_session(workspace.root, session="s").host == "claude"
    copy = workspace.write("copy.jsonl", claude.read_bytes())
    assert audit(workspace.root, session=copy).host.name == "claude"
    both = json.loads(cli("history", workspace.root, "--host", "all", "--format", "json").out)
    requests = {history["host"]: history["requests"] for history in both["hosts"]}
    assert (requests["dsh"], requests["claude"]) == (3, 1)
    assert "4,321" in cli("history", workspace.root, "--host", "all").out


def test_old_and_new_models_share_one_tokenizer():
    assert _tokenizer("estimate") is _tokenizer("estimate-old")
