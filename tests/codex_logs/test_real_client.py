"""Our figures beside the provider's record of the real Codex."""

import json

import pytest

from context_doctor import advise_session, audit, usage_history
from tests.codex_logs.stories import BODY_SCOPE, asks_for_summary, fill, o200k, recorded, size_of
from tests.codex_logs.switches import apply, offered
from tests.history.test_clients import HistoryEqualsTheRecord
from tests.rig import mcp_server
from tests.rig.client_provider import OUTPUT_TOKENS, Reply
from tests.rig.client_reports import at_home, reported, suggestions
from tests.rig.client_scripts import actions, shell
from tests.rig.client_sessions import Run, resume

ROLE = 'name = "{}"\ndescription = "Checks a change."\ndeveloper_instructions = "Be strict."\n'


class TestHistory(HistoryEqualsTheRecord):
    recorded = staticmethod(recorded)


def test_each_suggested_setting_removes_its_item_and_saves_what_it_says(stage):
    used = actions(stage.furnish())
    stage.write({"home/.agents/skills/lone/SKILL.md": "---\nname: lone\ndescription: One.\n---\n"})
    stage.play(Run("Go.", replies=[*used["mcp"], *used["skill"]]))
    before, size = offered(stage)

    suggested = suggestions(stage)
    for suggestion in suggested:
        apply(stage, suggestion)

    assert suggestions(stage) == ()
    names = {name for suggestion in suggested for name in suggestion.names}
    after, smaller = offered(stage)
    assert (
        {"tickets", "triage", "lone", "clock.sleep", "collaboration.wait_agent"} <= names <= before
    )
    assert not names & after
    assert {"notes", "release", "functions.exec"} <= after
    # No single setting removes the built-in skills' root line: it goes with the last of them.
    shared = o200k(f"- `r0` = `{stage.home}/.codex/skills/.system`\n")
    assert size - smaller == sum(s.saves_tokens for s in suggested) + shared


def test_a_session_s_audit_is_its_request_also_after_changes(stage):
    stage.furnish().write({"home/.codex/AGENTS.md": "Be brief.\n"})
    [first] = stage.play(Run("hello"))
    with at_home(stage):
        assert audit(stage.project, session="latest").total.tokens == size_of(first) - 1
    stage.write({"project/AGENTS.md": "Run the linter too.\n", "home/.codex/hooks.json": {}})
    stage.write({"project/.agents/skills/new/SKILL.md": "---\nname: new\ndescription: New.\n---\n"})
    changes = ("mcp_servers.tickets.enabled=false", "features.sleep_tool=false")
    flags = [f"-c{change}" for change in (*changes, "tools.update_plan.enabled=true")]

    [last] = stage.play(Run("hello", [*flags, *resume("codex")]))

    stage.write({"project/AGENTS.md": "Edited since the session.\n"})
    with at_home(stage):
        report, advice = audit(stage.project, session="latest"), advise_session(stage.project)
        [change] = usage_history(stage.project).cache_breaks
    assert report.total.tokens == advice.resident_tokens == size_of(last) - 3
    files = [(file.path, file.tokens) for file in report.injected.instructions.files]
    assert files == [
        (str(stage.home / ".codex/AGENTS.md"), o200k("Be brief.")),
        (str(stage.project / "AGENTS.md"), o200k("Run the linter too.\n")),
    ]
    later = {(block.kind, block.superseded) for block in report.injected.later.items}
    assert later == {("instruction", True), ("skill", True), ("system", True), ("hook", False)}
    assert [(c.part, c.added, c.removed, c.edited) for c in change.changes] == [
        ("tools", (), ("clock.sleep",), ("exec",)),
        ("instructions", (), (), ("AGENTS.md",)),
        ("catalog", ("new",), (), ()),
    ]


def test_history_counts_roles_and_tools_that_are_always_sent(stage):
    stage.furnish().write({f"home/.codex/agents/{n}.toml": ROLE.format(n) for n in ("one", "two")})
    spawn, *rest = actions(stage)["subagent"]
    spawn.input.update(agent_type="one", fork_turns="none")
    direct = '-cfeatures.code_mode.direct_only_tool_namespaces=["mcp__notes"]'

    stage.play(Run("Go.", [direct], [Reply(tool="mcp__notes.look_up", input={}), spawn, *rest]))

    uses = reported(stage).uses
    assert uses["agent", "one"] == uses["server", "notes"] == 1
    assert uses["tool", "mcp__notes__look_up"] == 1
    with at_home(stage):
        roles = {i.name: i for i in usage_history(stage.project).items if i.kind == "agent"}
    assert {name for name, role in roles.items() if not role.stock} == {"one", "two"}
    assert roles["two"].uses == 0


def test_a_model_whose_tools_are_not_logged_says_so(stage):
    call = Reply(tool="mcp__notes.look_up", input={})
    stage.furnish().play(Run("Go.", ["-m", "gpt-5.5"], [call]))

    with at_home(stage):
        history, report = usage_history(stage.project), audit(stage.project, session="latest")

    assert "tool schemas" in history.gaps[0]
    assert {server.name: server.uses for server in history.servers} == {"notes": 1, "tickets": 0}
    assert "The tools that the session sent" in [item.what for item in report.unknown]


def test_the_log_corrects_the_plain_audit_only_where_it_differs(stage):
    def plain():
        with at_home(stage):
            return audit(stage.project, host="codex")

    stage.write({"project/.git/HEAD": "ref: refs/heads/main\n", "home/.codex/config.toml": ""})
    predicted = plain()
    stage.play(Run("hello"))
    assert plain() == predicted

    rules = "Always explain the purpose of each change in plain words. " * 100
    [request] = stage.play(Run("hello", [f'-cdeveloper_instructions="{rules}"']))
    assert plain().total.tokens == pytest.approx(size_of(request), abs=5)

    stage.write({"home/.codex/config.toml": "# Edited after the session.\n"})
    assert plain() == predicted


def test_the_guard_speaks_before_codex_compacts(stage):
    filling = fill(stage, seed=1, steps=(0.17, 0.2))

    assert 0.7 * filling.point <= filling.first_advice < filling.point
    assert filling.last_size < filling.point <= filling.compacted_at


def test_a_limit_on_the_body_counts_from_the_first_prompt(stage):
    stage.write({"home/.codex/config.toml": f"{BODY_SCOPE}model_auto_compact_token_limit = 50000"})
    calls = [Reply(tool="exec", input="1", tokens=size) for size in (20_000, 69_900, 70_000)]
    sent = stage.play(Run("Go.", replies=[*calls, Reply(), Reply(tokens=20_000)]))
    [log] = stage.home.glob(".codex/sessions/*/*/*/*")
    log.write_bytes(log.read_bytes().partition(b'"input_tokens":70000')[0])

    with at_home(stage):
        assert advise_session(stage.project).auto_compact_tokens == 70_000
    assert list(map(asks_for_summary, sent)) == [False, False, False, True, False]


def test_a_resume_raises_the_size_from_which_the_body_counts(stage):
    stage.write({"home/.codex/config.toml": f"{BODY_SCOPE}model_auto_compact_token_limit = 20000"})
    grow = Reply(**vars(shell(stage, "seq 30000")) | {"tokens": 15_000})
    calls = [
        Reply(tool="exec", input="1", tokens=size) for size in (27_100, 40_000, 47_000, 47_100)
    ]
    sent = stage.play(
        Run("Go.", replies=[grow, Reply(tokens=27_000)]), Run("Go on.", resume("codex"), calls)
    )
    [log] = stage.home.glob(".codex/sessions/*/*/*/*")
    log.write_bytes(log.read_bytes().partition(b'"input_tokens":47100')[0])

    with at_home(stage):
        assert advise_session(stage.project).auto_compact_tokens == 47_100
    assert list(map(asks_for_summary, sent)) == [False] * 6 + [True, False]


def test_the_next_exec_counts_from_codexs_estimate_to_the_token(stage):
    def turn(tokens):
        """Whether Codex compacted first, and the room that is left."""
        sent = stage.play(Run("Next", resume("codex"), [Reply(tokens=tokens - OUTPUT_TOKENS)]))
        return any(map(asks_for_summary, sent)), point() - tokens

    def point():
        with at_home(stage):
            return advise_session(stage.project).auto_compact_tokens

    stage.write({"home/.codex/config.toml": f"{BODY_SCOPE}model_auto_compact_token_limit = 20000"})
    stage.play(Run("请继续。" * 50, replies=[shell(stage, "seq 3000"), Reply(tokens=30_000)]))
    first = point()

    # Each turn adds two tokens to the estimate: "Next" and "ok".
    assert turn(first + 1) == (False, 1)
    assert turn(first + 4) == (False, 0)
    assert turn(30_000)[0]


def test_the_guard_shows_what_fills_the_conversation_and_none_of_its_text(stage, cli):
    stage.furnish().write({"project/big.txt": "A private sentence about the plan.\n" * 400})
    read, password = shell(stage, "cat big.txt"), "hunter2" + "Xy9!qLm3"
    second = [read, shell(stage, f"true --password={password}"), *actions(stage)["mcp"]]
    *_, last = stage.play(
        Run("Private question.", replies=[read, *actions(stage)["skill"]]),
        Run("Again.", resume("codex"), [*second, Reply("Private answer.", tokens=60_000)]),
    )

    with at_home(stage):
        advice = advise_session(stage.project)
        shown = [cli("guard", stage.project, "--format", form).out for form in ("text", "json")]

    parts = advice.conversation
    groups = {group.kind: group.tokens for group in parts.groups}
    assert advice.resident_tokens + sum(groups.values()) == advice.used_tokens == 60_010
    outputs = (item["output"] for item in last["body"]["input"] if "output" in item)
    truth = sum(o200k("".join(part["text"] for part in output)) for output in outputs)
    assert groups["tool-result"] + groups["skill"] == truth
    assert parts.repeated_reads == parts.heaviest[:1]
    assert (parts.heaviest[0].target, parts.heaviest[0].count) == (f"{stage.project}/big.txt", 2)
    assert "mcp__notes__look_up" in [row.tool for row in parts.heaviest]
    assert len(parts.growth) == 2
    for text in shown:
        assert "true --password=[masked]" in text
        assert "rivate" not in text


def test_a_long_result_counts_as_it_was_cut_for_the_request(stage):
    script = '// @exec: {"max_output_tokens": 90000}\ntext("word ".repeat(60000))'
    replies = [Reply(tool="exec", input=script), Reply(tokens=200_000)]
    *_, last = stage.play(Run("Go.", ["-ctool_output_token_limit=5000"], replies))

    with at_home(stage):
        [result] = advise_session(stage.project).conversation.heaviest

    sent = "".join(part["text"] for part in last["body"]["input"][-1]["output"])
    assert result.tokens == pytest.approx(o200k(sent), rel=0.01)


def test_a_tool_list_that_codex_drops_is_a_finding(stage):
    good = {"name": "good", "inputSchema": {"type": "object"}}
    odd = {
        "no_schema": {"name": "odd"},
        "title": good | {"name": "odd", "title": 1},
        "icons": good | {"name": "odd", "icons": [{}]},
        "array": {"name": "odd", "inputSchema": {"type": "array"}},
        "nulls": good | {"name": "odd", "annotations": None},
    }
    config = 'model = "one-without-tool-search"\n'
    for name, tool in odd.items():
        stage.write({f"{name}.json": {"tools": [good, tool]}})
        command, *args = mcp_server.command(stage.folder / f"{name}.json")
        config += f'[mcp_servers.{name}]\ncommand = "{command}"\nargs = {json.dumps(args)}\n'
        config += "required = true\n" * (name in ("array", "nulls"))
    [request] = stage.write({"home/.codex/config.toml": config}).play(Run("hello"))
    sent = {tool.get("name") for tool in request["body"]["tools"]}

    with at_home(stage):
        probed = audit(stage.project, host="codex", probe_mcp=True)
        listed = audit(stage.project, host="codex", tools=stage.folder / "icons.json")

    def dropped(report):
        texts = [s.text for s in report.suggestions if s.rule == "dropped-server"]
        return {name for name in odd if any(f"of {name}:" in text for text in texts)}

    assert dropped(probed) == {name for name in odd if f"mcp__{name}" not in sent}
    assert (len(dropped(probed)), dropped(listed)) == (3, {"icons"})
