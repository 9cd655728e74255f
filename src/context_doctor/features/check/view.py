"""A verdict for a terminal, and for a pull-request comment."""

from collections.abc import Iterator
from functools import cached_property

from context_doctor.core.model import Language
from context_doctor.features.check.result import Problem, Request, Verdict
from context_doctor.features.wording import SEVERITY_NAMES, Words, grouped
from context_doctor.hosts import HOSTS
from context_doctor.output.document import (
    Block,
    Column,
    Document,
    Items,
    Note,
    Section,
    Table,
    Text,
)
from context_doctor.output.plural import counted

_ROWS, _FAILURES = 10, 30  # A pull-request comment holds 65,536 characters at most.


def view(verdict: Verdict, lang: Language) -> Document:
    return CheckView(verdict, lang).document()


class CheckView(Words):
    def __init__(self, verdict: Verdict, lang: Language) -> None:
        super().__init__(lang)
        self.verdict = verdict
        self._listed = [r for r in verdict.requests if r.change != 0]  # All, without a base.
        self._new = [problem for problem in verdict.findings if problem.new is not False]
        self._failing = [problem for problem in self._new if problem.fails]

    def document(self) -> Document:
        verdict, lists = self.verdict, self._lists()
        passed = self.say("Context check passed", "上下文检查通过")
        failed = self.say("Context check failed", "上下文检查未通过")
        sizes = self.say(
            "Tokens that the repository adds to a request", "仓库给每次请求增加的 token"
        )
        return Document(
            title=passed if verdict.passed else failed,
            style="red" if not verdict.passed else None if verdict.unknown else "green",
            summary=list(self._summary()),
            sections=[
                Section(sizes, list(self._sizes())),
                *(Section(title, [Items(notes)]) for title, notes in lists.items()),
                Section("", list(self._closing(sum(map(len, lists.values()))))),
            ],
            level=3,
        )

    def _summary(self) -> Iterator[str]:
        verdict = self.verdict
        if over := len({r.directory for r in verdict.requests if r.fails}):
            places, budget = counted(over, "directory", "directories"), f"{verdict.budget:,}"
            verb = "grew past" if verdict.base else "is over" if over == 1 else "are over"
            yield self.say(
                f"{places} {verb} the budget of {budget} tokens.",
                f"{over:,} 个目录{'增长后' * bool(verdict.base)}超出预算（{budget} token）。",
            )
        if failing := len(self._failing):
            new, level = (
                self.say("new ", "新") * bool(verdict.base),
                SEVERITY_NAMES[verdict.fail_on],
            )
            worse = self.say(" or worse", "或更高") * (verdict.fail_on != "high")
            found = counted(failing, f"{new}finding is", f"{new}findings are")
            yield self.say(
                f"{found} {level.en}{worse}.",
                f"{failing:,} 个{new}问题的级别为“{level.zh}”{worse}。",
            )
        yield self._scope()

    def _scope(self) -> str:
        verdict = self.verdict
        number = len({request.directory for request in verdict.requests})
        titles = [
            HOSTS[name].title for name in HOSTS if any(r.host == name for r in verdict.requests)
        ]
        en = f"Checked {counted(number, 'directory', 'directories')} on {', '.join(titles)}"
        zh = f"已在 {'、'.join(titles)} 上检查 {number:,} 个目录"
        if verdict.base:
            base = self.say("an empty repository", "空仓库")
            if verdict.base.commit:
                base = f"{verdict.base.ref} ({verdict.base.commit[:7]})"
            en, zh = f"{en}, against {base}", f"{zh}，对比基准为 {base}"
        if verdict.budget is not None and not any(r.fails for r in verdict.requests):
            en, zh = f"{en}; the budget is {verdict.budget:,}", f"{zh}；预算为 {verdict.budget:,}"
        return self.say(f"{en}.", f"{zh}。")

    def _sizes(self) -> Iterator[Block]:
        columns = [
            Column(self.say("Tokens", "Token"), right=True, width=8),
            Column(self.say("Change", "变化"), right=True),
            Column(self.say("Host", "宿主")),
            Column(self.say("Directory", "目录"), shorten=True),
            Column(self.say("Budget", "预算")),
        ]
        yield Table(columns, [self._row(*group) for group in self._tabled])
        if not self._listed:
            yield Text(self.say("No request changes in size.", "各请求的大小均无变化。"), indent=1)
        if rest := len(self._listed) - sum(map(len, self._tabled)):
            yield Text(self.say(f"And {rest:,} more.", f"另有 {rest:,} 项。"), indent=1)
        if any(group[0].estimated for group in self._tabled):
            yield Text(self.say("~ marks an estimate.", "~ 表示估算值。"), indent=1)

    @cached_property
    def _tabled(self) -> list[list[Request]]:
        """The worst of each host. A change that many directories share takes one row."""
        ranked = sorted(self._listed, key=lambda r: (not r.fails, -abs(r.change or 0), -r.tokens))
        alike = grouped(ranked, lambda r: (r.host, r.change or r.directory, r.over_budget))
        hosts = grouped(alike, lambda group: group[0].host)
        return [group for groups in hosts for group in groups[: _ROWS // len(hosts)]]

    def _row(self, request: Request, *alike: Request) -> list[Text]:
        mark = "~" * request.estimated
        excess = request.tokens - (self.verdict.budget or 0)
        directory = self._directory(request.directory)
        if request.renamed_from:
            directory = f"{self._directory(request.renamed_from)} → {directory}"
        cells = (
            f"{mark}{request.tokens:,}",
            "" if request.change is None else f"{mark}{request.change:+,}",
            HOSTS[request.host].title,
            directory + self.more(len(alike)),
            self.say(f"{mark}{excess:,} over", f"超出 {mark}{excess:,}") * request.over_budget,
        )
        return [Text(cell, "red" if request.fails else None) for cell in cells]

    def _directory(self, name: str) -> str:
        return self.say("(root)", "（根目录）") if name == "." else name

    def _lists(self) -> dict[str, list[Note]]:
        """By heading: each finding that fails, the worst of each other rule, and the unknowns."""
        advice = grouped((p for p in self._new if not p.fails), lambda problem: problem.rule)
        return {
            self.say("Must be fixed", "必须修复"): [
                self._note(p) for p in self._failing[:_FAILURES]
            ],
            self.say("Worth a look", "值得关注"): [self._note(*group) for group in advice],
            self.say("Not counted", "未计入"): [
                Note("?", gap.what, gap.why) for gap in self.verdict.unknown[:_ROWS]
            ],
        }

    def _note(self, first: Problem, *alike: Problem) -> Note:
        place = (first.path or first.directory) + (f":{first.line}" if first.line else "")
        head = f"{place}{self.more(len(alike))} ({first.rule})"
        return self.finding(first.severity, head, self.message(first))

    def message(self, problem: Problem) -> str:
        """A finding's text, with the host and the directory unless they are obvious."""
        where = []
        if len(problem.hosts) < self._host_count:
            where += [HOSTS[name].title for name in problem.hosts]
        if problem.directory not in (".", (problem.path or "").rpartition("/")[0]):
            where.append(
                self.say(f"started in {problem.directory}", f"在 {problem.directory} 中启动时")
            )
        return f"({', '.join(where)}) {problem.text}" if where else problem.text

    @cached_property
    def _host_count(self) -> int:
        return len({request.host for request in self.verdict.requests})

    def _closing(self, notes: int) -> Iterator[str]:
        if old := len(self.verdict.findings) - len(self._new):
            yield self.say(
                f"{counted(old, 'finding was', 'findings were')} there before this change.",
                f"另有 {old:,} 个问题在此改动之前就已存在。",
            )
        shown = len(self._tabled) + notes
        if shown < len(self._listed) + len(self.verdict.findings) + len(self.verdict.unknown):
            yield self.say("--format json lists everything.", "用 --format json 查看完整列表。")
