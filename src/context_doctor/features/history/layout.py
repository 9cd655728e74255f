"""The history on a terminal, and as Markdown."""

import re
from collections.abc import Iterator

from context_doctor.core.model import Language
from context_doctor.features.history.result import History
from context_doctor.features.history.view import Advice, HistoryOutline, Section, Table
from context_doctor.output.escape import markdown as escape
from context_doctor.output.escape import plain
from context_doctor.output.terminal import Screen, cell, width

_LEAST_NAME_COLUMNS = 18


def text(history: History, lang: Language, screen: Screen, *, whole: bool = False) -> str:
    outline = HistoryOutline(history, lang, whole=whole)
    headline = [screen.paint(line, "bold") for line in screen.wrap(history.headline)]
    paragraphs = [[*headline, *screen.wrap(outline.subject)]]
    paragraphs += (list(_lines(section, screen)) for section in outline.sections())
    if rest := outline.folded:
        hint = outline.say(
            f"--detail developer shows the other {rest:,} rows.",
            f"用 --detail developer 查看其余 {rest:,} 行。",
        )
        paragraphs.append([hint])
    return "\n\n".join("\n".join(lines) for lines in paragraphs) + "\n"


def _lines(section: Section, screen: Screen) -> Iterator[str]:
    if section.title:
        yield screen.paint(section.title, "bold")
    if section.table:
        yield from _columns(section.table, screen)
    for n, (suggestion, file) in enumerate(section.advice):
        yield from [""] * (n > 0) + screen.wrap(suggestion.text, 2)
        yield from screen.wrap(f"{file}: {suggestion.how}", 4)
        yield from (screen.paint(f"      {line}", "green") for line in _setting(suggestion.setting))
    for entry in section.entries:
        first, *rest = screen.wrap(entry, 4)
        yield from (first[2:], *rest)
    for note in section.notes:
        yield from screen.wrap(note)


def _columns(table: Table, screen: Screen) -> Iterator[str]:
    title, *headings = table.headings
    rows = [[title, *headings], *([f"  {name}", *rest] for name, *rest in table.rows)]
    names, *widths = (max(width(plain(c)) for c in column) for column in zip(*rows, strict=True))
    names = min(names, max(screen.columns - sum(w + 2 for w in widths), _LEAST_NAME_COLUMNS))
    for n, (name, *figures) in enumerate(rows):
        start = f"  {cell(name[2:], names - 2)}" if n else cell(name, names)
        line = start + "".join(
            " " * (columns + 2 - width(figure)) + figure
            for figure, columns in zip(figures, widths, strict=True)
        )
        yield line if n else screen.paint(line, "bold")


def markdown(history: History, lang: Language) -> str:
    outline = HistoryOutline(history, lang, whole=True)
    paragraphs = [outline.say("# Context history", "# 上下文使用记录")]
    paragraphs += [f"**{escape(history.headline)}**", escape(outline.subject)]
    for section in outline.sections():
        if title := section.table.headings[0] if section.table else section.title:
            paragraphs.append(f"## {title}")
        if section.table:
            paragraphs.append(_table(section.table))
        paragraphs += map(_advice, section.advice)
        if section.entries:
            paragraphs.append("\n".join(f"- {escape(entry)}" for entry in section.entries))
        paragraphs += map(escape, section.notes)
    return "\n\n".join(paragraphs) + "\n"


def _table(table: Table) -> str:
    headings = ["", *table.headings[1:]]
    head, *body = (f"| {' | '.join(map(escape, row))} |" for row in [headings, *table.rows])
    return "\n".join([head, "|---|" + "--:|" * (len(headings) - 1), *body])


def _advice(advice: Advice) -> str:
    suggestion, file = advice
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", suggestion.setting))])
    words = escape(f"{suggestion.text} {file}: {suggestion.how}")
    return "\n".join([words, "", f"{fence}yaml", *_setting(suggestion.setting), fence])


def _setting(setting: str) -> list[str]:
    return [plain(line) for line in setting.rstrip("\n").split("\n")]
