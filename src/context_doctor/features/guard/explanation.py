"""The guard's advice in sentences, for the terminal and the button's tooltip."""

from collections.abc import Iterator

from msgspec.structs import asdict

from context_doctor.core.model import Language, Phrase
from context_doctor.core.pressure import Display, Pressure
from context_doctor.features.guard.decision import advise, whole_percent
from context_doctor.features.guard.remedies import remedy
from context_doctor.features.guard.result import Advice, GuardReport, Limit
from context_doctor.hosts import HOSTS


def guard_report(
    pressure: Pressure, *, host: str, threshold: float | None = None, lang: Language = "en"
) -> GuardReport:
    advice = advise(pressure, threshold)
    sentences = [*_situation(advice, pressure.display, HOSTS[host].title), _turns(advice)]
    sentences.append(remedy(advice, pressure) if advice.compact else None)
    sentences += pressure.threshold_problem if threshold is None else None, *pressure.problems
    joint = "" if lang == "zh" else " "
    explanation = joint.join(phrase.say(lang) for phrase in sentences if phrase)
    parts = None
    if pressure.conversation and advice.used_tokens is not None:
        parts = pressure.conversation.fitted(advice.used_tokens - (advice.resident_tokens or 0))
    return GuardReport(**asdict(advice), host=host, explanation=explanation, conversation=parts)


def _situation(advice: Advice, display: Display | None, host: str) -> Iterator[Phrase]:
    used, window = advice.used_tokens, advice.context_window
    if used is None:
        yield Phrase(
            "The size of this session will be known after the next reply.",
            "要等下一次回复之后，才能知道本会话的大小。",
        )
        return
    if window is None:
        yield Phrase(
            "The context window of this session's model is not known.",
            "尚不知道本会话所用模型的上下文窗口。",
        )
        return
    if advice.rejected:
        yield Phrase(
            "The provider rejected the last request as too long.",
            "服务商因内容过长拒绝了上一次请求。",
        )
        return
    if display and advice.display_percent == whole_percent(used, window):
        display = None  # The two figures agree, so there is nothing to tell apart.
    yield from _figures(advice, display, host, used=used, window=window)
    if advice.reason == "threshold":
        yield _threshold(advice, display)
    elif advice.triggered_by == "count" and display:
        yield Phrase("Our count is near a limit.", "我们的计数已接近上限。")
    yield _limit(advice, window, host)


def _figures(
    advice: Advice, display: Display | None, host: str, *, used: int, window: int
) -> Iterator[Phrase]:
    share = percent(used, window)
    en = f"{used:,} tokens are in use, {share} of the window."
    zh = f"已用 {used:,} token，占窗口的 {share}。"
    if not advice.billed:
        yield Phrase(
            f"The provider reports no valid usage, so {host}'s own figure is unreliable. "
            f"By our count, {en}",
            f"服务商没有报告有效的用量，{host} 自己显示的数字不准。按我们的计数，{zh}",
        )
    elif not display:
        yield Phrase(en, zh)
    else:
        yield Phrase(f"By our count, {en}", f"按我们的计数，{zh}")
        why = Phrase(", which is partly an estimate", "，其中有估算的部分")
        if display.window != window:
            why = Phrase(" of the previous model's window", "，仍按上一个模型的窗口计算")
        name, shown = display.name, advice.display_percent
        yield Phrase(f"{name.en} shows {shown}%{why.en}.", f"{name.zh}显示 {shown}%{why.zh}。")


def _threshold(advice: Advice, display: Display | None) -> Phrase:
    figure = Phrase("That", "")
    if display:
        counted = advice.triggered_by == "count"
        figure = Phrase("Our count", "我们的计数") if counted else display.name
    threshold = f"{advice.threshold_ratio * 100:g}%"
    return Phrase(
        f"{figure.en} has reached your threshold of {threshold}.",
        f"{figure.zh}已达到你设定的提醒比例 {threshold}。",
    )


def _limit(advice: Advice, window: int, host: str) -> Phrase:
    limit = advice.limit if advice.reason in (None, "threshold") else advice.reason
    tokens = limits(advice)[limit]
    point = f"{tokens:,} ({percent(tokens, window)})"
    point_zh = f" {tokens:,}（{percent(tokens, window)}）"
    if limit == "wall":
        return Phrase(
            f"Requests are rejected past {point}, as the rest is reserved for the reply."
            if tokens < window
            else f"Requests are rejected past {point}.",
            f"超过{point_zh}后请求会被拒绝"
            + ("，其余空间是为回复预留的。" if tokens < window else "。"),
        )
    if limit == "summary-wall":
        return Phrase(
            f"Past {point} the request for a summary no longer fits.",
            f"超过{point_zh}后，生成摘要的请求将放不进窗口。",
        )
    if advice.triggered_by == "meter" or (advice.limit == limit and advice.limit_tokens != tokens):
        meter = advice.meter_tokens or 0
        return Phrase(
            f"{host} compacts by itself when its own estimate, now {meter:,}, reaches {point}.",
            f"{host} 自己的估算值现为 {meter:,}，达到{point_zh}时它会自行压缩。",
        )
    return Phrase(f"{host} compacts by itself at {point}.", f"达到{point_zh}时 {host} 会自行压缩。")


def _turns(advice: Advice) -> Phrase | None:
    turns = advice.turns_left
    if turns is None or advice.rejected:
        return None
    if (advice.used_tokens or 0) > (advice.limit_tokens or 0):
        return Phrase("The session is already past its limit.", "本会话已经超出上限。")
    if turns == 0:
        return Phrase("The next turn is likely to reach it.", "下一轮很可能就会到达。")
    left = "1 turn is" if turns == 1 else f"{turns:,} turns are"
    return Phrase(
        f"At the recent pace, about {left} left.", f"按最近的增速，大约还剩 {turns:,} 轮。"
    )


def limits(advice: Advice) -> dict[Limit | None, int]:
    limits: dict[Limit | None, int | None] = {
        "auto-compaction": advice.auto_compact_tokens,
        "wall": advice.wall_tokens,
        "summary-wall": advice.summary_wall_tokens,
    }
    if (advice.summary_wall_tokens or 0) >= (advice.context_window or 0) > 0:
        del limits["summary-wall"]  # A summary can be written at any size.
    return {limit: tokens for limit, tokens in limits.items() if tokens is not None}


def percent(tokens: int, window: int) -> str:
    return f"{whole_percent(tokens, window)}%"
