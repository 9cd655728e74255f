"""The audit as a Document."""

from context_doctor.core.model import Language
from context_doctor.features.audit.outline import Cost, Outline
from context_doctor.features.audit.result import Report
from context_doctor.output.document import (
    Bar,
    Cell,
    Column,
    Document,
    Items,
    Section,
    Table,
    Text,
)

_FOLDED_ROWS, _HEAVIEST, _BAR_WIDTH = 5, 10, 32


def view(report: Report, lang: Language, *, fold: bool = False) -> Document:
    """With `fold`, entries of one kind are merged and long lists are cut, to fit one screen."""
    outline = Outline(report, lang)
    most = _FOLDED_ROWS if fold else None
    lists = {title: notes[:most] for title, notes in outline.lists(fold=fold)}
    closing = list(outline.closing())
    entries = len(report.left_out) + len(report.unknown) + len(report.suggestions)
    if rest := entries - sum(map(len, lists.values())):
        hint = outline.say(
            f"--detail developer shows the other {rest:,}.",
            f"用 --detail developer 查看其余 {rest:,} 项。",
        )
        closing.insert(0, hint)
    return Document(
        title=outline.headline,
        aside=outline.split,
        style=outline.colour,
        summary=[outline.subject],
        sections=[
            Section("", [_parts(outline)]),
            Section("", [Text(remark, indent=1) for remark in outline.remarks()]),
            _costs(outline, outline.heaviest_title, outline.heaviest()[: most or _HEAVIEST]),
            *(Section(title, [Items(notes)]) for title, notes in lists.items()),
            *(Section(title, [code]) for title, code in outline.snippets()),
            *(_costs(outline, title, costs) for title, costs in outline.details().items()),
            Section("", closing),
        ],
    )


def _parts(outline: Outline) -> Table:
    columns = [
        Column(outline.say("Part", "部分"), width=13),
        Column(),
        Column(outline.say("Tokens", "Token"), right=True, width=7),
        Column(outline.say("Share", "占比"), right=True),
        Column(),
    ]
    rows: list[list[Cell]] = []
    for name, tokens, note in outline.parts():
        if tokens:
            share = tokens / outline.report.total.tokens
            bar = Bar(share, width=_BAR_WIDTH)
            rows.append([name, bar, outline.figure(tokens), f"{share:.0%}", note])
    return Table(columns, rows)


def _costs(outline: Outline, title: str, costs: list[Cost]) -> Section:
    columns = [
        Column(outline.say("Tokens", "Token"), right=True, width=8),
        Column(outline.say("Item", "项目"), shorten=True),
        Column(shorten=True),
    ]
    rows = [[outline.figure(tokens), name, note] for name, tokens, note in costs]
    return Section(title, [Table(columns, rows)])
