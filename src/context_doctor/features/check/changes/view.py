"""For a reviewer: what was loosened, what no longer reaches a host, and what changed."""

from collections import Counter
from collections.abc import Hashable, Iterator

from context_doctor.core.model import Phrase
from context_doctor.features.check.result import Action, Change, Gone, Loosened
from context_doctor.features.check.sizes_view import VerdictWords
from context_doctor.features.wording import grouped
from context_doctor.hosts import HOSTS
from context_doctor.output.document import Block, Column, Items, Note, Section, Table, Text
from context_doctor.output.plural import counted

_CHANGES, _NOTES = 20, 10
_HEADING, _BESIDE = 30, 18  # In characters.
_ACTIONS: dict[Action, Phrase] = {
    "added": Phrase("added", "新增"),
    "removed": Phrase("removed", "删除"),
    "edited": Phrase("edited", "修改"),
    "renamed": Phrase("renamed", "改名"),
    "moved": Phrase("moved within the file", "在文件内移动"),
    "sent": Phrase("more is sent", "发送得更多"),
    "unsent": Phrase("no longer sent", "不再发送"),
    "cut": Phrase("cut by the host", "被宿主截断"),
}


class ChangesView(VerdictWords):
    def sections(self) -> list[Section]:
        loosened = [self._loosened(item) for item in self.verdict.loosened]
        gone = [self._gone(*group) for group in self._gone_groups()]
        return [
            Section(
                self.say("This change loosens the check", "此改动放宽了检查"), self._list(loosened)
            ),
            Section(self.say("No longer reaches a host", "宿主不再收到的内容"), self._list(gone)),
            Section(self.say("What changed", "改动内容"), list(self._changes())),
        ]

    def alerts(self) -> list[str]:
        """What a reviewer must not miss, although it does not fail the check."""
        gone, found = self.verdict.gone, []
        if self.verdict.loosened:
            found.append(self.say("loosens the check", "放宽了检查"))
        if any(item.has_rule for item in gone):
            found.append(self.say("takes away a rule", "去掉了规则"))
        elif any(item.kind == "text" for item in gone):
            found.append(self.say("takes away text", "去掉了文本"))
        if any(item.kind == "skill" for item in gone):
            found.append(self.say("takes away a skill", "去掉了技能"))
        return found

    def _list(self, items: list[str] | list[Note]) -> list[Block]:
        rest = len(items) - _NOTES
        more = self.say(
            f"--format json lists {rest:,} more.", f"另有 {rest:,} 项，见 --format json。"
        )
        return [Items(items[:_NOTES]), *([Text(more, indent=1)] if rest > 0 else [])]

    def _loosened(self, item: Loosened) -> str:
        name = item.name or ""
        match item.kind:
            case "budget":
                return self._raised(item)
            case "fail-on":
                return self.say(
                    f"fail-on goes from {item.before} to {item.after}.",
                    f"fail-on 从 {item.before} 改为 {item.after}。",
                )
            case "disable":
                return self.say(f"The rule {name} is turned off.", f"规则 {name} 被关闭。")
            case "hosts":
                title = HOSTS[name].title
                return self.say(f"{title} is taken out of hosts.", f"{title} 被移出 hosts。")
            case "exclude":
                return self.say(f"{name} is excluded.", f"{name} 被排除。")
            case "tools":
                return self.say(
                    f"The tool list {name} is no longer counted.", f"工具列表 {name} 不再计入。"
                )
            case "ignore":
                place = f"{item.path}:{item.line}"
                return self.say(
                    f"A new comment at {place} ignores {name}.",
                    f"{place} 处新增的注释忽略了 {name}。",
                )

    def _raised(self, item: Loosened) -> str:
        en, zh = (f" for {item.name}", f"{item.name} 的") if item.name else ("", "")
        if item.after is None:
            en = f"The budget{en} of {item.before:,} tokens is removed."
            zh = f"{zh}预算（{item.before:,} token）被取消。"
        else:
            en = f"The budget{en} is raised from {item.before:,} to {item.after:,} tokens."
            zh = f"{zh}预算从 {item.before:,} 提高到 {item.after:,} token。"
        if over := item.directories_over:
            en += f" {counted(over, 'directory is', 'directories are')} over the old one."
            zh += f"有 {over:,} 个目录超出原预算。"
        return self.say(en, zh)

    def _gone_groups(self) -> list[list[Gone]]:
        """One note a section. If there are too many, the files with the most get one note each."""

        def file_of(gone: Gone) -> Hashable:
            return gone.kind == "skill" or gone.path, gone.why, *gone.hosts

        notes, joined = len(self.verdict.gone), set()
        for file, sections in Counter(map(file_of, self.verdict.gone)).most_common():
            if notes > _NOTES:
                notes -= sections - 1
                joined.add(file)
        return grouped(self.verdict.gone, lambda g: file_of(g) if file_of(g) in joined else id(g))

    def _gone(self, first: Gone, *alike: Gone) -> Note:
        lines = first.lines + sum(gone.lines for gone in alike)
        tag = self.say("rule", "规则") if first.has_rule else self.say("text", "文本")
        head = f"{first.path} § {first.name}" if first.name else first.path or ""
        what = self.counted(lines, "line", "行")
        if first.kind == "skill":
            tag, head = self.say("skill", "技能"), first.name
            what = self.counted(1 + len(alike), "skill", "个技能")
        why = {
            "deleted": self.say("deleted", "已删除"),
            "weakened": self.say("weakened or reversed", "被弱化或反转"),
            "unsent": self.say("still in the repository", "仍在仓库中"),
            "moved": self.say(
                f"moved to {first.moved_to}, which is neither loaded nor named",
                f"已移到 {first.moved_to}，而该文件既不会被加载，也未被提及",
            ),
        }[first.why]
        hosts, start = self.titles(first.hosts), first.directory
        if first.why == "unsent" and start != ".":
            hosts += self.say(f", started in {start},", f"（在 {start} 中启动时）")
        verb = "gets" if len(first.hosts) == 1 else "get"
        text = self.say(
            f"{hosts} no longer {verb} {what} ({why})", f"{hosts} 不再收到 {what}（{why}）"
        )
        if first.example:
            such = self.say(", such as", "，例如") if lines > 1 else self.say(":", "：")
            text += self.say(f'{such} "{first.example}"', f"{such}“{first.example}”")
        if first.now:
            text += self.say(f' It now reads: "{first.now}"', f"，现为“{first.now}”")
        return Note(tag, head + self.more(len(alike)), text, "yellow")

    def _changes(self) -> Iterator[Block]:
        """The moves and the largest changes, each section below its file."""
        changes = self.verdict.changes
        ranked = sorted(changes, key=lambda c: (not c.moved_to, -max(map(abs, c.tokens.values()))))
        files = {change.path for change in ranked[:_CHANGES] if change.kind == "section"}
        top = set(map(id, ranked[:_CHANGES]))
        shown = [c for c in changes if id(c) in top or (c.kind == "file" and c.path in files)]
        columns = [Column(HOSTS[host].title, right=True) for host in self.hosts]
        columns += [
            Column(self.say("Where", "位置"), shorten=True),
            Column(self.say("What", "改动")),
        ]
        yield Table(columns, [row for change in shown for row in self._rows(change)], header=True)
        if rest := len(changes) - len(shown):
            en = f"--format json lists {counted(rest, 'smaller change', 'smaller changes')}."
            yield Text(self.say(en, f"另有 {rest:,} 处较小改动，见 --format json。"), indent=1)

    def _rows(self, change: Change) -> Iterator[list[str]]:
        tokens = [self.signed(host, change.tokens.get(host)) for host in self.hosts]
        place = {
            "file": change.path or "",
            "section": f"  § {_short(change.name) or self.say('(top)', '（开头）')}",
            "skill": self.say(f"skill {change.name}", f"技能 {change.name}"),
            "server": self.say(f"MCP server {change.name}", f"MCP 服务器 {change.name}"),
        }[change.kind]
        what, other = _ACTIONS[change.action].say(self.lang), ""
        if change.moved_to and change.moved_to != change.path:
            what, other = self.say("moved to", "移到"), change.moved_to
        elif change.old_name:
            what = self.say("was", "原为")
            other = _short(change.old_name) if change.kind == "section" else change.old_name
        if len(other) <= _BESIDE:
            yield [*tokens, place, f"{what} {other}".strip()]
        else:  # A long name would make every row wide.
            yield [*tokens, place, f"{what}:"]
            yield [*[""] * len(tokens), f"    {other}", ""]


def _short(heading: str | None) -> str:
    return heading[: _HEADING - 1] + "…" if heading and len(heading) > _HEADING else heading or ""
