"""Our figures beside the provider's record of the real Claude Code."""

import json

import pytest

from context_doctor import advise_session, audit
from context_doctor.core.tokens import count
from tests.claude_logs import switches
from tests.claude_logs.stories import fill, recorded
from tests.history.test_clients import HistoryEqualsTheRecord
from tests.rig.client_provider import Reply
from tests.rig.client_reports import at_home, suggestions
from tests.rig.client_request import texts
from tests.rig.client_scripts import actions, shell
from tests.rig.client_sessions import Run, resume


class TestHistory(HistoryEqualsTheRecord):
    recorded = staticmethod(recorded)


def test_each_suggested_setting_removes_its_item_from_the_request(stage):
    agent = "---\nname: reviewer\ndescription: Reviews a change.\n---\nBe strict.\n"
    stage.furnish().write({"project/.claude/agents/reviewer.md": agent})
    used = actions(stage)
    stage.play(Run("Go.", replies=[*used["mcp"], *used["skill"], *used["subagent"]]))
    before, _ = switches.offered(stage)

    suggested = suggestions(stage)
    for suggestion in suggested:
        switches.apply(stage, suggestion)

    names = {name for suggestion in suggested for name in suggestion.names}
    after, _ = switches.offered(stage)
    assert {"tickets", "triage", "reviewer", "Workflow", "Explore", "claude-api"} <= names <= before
    assert not names & after
    assert {"notes", "release", "general-purpose", "Bash", "Edit", "Write", "Read"} <= after


def test_the_session_s_audit_is_the_request_with_hooks_and_nested_files(stage):
    stage.furnish(hooks=("SessionStart", "PostToolUse"))
    body = stage.play(Run("hello", replies=actions(stage)["read"]))[-1]["body"]
    for message in body["messages"]:
        if isinstance(message["content"], list):
            message["content"] = [block for block in message["content"] if "text" in block]
    tools = (json.dumps(tool, ensure_ascii=False, separators=(",", ":")) for tool in body["tools"])
    sent = [text for text in texts(body) if not text.startswith("x-anthropic-billing")]

    with at_home(stage):
        report = audit(stage.project, session="latest")
        advice = advise_session(stage.project)

    assert report.host.name == "claude"
    truth = sum(count(text, "estimate") for text in (*sent, *tools))
    assert report.total.tokens == pytest.approx(truth, rel=0.002)
    later = [block.name or block.paths[0] for block in report.injected.later.items]
    nested = str(stage.project / "sub/CLAUDE.md")
    assert later == [nested, "SessionStart hook", "PostToolUse hook"]
    assert [block.kind for block in report.injected.later.items] == ["instruction", "hook", "hook"]
    assert advice.resident_tokens == min(report.total.tokens, advice.used_tokens)


def test_the_log_corrects_the_plain_audit_only_where_it_differs(stage):
    def plain():
        with at_home(stage):
            return audit(stage.project, host="claude")

    stage.write({"project/.git/HEAD": "ref: refs/heads/main\n", "home/.claude/settings.json": {}})
    predicted = plain()
    stage.play(Run("hello"))
    assert plain() == predicted

    rules = "Always explain the purpose of each change in plain words. " * 100
    stage.play(Run("hello", ["--append-system-prompt", rules]))

    added = plain().total.tokens - predicted.total.tokens
    assert added == pytest.approx(count(rules, "estimate"), rel=0.1)


def test_the_guard_speaks_before_the_client_compacts(stage):
    filling = fill(stage, 0, steps=(0.15, 0.19))

    assert 0.7 * filling.point <= filling.first_advice < filling.point
    assert filling.last_size < filling.point <= filling.compacted_at


def test_the_guard_knows_where_the_client_refuses_to_send(stage):
    stage.write({"home/.claude/settings.json": {"autoCompactEnabled": False}})
    stage.play(Run("One.", replies=[Reply(tokens=976_500)]))
    stage.play(Run("Two.", resume("claude"), [Reply(tokens=977_500)]))
    with pytest.raises(RuntimeError, match="too long"):
        stage.play(Run("Three.", resume("claude")))

    with at_home(stage):
        advice = advise_session(stage.project)

    assert (advice.wall_tokens, advice.auto_compact_tokens) == (977_000, None)
    assert (advice.compact, advice.rejected) == (True, True)


def test_the_guard_shows_what_fills_the_conversation_and_none_of_its_text(stage, cli):
    stage.furnish().write({"project/big.txt": "A private sentence about the plan.\n" * 400})
    read = {"file_path": str(stage.project / "big.txt")}
    password = "hunter2" + "Xy9!qLm3"
    first = [Reply(tool="Read", input=read, thinking="Private thought."), *actions(stage)["skill"]]
    second = [
        Reply(tool="Read", input=read | {"offset": 2}),
        shell(stage, f"true --password={password}"),
    ]
    stage.play(
        Run("Private question.", replies=first),
        Run("Again.", resume("claude"), [*second, Reply("Private answer.", tokens=60_000)]),
    )

    with at_home(stage):
        advice = advise_session(stage.project)
        shown = [cli("guard", stage.project, "--format", form).out for form in ("text", "json")]

    parts = advice.conversation
    groups = {group.kind: group.tokens for group in parts.groups}
    assert advice.resident_tokens + sum(groups.values()) == advice.used_tokens == 60_010
    assert {"user", "reply", "reasoning", "tool-call", "skill", "remainder"} < groups.keys()
    blocks = [
        b
        for m in stage.requests()[-1]["body"]["messages"]
        for b in m["content"]
        if "tool_use_id" in b and isinstance(b, dict)
    ]
    assert groups["tool-result"] == sum(count(block["content"], "estimate") for block in blocks)
    assert parts.repeated_reads == parts.heaviest[:1]
    assert (parts.heaviest[0].target, parts.heaviest[0].count) == (read["file_path"], 2)
    assert len(parts.growth) == 2
    for text in shown:
        assert "true --password=[masked]" in text
        assert "rivate" not in text
