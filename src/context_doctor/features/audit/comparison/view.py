"""The hosts side by side, for a terminal and as Markdown."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from context_doctor.core.model import Language, Phrase, is_estimate
from context_doctor.features.audit.comparison.result import Comparison, Delivery, Uneven
from context_doctor.features.audit.result import Report
from context_doctor.features.audit.view import STATE_NAMES, Outline, grouped
from context_doctor.hosts import HOSTS
from context_doctor.output.escape import markdown as escape
from context_doctor.output.terminal import Screen, cell, width

_ROWS, _COLUMN = 12, 12
_TOKENS: dict[Phrase, Callable[[Report], int]] = {
    Phrase("System prompt", "系统提示词"): lambda r: r.injected.system.tokens,
    Phrase("Host tools", "宿主工具"): lambda r: r.injected.tools.native_tokens,
    Phrase("MCP tools", "MCP 工具"): lambda r: r.injected.tools.mcp.total_tokens,
    Phrase("Instructions", "指令链"): lambda r: r.injected.instructions.block_tokens,
    Phrase("Skill catalog", "技能目录"): lambda r: r.injected.skills.block_tokens,
    Phrase("Total", "合计"): lambda r: r.total.tokens,
    Phrase("Added to stock", "其中另外添加"): lambda r: max(
        r.total.tokens - r.total.stock_tokens, 0
    ),
}
_COUNTS: dict[Phrase, Callable[[Report], int]] = {
    Phrase("Instruction files", "指令文件"): lambda r: len(r.injected.instructions.files),
    Phrase("Skills added", "添加的技能"): lambda r: sum(
        not s.stock for s in r.injected.skills.items
    ),
    Phrase("Left out", "未发送"): lambda r: len(r.left_out),
    Phrase("Findings", "发现的问题"): lambda r: len(r.suggestions),
}

Row = list[str]


class _Sheet(NamedTuple):
    tables: list[list[Row]]  # Each starts with its heading.
    remarks: list[str]


def text(comparison: Comparison, lang: Language, screen: Screen) -> str:
    summary = all(report.receipt is None for report in comparison.reports.values())
    tables, remarks = _sheet(comparison, lang, fold=summary)
    room = screen.columns - _COLUMN * len(comparison.reports)
    first = min(max(width(row[0]) for table in tables for row in table) + 3, room)

    def line(name: str, cells: Row) -> str:
        return name + "".join(" " * (_COLUMN - width(value)) + value for value in cells)

    paragraphs = [
        [
            screen.paint(line(cell(head[0], first), head[1:]), "bold"),
            *(line(f"  {cell(row[0], first - 2)}", row[1:]) for row in rows),
        ]
        for head, *rows in tables
    ]
    paragraphs.append([row for remark in remarks for row in screen.wrap(remark)])
    return "\n\n".join(map("\n".join, paragraphs)) + "\n"


def markdown(comparison: Comparison, lang: Language) -> str:
    tables, remarks = _sheet(comparison, lang, fold=False)
    paragraphs = [f"# {Phrase('What each host gets', '各宿主收到的内容').say(lang)}"]
    for table in tables:
        head, *rows = (f"| {' | '.join(map(escape, row))} |" for row in table)
        paragraphs.append("\n".join([head, "|---|" + "--:|" * len(comparison.reports), *rows]))
    return "\n\n".join([*paragraphs, *map(escape, remarks)]) + "\n"


def _sheet(comparison: Comparison, lang: Language, *, fold: bool) -> _Sheet:
    outlines = [Outline(report, lang) for report in comparison.reports.values()]
    say, titles = outlines[0].say, [HOSTS[name].title for name in comparison.reports]
    tokens = [
        [label.say(lang), *(outline.figure(read(outline.report)) for outline in outlines)]
        for label, read in _TOKENS.items()
        if any(read(outline.report) for outline in outlines)
    ]
    counts = [
        [label.say(lang), *(f"{read(outline.report):,}" for outline in outlines)]
        for label, read in _COUNTS.items()
    ]
    tables = [
        [[say("Tokens a request", "每次请求的 token"), *titles], *tokens],
        [[say("Items", "数量"), *titles], *counts],
    ]
    groups = grouped(comparison.uneven, _pattern if fold else id)
    shown = groups[:_ROWS] if fold else groups
    if shown:
        rows = (_uneven_row(group, outlines[0], lang) for group in shown)
        tables.append([[say("Reaches only some", "只有部分宿主收到"), *titles], *rows])
    return _Sheet(tables, list(_remarks(outlines, len(comparison.uneven), len(shown))))


def _pattern(item: Uneven) -> object:
    """Skills that fare alike fold into one row, and so do the files of one rules folder."""
    folder, rules, _ = item.path.replace("\\", "/").rpartition("/rules/")
    place = None if item.kind == "skill" else folder if rules else item.path
    return place, *(delivery.state for delivery in item.hosts.values())


def _uneven_row(group: list[Uneven], outline: Outline, lang: Language) -> Row:
    first, others = group[0], f" +{len(group) - 1:,}" if group[1:] else ""
    skill = outline.say(f"skill {first.name}", f"技能 {first.name}")
    name = skill if first.kind == "skill" else outline.place(first.path)
    return [name + others, *(_word(delivery).say(lang) for delivery in first.hosts.values())]


def _word(delivery: Delivery) -> Phrase:
    match delivery.state:
        case "sent":
            return Phrase("sent", "已发送")
        case "differs":
            return Phrase("differs", "内容不同")
        case state:
            return STATE_NAMES[state]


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
            f"--detail developer lists all {uneven:,} that reach only some.",
            f"用 --detail developer 列出全部 {uneven:,} 项。",
        )
    yield say(
        "--host NAME gives one host's reasons and advice.",
        "用 --host 名称 查看单个宿主的原因和建议。",
    )
