"""The guard's report as a Document, and as one line for `--watch`."""

from collections.abc import Iterator

from context_doctor.core.model import Language, Phrase
from context_doctor.features.guard.conversation import conversation_sections
from context_doctor.features.guard.explanation import limits, percent
from context_doctor.features.guard.result import GuardReport, Limit
from context_doctor.hosts import HOSTS
from context_doctor.output.document import Bar, Column, Document, Section, Style, Table
from context_doctor.output.terminal import Screen

_WINDOW = Phrase("Window", "窗口")


def verdict_of(report: GuardReport) -> tuple[Phrase, Style]:
    if not report.known:
        return Phrase("Not known yet", "尚无法判断"), "dim"
    if not report.compact:
        return Phrase("No need to compact yet", "暂时无需压缩"), "green"
    if report.compaction_helps:
        return Phrase("Compact now: run /compact", "立即压缩：请运行 /compact"), "yellow"
    if not report.near_limit:
        return Phrase("Over your threshold", "已超过提醒比例"), "yellow"
    return Phrase("Running out of room", "空间即将用尽"), "red"


def watch_line(report: GuardReport, lang: Language, screen: Screen) -> str:
    """One update of `--watch`."""
    verdict, style = verdict_of(report)
    stop = "。" if lang == "zh" else ". "
    return f"{screen.paint(verdict.say(lang), style)}{stop}{report.explanation}"


def view(report: GuardReport, lang: Language) -> Document:
    verdict, style = verdict_of(report)
    sections = [Section("", list(_table(report, style, lang)))]
    sections += conversation_sections(report.conversation, lang) if report.conversation else ()
    return Document(
        title=verdict.say(lang), style=style, summary=[report.explanation], sections=sections
    )


def _table(report: GuardReport, style: Style, lang: Language) -> Iterator[Table]:
    if (used := report.used_tokens) is None or (window := report.context_window) is None:
        return
    host = HOSTS[report.host].title
    names: dict[Limit | None, Phrase] = {
        "auto-compaction": Phrase(f"{host} compacts by itself", f"{host} 自行压缩"),
        "wall": Phrase("Requests are rejected", "请求被拒绝"),
        "summary-wall": Phrase("/compact no longer fits", "/compact 无法完成"),
    }
    marks = [(Phrase("Advice begins", "开始提醒"), report.advice_tokens or 0)]
    marks += [(names[limit], tokens) for limit, tokens in limits(report).items()]
    parts = [
        (Phrase("  resident", "  常驻内容"), report.resident_tokens),
        (Phrase("  conversation", "  对话"), report.conversation_tokens),
        (Phrase("  since the last request", "  上次请求后新增"), report.unsent_tokens),
    ]
    model = report.model
    rows = [
        (Phrase("In use", "已用"), used, Bar(used / window, style, width=14)),
        *((name, tokens, None) for name, tokens in parts if tokens),
        *((name, tokens, None) for name, tokens in sorted(marks, key=lambda mark: mark[1])),
        (Phrase(f"Window of {model}", f"{model} 的窗口") if model else _WINDOW, window, None),
    ]
    columns = [
        Column(shorten=True),
        Column(Phrase("Tokens", "Token").say(lang), right=True),
        Column(Phrase("Share", "占比").say(lang), right=True),
        Column(),
    ]
    yield Table(
        columns,
        [[name.say(lang), f"{n:,}", percent(n, window), bar or ""] for name, n, bar in rows],
    )
