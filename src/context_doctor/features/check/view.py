"""A verdict for a terminal, and for a pull-request comment."""

from collections.abc import Iterator

from context_doctor.core.model import Language
from context_doctor.core.settings import FILE_NAME
from context_doctor.features.check.result import Problem, Verdict
from context_doctor.features.check.sizes_view import SizesView, VerdictWords
from context_doctor.features.wording import SEVERITY_NAMES, grouped
from context_doctor.hosts import HOSTS
from context_doctor.output.document import (
    Document,
    Items,
    Note,
    Section,
    Style,
)
from context_doctor.output.plural import counted

_ROWS, _FAILURES = 10, 30  # A pull-request comment holds 65,536 characters at most.


def view(verdict: Verdict, lang: Language) -> Document:
    return CheckView(verdict, lang).document()


class CheckView(VerdictWords):
    def __init__(self, verdict: Verdict, lang: Language) -> None:
        super().__init__(verdict, lang)
        self._new = [problem for problem in verdict.findings if problem.new is not False]
        self._failing = [problem for problem in self._new if problem.fails]

    def document(self) -> Document:
        verdict, lists = self.verdict, self._lists()
        passed = self.say("Context check passed", "上下文检查通过")
        failed = self.say("Context check failed", "上下文检查未通过")
        alerts, changes = self._changes()
        summary = list(self._summary())
        if alerts:
            listed = " and ".join(filter(None, [", ".join(alerts[:-1]), alerts[-1]]))
            passed += self.say(", but needs a review", "，但需要审阅")
            summary.insert(-1, self.say(f"This change {listed}.", f"此改动{'，'.join(alerts)}。"))
        style: Style | None = "yellow" if alerts else None if verdict.unknown else "green"
        sizes = SizesView(verdict, self.lang)
        notes = [Section(title, [Items(notes)]) for title, notes in lists.items()]
        return Document(
            title=passed if verdict.passed else failed,
            style=style if verdict.passed else "red",
            summary=summary,
            sections=[
                notes[0],
                *changes,
                sizes.section(),
                *notes[1:],
                Section("", list(self._closing(sizes, sum(map(len, lists.values()))))),
            ],
            level=3,
        )

    def _summary(self) -> Iterator[str]:
        verdict = self.verdict
        if over := len({r.directory for r in verdict.requests if r.fails}):
            places = counted(over, "directory", "directories")
            verb = "grew past" if verdict.base else "is over" if over == 1 else "are over"
            budget, *others = {r.budget for r in verdict.requests if r.fails}
            en, zh = f"the budget of {budget:,} tokens", f"预算（{budget:,} token）"
            en, zh = ("their budgets", "各自的预算") if others else (en, zh)
            failing_hosts = {r.host for r in verdict.requests if r.fails}
            if len(failing_hosts) < len(self.hosts):
                titles = self.titles([host for host in self.hosts if host in failing_hosts])
                en, zh = f"{en} on {titles}", f" {titles} 上的{zh.removeprefix('各自的')}"
            yield self.say(
                f"{places} {verb} {en}.",
                f"{over:,} 个目录{'增长后' * bool(verdict.base)}超出{zh}。",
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

    def _changes(self) -> tuple[list[str], list[Section]]:
        if not self.verdict.base:
            return [], []
        from context_doctor.features.check.changes.view import ChangesView

        changes = ChangesView(self.verdict, self.lang)
        return changes.alerts(), changes.sections()

    def _scope(self) -> str:
        verdict = self.verdict
        number = len({request.directory for request in verdict.requests})
        titles = self.titles(self.hosts)
        en = f"Checked {counted(number, 'directory', 'directories')} on {titles}"
        zh = f"已在 {titles} 上检查 {number:,} 个目录"
        if verdict.base:
            base = self.say("an empty repository", "空仓库")
            if verdict.base.commit:
                base = f"{verdict.base.ref} ({verdict.base.commit[:7]})"
            en, zh = f"{en}, against {base}", f"{zh}，对比基准为 {base}"
        if verdict.budget is not None and not any(r.fails for r in verdict.requests):
            en, zh = f"{en}; the budget is {verdict.budget:,}", f"{zh}；预算为 {verdict.budget:,}"
            if any(request.budget != verdict.budget for request in verdict.requests):
                en, zh = f"{en} by default", f"{zh}（部分目录另有预算）"
        return self.say(f"{en}.", f"{zh}。")

    def _lists(self) -> dict[str, list[Note]]:
        """The notes by heading: failing findings, the worst of each other rule, and unknowns."""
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
        if len(problem.hosts) < len(self.hosts):
            where += [HOSTS[name].title for name in problem.hosts]
        if problem.directory not in (".", (problem.path or "").rpartition("/")[0]):
            where.append(
                self.say(f"started in {problem.directory}", f"在 {problem.directory} 中启动时")
            )
        return f"({', '.join(where)}) {problem.text}" if where else problem.text

    def _closing(self, sizes: SizesView, notes: int) -> Iterator[str]:
        if old := len(self.verdict.findings) - len(self._new):
            yield self.say(
                f"{counted(old, 'finding was', 'findings were')} there before this change.",
                f"另有 {old:,} 个问题在此改动之前就已存在。",
            )
        for pattern in self.verdict.unmatched_patterns[:_ROWS]:
            yield self.say(
                f"{pattern} in {FILE_NAME} matches no directory. Patterns start at the root.",
                f"{FILE_NAME} 中的 {pattern} 未匹配任何目录。模式从根目录算起。",
            )
        if others := self.verdict.other_hosts:
            names = ", ".join(f'"{host}"' for host in (*self.hosts, *others))
            yield self.say(
                f"Not checked: {self.titles(others)}, for which the repository has files too. "
                f"Run with --host all, or put hosts = [{names}] in {FILE_NAME}.",
                f"未检查 {self.titles(others)}，但仓库中也有供其使用的文件。"
                f"请加上 --host all，或在 {FILE_NAME} 中写入 hosts = [{names}]。",
            )
        folded = any(len(row.directories) > 1 for row in sizes.rows)
        if folded or notes < len(self.verdict.findings) + len(self.verdict.unknown):
            yield self.say("--format json lists everything.", "用 --format json 查看完整列表。")
