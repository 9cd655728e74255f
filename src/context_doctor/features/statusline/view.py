"""The guard's advice as one short line."""

from context_doctor.core.model import Language, Phrase
from context_doctor.features.guard.decision import whole_percent
from context_doctor.features.guard.result import Advice
from context_doctor.output.document import Style
from context_doctor.output.plural import counted
from context_doctor.output.terminal import Screen


def status_line(advice: Advice, lang: Language, *, colour: bool) -> str:
    """The line, with the most important part first, since a narrow terminal cuts the end."""
    used, limit = advice.used_tokens, advice.limit_tokens or 1
    goal = Phrase("the limit", "上限")
    if advice.limit == "auto-compaction":
        goal = Phrase("auto-compact", "自动压缩")
    if used is None:
        return Phrase(
            f"Context: {goal.en} at {_short(limit)}", f"上下文：{goal.zh}位于 {_short(limit)}"
        ).say(lang)
    share, sizes = f"{whole_percent(used, limit)}%", f"{_short(used)}/{_short(limit)}"
    parts = [Phrase(f"{share} to {goal.en} ({sizes})", f"已达{goal.zh}的 {share}（{sizes}）")]
    if resident := advice.resident_tokens:
        parts.append(Phrase(f"{_short(resident)} resident", f"常驻 {_short(resident)}"))
    if (turns := advice.turns_left) is not None:
        many = turns > 99
        en = "99+ turns" if many else counted(turns, "turn")
        parts.append(Phrase(f"{en} left", f"还剩 {'99+' if many else turns} 轮"))
    words = [part.say(lang) for part in parts]
    if advice.compact:
        verdict = Phrase("compact now", "立即压缩")
        if not advice.compaction_helps:
            verdict = Phrase("running out of room", "空间即将用尽")
        style: Style = "yellow" if advice.compaction_helps else "red"
        words.insert(0, Screen(colour=colour).paint(verdict.say(lang), style))
    return " · ".join(words)


def _short(tokens: int) -> str:
    if tokens >= 999_500:
        return f"{round(tokens / 10**6, 2):g}M"
    return f"{tokens / 1000:.0f}K" if tokens >= 1000 else str(tokens)
