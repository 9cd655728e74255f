"""`history --host all`: the hosts side by side, as a Document."""

from collections.abc import Callable

from context_doctor.core.model import Language
from context_doctor.features.history.result import History, HistoryComparison
from context_doctor.features.history.words import money, percent
from context_doctor.features.wording import Words
from context_doctor.hosts import HOSTS
from context_doctor.output.document import Column, Document, Items, Section, Table


def view(comparison: HistoryComparison, lang: Language) -> Document:
    say, histories = Words(lang).say, comparison.hosts

    def row(en: str, zh: str, figure: Callable[[History], int | str]) -> list[str]:
        figures = (figure(history) if history.requests else "-" for history in histories)
        return [say(en, zh), *(f"{n:,}" if isinstance(n, int) else n for n in figures)]

    def resident(en: str, zh: str, figure: Callable[[History], int | str]) -> list[str]:
        return row(en, zh, lambda h: "?" if h.resident_is_partial else figure(h))

    rows = [
        row("Sessions", "会话", lambda h: h.sessions),
        row("Requests", "请求", lambda h: h.requests),
        row("Billed prompt tokens", "计费的提示 token", lambda h: h.billed.tokens),
        resident("  resident", "  常驻上下文", lambda h: percent(h.billed_resident.share)),
        resident(
            "Resident per request",
            "每次请求的常驻量",
            lambda h: round(h.resident_tokens / h.requests),
        ),
        resident("  never used", "  从未使用", lambda h: percent(h.unused.share)),
        resident("  not used yet", "  尚未使用", lambda h: percent(h.too_new.share)),
        row("Cache breaks", "缓存失效", lambda h: len(h.cache_breaks)),
        row("Suggested settings", "建议的设置", lambda h: len(h.suggestions)),
    ]
    if any(history.prices for history in histories):
        rows.append(row("Cost", "费用", lambda h: money(h.billed.cost or 0)))
    if any(history.skipped for history in histories):
        rows.append(row("Damaged logs", "损坏的日志", lambda h: len({s.path for s in h.skipped})))
    columns = [Column(), *(Column(HOSTS[h.host].title, right=True) for h in histories)]
    headlines = [
        HOSTS[h.host].title + say(": ", "：") + " ".join([h.headline, *h.gaps]) for h in histories
    ]
    hint = say(
        "--host NAME lists a host's items and settings.",
        "用 --host 名称 可查看某个宿主的各项明细和设置。",
    )
    return Document(
        title=say("Context history by host", "各宿主的上下文使用记录"),
        summary=[Table(columns, rows, header=True)],
        sections=[Section("", [Items(headlines)]), Section("", [hint])],
    )
