"""`--session`, on logs that the real host wrote."""

import pytest

import context_doctor
from tests.history.logs import Diary
from tests.rig.dsh_oracle import figures, record, zstd
from tests.rig.encoder import count_tokens, prompt_tokens
from tests.rig.provider import Reply
from tests.rig.tricky import filler, skill


def injected_tokens(request):
    """Every reminder block in a request, counted on its own."""
    contents = [m["content"] for m in request["messages"] if m["role"] == "user"]
    texts = [c for c in contents if isinstance(c, str)]
    texts += [b["text"] for c in contents if isinstance(c, list) for b in c if b["type"] == "text"]
    return sum(count_tokens(text) for text in texts if text.startswith("<system-reminder>"))


def test_the_latest_request_is_reported_with_its_nested_and_outdated_blocks(workspace, dsh):
    rules = workspace.write("AGENTS.md", "Old rules.\n")
    nested = [workspace.write(f"pkg/{n}.md", f"Rules in {n}.\n") for n in ("AGENTS", "CLAUDE")]
    workspace.write("pkg/a.py", "")
    workspace.write(".dsh/skills/a.md", skill("a"))
    new_skill = {"file_path": ".dsh/skills/b.md", "content": skill("b", "Does another.")}
    calls = [
        ("read", {"file_path": "pkg/a.py"}),
        ("read", {"file_path": "AGENTS.md"}),
        ("write", {"file_path": "AGENTS.md", "content": "New and longer rules.\n"}),
        ("write", new_skill),
    ]
    replies = [Reply(tool_calls=[call]) for call in calls]
    run = record(workspace.root, home=workspace.home, replies=replies, dsh=dsh)

    report = context_doctor.audit(workspace.root, session="latest")

    first, parts = figures(run), report.injected
    resident = first["system"]["tokens"] + first["tools"]["tokens"]
    assert report.total.tokens == resident + injected_tokens(run.requests[-1])
    assert report.total.billed_prompt_tokens == prompt_tokens(run.requests[-1])
    assert (report.host.source, report.total.exact) == ("log", True)
    assert [(f.path, f.superseded) for f in parts.instructions.files] == [(str(rules), True)]
    assert [(block.kind, block.paths, block.superseded) for block in parts.later.items] == [
        *(("instruction", (str(path),), False) for path in (*nested, rules)),
        ("skill", (), True),
    ]
    assert [(s.name, s.source) for s in parts.skills.items] == [(n, "project-dsh") for n in "ab"]


def test_a_log_still_tells_what_was_sent_and_cut_when_the_files_are_gone(workspace):
    files = [
        workspace.write("AGENTS.md", "Dropped.\n"),
        workspace.write("CLAUDE.md", filler("root", 70_000)),
        workspace.write(".dsh/skills/a.md", skill("a")),
    ]
    before = context_doctor.audit(workspace.root, profile="headless")
    run = record(workspace.root, home=workspace.home)
    for file in files:
        file.unlink()

    report = context_doctor.audit(session=run.session_log.parent.name, detail="developer")

    assert (report.cwd, report.total.tokens) == (str(workspace.root), before.total.tokens)
    assert report.injected.instructions.files == before.injected.instructions.files
    assert report.receipt.trimmed.status == "observed"
    assert report.receipt.trimmed.items == before.left_out


def test_a_damaged_log_is_a_floor_but_one_that_is_still_being_written_is_exact(workspace):
    workspace.write("AGENTS.md", "Rules.\n")
    log = record(workspace.root, home=workspace.home).session_log
    rows = zstd.decompress(log.read_bytes())
    damaged = rows.replace(b'"changes":[', b'"changes":[1,')

    torn, floor = (
        context_doctor.audit(session=workspace.write("session.v4.jsonl", content))
        for content in (rows + b'{"type":"turn/st', damaged)
    )

    assert torn.total.exact
    assert floor.total.tokens < torn.total.tokens
    assert [gap.what for gap in floor.unknown] == ["Part of the session's log"]
    windows = workspace.write("session.v4.jsonl", rows.replace(b'"cwd":"/', b'"cwd":"C:/', 1))
    assert context_doctor.audit(workspace.root, session=windows).injected == torn.injected


@pytest.mark.parametrize("value", ["~/.dsh", " "])
def test_dsh_home_may_be_blank_or_start_with_a_tilde(cli, workspace, monkeypatch, value):
    monkeypatch.setenv("DSH_HOME", value)
    log = workspace.write("~/.dsh/sessions/--p--/mine/session.v4.jsonl", "not a log\n")

    assert str(log) in cli(workspace.root, "--session", "mine").err


@pytest.mark.parametrize("content", [b"", b"not a log\n", b"\x28\xb5\x2f\xfd garbage"])
def test_a_corrupt_log_is_one_line_and_exit_2(cli, workspace, content):
    log = workspace.write("session.v4.jsonl.zstd", content)

    result = cli(workspace.root, "--session", log)

    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert str(log) in result.err


def test_an_emoji_that_the_host_cut_in_half_is_still_a_finding_from_the_log(workspace):
    workspace.write(".dsh/skills/party.md", skill("party", "x" * 496 + "🎉 and more"))
    Diary(workspace).catalog("party", description="x" * 496 + "\ud83c...").reply().save()

    report = context_doctor.audit(workspace.root, session="latest")

    assert ("clipped-description", "high") in [(s.rule, s.severity) for s in report.suggestions]
