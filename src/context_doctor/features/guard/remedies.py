"""What to do when it is time to compact, but that cannot help or must not wait."""

from context_doctor.core.model import Phrase
from context_doctor.core.pressure import Pressure
from context_doctor.features.guard.obstacles import SUMMARY_TOKENS
from context_doctor.features.guard.result import Advice

_NEW_SESSION = Phrase("continue in a new session", "新建会话继续")
_LARGER_MODEL = Phrase("pick a model with a larger window", "换用窗口更大的模型")
_MESSAGE_FIRST = Phrase("send a short message, then compact", "先发送一条短消息，再压缩")


def remedy(advice: Advice, pressure: Pressure) -> Phrase | None:
    if advice.obstacle is None:
        return _before_sending(advice, pressure)
    cause, ways = _cause_and_ways(advice, pressure)
    en = ", or ".join(way.en for way in ways if way)
    zh = "；或".join(way.zh for way in ways if way)
    return Phrase(f"{cause.en} {en[0].upper()}{en[1:]}.", f"{cause.zh}请{zh}。")


def _before_sending(advice: Advice, pressure: Pressure) -> Phrase | None:
    """A warning to compact first, if the newly picked model is too small to write the summary."""
    if pressure.summary_wall_now is None:
        return None
    if (advice.used_tokens or 0) <= (pressure.summary_wall or 0):
        return None
    return Phrase(
        "Compact before you send a message: the new model is too small to write the summary.",
        "请在发送消息之前压缩：新模型的窗口太小，无法生成摘要。",
    )


def _cause_and_ways(advice: Advice, pressure: Pressure) -> tuple[Phrase, list[Phrase | None]]:
    host, kept = pressure.remedies, f"{pressure.last_message:,}"
    if advice.wall_tokens == 0:
        cause = _cannot_help(
            "the model reserves the whole window for the reply", "模型把整个窗口都留给了回复"
        )
        return cause, [host.shorten_reply if host else _LARGER_MODEL]
    match advice.obstacle:
        case "resident":
            return _resident(advice)
        case "last-message":
            cause = _cannot_help(
                f"it keeps the last message, which is itself too long ({kept} tokens)",
                f"它会保留最后一条消息，而这条消息本身就过长（{kept} token）",
            )
            return cause, [_NEW_SESSION, _LARGER_MODEL]
        case "last-reply":
            cause = Phrase(
                f"Compacting now would free almost nothing: it keeps the last message ({kept} "
                "tokens).",
                f"现在压缩几乎腾不出空间：它会保留最后一条消息（{kept} token）。",
            )
            return cause, [_MESSAGE_FIRST]
        case "model-change":
            cause = Phrase(
                "Compacting now would fail: until the next request, the previous model writes "
                "the summary.",
                "现在压缩会失败：在下一次请求之前，摘要仍由上一个模型生成。",
            )
            return cause, [_MESSAGE_FIRST]
        case "unavailable":
            cause = Phrase("This session has no /compact.", "本会话没有 /compact。")
            return cause, [host.enable_compaction if host else None, _NEW_SESSION]
        case _:
            return _summary_does_not_fit(advice, pressure)


def _resident(advice: Advice) -> tuple[Phrase, list[Phrase | None]]:
    resident = f"{advice.resident_tokens or 0:,}"
    cause = _cannot_help(
        f"{resident} tokens are resident (system prompt, tools, instructions and skills) and are "
        "sent again after it",
        f"有 {resident} token 是常驻内容（系统提示词、工具、指令和技能），压缩后仍会重新发送",
    )
    cut = Phrase(
        "cut them as the context-doctor audit suggests and then run /compact",
        "按 context-doctor 的审计建议精简后运行 /compact",
    )
    other = _LARGER_MODEL if advice.near_limit else Phrase("raise your threshold", "调高提醒比例")
    return cause, [cut, other]


def _summary_does_not_fit(advice: Advice, pressure: Pressure) -> tuple[Phrase, list[Phrase | None]]:
    cause = Phrase(
        "It is too late to compact: the request for a summary no longer fits.",
        "现在压缩为时已晚：生成摘要的请求已放不进窗口。",
    )
    if advice.obstacle == "window":
        cause = _cannot_help(
            "no request for a summary fits this window", "这个窗口放不下生成摘要的请求"
        )
    if model := pressure.larger_model:
        back = Phrase(
            f"switch back to {model}, {_MESSAGE_FIRST.en}", f"切换回 {model}，{_MESSAGE_FIRST.zh}"
        )
        return cause, [back]
    room = (advice.context_window or 0) - (advice.used_tokens or 0)
    shorten = pressure.remedies.shorten_summary if pressure.remedies else None
    return cause, [_NEW_SESSION, shorten if room > 2 * SUMMARY_TOKENS else _LARGER_MODEL]


def _cannot_help(en: str, zh: str) -> Phrase:
    return Phrase(f"Compacting cannot help: {en}.", f"压缩无济于事：{zh}。")
