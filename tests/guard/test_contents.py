"""What fills a DSH conversation, against the requests of the real host."""

from random import Random

import pytest

from context_doctor import advise_session, audit, usage_history
from context_doctor.core import tokens
from context_doctor.core.conversation import Conversation
from context_doctor.output.json import encode
from tests.guard.conversations import ask_guard
from tests.guard.events import Session
from tests.guard.filler import filler
from tests.guard.test_engine import ask
from tests.rig.driver import agent
from tests.rig.encoder import count_tokens
from tests.rig.plugin import install_into, resident_tokens, skill
from tests.rig.provider import Reply, recorder

SECRET = "ghp_" + "Zq8Lm3Xv7Rt2Kd9Wb4Nc6Hy1Pj5Fs0Ga8Ue3"
THOUGHTS = [filler("English", 300, Random(1)), filler("Chinese", 200, Random(2))]
STEPS = filler("English", 500, Random(3))


@pytest.fixture
def unfitted(monkeypatch):
    """The parts as counted: fitting them to the bill would hide a wrong count."""
    monkeypatch.setattr(Conversation, "fitted", lambda self, _: self)


def groups(report):
    return {group.kind: group.tokens for group in report.conversation.groups}


def test_the_parts_add_up_to_every_real_prompt(dsh, workspace, unfitted):
    root, home = workspace.root, workspace.home
    workspace.write("AGENTS.md", "Run the tests.\n")
    workspace.write("sub/AGENTS.md", "Keep it short.\n")
    big = workspace.write("sub/big.txt", filler("English", 3_000, Random(4)))
    workspace.write(".dsh/skills/deploy/SKILL.md", skill("deploy", "Ships.") + STEPS)
    workspace.write(".dsh/skills/review/SKILL.md", skill("review", "Reviews.") + STEPS)
    setting = {"id": "context-doctor", "config": {"onDemand": ["workflow", "todo_write"]}}
    install_into(home, dsh, "headless", rows=[setting])
    shell = {"command": f"TOKEN={SECRET} echo hi\necho private words", "description": "Greet."}
    reads = [("read", {"file_path": path}) for path in ("sub/big.txt", str(big), "gone", "gone")]
    replies = [
        Reply("Let me look.", [*reads, ("bash", shell)], reasoning=THOUGHTS[0]),
        Reply("", [("skill", {"name": "deploy"}), ("load_tools", {"names": ["workflow"]})]),
        Reply("好的。", reasoning=THOUGHTS[1]),
    ]
    events = []

    def follow(state):
        events.extend(state["params"]["events"])
        return ask_guard(state, conversation=True)

    with recorder(replies) as mock, agent(dsh, root, home, mock) as host:
        follow(host.say("  Read it.\n"))
        before = follow(host.say("/review it"))
        assert before.conversation == advise_session(root).conversation
        resident = resident_tokens(mock.requests[-1])
        assert before.resident_tokens == audit(root, session="latest").total.tokens == resident
        assert usage_history(root).resident_tokens == sum(map(resident_tokens, mock.requests))

        compacted = follow(host.command("/compact"))
        summary_request = mock.exchanges[-1]
        loading = iter([Reply("", [("load_tools", {"names": ["todo_write"]})])])
        mock.replies = lambda _: next(loading, Reply(reasoning=THOUGHTS[0]))
        follow(host.say("Go on."))
        follow(host.pick("deepseek-v4-pro"))
        after = follow(state := host.say("Go on."))

    prompts = [each.prompt_tokens for each in mock.exchanges if each is not summary_request]
    answered = [n for n, event in enumerate(events) if event["type"] == "assistant/message"]
    for index, prompt in list(zip(answered, prompts, strict=True))[1:]:
        next_one = ask_guard(state, fromSeq=0, events=events[:index], conversation=True)
        assert next_one.resident_tokens + sum(groups(next_one).values()) == prompt, index
        assert next_one.used_tokens == prompt, index
    for report in (before, compacted, after):
        assert report.resident_tokens + sum(groups(report).values()) == report.used_tokens
    assert ["workflow" in tool_names(body) for body in mock.requests[1:3]] == [False, True]

    assert groups(before)["reasoning"] == sum(map(count_tokens, THOUGHTS))
    assert 0 < groups(before)["skill"] - 2 * count_tokens(STEPS) < 400
    assert groups(before)["user"] < 15
    assert len(before.conversation.growth) == 2
    (repeated,) = before.conversation.repeated_reads
    assert repeated == before.conversation.heaviest[0]
    assert (repeated.tool, repeated.target, repeated.count) == ("read", str(big), 2)
    shown = encode(before).decode()
    assert "echo …" in shown
    assert SECRET not in shown
    assert "private words" not in shown
    assert groups(compacted).keys() == {"summary", "reply", "note"}
    assert not compacted.conversation.heaviest


def tool_names(body):
    return [tool.get("function", tool)["name"] for tool in body["tools"]]


@pytest.mark.parametrize("model", ["deepseek-flash", "deepseek-v4-pro"])
def test_the_parts_add_up_whatever_the_messages_begin_and_end_with(model, unfitted):
    """Without usage the tokens in use are counted as one text, so no joint is taken apart."""
    random, session = Random(model), Session()
    session.route(model, 1_000_000, 8_000)
    scraps = [
        " ",
        "\n",
        "\n\n",
        "\r\n",
        "\t",
        ".",
        "```",
        "word",
        "12345",
        "好的。",
        "🙂",
        "-" * 90,
    ]

    def text():
        return "".join(random.choices(scraps, k=random.randint(1, 5)))

    for _ in range(300):
        for _ in range(random.randint(1, 3)):
            random.choice([session.user, session.result])(text())
        session.reply(text(), None, [("read", {"file_path": text()})] * random.randint(0, 2))
    answer = ask(session, conversation=True)

    parts = sum(group["tokens"] for group in answer["conversation"]["groups"])
    assert answer["residentTokens"] + parts == answer["usedTokens"]


def test_an_update_counts_only_the_new_messages(monkeypatch):
    counted, count = [], tokens.count

    def spy(text, vocabulary):
        counted.append(text)
        return count(text, vocabulary)

    def cost_of_one_more_turn(turns):
        session = Session().turns(*range(10_000, 10_000 + turns * 20, 20))
        since = ask(session, conversation=True)["nextSeq"]
        counted.clear()
        assert ask(session.turns(500_000), since, conversation=True)["conversation"]
        return sum(map(len, counted))

    monkeypatch.setattr(tokens, "count", spy)
    assert 0 < cost_of_one_more_turn(10) == cost_of_one_more_turn(1_000)


def test_a_pruned_result_keeps_its_file_and_its_turn():
    session = Session()
    session.reply("", 100, [("read", {"file_path": "a.txt"})])
    long = session.result("word " * 5_000)
    session.add("turn/end")
    session.turns(6_000)
    assert ask(session, cwd="/p", conversation=True)["conversation"]["growth"][0] > 5_000

    since = session.result("word " * 1_000, {"op": "replace", "startSeq": long, "endSeq": long})
    parts = ask(session, since, conversation=True)["conversation"]

    assert [(row["target"], row["tokens"] // 100) for row in parts["heaviest"]] == [
        ("/p/a.txt", 10)
    ]
    assert [size // 1_000 for size in parts["growth"]] == [1, 0]


def test_an_event_that_the_host_would_refuse_gets_no_all_clear(workspace, cli):
    session = Session().turns(9_000)
    session.add("future/note")
    session.turns(10_000)

    refused = cli("guard", "--session", session.save(workspace.root))
    assert (refused.status, refused.out) == (2, "")
    assert "unknown event 'future/note'" in refused.err

    next(event for event in session.events if event["type"] == "future/note")["ignorable"] = True
    assert cli("guard", "--session", session.save(workspace.root)).status == 0
