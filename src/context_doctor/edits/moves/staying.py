"""Finds what stays when a section moves: its hard rules, and the text that they need."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from context_doctor.core.blocks import Block
from context_doctor.edits.moves.excerpts import excerpt
from context_doctor.edits.moves.signs import (
    FOLDER,
    concerns_every_task,
    has_hard_rule,
    heads_hard_rules,
    is_caption,
    is_exception,
)

_SHORT_LEAD_IN, _FEW_ITEMS, _SHORT_PROCEDURE = 160, 300, 1_000  # In characters.
_LABEL = r"(\*\*|__)[^\n]{1,100}?\1 ?(?:[(（][^\n]*[)）])?[:：]?"
_OWN_LABEL = r"(\*\*|__)[^\n]{1,100}?(?:[:：]\1|\1 ?(?:[(（][^\n]*[)）])?(?:[:：]|\Z))"
_PRONOUN = r"\b(?:this|that|these|those|it|them)\b|[这它该此]"
_FORWARD = (
    r"(?i)\b(?:following|below|these|as follows|this (?:table|list))\b|以下|如下|下列|下面|下表"
)
_BACKWARD = (
    r"(?i)\A\W*(?:(?:this|that|these|those|it|they|such|both|then|otherwise|instead|however|but)\b"
    r"|[这它该此但]|否则|然后|因此)|\babove\b|上述|以上|上表"
)
_SCOPE = r"(?i)\bappl(?:y|ies) (?:only|to|when)\b|\bonly (?:when|if|for|on|in)\b|适用|仅[在当限]"
# These work only where they are: imports, comments, anchors, link definitions and pointers.
_IMPORT = r"(?<![^\s*_])@(?:[./~]|[A-Z]{4}|[A-Z]\w+file\b|[\w/-]+\.\w|[\w/-]+\Z)"
_PINNED = rf"{_IMPORT}|<!--|<a (?:id|name)=|\A {{0,3}}\[[^\]\n]+\]:|\]\([./]*{FOLDER}/"
_TAG = r"<(/?)(?!(?:br|hr|img|source|input)\b)[A-Za-z][\w-]*(?:\s[^<>]*)?(?<!/)>"


def staying(blocks: Sequence[Block], also: Iterable[int] = ()) -> dict[int, str]:
    """The text that stays of each block, by the block's index.

    `blocks` lie between two headings.
    """
    return _Staying(blocks).find(also)


def announces_rules(blocks: Sequence[Block]) -> bool:
    """Whether the text ends in a lead-in such as "Never edit:", which subsections continue."""
    return bool(blocks) and _ends_open(blocks[-1]) and heads_hard_rules(blocks[-1].text)


def is_label(block: Block) -> bool:
    """Whether the block is a bold line that serves as a heading."""
    return block.kind == "paragraph" and bool(re.fullmatch(_LABEL, block.text))


class _Staying:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self._kept: dict[int, str] = {}
        self._whole: set[range] = set()
        starts = [n for n in range(len(blocks)) if not self._continues_list(n)]
        groups = [range(start, stop) for start, stop in pairwise([*starts, len(blocks)])]
        self._group = [group for group in groups for _ in group]  # A list, or any other block.

    def find(self, also: Iterable[int]) -> dict[int, str]:
        self._kept.update((n, self._blocks[n].text) for n in also)
        hard_label, hard_tags = False, 0
        self._keep_principles()
        for n, block in enumerate(self._blocks):
            if is_label(block):
                hard_label = heads_hard_rules(block.text)
            if hard_tags or (_open_tags(block) > 0 and heads_hard_rules(block.text)):
                self._kept[n], hard_tags = block.text, max(0, hard_tags + _open_tags(block))
            elif hard_label or _limits_the_section(block):
                self._kept[n] = block.text
            elif _is_hard_header(block):
                self._kept[n] = block.text
                self._keep_sequel(n)
            elif has_hard_rule(block.text):
                self._kept.setdefault(n, excerpt(block))
                self._keep_sequel(n)
        self._complete_lists()
        self._keep_lead_ins()
        self._keep_markup()
        return dict(sorted(self._kept.items()))

    def _keep_principles(self) -> None:
        """Keep the list under a label such as "Key principles:", as under such a heading."""
        for n, (label, block) in enumerate(pairwise(self._blocks), 1):
            if block.kind == "item" and is_label(label) and concerns_every_task(label.text):
                self._keep(self._group[n])

    def _complete_lists(self) -> None:
        """Keep a list whole if little of it would leave, since a reader takes the rest for all."""
        for group in {self._group[n] for n in self._kept if self._blocks[n].kind == "item"}:
            size = sum(len(self._blocks[n].text) for n in group)
            leaving = size - sum(len(self._kept.get(n, "")) for n in group)
            if leaving <= min(_FEW_ITEMS, size // 2):
                self._keep(group)

    def _continues_list(self, n: int) -> bool:
        pair = self._blocks[max(0, n - 1) : n + 1]
        items = [block.text.lstrip()[0].isdigit() for block in pair if block.kind == "item"]
        return len(items) == 2 and items[0] == items[1]

    def _keep(self, group: range) -> None:
        if group not in self._whole:
            self._whole.add(group)
            self._kept.update((n, self._blocks[n].text) for n in group)

    def _keep_sequel(self, n: int) -> None:
        """What a rule announces, an exception to it, and the other steps of a short procedure."""
        block, group = self._blocks[n], self._group[n]
        size = self._blocks[group[-1]].end - self._blocks[group[0]].start
        if block.kind == "item" and block.text.lstrip()[0].isdigit() and size <= _SHORT_PROCEDURE:
            self._keep(group)
        for following in range(n + 1, len(self._blocks)):
            block, after = self._blocks[following - 1], self._blocks[following]
            if block.kind == after.kind == "item" and is_exception(after.text):
                self._kept[following] = after.text
            elif _introduces(block, after) or is_exception(after.text):
                self._keep(self._group[following])
            else:
                break
            if has_hard_rule(after.text):  # The loop will keep it as a rule of its own.
                break

    def _keep_lead_ins(self) -> None:
        """Keep the text that introduces each kept block.

        Works backwards, as that may need one too.
        """
        needs_label = has_rule = False
        for n in reversed(range(len(self._blocks))):
            block, first = self._blocks[n], self._group[n].start
            sets_scope = block.kind == "paragraph" and has_rule and re.search(_SCOPE, block.text)
            if sets_scope or (needs_label and is_label(block) and not is_caption(block.text)):
                self._kept[n] = block.text
            if n not in self._kept:
                continue
            needs_label, has_rule = not re.match(_OWN_LABEL, block.text), True
            refers_to_code = n and self._blocks[n - 1].kind == "code" and _has_pronoun(block)
            if refers_to_code or (
                n and block.kind != "code" and re.search(_BACKWARD, self._kept[n])
            ):
                self._keep(range(n - 1, n) if n > first else self._group[n - 1])
            if first and _is_needed_by(self._blocks[first - 1], block):
                self._keep(self._group[first - 1])

    def _keep_markup(self) -> None:
        """Keep a pair of tags in different blocks if anything between them stays."""
        opened = depth = 0
        for n, block in enumerate(self._blocks):
            if block.kind != "code" and re.search(_PINNED, re.sub(r"`[^`\n]*`", "`", block.text)):
                self._kept[n] = block.text
            if change := _open_tags(block):
                opened, depth = opened if depth else n, depth + change
                if depth < 0 or (not depth and any(m in self._kept for m in range(opened, n + 1))):
                    self._keep_tags(range(opened, n + 1))
                depth = max(depth, 0)
        if depth:
            self._keep_tags(range(opened, len(self._blocks)))

    def _keep_tags(self, span: range) -> None:
        self._kept.update((n, self._blocks[n].text) for n in span if _open_tags(self._blocks[n]))


def _open_tags(block: Block) -> int:
    is_markup = block.kind != "code" and block.text.startswith("<")
    return sum(-1 if slash else 1 for slash in re.findall(_TAG, block.text)) if is_markup else 0


def _is_hard_header(block: Block) -> bool:
    """A lead-in such as "Things to avoid:", or a table with such a column."""
    is_header = block.kind == "table" or (block.kind == "paragraph" and _ends_open(block))
    return is_header and heads_hard_rules(block.text.partition("\n")[0])


def _limits_the_section(block: Block) -> bool:
    """Such as "This section applies only to releases", which limits the subsections' rules too."""
    names_it = any(name in block.text for name in ("This section", "These rules", "本节", "本规范"))
    return names_it and block.kind != "code" and bool(re.search(_SCOPE, block.text))


def _has_pronoun(block: Block) -> bool:
    is_short = block.kind in ("paragraph", "quote") and len(block.text) <= _SHORT_LEAD_IN
    return is_short and bool(re.search(_PRONOUN, block.text))


def _ends_open(block: Block) -> bool:
    return block.text.rstrip("*_").endswith((":", "："))


def _introduces(rule: Block, following: Block) -> bool:
    if rule.kind == "item":
        return following.kind != "item" and (_ends_open(rule) or following.kind == "code")
    if rule.kind not in ("paragraph", "quote"):
        return False
    if following.kind == "paragraph":
        return _ends_open(rule)
    last_sentence = re.split(r"[.!?]\s|。(?=.)", rule.text)[-1]
    return _ends_open(rule) or has_hard_rule(last_sentence) or bool(re.search(_FORWARD, rule.text))


def _is_needed_by(before: Block, block: Block) -> bool:
    """Whether it is the block's lead-in, or the table or list that the block names."""
    if before.kind in ("table", "item"):
        return any(name in block.text.lower() for name in ("this table", "this list"))
    if before.kind not in ("paragraph", "quote"):
        return False
    return _ends_open(before) or (block.kind != "paragraph" and len(before.text) <= _SHORT_LEAD_IN)
