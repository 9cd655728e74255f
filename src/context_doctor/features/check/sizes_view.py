"""The table of what the repository adds to a request: a row a directory, a column a host."""

import posixpath
from collections.abc import Iterator
from functools import cached_property

from context_doctor.core.model import Language, is_estimate
from context_doctor.features.check.result import Request, Verdict
from context_doctor.features.check.rows import Row, table_rows
from context_doctor.features.wording import Words
from context_doctor.hosts import HOSTS
from context_doctor.output.document import Block, Column, Section, Table, Text


class VerdictWords(Words):
    def __init__(self, verdict: Verdict, lang: Language) -> None:
        super().__init__(lang)
        self.verdict = verdict
        checked = {request.host for request in verdict.requests}
        self.hosts = [host for host in HOSTS if host in checked]

    def directory(self, name: str) -> str:
        return self.say("(root)", "（根目录）") if name == "." else name

    def titles(self, hosts: list[str] | tuple[str, ...]) -> str:
        return self.say(", ", "、").join(HOSTS[host].title for host in hosts)

    @staticmethod
    def mark(host: str) -> str:
        return "~" * is_estimate(HOSTS[host].vocabulary)

    def signed(self, host: str, change: int | None) -> str:
        return "" if change is None else f"{self.mark(host)}{change:+,}" if change else "0"

    def total(self, request: Request) -> str:
        return f"{self.mark(request.host)}{request.tokens:,}"

    def nearest(self, host: str, directory: str) -> Request:
        """A directory without files for this host has the request of the one above it."""
        while (host, directory) not in self._requests:
            directory = posixpath.dirname(directory) or "."
        return self._requests[host, directory]

    @cached_property
    def _requests(self) -> dict[tuple[str, str], Request]:
        return {(r.host, r.directory): r for r in self.verdict.requests}


class SizesView(VerdictWords):
    def __init__(self, verdict: Verdict, lang: Language) -> None:
        super().__init__(verdict, lang)
        self.rows = table_rows(verdict.requests)

    def section(self) -> Section:
        title = self.say(
            "Tokens that the repository adds to a request", "仓库给每次请求增加的 token"
        )
        return Section(title, list(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        if not self.rows:
            yield Text(self.say("No request changes in size.", "各请求的大小均无变化。"), indent=1)
            return
        columns = [Column(HOSTS[host].title, right=True) for host in self.hosts]
        now = self.say("Now", "现为") if len(self.hosts) == 1 else self.say("At most", "最多")
        columns += [Column(now, right=True), Column(self.say("Directory", "目录"), shorten=True)]
        columns.append(Column(self.say("Budget", "预算")))
        yield Table(columns, list(map(self._cells, self.rows)), header=True)
        if any(len(row.directories) > 1 for row in self.rows):
            note = self.say(
                "A row for several directories has the figures of the worst.",
                "代表多个目录的行显示其中最严重的一个。",
            )
            yield Text(note, "dim", indent=1)
        if any(map(self.mark, self.hosts)):
            yield Text(self.say("~ marks an estimate.", "~ 表示估算值。"), "dim", indent=1)

    def _cells(self, row: Row) -> list[Text]:
        """A row's cells.

        With a base, each host's column shows its change, then comes the largest total.
        """
        worst = row.directories[0].worst
        requests = [self.nearest(host, worst.directory) for host in self.hosts]
        cells = [*map(self.total, requests), ""]
        if self.verdict.base:
            largest = max(requests, key=lambda request: request.tokens)
            cells = [*(self.signed(r.host, r.change) for r in requests), self.total(largest)]
        name = self.directory(worst.directory)
        if worst.renamed_from:
            name = f"{self.directory(worst.renamed_from)} → {name}"
        cells += [name + self._others(row), self._excess(row)]
        return [Text(cell, "red" if worst.fails else None) for cell in cells]

    def _others(self, row: Row) -> str:
        number, folder = len(row.directories) - 1, posixpath.basename(row.folder)
        if not number or row.same_change or not folder:
            return self.more(number)
        return self.say(f" and {number:,} more in {folder}/", f" 及 {folder}/ 中另外 {number:,} 项")

    def _excess(self, row: Row) -> str:
        if not (over := [r for r in row.directories[0].requests if r.over_budget]):
            others = sum(any(r.over_budget for r in d.requests) for d in row.directories)
            return self.say(f"{others:,} of them over", f"其中 {others:,} 项超出") * bool(others)
        request = max(over, key=lambda request: request.tokens)
        budget = request.budget or 0
        excess = f"{self.mark(request.host)}{request.tokens - budget:,}"
        if budget == self.verdict.budget:
            return self.say(f"{excess} over", f"超出 {excess}")
        return self.say(f"{excess} over {budget:,}", f"比 {budget:,} 多 {excess}")
