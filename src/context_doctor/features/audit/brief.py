"""The audit as short text for a model, within a budget however large the project."""

from collections.abc import Iterable, Iterator

from context_doctor.core.model import Language
from context_doctor.core.tokens import count
from context_doctor.features.audit.outline import Cost, Outline
from context_doctor.features.audit.result import Report
from context_doctor.output.escape import plain

# With the history's few lines added, the text stays under 1,000 and 4,000 tokens.
SUMMARY_TOKENS, DEVELOPER_TOKENS = 840, 3_700
_LINE_CHARACTERS = 300
_MORE_TOKENS = 10


def brief(report: Report, lang: Language = "en") -> str:
    outline = Outline(report, lang)
    parts = ", ".join(_cost(outline, part) for part in outline.parts() if part.tokens)
    head = [_line(f"{outline.headline} ({outline.split}). {outline.subject}."), _line(parts)]
    head += map(_line, outline.closing())
    sections = [(f"\n## {title}", rows) for title, rows in _sections(outline) if rows]
    room = DEVELOPER_TOKENS if report.receipt else SUMMARY_TOKENS
    room -= sum(map(_tokens, head)) + sum(_tokens(title) + _MORE_TOKENS for title, _ in sections)
    snippets = list(_snippets(outline, room // 2))
    taken = _take_in_turns([rows for _, rows in sections], room - sum(map(_tokens, snippets)))
    for (title, rows), lines in zip(sections, taken, strict=True):
        head += [title, *lines]
        if len(lines) < len(rows):
            head.append(f"-{outline.more(len(rows) - len(lines))}")
    return "\n".join([*head, *snippets])


def _snippets(outline: Outline, room: int) -> Iterator[str]:
    """A setting or a command is of no use in part, so it is given whole or left to the panel."""
    for title, code in outline.snippets():
        text = "\n".join([f"\n## {title}", *map(plain, code.text.split("\n"))])
        if _tokens(text) > room:
            where = outline.say(
                "Too long to give here: see the panel.", "内容过长，请在面板中查看。"
            )
            text = f"\n## {title}\n{where}"
        room -= _tokens(text)
        yield text


def _sections(outline: Outline) -> Iterator[tuple[str, list[str]]]:
    report = outline.report
    for title, notes in reversed(outline.lists(fold=report.receipt is None)):
        yield title, [f"[{note.tag}] {note.head}. {note.text}" for note in notes]
    yield outline.heaviest_title, [_cost(outline, cost) for cost in outline.heaviest()[:8]]
    yield outline.say("Notes", "备注"), list(outline.remarks())
    for title, rows in outline.details().items():
        yield title, [_cost(outline, cost) for cost in rows]


def _take_in_turns(sections: Iterable[list[str]], room: int) -> list[list[str]]:
    """Take one line of each section in turn, so that a long one leaves room for the others."""
    queue: list[tuple[Iterator[str], list[str]]] = [(iter(rows), []) for rows in sections]
    taken = [lines for _, lines in queue]
    for rows, lines in queue:
        if (row := next(rows, None)) and (cost := _tokens(line := _line(f"- {row}"))) <= room:
            room -= cost
            lines.append(line)
            queue.append((rows, lines))
    return taken


def _cost(outline: Outline, cost: Cost) -> str:
    return f"{cost.name} {outline.figure(cost.tokens)}" + (f" ({cost.note})" if cost.note else "")


def _line(text: str) -> str:
    text = plain(text[: _LINE_CHARACTERS + 1])
    return text if len(text) <= _LINE_CHARACTERS else f"{text[:_LINE_CHARACTERS]}…"


def _tokens(line: str) -> int:
    return count(line, "deepseek") + 1
