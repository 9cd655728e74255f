"""A verdict for a terminal, and for a pull-request comment."""

from collections.abc import Iterator

from context_doctor.core.model import Language
from context_doctor.features.audit.text import note_lines
from context_doctor.features.check.result import Verdict
from context_doctor.features.check.view import CheckOutline, Row
from context_doctor.output.escape import markdown as escape
from context_doctor.output.terminal import Screen, cell, width


def text(verdict: Verdict, lang: Language, screen: Screen) -> str:
    paragraphs = _text_paragraphs(CheckOutline(verdict, lang), screen)
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def markdown(verdict: Verdict, lang: Language) -> str:
    return "\n\n".join(_markdown_paragraphs(CheckOutline(verdict, lang))) + "\n"


def _text_paragraphs(outline: CheckOutline, screen: Screen) -> Iterator[list[str]]:
    headline = screen.paint(outline.headline, "bold")
    if not outline.verdict.passed:
        headline = screen.paint(headline, "red")
    elif not outline.verdict.unknown:
        headline = screen.paint(headline, "green")
    yield [headline, *(line for sentence in outline.summary() for line in screen.wrap(sentence))]
    yield [
        screen.paint(outline.table_title, "bold"),
        *_text_rows(outline.rows(), screen),
        *(line for sentence in outline.under_table() for line in screen.wrap(sentence, 2)),
    ]
    for title, notes in outline.lists():
        yield [
            screen.paint(title, "bold"),
            *(line for n in notes for line in note_lines(n, screen)),
        ]
    yield [line for sentence in outline.closing() for line in screen.wrap(sentence)]


def _text_rows(rows: list[Row], screen: Screen) -> Iterator[str]:
    change, host, directory, remark = (
        max((width(str(row[column])) for row in rows), default=0) for column in (1, 2, 3, 4)
    )
    directory = min(directory, screen.columns - change - host - remark - 18)
    for row in rows:
        cells = (f"{row.tokens:>8}", row.change.rjust(change), cell(row.host, host))
        line = "  ".join(
            filter(None, (*cells, cell(row.directory, directory), row.remark))
        ).rstrip()
        yield f"  {screen.paint(line, 'red') if row.fails else line}"


def _markdown_paragraphs(outline: CheckOutline) -> Iterator[str]:
    yield f"### {outline.headline}"
    yield escape(outline.say(" ", "").join(outline.summary()))
    if rows := outline.rows():
        yield f"**{outline.table_title}**"
        yield _markdown_table(outline, rows)
    yield from map(escape, outline.under_table())
    for title, notes in outline.lists():
        yield f"**{title}**"
        yield "\n".join(f"- **{n.tag}** {escape(n.head)}<br>{escape(n.text)}" for n in notes)
    yield from map(escape, outline.closing())


def _markdown_table(outline: CheckOutline, rows: list[Row]) -> str:
    columns = [
        (outline.say("Directory", "目录"), "---", [row.directory for row in rows]),
        (outline.say("Host", "宿主"), "---", [row.host for row in rows]),
        (outline.say("Tokens", "Token"), "--:", [row.tokens for row in rows]),
        (outline.say("Change", "变化"), "--:", [row.change for row in rows]),
        (outline.say("Budget", "预算"), "---", [row.remark for row in rows]),
    ]
    filled = ([head, rule, *map(escape, cells)] for head, rule, cells in columns if any(cells))
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*filled, strict=True))
