"""The audit as Markdown."""

from collections.abc import Iterator

from context_doctor.core.model import Language
from context_doctor.features.audit import receipt
from context_doctor.features.audit.result import Report
from context_doctor.features.audit.view import Cost, Outline
from context_doctor.output.escape import markdown as escape

_HEAVIEST = 10


def markdown(report: Report, lang: Language) -> str:
    return "\n\n".join(_paragraphs(Outline(report, lang))) + "\n"


def _paragraphs(outline: Outline) -> Iterator[str]:
    report = outline.report
    yield f"# {escape(outline.headline)}"
    yield escape(f"{outline.split}. {outline.subject}.")
    yield _table(outline, outline.parts())
    yield from map(escape, outline.remarks())
    if heaviest := outline.heaviest()[:_HEAVIEST]:
        yield f"## {outline.heaviest_title}"
        yield _table(outline, heaviest)
    for title, notes in outline.lists(fold=False):
        yield f"## {title}"
        yield "\n".join(f"- **{n.tag}** {escape(n.head)}<br>{escape(n.text)}" for n in notes)
    for title, rows in receipt.tables(outline, report.receipt) if report.receipt else ():
        yield f"## {title}"
        yield _table(outline, rows)
    yield from map(escape, outline.closing())


def _table(outline: Outline, rows: list[Cost]) -> str:
    head = outline.say("| Item | Tokens | |", "| 项目 | Token | |")
    cells = ((name, outline.figure(tokens), note) for name, tokens, note in rows)
    return "\n".join([head, "|---|--:|---|", *(f"| {' | '.join(map(escape, c))} |" for c in cells)])
