"""Marks where part of a list or a table has left, so that the rest is not taken for all."""

import re
from functools import partial
from itertools import groupby, takewhile

from context_doctor.core.model import Language, Phrase
from context_doctor.edits.moves.content import Content

_STEP = r" *(\d+)[.)] "
_MORE = Phrase("(more in the linked file)", "（其余见上述文件）")


def with_gaps_marked(part: Content, language: Language, newline: str) -> dict[int, str]:
    """What stays, with a line for what left a numbered list, an introduced list or a table."""
    shown = part.staying | _missing_steps(part, language)
    more = _MORE.say(language)
    for n, kept in part.staying.items():
        block = part.blocks[n]
        if block.kind == "table" and kept != block.text:
            shown[n] += f"{newline}| {more} |"
        elif block.kind == "paragraph" and block.text.rstrip("*_").endswith((":", "：")):
            items = list(takewhile(partial(_is_bullet, part), range(n + 1, len(part.blocks))))
            if any(part.staying.get(m) != part.blocks[m].text for m in items):
                last, line = items[-1], f"{part.blocks[items[-1]].text.split()[0]} {more}"
                shown[last] = shown[last] + newline + line if last in shown else line
    return dict(sorted(shown.items()))


def _is_bullet(part: Content, n: int) -> bool:
    return part.blocks[n].kind == "item" and not re.match(_STEP, part.blocks[n].text)


def _missing_steps(part: Content, language: Language) -> dict[int, str]:
    """Where some steps of a numbered list stay, a line stands for each run of the others."""
    shown = {}
    steps = {n: re.match(_STEP, b.text) for n, b in enumerate(part.blocks) if b.kind == "item"}
    for is_list, group in groupby(range(len(part.blocks)), lambda n: bool(steps.get(n))):
        items = list(group)
        if not is_list or part.staying.keys().isdisjoint(items):
            continue
        for stays, run in groupby(items, part.staying.__contains__):
            found = [(n, step) for n in run if (step := steps[n])]
            if not stays:
                (n, first), (_, last) = found[0], found[-1]
                span = "-".join(dict.fromkeys((first[1], last[1])))
                note = Phrase(f"({span}: see the linked file)", f"（第 {span} 项见上述文件）")
                shown[n] = first[0] + note.say(language)
    return shown
