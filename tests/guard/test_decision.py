"""The decision alone: Pressure in, Advice out."""

from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.pressure import Display, Pressure
from context_doctor.features.guard.decision import advise
from context_doctor.features.guard.explanation import guard_report
from context_doctor.hosts.dsh.pressure.limits import Compaction, Model, Policy
from context_doctor.hosts.dsh.pressure.words import REMEDIES, RING

STOCK = Pressure(
    window=1_000_000,
    reserved_output=256_000,
    resident=8_000,
    resent=8_000,
    remedies=REMEDIES,
    summary_wall=934_086,
    auto_compact=678_464,
)


def at(used, **changes):
    return replace(STOCK, used=used, **changes)


def words(pressure, threshold=0.8, lang="en"):
    return guard_report(pressure, host="dsh", threshold=threshold, lang=lang).explanation


def test_a_young_session_is_left_alone():
    advice = advise(at(100_000, per_turn=20_000))

    assert (advice.compact, advice.reason, advice.known) == (False, None, True)
    assert (advice.wall_tokens, advice.limit_tokens, advice.turns_left) == (744_000, 678_464, 28)


@pytest.mark.parametrize(
    ("pressure", "reason"),
    [
        (at(560_000), "auto-compaction"),
        (at(600_000, auto_compact=None), "wall"),
        (at(600_000, auto_compact=800_000), "wall"),
        (at(760_000, auto_compact=None, reserved_output=8_000), "summary-wall"),
        (at(800_000, auto_compact=None, reserved_output=0, summary_wall=999_000), "threshold"),
    ],
)
def test_the_advice_names_the_nearest_limit(pressure, reason):
    assert advise(pressure).reason == reason
    assert not advise(replace(pressure, used=pressure.used - 30_000)).compact


def test_the_threshold_is_reached_at_its_very_token():
    assert advise(at(70_000), 0.07).reason == "threshold"
    assert not advise(at(69_999), 0.07).compact


@pytest.mark.parametrize("threshold", [0, -0.1, 1.01, 80, float("nan"), float("inf")])
def test_a_threshold_outside_the_range_is_refused(threshold):
    with pytest.raises(InputError, match="above 0 and at most 1"):
        advise(at(1), threshold)


def test_large_turns_bring_the_advice_forward():
    assert not advise(at(400_000, per_turn=100_000)).compact
    assert advise(at(400_000, per_turn=250_000)).compact


def test_the_host_compacts_by_its_own_estimate_when_that_runs_ahead():
    pressure = at(480_000, per_turn=20_000, meter=600_000, meter_per_turn=25_000)

    assert (advise(pressure).reason, advise(pressure).turns_left) == ("auto-compaction", 3)
    assert advise(pressure).limit_tokens == 678_464 * 480 // 600
    assert advise(at(8_000, meter=9_000)).limit_tokens == 678_464
    assert "its own estimate, now 600,000" in words(pressure)
    assert not advise(replace(pressure, auto_compact=None)).compact


@pytest.mark.parametrize("used", [100_000, 300_000, 430_000, 480_000])
def test_the_trigger_is_where_the_advice_begins_also_when_the_hosts_estimate_runs_ahead(used):
    def english(tokens):
        return advise(at(tokens, meter=tokens * 5 // 4))

    trigger = english(used).trigger_tokens

    assert not english(trigger - 2).compact
    assert english(trigger + 2).compact


def test_the_reserved_output_counts_too():
    pressure = Pressure(655_743, 1_048_576, reserved_output=393_216, summary_wall=982_662)

    advice = advise(pressure, 0.85)

    assert (advice.reason, advice.wall_tokens, advice.turns_left) == ("wall", 655_360, 0)
    assert advice.compaction_helps
    assert "63% of the window" in words(pressure)
    assert advise(replace(pressure, used=600_000), 0.85).compact


def test_the_advice_comes_before_it_is_too_late_to_compact():
    def session(used):
        return Pressure(used, 200_000, reserved_output=4_000, summary_wall=180_000)

    early, late = advise(session(150_000), 1), advise(session(190_000), 1)

    assert (early.reason, early.compaction_helps) == ("summary-wall", True)
    assert (late.compact, late.compaction_helps, late.obstacle) == (True, False, "too-late")
    assert "no longer fits" in words(session(190_000))
    assert "new session" in words(session(190_000))


@pytest.mark.parametrize(
    ("pressure", "obstacle", "english", "chinese"),
    [
        (
            at(600_000, resident=560_000, resent=560_000),
            "resident",
            "560,000 tokens are resident",
            "常驻内容",
        ),
        (at(24_000, window=261_000, resent=8_500), "resident", "8,000 tokens are", "常驻内容"),
        (at(800_000, last_message=740_000), "last-message", "itself too long", "本身就过长"),
        (at(600_000, summary_wall=0), "window", "no request for a summary fits", "放不下"),
        (at(600_000, summary_wall=None), "unavailable", "has no /compact", "没有 /compact"),
        (at(90_000, window=128_000), "resident", "reserves the whole window", "整个窗口"),
    ],
)
def test_it_says_when_compacting_cannot_help(pressure, obstacle, english, chinese):
    advice = advise(pressure)

    assert (advice.compact, advice.compaction_helps, advice.obstacle) == (True, False, obstacle)
    assert english in words(pressure)
    assert chinese in words(pressure, lang="zh")


@pytest.mark.parametrize(
    ("used", "reply", "obstacle", "remedy"),
    [
        (29_010, 21_000, "last-reply", "Send a short message, then compact."),
        (40_010, 32_000, "last-message", "Continue in a new session"),
        (29_010, 11_000, None, "no longer fits."),
    ],
)
def test_it_offers_a_compaction_only_where_that_frees_something(used, reply, obstacle, remedy):
    limits = {"window": 100_000, "reserved_output": 25_000, "summary_wall": 34_086}
    pressure = at(used, last_message=reply, auto_compact=None, **limits)

    assert (advise(pressure).compact, advise(pressure).obstacle) == (True, obstacle)
    assert remedy in words(pressure)


@pytest.mark.parametrize(
    ("used", "shown", "figure", "english", "chinese"),
    [
        (170_000, 260_000, "display", "DSH's ring has reached", "DSH 的圆环已达到"),
        (260_000, 170_000, "count", "Our count has reached", "我们的计数已达到"),
    ],
)
def test_where_the_host_shows_another_figure_it_says_which_reached_the_threshold(
    used, shown, figure, english, chinese
):
    pressure = at(used, display=Display(RING, shown, 1_000_000))

    assert advise(pressure, 0.25).triggered_by == figure
    assert f"By our count, {used:,} tokens" in words(pressure, 0.25)
    assert f"DSH's ring shows {shown // 10_000}%" in words(pressure, 0.25)
    assert f"{english} your threshold of 25%" in words(pressure, 0.25)
    assert chinese in words(pressure, 0.25, "zh")


def test_where_the_host_shows_the_same_figure_it_is_not_named():
    assert "ring" not in words(at(260_000, display=Display(RING, 261_000, 1_000_000)), 0.25)


def test_a_host_without_usage_compacts_by_its_estimate_alone():
    pressure = at(560_000, meter=280_000)

    assert advise(pressure).reason == "auto-compaction"
    assert not advise(replace(pressure, meter_only=True)).compact


def test_a_window_too_small_for_any_summary_raises_no_alarm_of_its_own():
    advice = advise(Pressure(9_000, 64_000, reserved_output=8_000, resent=8_000, summary_wall=0))

    assert (advice.compact, advice.limit_tokens, advice.compaction_helps) == (False, 56_000, False)


def test_a_threshold_below_the_resident_context_is_the_problem_only_in_a_short_conversation():
    assert "raise your threshold" in words(at(9_000), 0.005)
    assert advise(at(300_000), 0.005).compaction_helps


@pytest.mark.parametrize("pressure", [Pressure(), STOCK, Pressure(used=900_000)])
def test_without_usage_or_a_window_nothing_is_known(pressure):
    advice = advise(pressure, 0.001)

    assert (advice.known, advice.compact, advice.turns_left) == (False, False, None)


@given(st.lists(st.integers(1, 15), min_size=100, max_size=100), st.integers(30_000, 900_000))
def test_turns_of_up_to_15_percent_are_advised_in_time_and_not_early(percents, limit):
    sizes = [limit * percent // 100 + 1 for percent in percents]
    for turn, used in enumerate(accumulate(sizes)):
        assert used < limit
        recent = sizes[max(turn - 3, 0) : turn + 1]
        pressure = Pressure(used, 1_000_000, 1_000_000 - limit, per_turn=sum(recent) // len(recent))
        if advise(pressure, 1).compact:
            break
    assert used >= 0.7 * limit


@pytest.mark.parametrize(
    ("compaction", "room", "line", "point"),
    [
        (Compaction(), 744_000, "0.2.1", 678_464),
        (Compaction(), 744_000, "0.1.5", 800_000),
        (Compaction(auto=False), 744_000, "0.2.1", None),
        (Compaction(), 78_019, "0.2.1", None),
        (Compaction(), 78_020, "0.2.1", 12_484),
        (Compaction(headroom_tokens=0, threshold_ratio=0.9), 744_000, "0.2.1", 744_000),
        (Compaction(retain_tokens=700_000), 744_000, "0.2.1", None),
        (Compaction(model_policies=(Policy("p", "m", 0.5),)), 744_000, "0.2.1", 500_000),
        (Compaction(model_policies=(Policy("p", "other", 0.5),)), 744_000, "0.2.1", 678_464),
    ],
)
def test_the_automatic_point_follows_the_settings_of_each_line(compaction, room, line, point):
    model = Model("p", "m", context_window=1_000_000, max_tokens=1_000_000 - room)

    assert compaction.automatic_point(model, line) == point
