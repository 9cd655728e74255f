"""What the views say of a verdict, worded once. Text is still raw: each view escapes it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from context_doctor.core.model import Language, Phrase
from context_doctor.features.audit.view import SEVERITY_NAMES, Note, grouped
from context_doctor.features.check.result import Problem, Request, Verdict
from context_doctor.hosts import HOSTS
from context_doctor.output.plural import counted

_ROWS, _FAILURES = 10, 30  # A pull-request comment holds 65,536 characters at most.


class Row(NamedTuple):
    tokens: str
    change: str
    host: str
    directory: str
    remark: str
    fails: bool


class CheckOutline:
    def __init__(self, verdict: Verdict, lang: Language) -> None:
        self.verdict, self.lang = verdict, lang
        self._listed = [r for r in verdict.requests if r.change != 0]  # All, without a base.
        self._news = [problem for problem in verdict.findings if problem.new is not False]
        self._failing = [problem for problem in self._news if problem.fails]

    def say(self, en: str, zh: str) -> str:
        return Phrase(en, zh).say(self.lang)

    @property
    def headline(self) -> str:
        if self.verdict.passed:
            return self.say("Context check passed", "上下文检查通过")
        return self.say("Context check failed", "上下文检查未通过")

    def summary(self) -> Iterator[str]:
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

    @property
    def table_title(self) -> str:
        return self.say(
            "Tokens that the repository adds to a request", "仓库给每次请求增加的 token"
        )

    def rows(self) -> list[Row]:
        return [self._row(*group) for group in self._tabled]

    @cached_property
    def _tabled(self) -> list[list[Request]]:
        """The worst of each host. A change that many directories share takes one row."""
        ranked = sorted(self._listed, key=lambda r: (not r.fails, -abs(r.change or 0), -r.tokens))
        alike = grouped(ranked, lambda r: (r.host, r.change or r.directory, r.over_budget))
        hosts = grouped(alike, lambda group: group[0].host)
        return [group for groups in hosts for group in groups[: _ROWS // len(hosts)]]

    def _row(self, request: Request, *alike: Request) -> Row:
        mark = "~" * request.estimated
        excess = request.tokens - (self.verdict.budget or 0)
        return Row(
            f"{mark}{request.tokens:,}",
            "" if request.change is None else f"{mark}{request.change:+,}",
            HOSTS[request.host].title,
            self._directory(request.directory) + self._more(len(alike)),
            self.say(f"{mark}{excess:,} over", f"超出 {mark}{excess:,}") * request.over_budget,
            request.fails,
        )

    def _directory(self, name: str) -> str:
        return self.say("(root)", "（根目录）") if name == "." else name

    def _more(self, others: int) -> str:
        return self.say(f" and {others:,} more", f" 及另外 {others:,} 项") if others else ""

    def under_table(self) -> Iterator[str]:
        if not self._listed:
            yield self.say("No request changes in size.", "各请求的大小均无变化。")
        if rest := len(self._listed) - sum(map(len, self._tabled)):
            yield self.say(f"And {rest:,} more.", f"另有 {rest:,} 项。")
        if any(row.tokens.startswith("~") for row in self.rows()):
            yield self.say("~ marks an estimate.", "~ 表示估算值。")

    def lists(self) -> list[tuple[str, list[Note]]]:
        """Each finding that fails, then the others of each rule folded into its worst."""
        advice = grouped((p for p in self._news if not p.fails), lambda problem: problem.rule)
        gaps = [Note("?", gap.what, gap.why) for gap in self.verdict.unknown[:_ROWS]]
        titled = [
            (
                self.say("Must be fixed", "必须修复"),
                [self.note_lines([p]) for p in self._failing[:_FAILURES]],
            ),
            (self.say("Worth a look", "值得关注"), [self.note_lines(group) for group in advice]),
            (self.say("Not counted", "未计入"), gaps),
        ]
        return [(title, notes) for title, notes in titled if notes]

    def note_lines(self, group: list[Problem]) -> Note:
        first = group[0]
        place = (first.path or first.directory) + (f":{first.line}" if first.line else "")
        head = f"{place}{self._more(len(group) - 1)} ({first.rule})"
        tag = SEVERITY_NAMES[first.severity].say(self.lang)
        return Note(tag, head, self.message(first), first.severity)

    def message(self, problem: Problem) -> str:
        """A finding's text, with the host and the directory where those are not plain."""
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

    def closing(self) -> Iterator[str]:
        if old := len(self.verdict.findings) - len(self._news):
            yield self.say(
                f"{counted(old, 'finding was', 'findings were')} there before this change.",
                f"另有 {old:,} 个问题在此改动之前就已存在。",
            )
        shown = len(self._tabled) + sum(len(notes) for _, notes in self.lists())
        if shown < len(self._listed) + len(self.verdict.findings) + len(self.verdict.unknown):
            yield self.say("--format json lists everything.", "用 --format json 查看完整列表。")
