"""The hosts side by side, as a Document."""

from collections.abc import Callable, Iterator

from context_doctor.core.model import Language, Phrase, is_estimate
from context_doctor.features.audit.comparison.result import Comparison, Uneven
from context_doctor.features.audit.outline import Cost, Outline
from context_doctor.features.audit.result import Report
from context_doctor.features.wording import STATE_NAMES, grouped
from context_doctor.hosts import HOSTS
from context_doctor.output.document import Column, Document, Section, Table
from context_doctor.output.terminal import width

_ROWS, _HOST_WIDTH = 12, 11
_STATES = {"sent": Phrase("sent", "已发送"), "differs": Phrase("differs", "内容不同")} | STATE_NAMES
_COUNTS: dict[Phrase, Callable[[Report], int]] = {
    Phrase("Instruction files", "指令文件"): lambda r: len(r.injected.instructions.files),
    Phrase("Skills added", "添加的技能"): lambda r: sum(
        not s.stock for s in r.injected.skills.items
    ),
    Phrase("Left out", "未发送"): lambda r: len(r.left_out),
    Phrase("Findings", "发现的问题"): lambda r: len(r.suggestions),
}


def view(comparison: Comparison, lang: Language, *, fold: bool = False) -> Document:
    """With `fold`, similar rows are merged and long tables are cut, to fit one screen."""
    reports = comparison.reports
    outlines = [Outline(report, lang) for report in reports.values()]
    say = outlines[0].say
    groups = (
        grouped(comparison.uneven, _pattern)[:_ROWS] if fold else grouped(comparison.uneven, id)
    )
    tables = {
        say("Tokens per request", "每次请求的 token"): list(_token_rows(outlines)),
        say("Items", "数量"): [
            [label.say(lang), *(f"{count(report):,}" for report in reports.values())]
            for label, count in _COUNTS.items()
        ],
        say("Not sent to every host", "只有部分宿主收到"): [
            _uneven_row(group, outlines[0]) for group in groups
        ],
    }
    names = max(width(name) for title, rows in tables.items() for name, *_ in [[title], *rows])
    hosts = [Column(HOSTS[name].title, right=True, width=_HOST_WIDTH) for name in reports]
    columns = [Column(shorten=True, width=names), *hosts]
    remarks = list(_remarks(outlines, len(comparison.uneven), len(groups)))
    return Document(
        title=say("What each host gets", "各宿主收到的内容"),
        title_in_terminal=False,
        sections=[
            *(
                Section(title, [Table(columns, rows, header=True)])
                for title, rows in tables.items()
            ),
            Section("", remarks),
        ],
    )


def _token_rows(outlines: list[Outline]) -> Iterator[list[str]]:
    for costs in zip(*map(_parts_and_totals, outlines), strict=True):
        if any(cost.tokens for cost in costs):
            figures = (o.figure(cost.tokens) for o, cost in zip(outlines, costs, strict=True))
            yield [costs[0].name, *figures]


def _parts_and_totals(outline: Outline) -> list[Cost]:
    total = outline.report.total
    return [
        *outline.parts(),
        Cost(outline.say("Total", "合计"), total.tokens),
        Cost(
            outline.say("Added to stock", "其中另外添加"), max(total.tokens - total.stock_tokens, 0)
        ),
    ]


def _pattern(item: Uneven) -> object:
    """The key that groups rows: skills with equal states, or such files of one rules folder."""
    folder, rules, _ = item.path.replace("\\", "/").rpartition("/rules/")
    place = None if item.kind == "skill" else folder if rules else item.path
    return place, *(delivery.state for delivery in item.hosts.values())


def _uneven_row(group: list[Uneven], outline: Outline) -> list[str]:
    first, others = group[0], f" +{len(group) - 1:,}" if group[1:] else ""
    skill = outline.say(f"skill {first.name}", f"技能 {first.name}")
    name = skill if first.kind == "skill" else outline.place(first.path)
    return [name + others, *(_STATES[d.state].say(outline.lang) for d in first.hosts.values())]


def _remarks(outlines: list[Outline], uneven: int, shown: int) -> Iterator[str]:
    say = outlines[0].say
    if not uneven:
        yield say(
            "Every host gets the same instructions and skills.", "各宿主收到的指令和技能相同。"
        )
    if any(is_estimate(outline.report.host.vocabulary) for outline in outlines):
        yield say(
            "Each host counts in its own vocabulary; ~ marks an estimate.",
            "各宿主按各自的词表计数；~ 表示估算值。",
        )
    for outline in outlines:
        if gaps := [gap.what for gap in outline.report.unknown]:
            title = HOSTS[outline.report.host.name].title
            yield say(
                f"Not known for {title}: {'; '.join(gaps)}.", f"{title} 未知：{'；'.join(gaps)}。"
            )
    if uneven > shown:
        yield say(
            f"--detail developer lists all {uneven:,} that are not sent to every host.",
            f"用 --detail developer 列出全部 {uneven:,} 项。",
        )
    yield say(
        "--host NAME gives one host's reasons and advice.",
        "用 --host 名称 查看单个宿主的原因和建议。",
    )
