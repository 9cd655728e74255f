"""What the views say of an audit, worded once. Text is still raw: each view escapes it."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from context_doctor.core.model import Language, Phrase, Severity, State, is_estimate
from context_doctor.features.audit.result import Colour, Report
from context_doctor.hosts import HOSTS
from context_doctor.output.plural import counted
from context_doctor.output.terminal import short_path
from context_doctor.rules.wording import figure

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
_SOURCES = {
    "disk": Phrase("predicted from disk", "根据磁盘预测"),
    "log": Phrase("from the session's log", "来自会话日志"),
    "live": Phrase("from the live session", "来自当前会话"),
}


class Cost(NamedTuple):
    name: str
    tokens: int
    note: str = ""


class Note(NamedTuple):
    """One entry of a list, or several of a kind folded into the worst of them."""

    tag: str
    head: str
    text: str
    severity: Severity | None = None


class Outline:
    def __init__(self, report: Report, lang: Language) -> None:
        self.report, self.lang = report, lang
        self._root = report.injected.instructions.root

    def say(self, en: str, zh: str) -> str:
        return Phrase(en, zh).say(self.lang)

    def figure(self, tokens: int) -> str:
        return figure(tokens, self.report.host.vocabulary)

    def place(self, path: str, line: int | None = None) -> str:
        return short_path(path, self._root) + (f":{line}" if line else "")

    @property
    def colour(self) -> Colour | None:
        """Green is a promise, so it needs a whole picture."""
        total = self.report.total
        return None if total.severity == "green" and not total.exact else total.severity

    @property
    def subject(self) -> str:
        host = self.report.host
        setting = "/".join(filter(None, [host.profile, host.preset]))
        title = " ".join(filter(None, [HOSTS[host.name].title, host.version, setting]))
        return f"{title}{self.say(', ', '，')}{_SOURCES[host.source].say(self.lang)}"

    @property
    def headline(self) -> str:
        tokens = self.figure(self.report.total.tokens)
        if not all(gap.rough for gap in self.report.unknown):
            return self.say(
                f"At least {tokens} tokens in every request", f"每次请求至少 {tokens} token"
            )
        if self.report.unknown and not is_estimate(self.report.host.vocabulary):
            return self.say(f"About {tokens} tokens in every request", f"每次请求约 {tokens} token")
        return self.say(f"{tokens} tokens in every request", f"每次请求 {tokens} token")

    @property
    def split(self) -> str:
        total = self.report.total
        stock = min(total.stock_tokens, total.tokens)
        base, added = self.figure(stock), self.figure(total.tokens - stock)
        return self.say(f"{base} stock, {added} added", f"宿主自带 {base}，另外添加 {added}")

    def parts(self) -> list[Cost]:
        parts = self.report.injected
        tools, mcp = parts.tools, parts.tools.mcp
        files, skills, later = parts.instructions, parts.skills, parts.later
        rows = [
            Cost(self.say("System prompt", "系统提示词"), parts.system.tokens),
            Cost(
                self.say("Host tools", "宿主工具"),
                tools.native_tokens,
                self._tools(tools.native_count),
            ),
            Cost(self.say("MCP tools", "MCP 工具"), mcp.total_tokens, self._tools(mcp.total_tools)),
            Cost(
                self.say("Instructions", "指令链"),
                files.block_tokens,
                self._counted(len(files.files), "file", "个文件"),
            ),
            Cost(
                self.say("Skill catalog", "技能目录"),
                skills.block_tokens,
                self._counted(skills.catalog_count, "skill", "个技能"),
            ),
            Cost(
                self.say("Added later", "会话中追加"),
                later.tokens,
                self._counted(len(later.items), "block", "段"),
            ),
        ]
        return [row for row in rows if row.tokens]

    def heaviest(self) -> list[Cost]:
        """What the user added, dearest first."""
        return sorted(self._added(), key=lambda cost: -cost.tokens)

    def _added(self) -> Iterator[Cost]:
        parts, outdated = self.report.injected, self.say("outdated", "已过时")
        for file in parts.instructions.files:
            yield Cost(self.place(file.path), file.tokens, outdated if file.superseded else "")
        for part in parts.system.items:
            yield Cost(self.place(part.path), part.tokens, self.say("system prompt", "系统提示词"))
        for block in parts.later.items:
            name = ", ".join(map(self.place, block.paths)) or self.say("earlier copy", "较早的副本")
            note = outdated if block.superseded else self.say("added later", "会话中追加")
            yield Cost(name, block.tokens, note)
        for skill in parts.skills.items:
            if not skill.stock:
                yield Cost(skill.name, skill.tokens, self.say("skill", "技能"))
        for server in parts.tools.mcp.servers:
            if server.schema_tokens:
                yield Cost(server.server, server.schema_tokens, f"MCP, {self._tools(server.tools)}")
        for tool in parts.tools.items:
            if not tool.stock and tool.server is None:
                yield Cost(tool.name, tool.tokens, self.say("tool", "工具"))

    def remarks(self) -> Iterator[str]:
        """Figures that stand outside the total, and where figures came from."""
        report, servers = self.report, self.report.injected.tools.mcp.servers
        if is_estimate(report.host.vocabulary):
            yield self.say(
                "~ marks an estimate: this host's tokenizer is not public.",
                "~ 表示估算值：该宿主的分词器未公开。",
            )
        if (billed := report.total.billed_prompt_tokens) is not None:
            rest = billed - report.total.tokens
            yield self.say(
                f"The provider billed {billed:,} for the whole prompt; the other {rest:,} are "
                "the conversation and its framing.",
                f"服务商对整个提示计费 {billed:,} token，其余 {rest:,} 是对话及其格式开销。",
            )
        if bodies := report.injected.skills.bodies:
            tokens, skills = (
                self.figure(bodies.total_tokens),
                self._counted(bodies.count, "skill", "个技能"),
            )
            yield self.say(
                f"On demand: {tokens} tokens in the bodies of {skills}, largest first.",
                f"按需加载：正文最长的 {skills}共 {tokens} token。",
            )
        if deferred := sum(server.on_demand_tokens for server in servers):
            yield self.say(
                f"On demand: {self.figure(deferred)} tokens of deferred MCP schemas.",
                f"按需加载：延迟的 MCP 工具定义共 {self.figure(deferred)} token。",
            )
        if report.host.source == "disk":
            listed = [server for server in servers if server.listing]
            for group in grouped(listed, lambda server: server.listing):
                yield f"MCP {', '.join(server.server for server in group)}: {group[0].listing}"

    def left_out(self, *, fold: bool) -> list[Note]:
        order = list(STATE_NAMES)
        items = sorted(self.report.left_out, key=lambda item: order.index(item.state))
        return [
            Note(
                STATE_NAMES[first.state].say(self.lang),
                (self.place(first.path, first.line) if first.path else first.name)
                + self.more(len(rest)),
                first.reason,
            )
            for first, *rest in grouped(items, (lambda i: (i.kind, i.state)) if fold else id)
        ]

    def unknown(self) -> list[Note]:
        return [Note("?", gap.what, gap.why) for gap in self.report.unknown]

    def advice(self, *, fold: bool) -> list[Note]:
        notes = []
        for group in grouped(self.report.suggestions, (lambda s: s.rule) if fold else id):
            first, head = group[0], group[0].title
            if len(group) > 1:
                head += f" ({len(group):,})"
            if saves := sum(suggestion.saves_tokens for suggestion in group):
                head += self.say(f": saves {self.figure(saves)}", f"：可省 {self.figure(saves)}")
            text = (
                f"{self.place(first.path, first.line)}: {first.text}" if first.path else first.text
            )
            notes.append(
                Note(SEVERITY_NAMES[first.severity].say(self.lang), head, text, first.severity)
            )
        return notes

    def lists(self, *, fold: bool) -> list[tuple[str, list[Note]]]:
        titled = [
            (self.say("Left out", "未发送的内容"), self.left_out(fold=fold)),
            (self.say("Not known", "未知"), self.unknown()),
            (self.say("What to do first", "优先处理"), self.advice(fold=fold)),
        ]
        return [(title, notes) for title, notes in titled if notes]

    @property
    def heaviest_title(self) -> str:
        return self.say("Heaviest of what was added", "添加内容中开销最大的")

    def closing(self) -> Iterator[str]:
        if not self.report.suggestions:
            yield self.say("No findings.", "没有发现问题。")
        if others := [HOSTS[name].title for name in self.report.other_hosts]:
            yield self.say(
                f"Also set up here: {', '.join(others)}. Compare them with --host all.",
                f"本机还配置了 {'、'.join(others)}，可用 --host all 对比。",
            )

    def more(self, others: int) -> str:
        return self.say(f" and {others:,} more", f" 及另外 {others:,} 项") if others else ""

    def _tools(self, number: int) -> str:
        return self._counted(number, "tool", "个工具")

    def _counted(self, number: int, noun: str, zh: str) -> str:
        return self.say(counted(number, noun), f"{number:,} {zh}")


def grouped(items: Iterable[_T], kind: Callable[[_T], Hashable]) -> list[list[_T]]:
    groups: dict[Hashable, list[_T]] = {}
    for item in items:
        groups.setdefault(kind(item), []).append(item)
    return list(groups.values())
