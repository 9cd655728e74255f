"""The guard's advice in sentences, for the terminal and the button's tooltip."""

from msgspec.structs import asdict

from context_doctor.core.model import Language, Phrase
from context_doctor.features.guard.result import Advice, GuardReport, Limit


def guard_report(advice: Advice, lang: Language = "en") -> GuardReport:
    sentences = [_situation(advice), _turns(advice), _remedy(advice)]
    joint = "" if lang == "zh" else " "
    explanation = joint.join(phrase.say(lang) for phrase in sentences if phrase)
    return GuardReport(**asdict(advice), explanation=explanation)


def _situation(advice: Advice) -> Phrase:
    used, window = advice.used_tokens, advice.context_window
    if used is None:
        return Phrase(
            "The size of this session will be known when the provider next reports its usage.",
            "要等服务商下一次报告用量，才能知道本会话的大小。",
        )
    if window is None:
        return Phrase(
            "The context window of this session's model is not known.",
            "尚不知道本会话所用模型的上下文窗口。",
        )
    if advice.rejected:
        return Phrase(
            "The provider rejected the last request as too long.",
            "服务商因内容过长拒绝了上一次请求。",
        )
    share = percent(used, window)
    opening = Phrase(
        f"{used:,} tokens are in use, {share} of the window",
        f"已用 {used:,} token，占窗口的 {share}",
    )
    if advice.reason == "threshold":
        threshold = f"{advice.threshold_ratio * 100:g}%"
        opening = Phrase(
            f"{opening.en}; your reminder is set at {threshold}",
            f"{opening.zh}，已达到你设定的提醒比例 {threshold}",
        )
    limit = _limit(advice, window)
    return Phrase(f"{opening.en}. {limit.en}", f"{opening.zh}。{limit.zh}")


def _limit(advice: Advice, window: int) -> Phrase:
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
    if advice.limit == limit and advice.limit_tokens != tokens:
        meter = advice.meter_tokens or 0
        return Phrase(
            f"DSH estimates them at {meter:,}, and compacts by itself when that reaches {point}.",
            f"DSH 将其估算为 {meter:,}，估算值达到{point_zh}时它会自行压缩。",
        )
    return Phrase(f"DSH compacts by itself at {point}.", f"达到{point_zh}时 DSH 会自行压缩。")


def _turns(advice: Advice) -> Phrase | None:
    turns = advice.turns_left
    if turns is None or advice.rejected:
        return None
    if (advice.used_tokens or 0) > (advice.limit_tokens or 0):
        return Phrase("The session is already past its limit.", "本会话已经超出上限。")
    if turns == 0:
        return Phrase("The next turn is likely to get there.", "下一轮很可能就会到达。")
    left = "1 turn is" if turns == 1 else f"{turns:,} turns are"
    return Phrase(
        f"At the recent pace, about {left} left.", f"按最近的增速，大约还剩 {turns:,} 轮。"
    )


def _remedy(advice: Advice) -> Phrase | None:
    if advice.wall_tokens == 0:
        return Phrase(
            "Compacting cannot help: the model's maxTokens reserves the whole window for the "
            "reply. Lower it.",
            "压缩无济于事：模型的 maxTokens 把整个窗口都留给了回复，请调低它。",
        )
    if advice.obstacle == "resident":
        resident = f"{advice.resident_tokens or 0:,}"
        other = Phrase("give the model more room", "给模型留出更多空间")
        if advice.reason == "threshold":
            other = Phrase("raise the reminder's threshold", "调高提醒比例")
        return Phrase(
            f"Compacting cannot help: {resident} tokens are resident (system prompt, tools, "
            "instructions and skills) and are sent again after it. Cut them as the "
            f"context-doctor audit suggests and then compact, or {other.en}.",
            f"压缩无济于事：有 {resident} token 是常驻内容（系统提示词、工具、指令和技能），"
            f"压缩后仍会重新发送。请按 context-doctor 的审计建议精简后再压缩，或{other.zh}。",
        )
    if advice.obstacle == "last-message":
        return Phrase(
            "Compacting cannot help: it keeps the last message, which is itself too long. "
            "Send less at a time, in a new session.",
            "压缩无济于事：压缩会保留最后一条消息，而它本身就过长。请新建会话，分批发送。",
        )
    if advice.obstacle == "window":
        return Phrase(
            "Compacting cannot help: no request for a summary fits this window. Lower maxTokens "
            "of the compaction-basic setting, or continue in a new session.",
            "压缩无济于事：这个窗口放不下生成摘要的请求。"
            "请调低 compaction-basic 配置中的 maxTokens，或新建会话继续。",
        )
    if advice.obstacle == "too-late":
        return Phrase(
            "It may be too late to compact: the summary may no longer fit. If /compact fails, "
            "lower maxTokens of the compaction-basic setting, or continue in a new session.",
            "现在压缩可能为时已晚：摘要也许已经放不下。如果 /compact 失败，"
            "请调低 compaction-basic 配置中的 maxTokens，或新建会话继续。",
        )
    if advice.obstacle == "unavailable":
        return Phrase(
            "This session has no /compact. Turn on the compaction-basic and command-compact "
            "settings, or start a new session before the limit.",
            "本会话没有 /compact。请启用 compaction-basic 和 command-compact 配置，"
            "或及时新建会话继续。",
        )
    return None


def limits(advice: Advice) -> dict[Limit | None, int]:
    limits: dict[Limit | None, int | None] = {
        "auto-compaction": advice.auto_compact_tokens,
        "wall": advice.wall_tokens,
        "summary-wall": advice.summary_wall_tokens,
    }
    return {limit: tokens for limit, tokens in limits.items() if tokens is not None}


def percent(tokens: int, window: int) -> str:
    return f"{tokens / window:.0%}"
