"""The guard's report as a Document, and as one line for `--watch`."""

from collections.abc import Iterator

from context_doctor.core.model import Language, Phrase
from context_doctor.features.guard.explanation import limits, percent
from context_doctor.features.guard.result import GuardReport, Limit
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
        for limit, tokens in limits(report).items()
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
        [[name.say(lang), f"{n:,}", percent(n, window), note] for name, n, note in rows],
    )


def _advice_point(report: GuardReport, window: int) -> int:
    return min(report.trigger_tokens or 0, round(report.threshold_ratio * window))
