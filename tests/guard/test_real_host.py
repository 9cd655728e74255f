"""The guard beside the real host, on both lines."""

import json
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import asdict

from context_doctor import advise_session, audit
from context_doctor.hosts.dsh.tokens import count
from tests.guard.conversations import (
    MODEL,
    OTHER_MODEL,
    SCENARIOS,
    ask_guard,
    configure,
    converse,
    quick_count,
)
from tests.guard.filler import filler
from tests.rig.driver import agent
from tests.rig.encoder import prompt_tokens
from tests.rig.plugin import resident_tokens
from tests.rig.provider import Reply, recorder

IN_CI = (
    "0.2.1-English-128000-auto-bursty",
    "0.2.1-Chinese-128000-manual-bursty",
    "0.1.5-JSON-128000-auto-bursty",
    "0.2.1-Chinese-200000-auto-bursty-missing-usage",
    "0.1.5-English-200000-manual-steady-from-512000-at-130%",
    "0.2.1-JSON-200000-auto-steady-from-128000-at-85%",
)


@pytest.mark.parametrize("name", IN_CI)
def test_the_advice_comes_in_time_and_compacting_then_succeeds(name, workspace):
    (scenario,) = (scenario for scenario in SCENARIOS if str(scenario) == name)

    outcome = converse(scenario, workspace.root, workspace.home)

    assert outcome.in_time
    assert outcome.earliest >= 0.7
    last = outcome.obeyed[-1]
    assert last.advice.used_tokens / last.advice.limit_tokens == pytest.approx(last.share, abs=0.02)
    assert last.advice.compaction_helps
    assert outcome.compacted
    assert not outcome.after.compact
    assert outcome.count_error == outcome.ring_error == 0
    assert not scenario.steady or outcome.turns_error <= 1


def test_the_count_follows_a_session_through_pruning_compaction_and_a_resume(dsh, workspace):
    configure(workspace.home, window=128_000, reserved=8_000, thresholdRatio=0.25)
    workspace.write("AGENTS.md", filler("Chinese", 2_000, Random(1)))
    workspace.write(".dsh/skills/a/SKILL.md", "---\nname: a\ndescription: Deploys.\n---\n")
    workspace.write("big.txt", filler("English", 9_000, Random(2)))
    replies = [Reply("", [("read", {"file_path": "big.txt", "limit": 2000.0})]), Reply("好的。")]
    root, home = workspace.root, workspace.home

    def check(state):
        """Each prefix of the events foretells the request that follows it, to the token."""
        events = seen + state["params"]["events"]
        for index, event in enumerate(events[len(seen) :], len(seen)):
            if event["type"] == "assistant/message" and seen:
                before = ask_guard(state, sessionId=None, fromSeq=0, events=events[:index])
                assert before.used_tokens == event["data"]["usage"]["inputTokens"]
        seen[:] = events
        live = ask_guard(state, fromSeq=0, events=events, conversation=True)
        assert "remainder" not in {group.kind for group in live.conversation.groups}
        assert asdict(advise_session(root)).items() <= asdict(live).items()
        return live

    seen = []
    with recorder(replies, window=128_000) as mock:
        with agent(dsh, root, home, mock) as host:
            state = host.say("Read big.txt.")
            first = check(state)
            assert first.meter_tokens == state["meter"] > first.used_tokens
            total = audit(root, session="latest").total
            assert first.resident_tokens == total.tokens == resident_tokens(mock.requests[-1])
            assert first.conversation_tokens == total.billed_prompt_tokens - total.tokens
            check(host.say(filler("JSON", 16_000, Random(3))))
            check(host.say("Go on."))
            assert "compaction/prune" in {event["type"] for event in seen}

            compacted = check(host.command("/compact"))
            assert 0 < compacted.used_tokens - compacted.resident_tokens < 400
            state = host.say("Go on.")
            assert check(state).resident_tokens == compacted.resident_tokens < first.resident_tokens
            assert compacted.resident_tokens == resident_tokens(mock.requests[-1])
            typed = count("Go on.\n\n")
            assert compacted.used_tokens + typed == mock.exchanges[-1].prompt_tokens

        model = {"provider": "deepseek-official", "model": "deepseek-v4-pro"}
        patch = Path(home, ".dsh", "cordis.patch.yml")
        rows = [*json.loads(patch.read_bytes()), {"id": "agent-default-model", "config": model}]
        patch.write_text(json.dumps(rows))
        with agent(dsh, root, home, mock, resume=state["params"]["sessionId"]) as host:
            seen.clear()
            seen += host.look()["params"]["events"]
            switched = check(host.say("Go on."))

    assert (switched.model, switched.context_window) == ("deepseek-v4-pro", 1_000_000)
    assert [quick_count(body) for body in mock.requests] == list(map(prompt_tokens, mock.requests))


def test_each_remedy_works_when_it_is_followed(dsh, workspace):
    configure(workspace.home, window=100_000, reserved=70_000, other_window=200_000, auto=False)
    replies = [Reply(filler("Chinese", 21_000, Random(1)))]

    def freed_by_compacting(before):
        assert (before.obstacle, mock.exchanges[-1].status) == (None, 200)
        return before.used_tokens - ask_guard(host.command("/compact")).used_tokens

    with (
        recorder(replies, window=100_000) as mock,
        agent(dsh, workspace.root, workspace.home, mock) as host,
    ):
        mock.count, mock.windows[OTHER_MODEL] = quick_count, 200_000
        advice = ask_guard(host.say("Write it all."))
        assert advice.explanation.endswith("Send a short message, then compact.")
        assert freed_by_compacting(ask_guard(host.say("Thanks."))) > 20_000

        ask_guard(host.pick(OTHER_MODEL))
        ask_guard(host.say(filler("Chinese", 95_000, Random(2))))
        ask_guard(host.pick(MODEL))
        advice = ask_guard(host.say("Go on."))
        assert f"Switch back to {OTHER_MODEL}, send a short message, then" in advice.explanation
        state = host.command("/compact")
        assert (state["outcome"]["kind"], ask_guard(state).obstacle) == ("error", "too-late")
        assert ask_guard(host.pick(OTHER_MODEL)).obstacle == "model-change"
        assert freed_by_compacting(ask_guard(host.say("Go on."))) > 90_000


def test_a_real_rejection_is_recognised(dsh, workspace):
    configure(workspace.home, window=40_000, reserved=8_000, auto=False, maxTokens=1_000)
    with recorder(window=20_000) as mock, agent(dsh, workspace.root, workspace.home, mock) as host:
        unbilled = ask_guard(host.say(filler("Chinese", 10_000, Random(1))))
        sent = mock.exchanges[-1].prompt_tokens
        stuck = ask_guard(host.say(filler("Chinese", 30_000, Random(2))))
        compacted = host.command("/compact")
        host.say("Go on.")

    assert (unbilled.reason, unbilled.rejected, unbilled.obstacle) == ("wall", True, None)
    assert unbilled.used_tokens == sent < unbilled.wall_tokens
    assert stuck.obstacle == "last-message"
    assert "sourceEventSeq" in compacted["outcome"]
    assert mock.exchanges[-1].prompt_tokens > stuck.wall_tokens
