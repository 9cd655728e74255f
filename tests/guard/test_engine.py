"""The engine's guard method, fed with events as the plugin feeds it."""

import io
import json
from random import Random

import pytest

from context_doctor import __version__
from context_doctor.engine import guard
from context_doctor.engine.server import serve
from context_doctor.hosts.dsh import turns
from context_doctor.hosts.dsh.tokens import count
from tests.guard.events import PROVIDER, Session
from tests.guard.filler import filler

SMALL = {"provider": PROVIDER, "model": "small", "contextWindow": 128_000, "maxTokens": 8_000}


def call(**params):
    params = {"sessionId": "s", "compaction": {}, **params}
    line = json.dumps({"id": 1, "version": __version__, "method": "guard", "params": params})
    replies = io.BytesIO()
    serve(io.BytesIO(line.encode()), replies)
    reply = json.loads(replies.getvalue())
    return reply.get("result", reply)


def ask(session, since=0, **params):
    return call(fromSeq=since, events=session.events[since:], **params)


@pytest.fixture(autouse=True)
def restarted(monkeypatch):
    monkeypatch.setattr(guard, "_sessions", {})


def test_events_sent_one_by_one_give_the_answers_of_the_whole():
    session = Session().turns(200_000, 400_000, 600_000).compact().turns(9_000, 20_000)

    for event in session.events:
        stepwise = call(fromSeq=event["seq"], events=[event])
        assert stepwise == call(sessionId="whole", events=session.events[: event["seq"] + 1])
    assert (stepwise["usedTokens"], stepwise["nextSeq"]) == (20_005, len(session.events))


def test_events_sent_twice_count_once():
    session = Session().turns(100_000)
    session.user("One more thing.")

    assert ask(session) == ask(session, since=3) == ask(session, since=len(session.events))


def test_the_engine_asks_for_the_events_that_it_lacks():
    session = Session().turns(100_000, 200_000)

    assert ask(session, since=7) == {"resendFrom": 0}
    call(events=session.events[:5])
    assert ask(session, since=7) == {"resendFrom": 5}
    assert ask(session, since=5)["usedTokens"] == 200_005


def test_only_the_sessions_last_asked_about_are_kept():
    session = Session().turns(100_000)
    end = ask(session, sessionId="on screen")["nextSeq"]
    for number in range(100):
        ask(session, sessionId=str(number))
        assert ask(session, end, sessionId="on screen")["known"]

    assert len(guard._sessions) == guard.MAX_SESSIONS
    assert ask(session, end, sessionId="0") == {"resendFrom": 0}


def test_without_a_session_the_answer_holds_the_limits_of_the_model():
    answer = call(sessionId=None, model=SMALL, logVersion=3)

    assert (answer["known"], answer["compact"], answer["usedTokens"]) == (False, False, None)
    assert (answer["limitTokens"], answer["triggerTokens"]) == (102_400, 81_920)


def test_what_is_not_billed_yet_is_counted_and_nothing_else(monkeypatch):
    history, answer = (filler("Chinese", tokens, Random(1)) for tokens in (50_000, 4_000))
    session = Session()
    session.user(history)
    session.reply(answer, 540_000)
    counted = []
    monkeypatch.setattr(turns, "count", lambda text: counted.append(text) or count(text))

    advice = ask(session)

    assert (advice["usedTokens"], advice["compact"]) == (540_004 + count(answer), True)
    assert len("".join(counted)) < len(answer) + 100


def test_the_lifetime_total_is_not_fullness():
    session = Session(window=200_000, reserved=8_000).turns(100_000, 150_000)
    assert ask(session)["compact"]

    assert not ask(session.compact())["compact"]
    advice = ask(session.turns(20_000))

    assert (advice["usedTokens"], advice["compact"]) == (20_005, False)
    assert "10% of the window" in advice["explanation"]
    assert advice["tokensPerTurn"] == 50_000


def test_the_advice_ends_with_the_compaction_even_after_one_huge_turn():
    session = Session().turns(9_000, 650_000)

    assert ask(session)["compact"]
    assert not ask(session.compact())["compact"]
    assert not ask(session.turns(10_000))["compact"]


def test_one_turn_sets_no_pace():
    advice = ask(Session().turns(400_000))

    assert (advice["compact"], advice["turnsLeft"]) == (False, None)


def test_the_pace_is_that_of_the_recent_turns():
    advice = ask(Session().turns(10_000, 300_000, 310_000, 320_000, 330_000, 340_000))

    assert (advice["tokensPerTurn"], advice["turnsLeft"]) == (10_000, 33)


def test_a_pruned_result_gives_back_its_tokens():
    session = Session()
    session.reply("", 100, [("read", {})])
    long = session.result("word " * 5_000)
    session.reply("ok", 600_000)

    session.result("word " * 1_000, {"op": "replace", "startSeq": long, "endSeq": long})

    assert ask(session)["usedTokens"] == 596_005


def test_a_rewritten_system_prompt_counts_once():
    session = Session().turns(100_000)
    head = 0
    for text in ("Be brief. Be kind.", "Be brief. Be kind. Be exact."):
        data = {"message": {"content": [{"type": "text", "text": text}]}}
        head = session.add(
            "system/message", data, {"op": "replace", "startSeq": head, "endSeq": head}
        )

    assert ask(session)["usedTokens"] == 100_005 + count(" Be kind. Be exact.")


def test_a_switch_to_a_smaller_model_is_advised_while_the_larger_can_still_summarise():
    session = Session().turns(290_000, 300_000)
    assert not ask(session)["compact"]

    chosen = ask(session, model=SMALL)
    session.route("small", 128_000, 8_000)
    tried = ask(session, model=SMALL)

    assert (chosen["compact"], chosen["compactionHelps"]) == (True, True)
    assert "Compact before you send a message" in chosen["explanation"]
    assert (tried["compact"], tried["obstacle"]) == (True, "too-late")
    assert "Switch back to deepseek-flash" in tried["explanation"]


def test_a_smaller_model_is_advised_against_its_own_summary_wall():
    advice = ask(Session().turns(70_000), model=SMALL, compaction={"auto": False})

    assert (advice["reason"], advice["compactionHelps"]) == ("summary-wall", True)


def test_a_larger_model_lifts_the_limits_at_once_but_summarises_only_after_a_request():
    session = Session(window=128_000, reserved=8_000)
    session.user("word " * 2_000)
    session.turns(110_000)
    large = {**SMALL, "model": "large", "contextWindow": 1_000_000}

    assert not ask(session, model=large, thresholdRatio=0.5)["compact"]
    assert ask(session, model=large, thresholdRatio=0.1)["obstacle"] == "model-change"


def test_a_model_that_the_host_cannot_size_keeps_the_limits_of_its_last_request():
    session = Session().turns(600_000)

    assert ask(session, model={"provider": PROVIDER, "model": "deepseek-flash"})["compact"]
    assert not ask(session, model={"provider": PROVIDER, "model": "another"})["known"]


def test_a_summary_model_sets_the_summary_wall():
    advice = ask(Session().turns(55_000), summaryModel=SMALL)

    assert (advice["reason"], advice["limitTokens"]) == ("summary-wall", 62_086)


def test_a_session_without_the_command_is_told_so():
    advice = ask(Session().turns(600_000), compactCommand=False)

    assert (advice["reason"], advice["obstacle"]) == ("auto-compaction", "unavailable")


def test_a_subagent_is_not_offered_the_command_or_a_setting_for_it():
    full = ask(Session().turns(600_000), subagent=True)

    assert full["explanation"].endswith("has no /compact. Continue in a new session.")
    assert "/compact" not in ask(Session().turns(9_000), subagent=True)["explanation"]


def test_only_the_first_catalog_is_resent_shorter():
    def after_compacting(**source):
        session = Session()
        session.user("The skills.", kind="skill-catalog", **source)
        return ask(session.turns(100_000).compact())["usedTokens"]

    assert after_compacting() == after_compacting(update=True) - 28


def test_compacting_does_not_help_against_one_message_that_passes_the_wall():
    session = Session(window=100_000, reserved=90_000).turns(1_000)
    session.user("word " * 10_000)

    assert ask(session)["obstacle"] == ask(session.compact())["obstacle"] == "last-message"


def test_a_rejection_is_believed_over_the_configured_window():
    session = Session().turns(100_000)
    failure = {"chunk": {"reason": {"failure": {"code": "CONTEXT_WINDOW_EXCEEDED"}}}}
    session.add("assistant/attempt", {"stream": [failure]})

    assert "rejected the last request" in ask(session)["explanation"]
    assert ask(session)["compact"]
    assert not ask(session.compact())["compact"]


@pytest.mark.parametrize("billed", [None, 0, -1, 20_000.5])
def test_a_reply_without_valid_usage_is_counted_on_top_of_the_last_bill(billed):
    advice = ask(Session().turns(600_000, billed))

    assert (advice["usedTokens"], advice["billed"]) == (600_014, False)
    assert "no valid usage" in advice["explanation"]


@pytest.mark.parametrize("billed", [None, 0, 1, -1, 20_000.5])
def test_without_valid_usage_large_chinese_turns_get_advice_at_the_second(billed):
    session, advice, text = Session(window=200_000, reserved=32_000), [], 0
    session.user(filler("English", 6_000, Random(0)), kind="skill-catalog")
    for turn in range(2):
        session.user(pasted := filler("Chinese", 45_000, Random(turn)))
        session.reply("ok", billed)
        session.add("turn/end")
        advice.append(ask(session))
        text += count(pasted)

    assert [(each["known"], each["compact"]) for each in advice] == [(True, False), (True, True)]
    assert advice[-1]["compactionHelps"]
    assert 0 < advice[-1]["usedTokens"] - advice[-1]["residentTokens"] - text < 100


def test_without_usage_a_lost_event_leaves_the_size_unknown():
    session = Session().turns(None)
    session.add("user/message", {"content": "not a list"}, "append")

    assert not ask(session.turns(None))["known"]


def test_the_ring_is_the_hosts_own_where_the_plugin_sends_it():
    session = Session().turns(380_000)

    assert ask(session)["displayPercent"] == 38
    assert ask(session, ringTokens=490_000)["displayPercent"] == 49


def test_a_ring_that_a_compaction_left_high_does_not_bring_the_advice_back():
    advice = ask(Session().turns(400_000).compact(), thresholdRatio=0.3)

    assert (advice["displayPercent"], advice["compact"]) == (40, False)


def test_after_an_event_of_the_wrong_shape_nothing_is_known_until_the_next_bill():
    session = Session().turns(100_000)
    session.add("user/message", {"content": "not a list"}, "append")

    assert not ask(session)["known"]
    assert ask(session.turns(600_000))["compact"]


def test_half_an_emoji_is_counted():
    session = Session().turns(100_000)
    session.user("cut \ud83d")

    assert ask(session)["usedTokens"] == 100_006 + count("cut \ufffd")


@pytest.mark.parametrize("params", [{"thresholdRatio": 1.5}, {"events": [{}]}, {"model": 7}])
def test_bad_parameters_are_refused(params):
    assert call(**params)["error"]["kind"] == "input"
