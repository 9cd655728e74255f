"""The wording of an audit. The view, the comparison and the brief for a model share it."""

from collections.abc import Iterator
from typing import NamedTuple

from context_doctor.core.model import Language, Phrase, is_estimate
from context_doctor.features.audit.cards import Card, cards_of
from context_doctor.features.audit.result import Colour, Report
from context_doctor.features.wording import STATE_NAMES, Words, grouped
from context_doctor.hosts import HOSTS
from context_doctor.output.document import Code, Note
from context_doctor.output.terminal import short_path
from context_doctor.rules.wording import figure

_NO_LOSS = ("duplicate", "hidden", "shadowed")  # Sent under another name, or kept back on purpose.
_SOURCES = {
    "disk": Phrase("predicted from disk", "根据磁盘预测"),
    "log": Phrase("from the session's log", "来自会话日志"),
    "live": Phrase("from the live session", "来自当前会话"),
}


def loses_text(report: Report) -> bool:
    """Whether something that was meant for the model is not sent."""
    return any(item.state not in _NO_LOSS for item in report.left_out)


class Cost(NamedTuple):
    name: str
    tokens: int
    note: str = ""


class Outline(Words):
    def __init__(self, report: Report, lang: Language) -> None:
        super().__init__(lang)
        self.report = report
        self._root = report.injected.instructions.root

    def figure(self, tokens: int) -> str:
        return figure(tokens, self.report.host.vocabulary)

    def place(self, path: str, line: int | None = None) -> str:
        return short_path(path, self._root) + (f":{line}" if line else "")

    @property
    def colour(self) -> Colour | None:
        """An inexact total is never green."""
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
        """The parts of the total, empty ones included. The panel gives them the same names."""
        say, counted, parts = self.say, self.counted, self.report.injected
        tools, mcp = parts.tools, parts.tools.mcp
        files = counted(len(parts.instructions.files), "file", "个文件")
        skills = counted(parts.skills.catalog_count, "skill", "个技能")
        blocks = counted(len(parts.later.items), "block", "段")
        own, served = self._tools(tools.native_count), self._tools(mcp.total_tools)
        return [
            Cost(say("System prompt", "系统提示词"), parts.system.tokens),
            Cost(say("Host tools", "宿主工具"), tools.native_tokens, own),
            Cost(say("MCP tools", "MCP 工具"), mcp.total_tokens, served),
            Cost(say("Instructions", "指令链"), parts.instructions.block_tokens, files),
            Cost(say("Skill catalog", "技能目录"), parts.skills.block_tokens, skills),
            Cost(say("Added later", "会话中追加"), parts.later.tokens, blocks),
        ]

    def heaviest(self) -> list[Cost]:
        """The items that the user added, largest first."""
        return sorted(self._added(), key=lambda cost: -cost.tokens)

    def _added(self) -> Iterator[Cost]:
        parts = self.report.injected
        outdated = self.say("outdated, still sent", "已过时，仍在发送")
        earlier = self.say("earlier copy", "较早的副本")
        sources = {"plugin": self.say("plugin", "插件"), "hook": self.say("hook", "钩子")}
        for file in parts.instructions.files:
            yield Cost(self.place(file.path), file.tokens, outdated if file.superseded else "")
        for part in parts.system.items:
            name = self.place(part.path) if part.path else part.name or ""
            yield Cost(name, part.tokens, self.say("system prompt", "系统提示词"))
        for block in parts.later.items:
            name = ", ".join(map(self.place, block.paths)) or block.name or earlier
            note = sources.get(block.kind) or self.say("added later", "会话中追加")
            yield Cost(name, block.tokens, outdated if block.superseded else note)
        for skill in parts.skills.items:
            if not skill.stock:
                yield Cost(skill.name, skill.tokens, self.say("skill", "技能"))
        for server in parts.tools.mcp.servers:
            if server.schema_tokens:
                note = f"MCP, {self._tools(server.tools)}" if server.tools else "MCP"
                yield Cost(server.server, server.schema_tokens, note)
        for tool in parts.tools.items:
            if not tool.stock and tool.server is None and tool.tokens:
                yield Cost(tool.name, tool.tokens, self.say("tool", "工具"))

    def remarks(self) -> Iterator[str]:
        """Figures that are not in the total, and the sources of some that are."""
        report, servers = self.report, self.report.injected.tools.mcp.servers
        if is_estimate(report.host.vocabulary):
            yield self.say(
                "~ marks an estimate: this host's tokenizer is not public.",
                "~ 表示估算值：该宿主的分词器未公开。",
            )
        if (
            billed := report.total.billed_prompt_tokens
        ) is not None and billed < report.total.tokens:
            yield self.say(
                f"The provider billed {billed:,} for the whole prompt, which is below our count.",
                f"服务商对整个提示计费 {billed:,} token，低于我们的计数。",
            )
        elif billed is not None:
            rest = billed - report.total.tokens
            yield self.say(
                f"The provider billed {billed:,} for the whole prompt; the other {rest:,} are "
                "the conversation and its framing.",
                f"服务商对整个提示计费 {billed:,} token，其余 {rest:,} 是对话及其格式开销。",
            )
        if bodies := report.injected.skills.bodies:
            tokens = self.figure(bodies.total_tokens)
            skills = self.counted(bodies.count, "skill", "个技能")
            yield self.say(
                f"On demand: {tokens} tokens in the bodies of {skills}, largest first.",
                f"按需加载：正文最长的 {skills}共 {tokens} token。",
            )
        if deferred := report.injected.tools.on_demand_tokens:
            yield self.say(
                f"On demand: {self.figure(deferred)} tokens of tool schemas, sent once loaded.",
                f"按需加载：工具定义共 {self.figure(deferred)} token，加载后才发送。",
            )
        if report.host.source == "disk":
            listed = [server for server in servers if server.listing]
            for group in grouped(listed, lambda server: server.listing):
                yield f"MCP {', '.join(server.server for server in group)}: {group[0].listing}"

    def _left_out(self, *, fold: bool) -> list[Note]:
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

    def _advice(self, *, fold: bool) -> list[Note]:
        found = self.report.suggestions
        cards = cards_of(found) if fold else [cards_of([each])[0] for each in found]
        return [self._note(card) for card in cards]

    def _note(self, card: Card) -> Note:
        first, head = card.entries[0], card.title
        if len(card.entries) > 1:
            head += f" ({len(card.entries):,})"
        if card.saves_tokens:
            saves = self.figure(card.saves_tokens)
            if card.saves_tokens > first.saves_tokens:  # A sum of savings that were measured alone.
                saves = self.say("about ", "约 ") + saves.removeprefix("~")
            head += self.say(f": saves {saves}", f"：可省 {saves}")
        text = f"{self.place(first.path, first.line)}: {first.text}" if first.path else first.text
        return self.finding(card.severity, head, text)

    def lists(self, *, fold: bool) -> list[tuple[str, list[Note]]]:
        """The titled lists of notes. With `fold`, only the worst entry of each kind is shown."""
        unknown = [Note("?", gap.what, gap.why) for gap in self.report.unknown]
        titled = [
            (self.say("Left out", "未发送的内容"), self._left_out(fold=fold)),
            (self.say("Not known", "未知"), unknown),
            (self.say("What to do first", "优先处理"), self._advice(fold=fold)),
        ]
        return [(title, notes) for title, notes in titled if notes]

    def snippets(self) -> Iterator[tuple[str, Code]]:
        """The settings and commands that the advice refers to, by their titles."""
        for found in self.report.suggestions:
            if found.setting:
                title = self.say(f"Setting: {found.title}", f"设置：{found.title}")
                yield title, Code(found.setting, "yaml", indent=1)
            if found.command:
                title = self.say(f"Command: {found.title}", f"命令：{found.title}")
                yield title, Code(found.command, "sh", indent=1)

    @property
    def heaviest_title(self) -> str:
        return self.say("Largest additions", "添加内容中开销最大的")

    def closing(self) -> Iterator[str]:
        if not self.report.suggestions and loses_text(self.report):
            yield self.say(
                "Check that the model needs nothing under Left out.",
                "请确认“未发送的内容”中没有模型需要的内容。",
            )
        elif not self.report.suggestions:
            yield self.say("No findings.", "没有发现问题。")
        if others := [HOSTS[name].title for name in self.report.other_hosts]:
            yield self.say(
                f"Also set up here: {', '.join(others)}. Compare them with --host all.",
                f"本机还配置了 {'、'.join(others)}，可用 --host all 对比。",
            )

    def details(self) -> dict[str, list[Cost]]:
        """The tables that `--detail developer` adds, by their titles."""
        if (receipt := self.report.receipt) is None:
            return {}
        say, skills = self.say, self.report.injected.skills
        repeats = {b.sha256: b for file in receipt.agents_files for b in file.duplicate_blocks}
        return {
            say("Instruction files, in load order", "指令文件（按加载顺序）"): [
                Cost(self.place(file.path), file.tokens, f"{file.bytes:,} B")
                for file in receipt.agents_files
            ],
            say("Repeated paragraphs", "重复的段落"): [
                Cost(block.preview or block.sha256[:12], block.tokens, f"x{len(block.paths)}")
                for block in repeats.values()
            ],
            say("Skills, in catalog order", "技能（按目录顺序）"): [
                Cost(skill.name, skill.tokens, skill.source) for skill in skills.items
            ],
            say("Skill bodies, on demand", "技能正文（按需加载）"): [
                Cost(body.name, body.tokens)
                for body in (skills.bodies.items if skills.bodies else ())
            ],
            say("Tools", "工具"): [
                Cost(tool.name, tool.tokens, tool.schema_hash[:12])
                for tool in sorted(receipt.tool_schemas.items, key=lambda tool: -tool.tokens)
            ],
        }

    def _tools(self, number: int) -> str:
        """Empty for none: a log can name a server without listing its deferred tools."""
        return self.counted(number, "tool", "个工具") if number else ""
