"""Writes the line that says when to read a linked file, and what it holds."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from context_doctor.core.blocks import Block, split_blocks
from context_doctor.core.model import Language, Phrase
from context_doctor.edits.moves.content import Content
from context_doctor.edits.moves.names import topic
from context_doctor.edits.moves.occasions import leaving_by_subsection, occasions
from context_doctor.edits.moves.signs import gives_advice, has_hard_rule, is_caption
from context_doctor.edits.moves.staying import is_label

_HAN_LEAD_BYTES = range(0xE4, 0xEA)  # In UTF-8. A pattern for them is slow to compile.
_MOST_TERMS, _LONGEST_TERM = 8, 48
_SHORT_ITEM = 200  # In characters.
_CHARACTERS_PER_TERM = 600  # A short section gets a short list.
# These would tell the model nothing about the section.
_VAGUE = (
    *("note", "notes", "purpose", "overview", "other", "why", "how it works", "do", "when to use"),
    *("problem", "solution", "principle", "说明", "注意", "概述", "其他"),
)
_LEADING_TERM = r"(?m)^(?:(?:[-*+]|\d+[.)]) +)?(\*\*[^*\n]+\*\*|`[^`\n]+`)"
_ITEM_NAME = r"\A *(?:[-*+]|\d+[.)]) +\[?([^\n:：\[\]`,.，。]{2,30}(?:\.md)?)(?:: |：|\]\()"
_IN_VALUES = frozenset("\"'=<")  # Code with these is a value or a template, not a name.
_FIRST_CELL = r"(?m)^\| *([^|\n]+)"
_FORMS = {
    "tree": Phrase("the directory tree", "目录树"),
    "diagram": Phrase("the diagram", "示意图"),
    "commands": Phrase("the commands", "具体命令"),
    "settings": Phrase("the variables", "变量列表"),
    "code": Phrase("the code", "相关代码"),
    "list": Phrase("the full list", "完整列表"),
    "links": Phrase("the links", "相关链接"),
    "table": Phrase("the table", "速查表"),
    "advice": Phrase("the guidelines", "完整约定"),
    "prose": Phrase("the notes", "详细说明"),
}


@lru_cache(maxsize=16)
def language_of(text: str) -> Language:
    prose = "".join(block.text for block in split_blocks(text) if block.kind != "code")
    han = 0 if prose.isascii() else sum(map(prose.encode().count, _HAN_LEAD_BYTES))
    return "zh" if han * 12 > len(prose) else "en"


def pointer(parts: Sequence[Content], href: str, label: str, language: Language) -> str:
    """The sentence that links to a moved section. `parts` are the section and its subsections."""
    when = occasions(parts)
    link = f"[{_summary(parts).say(language)}]{address(href, label, language)}"
    return Phrase(f"{when.en}, read {link}.", f"{when.zh}，请先阅读{link}。").say(language)


def address(href: str, label: str, language: Language) -> str:
    """A link's target, and the path from the root, which holds in every working directory."""
    if href == label:
        return Phrase(f"({href}) (from the repo root)", f"({href})（相对仓库根目录）").say(language)
    return Phrase(
        f"({href}) (`{label}` from the repo root)", f"({href})（仓库根目录下的 `{label}`）"
    ).say(language)


def _summary(parts: Sequence[Content]) -> Phrase:
    """What leaves: its subjects if it has subheadings or labels, and else its main form."""
    leaving = [[b for n, b in enumerate(p.blocks) if p.staying.get(n) != b.text] for p in parts]
    blocks = [block for own in leaving for block in own]
    sizes = Counter[str]()
    for block in blocks:
        sizes[_form(block)] += len(block.text)
    form = max(sizes, key=sizes.__getitem__, default="prose")
    most = min(_MOST_TERMS, 2 + sizes.total() // _CHARACTERS_PER_TERM)
    below = [p.section for p, own in zip(parts[1:], leaving[1:], strict=True) if own]
    by_child = leaving_by_subsection(parts)
    children = sorted(by_child, key=lambda child: -by_child[child] * (len(by_child) > most))
    labels = [*(s.headings[-1] for s in below), *(b.text for b in blocks if is_label(b))]
    if subjects := _first_usable(children, labels):
        own_size = sum(len(block.text) for block in leaving[0]) if below else 0
        is_whole = len(subjects) <= most and own_size < _CHARACTERS_PER_TERM
        listed = _listed(subjects[:most], is_whole=is_whole)
        return Phrase(f"the notes on {listed.en}", f"{listed.zh}的说明")
    if form in ("table", "advice", "prose") and (names := _names(blocks, form)):
        listed, what = _listed(names[:most], is_whole=False), _FORMS[form]
        return Phrase(f"{what.en} on {listed.en}", f"{listed.zh}的{what.zh}")
    return _FORMS[form]


def _names(blocks: Sequence[Block], form: str) -> list[str]:
    """The terms that open the items or rows; failing those, the names from the code.

    In advice, those names are examples and not its subject.
    """
    return _first_usable(
        (term for term in _leading_terms(blocks) if term.count(" ") < 4),
        (term for block in blocks if block.kind == "item" for term in _item_name(block)),
        () if form == "advice" else _identifiers(blocks),
    )


def _first_usable(*sources: Iterable[str]) -> list[str]:
    return next((found for found in map(_usable, sources) if len(found) > 1), [])


def _leading_terms(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if block.kind == "table":
            yield from re.findall(_FIRST_CELL, block.text)[2:]
        elif block.kind in ("item", "paragraph") and (term := re.match(_LEADING_TERM, block.text)):
            yield term[1]


def _item_name(item: Block) -> list[str]:
    """The few words before a colon, or the label of a link that opens the item."""
    return re.findall(_ITEM_NAME, item.text)


def _identifiers(blocks: Iterable[Block]) -> Iterator[str]:
    """The names in code marks, the most frequent first."""
    prose = "\n".join(block.text for block in blocks if block.kind != "code")
    spans = (span for span in re.findall(r"`[^`\n]+`", prose) if 5 < len(span) < 32)
    names = Counter(span for span in spans if _IN_VALUES.isdisjoint(span))
    yield from (name for name, _ in names.most_common(_MOST_TERMS * 2))


def _usable(terms: Iterable[str]) -> list[str]:
    """The terms that may be quoted. A rule never is, since part of one would mislead."""
    cleaned = (t.strip() if re.fullmatch(r"`[^`]+` *", t) else topic(t) for t in terms)
    short = (t for t in cleaned if 1 < len(t) <= _LONGEST_TERM)
    return list(filter(_is_telling, dict.fromkeys(short)))


def _is_telling(term: str) -> bool:
    if "[" in term or "]" in term or term.count("(") != term.count(")"):  # It goes into a link.
        return False
    words = term.lower()
    is_vague = words in _VAGUE or words.partition(" ")[2] in ("note", "notes")
    is_date_or_version = not words.strip("v0123456789.-")
    return not (is_vague or is_date_or_version or is_caption(term) or has_hard_rule(term))


def _listed(terms: list[str], *, is_whole: bool) -> Phrase:
    *first, last = terms if is_whole else [*terms, "more"]
    comma = "; " if any("," in term or " and " in term for term in terms) else ", "
    more = " " * terms[-1][-1].isascii() + "等" * (not is_whole)
    return Phrase(
        f"{comma.join(first)}{comma if comma == '; ' else ' '}and {last}", "、".join(terms) + more
    )


def _form(block: Block) -> str:
    """The block's key in `_FORMS`."""
    text = block.text
    if block.kind == "code":
        if len(re.findall(r"(?m)^(?:export )?[A-Z]+_[A-Z_]+", text)) * 3 > text.count("\n"):
            return "settings"
        if re.match(r" *[`~]+ *(?:bash|sh|shell|zsh|console|powershell)\b", text):
            return "commands"
        if re.match(r" *[`~]+ *mermaid", text) or any(sign in text for sign in "┌↓▼"):
            return "diagram"
        return "tree" if len(re.findall(r"[├└]─|\w/\s", text)) > 2 else "code"
    if block.kind == "table":
        return "table"
    if block.kind == "item" and text.lstrip()[0].isdigit() and len(text) <= _SHORT_ITEM:
        return "list"
    if block.kind == "item" and ("](" in text or "://" in text) and len(text) <= _SHORT_ITEM:
        return "links"
    return "advice" if gives_advice(text) else "prose"
