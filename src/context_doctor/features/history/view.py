"""The history as a Document."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from context_doctor.core.model import Language, Phrase
from context_doctor.features.history.breaks import Change, Part
from context_doctor.features.history.evidence import MIN_REQUESTS, MIN_SESSIONS
from context_doctor.features.history.result import Billed, History, ItemUsage, ServerUsage, Usage
from context_doctor.features.history.words import money, percent, things
from context_doctor.features.wording import Words
from context_doctor.hosts import HOSTS
from context_doctor.output.document import (
    Bar,
    Cell,
    Code,
    Column,
    Document,
    Items,
    Section,
    Table,
    Text,
)
from context_doctor.output.plural import counted
from context_doctor.output.terminal import short_path

_ROWS, _BREAKS, _ADVICE, _DAYS, _NAMES = 6, 5, 2, 7, 3
_PARTS: dict[Part, Phrase] = {
    "model": Phrase("model", "模型"),
    "system": Phrase("system prompt", "系统提示词"),
    "tools": Phrase("tools", "工具"),
    "instructions": Phrase("instructions", "指令"),
    "catalog": Phrase("skill catalog", "技能目录"),
    "agents": Phrase("sub-agents", "子代理"),
    "plugins": Phrase("plugin text", "插件文本"),
    "hooks": Phrase("hook output", "钩子输出"),
}
_ADVICE_TITLES = {
    "on-demand": Phrase("Tools to load on demand", "建议按需加载的工具"),
    "often-loaded": Phrase("Tools to send with every request", "建议始终发送的工具"),
    "unused-server": Phrase("MCP servers to turn off", "建议关闭的 MCP 服务器"),
    "unused-skill": Phrase("Skills to hide", "建议隐藏的技能"),
    "unused-agent": Phrase("Sub-agents to turn off", "建议关闭的子代理"),
    "unused-tools": Phrase("Tools to turn off", "建议关闭的工具"),
}
_NO_USE = {
    "unused": Phrase("never used", "从未使用"),
    "new": Phrase("not yet", "尚未使用"),
    "gone": Phrase("no longer sent", "已不再发送"),
}


def view(history: History, lang: Language, *, fold: bool = False) -> Document:
    """With `fold`, long tables and lists are cut."""
    outline = _Outline(history, lang, fold=fold)
    return Document(
        title=outline.say("Context history", "上下文使用记录"),
        title_in_terminal=False,
        summary=[Text(history.headline, "bold"), outline.subject],
        sections=list(outline.sections()),
    )


class _Outline(Words):
    def __init__(self, history: History, lang: Language, *, fold: bool) -> None:
        super().__init__(lang)
        self.history, self._fold = history, fold
        self._skills = Counter(item.name for item in history.items if item.kind == "skill")
        self._hidden_rows = 0

    @property
    def subject(self) -> str:
        history = self.history
        where = short_path(history.root, os.devnull) if history.root else None
        parts = [HOSTS[history.host].title, where or self.say("all projects", "全部项目")]
        if sessions := history.sessions:
            parts.append(self.counted(sessions, "session", "个会话"))
        if subagents := history.subagent_sessions:
            parts[-1] += self.say(f" ({subagents:,} by subagents)", f"（子代理 {subagents:,} 个）")
        if history.trend:
            days = dict.fromkeys([history.trend[0].day, history.trend[-1].day])
            parts.append(self.say(" to ", " 至 ").join(days))
        elif history.since:
            parts.append(self.say(f"since {history.since[:10]}", f"自 {history.since[:10]} 起"))
        return self.say(", ", "，").join(parts)

    def sections(self) -> Iterator[Section]:
        history = self.history
        if history.requests:
            yield from self._too_new()
            yield self._billing()
            yield from self._usage()
            yield self._other_uses()
            yield from self._breaks()
            yield self._trend()
        elif history.root:
            hint = self.say("--all reads every project's logs.", "用 --all 可读取所有项目的日志。")
            yield Section("", [hint])
        if history.suggestions:
            yield from self._advice()
        if history.skipped:
            entries = [f"{self._place(skip.path)}: {skip.reason}" for skip in history.skipped]
            title = self.say("Skipped", "已跳过")
            yield Section(title, [Items(entries[: self._limit(len(entries), _ROWS)])])
        if rest := self._hidden_rows:
            hint = self.say(
                f"--detail developer shows the other {rest:,} rows.",
                f"用 --detail developer 查看其余 {rest:,} 行。",
            )
            yield Section("", [hint])

    def _billing(self) -> Section:
        history = self.history
        titles = self.say(
            "All|Cache hit|Cache miss|Share|Cost", "合计|缓存命中|缓存未命中|占比|费用"
        )

        def row(name: str, billed: Billed) -> list[str]:
            tokens = billed.tokens, billed.cache_hit_tokens, billed.cache_miss_tokens
            cost = "" if billed.cost is None else money(billed.cost)
            return [name, *(f"{n:,}" for n in tokens), percent(billed.share), cost]

        rows = [
            row(self.say("Whole prompts", "全部提示"), history.billed),
            row(self._as_logged("Resident context", "常驻上下文"), history.billed_resident),
        ]
        title = self.say("Billed prompt tokens", "计费的提示 token")
        return Section(title, [_table(titles, rows), *self._caveats()])

    def _as_logged(self, en: str, zh: str) -> str:
        if self.history.resident_is_partial:
            return self.say(f"{en}, logged part", f"{zh}（已记录部分）")
        return self.say(en, zh)

    def _too_new(self) -> Iterator[Section]:
        history, days = self.history, self.history.min_days
        if not (new := [item for item in history.items if item.verdict == "new"]):
            return
        en = f"Advice needs {MIN_REQUESTS} requests in {MIN_SESSIONS} sessions"
        zh = f"给出建议需要 {MIN_SESSIONS} 个会话中的 {MIN_REQUESTS} 次请求"
        if days:
            en += f", the first at least {counted(days, 'day')} ago"
            zh += f"，且首次发送已满 {days:,} 天"
        if any(item.requests >= MIN_REQUESTS and item.sessions >= MIN_SESSIONS for item in new):
            en, zh = f"{en}; --min-days 0 skips the wait", f"{zh}；用 --min-days 0 可免去等待"
        if history.unused.count:
            more = things(history.too_new)
            en = f"Too new to judge: {more.en} with no use yet. {en}"
            zh = f"另有 {more.zh}尚未用过，但记录还不足以下结论。{zh}"
        yield Section("", [self.say(f"{en}.", f"{zh}。")])

    def _caveats(self) -> Iterator[str]:
        history = self.history
        yield from history.gaps
        if models := ", ".join(history.estimated_models):
            yield self.say(
                f"Resident tokens are estimates for {models}: no vocabulary is available.",
                f"{models} 的常驻 token 是估算值：本工具没有其词表。",
            )

    def _usage(self) -> Iterator[Section]:
        items = self.history.items
        kinds: list[tuple[str, Sequence[Usage]]] = [
            (self.say("MCP servers", "MCP 服务器"), self.history.servers),
            (self.say("Tools", "工具"), [i for i in items if i.kind == "tool"]),
            (self.say("Skills", "技能"), [i for i in items if i.kind == "skill"]),
            (self.say("Sub-agents", "子代理"), [i for i in items if i.kind == "agent"]),
            (
                self.say("Instruction files", "指令文件"),
                [i for i in items if i.kind == "instruction"],
            ),
            (self.say("Plugins' text", "插件文本"), [i for i in items if i.kind == "plugin"]),
            (self.say("Hook output", "钩子输出"), [i for i in items if i.kind == "hook"]),
        ]
        titles = self.say(
            "Tokens|Requests|Carried|Uses|Tokens per use", "Token|请求数|累计|使用次数|每次使用开销"
        )
        for title, usages in kinds:
            ranked = sorted(usages, key=_worst_value)[: self._limit(len(usages), _ROWS)]
            if rows := [self._usage_row(usage) for usage in ranked]:
                if len(rows) < len(usages):
                    title += self.say(
                        f" ({len(rows)} of {len(usages):,})", f"（{len(rows)}/{len(usages):,}）"
                    )
                yield Section(title, [_table(titles, rows)])

    def _usage_row(self, usage: Usage) -> list[str]:
        name = usage.name
        figures = [f"{n:,}" for n in (usage.tokens, usage.requests, usage.carried_tokens)]
        if isinstance(usage, ServerUsage) and usage.tools:  # A log may not list them.
            ratio = f"{usage.used_tools}/{usage.tools}"
            name += self.say(f" ({ratio} tools used)", f"（用过 {ratio} 个工具）")
        elif isinstance(usage, ItemUsage) and usage.path:
            if usage.kind == "instruction":
                name = self._place(usage.path)
            elif self._skills[name] > 1:
                folder = usage.path.rpartition(f"{os.sep}skills{os.sep}")[0] or usage.path
                name = f"{self._place(folder)}: {name}"
        if usage.verdict is None:
            return [name, *figures, "", ""]
        price = _NO_USE[usage.verdict].say(self.lang) if not usage.uses else None
        return [name, *figures, f"{usage.uses:,}", price or f"{usage.tokens_per_use:,}"]

    def _other_uses(self) -> Section:
        others = self.history.other_uses
        rows = [[use.name, f"{use.uses:,}"] for use in others[: self._limit(len(others), _ROWS)]]
        title = self.say("Used, size not logged", "用过，但日志未记录大小")
        return Section(title, [_table(self.say("Uses", "使用次数"), rows)] if rows else [])

    def _breaks(self) -> Iterator[Section]:
        if not (breaks := self.history.cache_breaks):
            return
        again = sum(found.rebilled_tokens for found in breaks)
        title = self.say(
            f"Cache breaks: {len(breaks):,}, with {again:,} tokens billed again",
            f"缓存失效 {len(breaks):,} 次，共 {again:,} token 被重新计费",
        )
        worst = sorted(breaks, key=lambda found: (-found.rebilled_tokens, -found.added_tokens))
        entries = [
            f"{found.time[:16].replace('T', ' ')}  "
            + self.say("; ", "；").join(map(self._change, found.changes))
            + self.say(
                f": {found.rebilled_tokens:,} billed again, {found.added_tokens:+,} resident",
                f"：重新计费 {found.rebilled_tokens:,}，常驻 {found.added_tokens:+,}",
            )
            for found in worst[: self._limit(len(worst), _BREAKS)]
        ]
        yield Section(title, [Items(entries)])

    def _change(self, change: Change) -> str:
        marked = zip(("+", "-", ""), (change.added, change.removed, change.edited), strict=True)
        names = [f"{mark}{name}" for mark, group in marked for name in group]
        shown = ", ".join(names[:_NAMES]) + self.more(len(names) - _NAMES)
        return _PARTS[change.part].say(self.lang) + (f" ({shown})" if names else "")

    def _trend(self) -> Section:
        days = self.history.trend[-self._limit(len(self.history.trend), _DAYS) :]
        most = max(day.resident_tokens for day in days) or 1
        rows: list[list[Cell]] = [
            [d.day, Bar(d.resident_tokens / most), f"{d.resident_tokens:,}", f"{d.requests:,}"]
            for d in days
        ]
        table = _table(self.say("|Tokens|Requests", "|Token|请求数"), rows)
        return Section(self._as_logged("Resident by day", "每日常驻上下文"), [table])

    def _advice(self) -> Iterator[Section]:
        for rule, title in _ADVICE_TITLES.items():
            if found := [s for s in self.history.suggestions if s.rule == rule]:
                en, zh = f": {counted(len(found), 'setting')}", f"：{len(found):,} 项设置"
                saves = sum(suggestion.saves_tokens for suggestion in found)
                if saves and self.history.root:  # A sum over all projects describes no request.
                    en, zh = f"{en}, {saves:,} tokens a request", f"{zh}，每次请求 {saves:,} token"
                heading = title.say(self.lang) + self.say(en, zh)
                for s in found[: self._limit(len(found), _ADVICE)]:
                    how = Text(f"{self._place(s.file)}: {s.how}", indent=2)
                    setting = Code(s.setting.rstrip("\n"), s.syntax, indent=3)
                    yield Section(heading, [Text(s.text, indent=1), how, setting])
                    heading = ""

    def _limit(self, rows: int, most: int) -> int:
        shown = min(rows, most) if self._fold else rows
        self._hidden_rows += rows - shown
        return shown

    def _place(self, path: str) -> str:
        return short_path(path, self.history.root or os.devnull)


def _table(titles: str, rows: Sequence[Sequence[Cell]]) -> Table:
    """A column of names, then one of figures for each of `titles`, which `|` separates."""
    figures = (Column(title, right=True) for title in titles.split("|"))
    return Table([Column(shorten=True), *figures], rows, header=True)


def _worst_value(usage: Usage) -> tuple[int, int]:
    """Sorts unused items first, then by cost per use, and items no longer sent last."""
    rank = ("unused", "new", "used", None, "gone").index(usage.verdict)
    return rank, -(usage.tokens_per_use or usage.carried_tokens)
