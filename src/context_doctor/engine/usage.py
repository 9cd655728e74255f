"""Method `usage`: a project's history, applied to one audit.

The history says what was never used. Every figure comes from the audit, so that all agree.
"""

from collections.abc import Iterator

from context_doctor.core.model import Language, Phrase, Value
from context_doctor.features.audit.cards import Card, Entry, card, cards_of, in_order
from context_doctor.features.audit.result import Report
from context_doctor.features.audit.switches import Kind, Switch
from context_doctor.features.history.result import History, Rule
from context_doctor.features.history.result import Usage as Record
from context_doctor.features.wording import Words

_RULES: dict[Rule, tuple[Kind, Phrase]] = {
    "unused-server": (
        "server",
        Phrase("MCP servers that are never called", "从未调用的 MCP 服务器"),
    ),
    "unused-skill": ("skill", Phrase("Skills that are never loaded", "从未加载的技能")),
    "unused-tools": ("tool", Phrase("Tools that are never called", "从未调用的工具")),
}


class Params(Value, frozen=True):
    report: Report
    switches: tuple[Switch, ...]
    history: History
    lang: Language = "en"


class Uses(Value, frozen=True):
    kind: Kind
    name: str
    uses: int
    unused: bool  # Never used, in enough requests to say so.


class Usage(Value, frozen=True):
    tokens: int  # The audit's total.
    summary: str
    items: list[Uses]
    cards: list[Card]  # The audit's and the history's.


def run(params: Params) -> Usage:
    report, merger = params.report, _Merger(params)
    unused = list(merger.cards())
    # A server that is both large and unused has one remedy, so it gets one card.
    idle = {name for entry in merger.entries("unused-server") for name in entry.switches[0].names}
    others = [s for s in report.suggestions if not (s.names and idle.issuperset(s.names))]
    return Usage(
        tokens=report.total.tokens,
        summary=merger.summary(),
        items=[
            Uses(kind, name, record.uses or 0, record.verdict == "unused")
            for (kind, name), record in merger.records.items()
        ],
        cards=in_order([*unused, *cards_of(others, params.switches)]),
    )


class _Merger(Words):
    def __init__(self, params: Params) -> None:
        super().__init__(params.lang)
        self._report, self._history = params.report, params.history
        self._switches = {(off.kind, frozenset(off.names)): off for off in params.switches}
        for server in params.report.injected.tools.mcp.servers:
            if not server.tools:  # It could not be called, and has a card among the faults.
                self._switches.pop(("server", frozenset([server.server])), None)
        self.records: dict[tuple[Kind, str], Record] = {
            ("server", server.name): server for server in params.history.servers
        }
        for item in params.history.items:
            if (item.kind == "tool" or item.kind == "skill") and item.verdict != "gone":
                self.records[item.kind, item.name] = item

    def summary(self) -> str:
        parts = self._report.injected
        tools = [t.tokens for t in parts.tools.items if self._is_unused("tool", t.name)]
        skills = [s.tokens for s in parts.skills.items if self._is_unused("skill", s.name)]
        if not tools and not skills:
            return ""
        kinds = [(tools, "tool", "个工具"), (skills, "skill", "个技能")]
        things = self.say(" and ", "和 ").join(
            self.counted(len(items), en, zh) for items, en, zh in kinds if items
        )
        tokens, total = sum(tools) + sum(skills), self._report.total.tokens
        return self.say(
            f"Never used in this project: {things}, {tokens:,} of the {total:,} tokens.",
            f"本项目从未用过 {things}，占 {total:,} token 中的 {tokens:,}。",
        )

    def cards(self) -> Iterator[Card]:
        for rule, (_, title) in _RULES.items():
            if entries := list(self.entries(rule)):
                yield card(rule, title.say(self.lang), "medium", entries)

    def entries(self, rule: Rule) -> Iterator[Entry]:
        """The history's suggestions for this rule, except for items that are no longer sent."""
        kind = _RULES[rule][0]
        for found in self._history.suggestions:
            off = self._switches.get((kind, frozenset(found.names)))
            if found.rule == rule and off:
                records = [self.records[kind, name] for name in off.names]
                names = self.say(", ", "、").join(off.names)
                requests = min(record.requests for record in records)
                sessions = min(record.sessions for record in records)
                text = self.say(
                    f"{names}: never used in {requests:,} requests of {sessions:,} sessions.",
                    f"{names}：在 {sessions:,} 个会话的 {requests:,} 次请求中从未用过。",
                )
                yield Entry(text + self._caveat(), off.file, None, off.saves_tokens, (off,))

    def _caveat(self) -> str:
        if not (logs := len({skipped.path for skipped in self._history.skipped})):
            return ""
        count = self.counted(logs, "log", "份日志")
        return self.say(f" {count} could not be read in full.", f"有 {count}未能完整读取。")

    def _is_unused(self, kind: Kind, name: str) -> bool:
        record = self.records.get((kind, name))
        return record is not None and record.verdict == "unused"
