"""The guard's advice in words: for the button's tooltip, and for a terminal."""

from collections.abc import Iterator

from msgspec.structs import asdict

from context_doctor.core.model import Language, Phrase
from context_doctor.features.guard.decision import Advice, Limit
from context_doctor.output.document import Bar, Cell, Column, Document, Section, Style, Table
from context_doctor.output.terminal import Screen

_LABELS: dict[Limit, Phrase] = {
    "auto-compaction": Phrase("Automatic compaction", "自动压缩"),
    "wall": Phrase("Wall", "请求上限"),
    "summary-wall": Phrase("Summary wall", "摘要上限"),
}
_MEANINGS: dict[Limit, Phrase] = {
    "auto-compaction": Phrase("DSH compacts by itself", "DSH 自行压缩"),
    "wall": Phrase("requests are rejected", "请求被拒绝"),
    "summary-wall": Phrase("/compact no longer fits", "/compact 无法完成"),
}


class GuardReport(Advice, frozen=True):
    explanation: str = ""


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
    share = _percent(used, window)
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
    tokens = _limits(advice)[limit]
    point = f"{tokens:,} ({_percent(tokens, window)})"
    point_zh = f" {tokens:,}（{_percent(tokens, window)}）"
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
            "of the compaction-basic setting, or go on in a new session.",
            "压缩无济于事：这个窗口放不下生成摘要的请求。"
            "请调低 compaction-basic 配置中的 maxTokens，或新建会话继续。",
        )
    if advice.obstacle == "too-late":
        return Phrase(
            "It may be too late to compact: the summary may no longer fit. If /compact fails, "
            "lower maxTokens of the compaction-basic setting, or go on in a new session.",
            "现在压缩可能为时已晚：摘要也许已经放不下。如果 /compact 失败，"
            "请调低 compaction-basic 配置中的 maxTokens，或新建会话继续。",
        )
    if advice.obstacle == "unavailable":
        return Phrase(
            "This session has no /compact. Turn on the compaction-basic and command-compact "
            "settings, or go on in a new session in time.",
            "本会话没有 /compact。请启用 compaction-basic 和 command-compact 配置，"
            "或及时新建会话继续。",
        )
    return None


def _limits(advice: Advice) -> dict[Limit | None, int]:
    limits: dict[Limit | None, int | None] = {
        "auto-compaction": advice.auto_compact_tokens,
        "wall": advice.wall_tokens,
        "summary-wall": advice.summary_wall_tokens,
    }
    return {limit: tokens for limit, tokens in limits.items() if tokens is not None}


def _percent(tokens: int, window: int) -> str:
    return f"{tokens / window:.0%}"


def _verdict(report: GuardReport) -> tuple[Phrase, Style]:
    if not report.known:
        return Phrase("Not known yet", "尚无法判断"), "dim"
    if not report.compact:
        return Phrase("No need to compact yet", "暂时无需压缩"), "green"
    if report.compaction_helps:
        return Phrase("Compact now: run /compact", "立即压缩：请运行 /compact"), "yellow"
    return Phrase("Running out of room", "空间即将用尽"), "red"


def watch_line(report: GuardReport, lang: Language, screen: Screen) -> str:
    """One update of `--watch`."""
    verdict, style = _verdict(report)
    stop = "。" if lang == "zh" else ". "
    return f"{screen.paint(verdict.say(lang), style)}{stop}{report.explanation}"


def view(report: GuardReport, lang: Language) -> Document:
    verdict, style = _verdict(report)
    table = Section("", list(_table(report, style, lang)))
    return Document(
        title=verdict.say(lang), style=style, summary=[report.explanation], sections=[table]
    )


def _table(report: GuardReport, style: Style, lang: Language) -> Iterator[Table]:
    if (used := report.used_tokens) is None or (window := report.context_window) is None:
        return
    resident = report.resident_tokens or 0
    marks = [(Phrase("Advice begins", "开始提醒"), _advice_point(report, window), "")]
    marks += [
        (_LABELS[limit], tokens, _MEANINGS[limit].say(lang))
        for limit, tokens in _limits(report).items()
        if limit
    ]
    rows: list[tuple[Phrase, int, Cell]] = [
        (Phrase("In use", "已用"), used, Bar(used / window, style)),
        (Phrase("  resident", "  常驻内容"), resident, ""),
        (Phrase("  conversation", "  对话"), used - resident, ""),
        *sorted(marks, key=lambda mark: mark[1]),
        (Phrase("Window", "窗口"), window, report.model or ""),
    ]
    columns = [
        Column(),
        Column(Phrase("Tokens", "Token").say(lang), right=True),
        Column(Phrase("Share", "占比").say(lang), right=True),
        Column(),
    ]
    yield Table(
        columns,
        [[name.say(lang), f"{n:,}", _percent(n, window), note] for name, n, note in rows],
    )


def _advice_point(report: GuardReport, window: int) -> int:
    return min(report.trigger_tokens or 0, round(report.threshold_ratio * window))
