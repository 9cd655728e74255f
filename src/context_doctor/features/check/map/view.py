"""A verdict as a page: the map, what the other formats say, and every directory's figure."""

from collections.abc import Iterator

from msgspec.structs import replace

from context_doctor.core.model import Language
from context_doctor.features.check.map.growth import Step, growth
from context_doctor.features.check.map.tiles import Tiles
from context_doctor.features.check.result import HostBreakdown, Problem, Request, Verdict
from context_doctor.features.check.view import CheckView
from context_doctor.hosts import HOSTS
from context_doctor.output.document import Cell, Column, Document, Section, Table, Text
from context_doctor.output.plural import counted
from context_doctor.output.treemap import Labels, Layer, Row, Rows, Treemap


def map_view(verdict: Verdict, lang: Language) -> Document:
    """The check's Document with the map added. `verdict.breakdown` must be filled."""
    page = _Page(verdict, lang)
    document = page.document()
    sections = [*document.sections, page.every_directory()]
    return replace(document, treemap=page.treemap(), sections=sections)


def _on_host(problem: Problem, host: str) -> Problem:
    for own in problem.differs:
        if own.host == host:
            return replace(problem, severity=own.severity, text=own.text, directory=own.directory)
    return problem


class _Page(CheckView):
    def treemap(self) -> Treemap:
        """The hosts that fail come first, so that the page opens on the cause."""
        failing = {request.host for request in self.verdict.requests if request.fails}
        failing.update(host for p in self.verdict.findings if p.fails for host in p.hosts)
        hosts = sorted(self.verdict.breakdown or (), key=lambda host: host.host not in failing)
        return Treemap(self._labels(), list(map(self._layer, hosts)))

    def every_directory(self) -> Section:
        directories = sorted({request.directory for request in self.verdict.requests})
        columns = [Column(HOSTS[host].title, right=True) for host in self.hosts]
        columns.append(Column(self.say("Directory", "目录"), shorten=True))
        rows: list[list[Cell]] = [
            [*(self._cell(self.nearest(host, name)) for host in self.hosts), self.directory(name)]
            for name in directories
        ]
        title = self.say(f"Every directory ({len(rows):,})", f"全部目录（{len(rows):,}）")
        return Section(title, [Table(columns, rows)], folded=True)

    def _cell(self, request: Request) -> Cell:
        over = self.say("over: ", "超出：") * request.over_budget
        return Text(over + self.total(request), "yellow" if over else None)

    def _layer(self, host: HostBreakdown) -> Layer:
        tiles = Tiles(host, self)
        for problem in self.verdict.findings:
            if host.host in problem.hosts:
                own = _on_host(problem, host.host)
                tiles.attach(own, self.message(own))
        steps = growth(host) if HOSTS[host.host].adds_nested else []
        tiles.root.tables = [self._growth_rows(steps, tiles), *tiles.root.tables]
        at_root = self.say("A session at the root", "在根目录启动的会话")
        unit = self.say("tokens from this repository", "token，来自本仓库")
        cards = [
            Row(at_root, tiles.root.figure, remark=unit, target="."),
            self._growth_card(host.host, steps, tiles),
            *self._cards(host, tiles),
        ]
        return Layer(host.host, HOSTS[host.host].title, cards, tiles.root)

    def _growth_card(self, host: str, steps: list[Step], tiles: Tiles) -> Row:
        label, title = self.say("It can grow to", "它可增长到"), HOSTS[host].title
        if steps:
            files = steps[-1].files
            join = counted(files, "nested file joins", "nested files join")
            remark = self.say(f"or more, as {join}", f"或更多：{files:,} 个嵌套文件陆续加入")
            return Row(label, tiles.figure(steps[-1].tokens), remark=remark, target=".")
        remark = self.say("no nested file can join", "没有可加入的嵌套文件")
        if not HOSTS[host].adds_nested:
            remark = self.say(f"{title} adds no nested file", f"{title} 不会加入嵌套文件")
        return Row(label, tiles.root.figure, remark=remark, target=".")

    def _growth_rows(self, steps: list[Step], tiles: Tiles) -> Rows:
        rows = [
            Row(
                step.directory or self.say("all the rest", "其余全部"),
                tiles.figure(step.tokens),
                round(step.tokens / max(steps[-1].tokens, 1), 2),
                target=step.directory or "",
            )
            for step in steps
        ]
        return Rows(
            self.say("Growth after a read in each, at least", "依次读取以下目录后，至少增长到"),
            rows,
        )

    def _cards(self, host: HostBreakdown, tiles: Tiles) -> Iterator[Row]:
        requests = [r for r in self.verdict.requests if r.host == host.host]
        heaviest = max(requests, key=lambda request: request.tokens)
        yield Row(
            self.say("Heaviest directory", "最重的目录"),
            tiles.figure(heaviest.tokens),
            remark=self.directory(heaviest.directory),
            target=heaviest.directory,
        )
        total = len(requests)
        of_all = self.say(
            f"of {counted(total, 'directory', 'directories')}", f"共 {total:,} 个目录"
        )
        if any(request.budget is not None for request in requests):
            over = [request for request in requests if request.over_budget]
            worst = max(over, key=lambda r: r.tokens - (r.budget or 0)).directory if over else ""
            label = self.say("Over budget", "超出预算")
            yield Row(
                label,
                figure=f"{len(over):,}",
                share=0,
                remark=of_all,
                marks=["over"] if over else [],
                target=worst,
            )
        cut = [d.directory for d in host.directories if any(use.cut_line for use in d.files)]
        label = self.say("Cut by the host", "被宿主截断")
        yield Row(
            label,
            figure=f"{len(cut):,}",
            share=0,
            remark=of_all,
            marks=["cut"] if cut else [],
            target=cut[0] if cut else "",
        )

    def _labels(self) -> Labels:
        say = self.say
        return Labels(
            title=say("Map of the repository", "仓库地图"),
            switch=say("Host", "宿主"),
            trail=say("Path", "路径"),
            details=say("Details", "详情"),
            notes=say("Findings", "问题"),
            children=say("Inside", "包含"),
            more=say("Show more", "显示更多"),
            empty=say("Nothing here adds tokens.", "这里没有增加 token 的内容。"),
            help=say(
                "Area is tokens of text. A directory's figure is what a session that starts there "
                "carries. Click to zoom in, and press Esc to zoom out.",
                "面积表示文本的 token 数。目录上的数字是在该目录启动的会话所携带的 token。"
                "点击放大，按 Esc 缩小。",
            ),
            units={
                "folder": say("tokens a request, starting here", "token / 请求（在此启动）"),
                "file": say("tokens", "token"),
                "part": say("tokens", "token"),
            },
            legend={
                "heat": say("Light to heavy session", "会话由轻到重"),
                "over": say("Over budget", "超出预算"),
                "loses": say("Session loses text", "会话丢失文本"),
                "cut": say("Text that is cut", "被截掉的文本"),
                "unsent": say("Not sent", "未发送"),
                "notes": say("Finding", "有问题"),
            },
        )
