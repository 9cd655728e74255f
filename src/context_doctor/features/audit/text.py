"""The audit on one screen."""

from collections.abc import Iterator

from context_doctor.core.model import Language, Severity
from context_doctor.features.audit import receipt
from context_doctor.features.audit.result import Report
from context_doctor.features.audit.view import Cost, Note, Outline
from context_doctor.output.terminal import Screen, Style, bar, cell, width

_HEAVIEST, _NOTES = 5, 5
_TAG_COLUMNS = 10
_STYLES: dict[Severity | None, Style] = {
    "high": "red",
    "medium": "yellow",
    "low": "dim",
    None: "dim",
}


def text(report: Report, lang: Language, screen: Screen) -> str:
    paragraphs = ("\n".join(lines) for lines in _paragraphs(Outline(report, lang), screen) if lines)
    return "\n\n".join(paragraphs) + "\n"


def _paragraphs(outline: Outline, screen: Screen) -> Iterator[list[str]]:
    report = outline.report
    headline = screen.paint(outline.headline, "bold")
    if outline.colour:
        headline = screen.paint(headline, outline.colour)
    yield [f"{headline} ({outline.split})", *screen.wrap(outline.subject)]
    yield [_share(outline, part, screen) for part in outline.parts()]
    yield [line for remark in outline.remarks() for line in screen.wrap(remark, 2)]
    if heaviest := outline.heaviest()[:_HEAVIEST]:
        yield _table(outline, outline.heaviest_title, heaviest, screen)
    summary = report.receipt is None
    shown = 0
    for title, notes in outline.lists(fold=summary):
        notes = notes[:_NOTES] if summary else notes
        shown += len(notes)
        yield [
            screen.paint(title, "bold"),
            *(line for n in notes for line in note_lines(n, screen)),
        ]
    if report.receipt:
        for table in receipt.tables(outline, report.receipt):
            yield _table(outline, *table, screen)
    closing = list(outline.closing())
    if rest := len(report.left_out) + len(report.unknown) + len(report.suggestions) - shown:
        hint = outline.say(
            f"--detail developer shows the other {rest:,}.",
            f"用 --detail developer 查看其余 {rest:,} 项。",
        )
        closing.insert(0, hint)
    yield [line for sentence in closing for line in screen.wrap(sentence)]


def _share(outline: Outline, part: Cost, screen: Screen) -> str:
    share = part.tokens / outline.report.total.tokens
    figures = f"{outline.figure(part.tokens):>8} {share:>4.0%}  {part.note}"
    return f"  {cell(part.name, 14)} {bar(share, screen.columns - 48)} {figures}".rstrip()


def _table(outline: Outline, title: str, rows: list[Cost], screen: Screen) -> list[str]:
    notes = min(max(width(row.note) for row in rows), 20)
    names = min(max(width(row.name) for row in rows), screen.columns - notes - 14)
    lines = (
        f"  {outline.figure(tokens):>8}  {cell(name, names)}  {cell(note, notes)}".rstrip()
        for name, tokens, note in rows
    )
    return [screen.paint(title, "bold"), *lines]


def note_lines(note: Note, screen: Screen) -> list[str]:
    indent = _TAG_COLUMNS + 2
    first, *rest = screen.wrap(note.head, indent)
    tag = screen.paint(cell(note.tag, _TAG_COLUMNS), _STYLES[note.severity])
    return [f"  {tag}{first[indent:]}", *rest, *screen.wrap(note.text, indent)]
