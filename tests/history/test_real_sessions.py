"""Every count equals that of the script from which the real host recorded the sessions."""

import json

import pytest

from context_doctor.features.history.work import usage_history
from context_doctor.hosts.dsh.log.kinds import KNOWN_KINDS
from tests.history.story import Model, furnish
from tests.rig.driver import agent
from tests.rig.dsh_oracle import read_log, record
from tests.rig.encoder import count_tokens
from tests.rig.plugin import resident_tokens, skill, tool_results
from tests.rig.provider import WINDOW, recorder

CODE = """
await tools.mcp__git__log({path: "a"}); await tools.mcp__git__log({path: "b"});
await tools.skill({name: "deploy"}); return "done";
"""
USES = {
    "mcp__git__log": 5,  # Once by the agent, a subagent and a fork each, and twice from code.
    "skill": 2,
    "deploy": 2,
    "review": 1,
    "read": 1,
    "write": 1,
    "glob": 1,
    "subagent": 1,
    "subagent_fork": 1,
    "run_code": 1,
}


@pytest.fixture(scope="module")
def recorded(dsh, tmp_path_factory):
    """The report on a day's work, and what the provider saw of that work."""
    workspace = furnish(tmp_path_factory.mktemp("story").resolve())
    root, home = workspace.root, workspace.home
    log = ("mcp__git__log", {"path": "."})
    new_skill = {"file_path": ".dsh/skills/late/SKILL.md", "content": skill("late", "Came late.")}
    foreground = {"description": "help", "run_in_background": False}
    model = Model(
        work=[log, ("skill", {"name": "deploy"}), ("read", {"file_path": "api/main.py"})],
        grow=[("write", new_skill)],
        delegate=[
            ("subagent", {**foreground, "prompt": "@child@"}),
            ("subagent_fork", {**foreground, "prompt": "@fork@"}),
        ],
        child=[log],
        fork=[log],
        resumed=[("glob", {"pattern": "*.md"})],
        code=[("run_code", {"code": CODE, "description": "two logs and a skill"})],
    )
    with recorder(model) as mock:
        with agent(dsh, root, home, mock) as host:
            for words in ("@work@", "/review it", "@grow@", "@delegate@"):
                host.say(words)
            assert host.command("/compact")["outcome"]["kind"] == "success"
            host.say("many words " * 2_000)
            mock.window = mock.exchanges[-1].prompt_tokens + 256_000  # The next one is refused.
            session = host.say("one too many")["params"]["sessionId"]
            mock.window = WINDOW
        with agent(dsh, root, home, mock, resume=session) as host:
            host.say("@resumed@")
    in_code = record(
        root, "@code@", home=home, dsh=dsh, replies=model, env={"DSH_TOOLS_MODE": "ptc"}
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("DSH_HOME", str(home / ".dsh"))
        report = usage_history(root)
    logs = [read_log(path) for path in home.glob(".dsh/sessions/*/*/session.v*")]
    return report, mock.exchanges + in_code.exchanges, model, logs


def answered(exchanges):
    return [exchange for exchange in exchanges if exchange.status == 200]


def test_the_story_holds_a_fork_a_retry_and_two_compactions(recorded):
    report, exchanges, _, logs = recorded

    assert sum(header["isSeeded"] for header, *_ in logs) == 1
    assert [exchange.status for exchange in exchanges].count(400) == 1
    assert (report.sessions, report.subagent_sessions, report.summary_requests) == (4, 2, 2)
    assert {event["type"] for _, *events in logs for event in events} <= KNOWN_KINDS
    assert report.skipped == ()


def test_requests_and_billed_tokens_are_the_providers(recorded):
    report, exchanges, model, _ = recorded

    assert report.requests == len(answered(exchanges))
    assert report.billed_prompt_tokens == sum(e.prompt_tokens for e in answered(exchanges))
    assert report.billed.cache_hit_tokens == sum(model.cached)


def test_uses_are_the_scripts(recorded):
    report, exchanges, *_ = recorded
    (outcome,) = tool_results(exchanges[-1].body)

    assert "done" in outcome, "0.2.1 runs code only with bubblewrap; scripts/setup installs it"
    assert {item.name: item.uses for item in report.items if item.uses} == USES
    assert {server.name: server.uses for server in report.servers} == {"git": 5, "notes": 0}


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("AGENTS.md", "Run the linter"),
        ("api/AGENTS.md", "Every handler"),
        ("idle", "- `idle`: "),
        ("late", "- `late`: "),
        ("mcp__notes__search", "Search the notes."),
        ("run_code", '"name": "run_code"'),
    ],
)
def test_an_item_was_carried_by_the_requests_that_hold_its_text(recorded, name, mark):
    report, exchanges, *_ = recorded
    prompts = [
        json.dumps([exchange.body.get(key) for key in ("system", "tools", "messages")])
        for exchange in answered(exchanges)
    ]

    (item,) = (item for item in report.items if item.name == name)

    assert item.requests == sum(mark in prompt for prompt in prompts) > 0


def test_resident_tokens_are_those_of_the_recorded_requests(recorded):
    report, exchanges, *_ = recorded
    tokens = {item.name: item.tokens for item in report.items}
    bodies = [exchange.body for exchange in answered(exchanges)]

    assert report.resident_tokens == sum(map(resident_tokens, bodies))
    assert tokens["mine"] == count_tokens("- `mine`: 写周报时使用。\n")
    assert tokens["AGENTS.md"] == count_tokens("Run the linter before each commit.\n")


def test_the_cache_breaks_are_the_nested_file_and_the_new_skill(recorded):
    report, exchanges, *_ = recorded
    nested, late = report.cache_breaks
    before = next(n for n, e in enumerate(exchanges) if "Every handler" in json.dumps(e.body)) - 1

    assert [(c.part, c.added) for c in (*nested.changes, *late.changes)] == [
        ("instructions", ("api/AGENTS.md",)),
        ("catalog", ("late",)),
    ]
    assert nested.rebilled_tokens == exchanges[before].prompt_tokens - 4_096
