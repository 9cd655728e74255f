"""Our count of turns against DeepSeek's own encoder, and against real bills."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from context_doctor.hosts.dsh.turns import Call, Framing, Turn
from tests.guard.conversations import quick_count
from tests.guard.events import TOOLS
from tests.rig.encoder import prompt_tokens

MODELS = ("deepseek-flash", "deepseek-v4-pro")
SNIPPETS = [
    "ok",
    " ",
    "\n",
    "\n\n",
    "。",
    "你好",
    "<think>",
    "｜DSML｜",
    '"',
    ">",
    "12",
    "😀",
    "a b.",
]
SNIPPETS += ["<｜ref｜>", "<｜/polygon｜>", "</tool_result>"]

texts = st.lists(st.sampled_from(SNIPPETS), max_size=5).map("".join)
scalars = st.none() | st.booleans() | st.integers(-999, 999) | st.sampled_from([0.5, 1.0, 1e-7])
values = st.recursive(
    scalars | texts, lambda v: st.lists(v) | st.dictionaries(texts, v), max_leaves=3
)
arguments = st.dictionaries(st.sampled_from(["a", "file_path"]), values, max_size=2).map(json.dumps)
calls = st.lists(st.builds(Call, st.just("read"), arguments | st.just("{broken")), max_size=3)


@st.composite
def conversations(draw):
    turns = [Turn("user", "hi")]
    for _ in range(draw(st.integers(1, 3))):
        reply = Turn("assistant", draw(texts), draw(texts), tuple(draw(calls)))
        results = [Turn("tool", draw(texts)) for _ in reply.calls]
        typed = draw(st.lists(texts.filter(bool), min_size=not results, max_size=2))
        turns += [reply, *results, *(Turn("user", text) for text in typed)]
    return turns


def request(framing, system, turns):
    messages, unanswered = [{"role": "system", "content": system}], []
    for turn in turns:
        messages.append({"role": turn.role, "content": turn.text})
        if turn.role == "tool":
            messages[-1]["tool_call_id"] = unanswered.pop(0)
        elif turn.role == "assistant":
            unanswered = [f"call-{len(messages)}-{n}" for n in range(len(turn.calls))]
            messages[-1]["reasoning_content"] = turn.reasoning
            messages[-1]["tool_calls"] = [
                {"id": name, "type": "function", "function": call._asdict()}
                for name, call in zip(unanswered, turn.calls, strict=True)
            ] or None
    body = {"model": framing.model, "messages": messages, "stream": True, "stream_options": {}}
    if framing.tools:
        body["tools"] = [{"type": "function", "function": tool} for tool in framing.tools]
    if framing.effort == "off":
        return body | {"thinking": {"type": "disabled"}}
    return body | ({"reasoning_effort": framing.effort} if framing.effort else {})


@settings(max_examples=200)
@given(
    st.builds(
        Framing,
        st.sampled_from(MODELS),
        st.sampled_from([TOOLS, []]),
        st.sampled_from([None, "off", "low", "high", "max"]),
        reparsed=st.just(False),
    ),
    conversations(),
)
def test_a_whole_prompt_counts_as_the_encoder_counts_it(framing, turns):
    body = request(framing, "Be brief.", turns)

    assert framing.fixed_tokens("Be brief.") + framing.turn_tokens(turns) == quick_count(body)


@pytest.mark.parametrize("model", MODELS)
def test_the_quick_count_of_the_tests_is_the_encoders_own(model):
    text = "".join(SNIPPETS)
    reply = Turn("assistant", text, text, (Call("read", json.dumps({"a": text})),))
    turns = [Turn("user", text), reply, Turn("tool", text)]
    framing = Framing(model, TOOLS)
    body = request(framing, text, turns)

    assert quick_count(body) == prompt_tokens(body)
    assert framing.fixed_tokens(text) + framing.turn_tokens(turns) == prompt_tokens(body)


def test_a_later_system_prompt_is_counted_in_place():
    framing = Framing("deepseek-flash", TOOLS)
    turns = [
        Turn("user", "hi"),
        Turn("assistant", "ok"),
        Turn("user", "go"),
        Turn("system", "New."),
    ]

    ours = framing.fixed_tokens("Old.") + framing.turn_tokens(turns)

    assert ours == prompt_tokens(request(framing, "Old.", turns))


@pytest.mark.parametrize(("written", "sent"), [('{"n": 2.0}', '{"n": 2}'), ("{broken", "{}")])
def test_arguments_that_the_host_parses_count_as_it_sends_them(written, sent):
    def cost(arguments, reparsed):
        framing = Framing("deepseek-flash", TOOLS, reparsed=reparsed)
        return framing.turn_tokens([Turn("assistant", "", calls=(Call("read", arguments),))])

    assert cost(written, True) == cost(sent, False) != cost(written, False)


def added_turns(step):
    reply = step["reply"]
    made = tuple(Call(**call["function"]) for call in reply.get("tool_calls", ()))
    reasoning = reply.get("reasoning_content", "") if made else ""  # As DSH sent it at the time.
    then = (Turn(message["role"], message["content"]) for message in step["then"])
    return [Turn("assistant", reply["content"] or "", reasoning, made), *then]


def test_added_tokens_equal_real_bills_wherever_the_encoder_does(corpus):
    rows = (corpus / "billed" / "steps.jsonl").read_bytes().splitlines()
    steps = [step for step in map(json.loads, rows) if step["then"] is not None]
    framing = Framing("deepseek-v4-pro", TOOLS)

    ours = [(framing.turn_tokens(added_turns(step)), step) for step in steps]

    assert len(ours) == 382
    assert [step["id"] for n, step in ours if n != step["official"]["prompt_delta"]] == []
    billed = [(n, step["billed"]["prompt_delta"]) for n, step in ours if not step["delta_differs"]]
    assert [n for n, _ in billed] == [delta for _, delta in billed]
    assert len(billed) >= 280
