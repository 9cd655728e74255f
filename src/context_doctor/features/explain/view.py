"""The explanation as a Document."""

import os
from bisect import bisect_right
from collections.abc import Iterator

from context_doctor.core.model import Language, Phrase
from context_doctor.features.explain.result import (
    Area,
    Delivery,
    Explanation,
    Item,
    Outcome,
    SectionRow,
)
from context_doctor.features.explain.sections import KIND_NAMES
from context_doctor.features.wording import STATE_NAMES, Words, grouped
from context_doctor.hosts import HOSTS
from context_doctor.output import document as d
from context_doctor.output.terminal import short_path, width
from context_doctor.rules.wording import figure

_ROWS, _AREAS, _PLACES = 20, 4, 3
_HEADING_WIDTH = 35  # The room that is left on an 80-column screen.
_KINDS = {
    "instruction": Phrase("file", "文件"),
    "skill": Phrase("skill", "技能"),
    "agent": Phrase("sub-agent", "子代理"),
    "tool": Phrase("tool", "工具"),
    "server": Phrase("MCP server", "MCP 服务器"),
}
_STATES: dict[Outcome, Phrase] = {
    "sent": Phrase("sent", "已发送"),
    "unknown": Phrase("not known", "未知"),
}
_STATES.update(STATE_NAMES.items())
_STYLES: dict[Outcome, d.Style] = {"sent": "green", "duplicate": "dim"}
_STYLES |= {"dropped": "red", "truncated": "red", "invalid": "red"}


def view(explanation: Explanation, lang: Language, *, fold: bool = False) -> d.Document:
    writer = _Writer(explanation, lang, fold=fold)
    return d.Document(
        title="Context Doctor: explain",
        title_in_terminal=False,
        sections=[section for item in explanation.items for section in writer.sections(item)],
    )


class _Writer(Words):
    def __init__(self, explanation: Explanation, lang: Language, *, fold: bool) -> None:
        super().__init__(lang)
        self._root, self._cwd, self._fold = explanation.root, explanation.cwd, fold
        self._several = len(explanation.items) > 1

    def sections(self, item: Item) -> Iterator[d.Section]:
        kind = _KINDS[item.kind].say(self.lang)
        name = self._path(item.path) if item.kind == "instruction" and item.path else item.name
        heading = self.say(f"{name} ({kind})", f"{name}（{kind}）")
        if item.path and item.kind != "instruction" and not any(h.path for h in item.hosts):
            heading += f" {self._path(item.path)}"
        if self._cwd != self._root:
            place = self._path(self._cwd)
            heading += self.say(f", for a session in {place}", f"，会话目录为 {place}")
        notes = [note for delivery in item.hosts for note in self._host(item, delivery)]
        yield d.Section(heading, [d.Items(notes)])
        if self._fold and self._several:
            return
        if item.contents and item.sections:
            total = figure(sum(row.tokens for row in item.sections), item.contents.vocabulary)
            title = self.say(f"Sections: {total} tokens", f"章节：共 {total} token")
            yield d.Section(title, list(self._table(item)))
        if item.contents and item.contents.command:
            saving = figure(item.contents.saves_tokens, item.contents.vocabulary)
            text = self.say(
                "Hard rules stay, and the model reads moved text only when it follows the link. "
                "At the project's root, this prints the diff:",
                "硬性规则保留在原处；移走的内容只有在模型打开链接时才会被读取。"
                "在项目根目录运行此命令可得到 diff：",
            )
            yield d.Section(
                self.say(
                    f"Move the largest sections, and save {saving}",
                    f"移走开销最大的章节，可节省 {saving}",
                ),
                [d.Text(text, indent=1), d.Code(item.contents.command, "sh", indent=1)],
            )

    def _host(self, item: Item, delivery: Delivery) -> Iterator[d.Note]:
        facts, vocabulary = [], delivery.vocabulary
        if delivery.tokens:
            tokens = figure(delivery.tokens, vocabulary)
            facts.append(self.say(f"{tokens} tokens a request", f"每次请求 {tokens} token"))
        if delivery.on_demand_tokens:
            tokens = figure(delivery.on_demand_tokens, vocabulary)
            facts.append(self.say(f"{tokens} on demand", f"按需加载 {tokens} token"))
        if (path := delivery.path) and (item.kind != "instruction" or path != item.path):
            facts.append(self._path(path) + (f":{delivery.line}" if delivery.line else ""))
        head = HOSTS[delivery.host].title
        if facts:
            head += self.say(": ", "：") + self.say(", ", "，").join(facts)
        yield self._note(delivery.state, head, delivery.reason, delivery.remedy)
        yield from (d.Note("", note, "") for note in delivery.notes)
        yield from self._areas(delivery)

    def _areas(self, delivery: Delivery) -> Iterator[d.Note]:
        """Notes on the directories where the outcome differs.

        None if no directory gets the item.
        """
        areas = delivery.directories
        if not any(area.tokens or area.state == "sent" for area in areas):
            return
        groups = grouped(
            areas, lambda area: (area.state, area.reason if area.state != "sent" else "")
        )
        shown = groups[:_AREAS] if self._fold else groups
        for group in shown:
            first, named = group[0], group[:_PLACES] if self._fold else group
            places = self.say("; ", "；").join(map(self._place, named))
            if others := len(group) - len(named):
                places += self.say(f"; and {others:,} more", f"；及另外 {others:,} 处")
            remedy = first.remedy
            if remedy and any(area.remedy != remedy for area in group):
                place = self._path(first.path)
                remedy = self.say(f"For {place}: {remedy}", f"对于 {place}：{remedy}")
            state = _STATES[first.state].say(self.lang)
            head = self.say(f"{state.capitalize()} in {places}.", f"{state}：{places}。")
            is_new = first.state != "sent" and first.reason != delivery.reason
            yield d.Note("", self._sentences(head, *([first.reason, remedy] * is_new)), "")
        if rest := sum(map(len, groups[len(shown) :])):
            en, zh = f"Other outcomes in {rest:,} more: add", f"另有 {rest:,} 处结果不同：请加上"
            yield d.Note(
                "", self.say(f"{en} --detail developer.", f"{zh} --detail developer。"), ""
            )

    def _place(self, area: Area) -> str:
        is_root = area.path == self._root
        name = self.say("the root", "根目录") if is_root else self._path(area.path)
        return {
            "tree": self.say(f"{name} and below", f"{name}{' ' * (not is_root)}及其下层"),
            "itself": self.say(f"{name} itself", f"仅 {name}" if not is_root else "仅根目录"),
            "below": self.say(
                f"directories below {name}", f"{name}{' ' * (not is_root)}的下层目录"
            ),
        }[area.reach]

    def _note(self, state: Outcome, head: str, *sentences: str | None) -> d.Note:
        tag = _STATES[state].say(self.lang)
        return d.Note(tag, head, self._sentences(*sentences), _STYLES.get(state, "yellow"))

    def _sentences(self, *sentences: str | None) -> str:
        return self.say(" ", "").join(filter(None, sentences))

    def _table(self, item: Item) -> Iterator[d.Block]:
        """The sections in file order. A screen shows only the largest, and those with a cut."""
        assert item.contents
        rows, cuts = item.sections, self._cuts(item)
        largest = sorted(range(len(rows)), key=lambda n: -rows[n].tokens)
        kept = sorted({*(largest[:_ROWS] if self._fold else largest), *cuts})
        most = rows[largest[0]].tokens or 1
        cells: list[list[d.Cell]] = [
            [
                str(row.line),
                figure(row.tokens, item.contents.vocabulary),
                d.Bar(row.tokens / most, width=10),
                KIND_NAMES[row.kind].say(self.lang),
                self._heading(row),
                d.Text(self.say("cut", "截断") if n in cuts else "", "red"),
            ]
            for n, row in ((n, rows[n]) for n in kept)
        ]
        columns = [
            d.Column(self.say("Line", "行"), right=True),
            d.Column("Tokens", right=True),
            d.Column(),
            d.Column(self.say("Mostly", "主要是")),
            d.Column(self.say("Heading", "标题"), shorten=True),
            d.Column(),
        ]
        yield d.Table(columns, cells, header=True)
        if others := len(rows) - len(kept):
            tokens = sum(row.tokens for row in rows) - sum(rows[n].tokens for n in kept)
            text = self.say(
                f"{others:,} smaller sections hold {tokens:,}; --detail developer lists them.",
                f"另有 {others:,} 个较小的章节，共 {tokens:,}；--detail developer 可列出。",
            )
            yield d.Text(text, "dim", indent=1)
        yield from (d.Text(text, "red", indent=1) for n in sorted(cuts) for text in cuts[n])

    def _heading(self, row: SectionRow) -> str:
        if not row.level:
            return self.say("(before the first heading)", "（第一个标题之前）")
        text = f"{'#' * row.level} {row.heading}"
        while self._fold and width(text) > _HEADING_WIDTH:
            text = text[:-2] + "…"
        return text

    def _cuts(self, item: Item) -> dict[int, list[str]]:
        """For each section's index, sentences that say where a host cuts the file."""
        starts, cuts = [row.line for row in item.sections], dict[int, list[str]]()
        for delivery in item.hosts:
            title = HOSTS[delivery.host].title
            places = [(self._cwd, delivery.state, delivery.line)]
            places += ((area.path, area.state, area.line) for area in delivery.directories)
            cut = [(at, line) for at, state, line in places if state == "truncated" and line]
            for directory, line in cut[:1]:
                en, zh = (
                    f"{title} cuts the file at line {line:,}",
                    f"{title} 在第 {line:,} 行截断此文件",
                )
                if directory != self._cwd:
                    place = self._path(directory)
                    en, zh = f"In {place}, {en}", f"在 {place} 中，{zh}"
                text = self.say(f"{en}; the rest is not sent.", f"{zh}，其后的内容不会发送。")
                cuts.setdefault(max(0, bisect_right(starts, line) - 1), []).append(text)
        return cuts

    def _path(self, path: str) -> str:
        return short_path(path, self._root).replace(os.sep, "/")
