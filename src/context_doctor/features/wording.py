"""Words and helpers that several views share."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from context_doctor.core.model import Language, Phrase, Severity, State
from context_doctor.output.document import Note, Style
from context_doctor.output.plural import counted

_T = TypeVar("_T")

SEVERITY_NAMES: dict[Severity, Phrase] = {
    "high": Phrase("high", "高"),
    "medium": Phrase("medium", "中"),
    "low": Phrase("low", "低"),
}
STATE_NAMES: dict[State, Phrase] = {  # Worst first.
    "dropped": Phrase("dropped", "被丢弃"),
    "truncated": Phrase("truncated", "被截断"),
    "invalid": Phrase("invalid", "无效"),
    "not-read": Phrase("not read", "未读取"),
    "shadowed": Phrase("shadowed", "被遮蔽"),
    "hidden": Phrase("hidden", "已隐藏"),
    "duplicate": Phrase("duplicate", "重复"),
}
_SEVERITY_STYLES: dict[Severity, Style] = {"high": "red", "medium": "yellow", "low": "dim"}


class Words:
    """Writes in one language. A view's class derives from this."""

    def __init__(self, lang: Language) -> None:
        self.lang = lang

    def say(self, en: str, zh: str) -> str:
        return Phrase(en, zh).say(self.lang)

    def counted(self, number: int, noun: str, zh: str) -> str:
        return self.say(counted(number, noun), f"{number:,} {zh}")

    def more(self, others: int) -> str:
        """The end of a shortened list."""
        return self.say(f" and {others:,} more", f" 及另外 {others:,} 项") if others > 0 else ""

    def finding(self, severity: Severity, head: str, text: str) -> Note:
        return Note(SEVERITY_NAMES[severity].say(self.lang), head, text, _SEVERITY_STYLES[severity])


def grouped(items: Iterable[_T], kind: Callable[[_T], Hashable]) -> list[list[_T]]:
    """The items of each kind, in the order in which the kinds first appear."""
    groups: dict[Hashable, list[_T]] = {}
    for item in items:
        groups.setdefault(kind(item), []).append(item)
    return list(groups.values())
