"""Cuts a table, a list item or a long code block down to its hard rules and their context."""

import re
from itertools import groupby, pairwise

from context_doctor.core.blocks import Block
from context_doctor.edits.moves.signs import has_hard_rule, is_exception

_SHORT_CODE = 500  # In characters.
_DEEPEST_LIST = 4
_MARKER = r"[ \t]*(?:[-*+]|\d+[.)])[ \t]"
_COMMENT = ("#", "//", "/*", "*", "--", "<!--")


def excerpt(block: Block) -> str:
    lines = block.text.split("\n")
    if block.kind == "table" and not has_hard_rule(lines[0]):
        return "\n".join([*lines[:2], *filter(has_hard_rule, lines[2:])]).rstrip()
    if block.kind == "item" and "```" not in block.text and "~~~" not in block.text:
        return "\n".join(_branches(lines, _DEEPEST_LIST)).rstrip()
    if block.kind == "code" and len(block.text) > _SHORT_CODE and lines[-1][:3] in ("```", "~~~"):
        shortened = "\n".join([lines[0], *_code(lines[1:-1]), lines[-1]])
        whole = len(shortened) * 2 > len(block.text) or not has_hard_rule(shortened)
        return block.text if whole else shortened
    return block.text


def _branches(lines: list[str], depth: int) -> list[str]:
    indents = {n: _indent(line) for n, line in enumerate(lines) if n and re.match(_MARKER, line)}
    outermost = min(indents.values(), default=0)
    starts = [n for n, indent in indents.items() if indent == outermost]
    if not (starts and depth) or has_hard_rule("\n".join(lines[: starts[0]])):
        return lines
    children = [lines[start:stop] for start, stop in pairwise([*starts, len(lines)])]
    if any(child[0].lstrip()[0].isdigit() or is_exception(child[0]) for child in children):
        return lines
    rules = (child for child in children if has_hard_rule("\n".join(child)))
    return lines[: starts[0]] + [line for rule in rules for line in _branches(rule, depth - 1)]


def _code(lines: list[str]) -> list[str]:
    """The lines of a code block to keep: each rule, its code, and the lines that enclose it."""
    kept: set[int] = set()
    for n, line in enumerate(lines):
        if n not in kept and has_hard_rule(line):
            kept.update(_passage(lines, n))
    enclosing: list[int] = []
    for n in (n for n, line in enumerate(lines) if line.strip()):
        while enclosing and _indent(lines[enclosing[-1]]) >= _indent(lines[n]):
            if enclosing.pop() in kept and lines[n].lstrip().startswith(("}", "]", ")")):
                kept.add(n)
        enclosing.append(n)
        kept.update(enclosing if n in kept else ())
    shown = []
    for is_kept, run in groupby(range(len(lines)), kept.__contains__):
        text = [lines[n] for n in run]
        if is_kept:
            shown += text
        elif first := next((line for line in text if line.strip()), None):
            shown.append(" " * _indent(first) + "..." + "\r" * first.endswith("\r"))
    return shown


def _passage(lines: list[str], n: int) -> range:
    """The lines that the rule in line `n` covers.

    A trailing comment covers its own line. Any other rule runs to the next comment or gap.
    """
    if not _is_comment(lines[n]) and re.search(r"\s(?:#|//|/\*|—|←)\s", lines[n]):
        return range(n, n + 1)
    start, stop, is_comment = n, n, _is_comment(lines[n])
    while start and lines[start - 1].strip() and _is_comment(lines[start - 1]) == is_comment:
        start -= 1
    while _is_comment(_at(lines, stop)):
        stop += 1
    while _at(lines, stop).strip() and not _is_comment(lines[stop]):
        stop += 1
    return range(start, stop)


def _at(lines: list[str], n: int) -> str:
    return lines[n] if n < len(lines) else ""


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(_COMMENT)


def _indent(line: str) -> int:
    """The width of the indentation, counting the branch characters of a directory tree."""
    return len(line) - len(line.lstrip(" \t│├└─"))
