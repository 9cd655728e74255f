"""Recognises an order that has no "must" or "never": "Pin each action", "Names should be short"."""

import re
from functools import lru_cache

# These open an order wherever they open a clause.
_VERBS = (
    "use prefer follow keep ensure verify ask confirm pin wrap put place include exclude treat "
    "flag only leave stop wait reuse preserve mark limit avoid remember consult respect stick"
)
# After a label, these usually say what a command does: "`make test`: run the tests".
_OPENING_VERBS = (
    "add run write update check read make name start end remove default skip edit define return "
    "document explain match review report implement"
)
_ORDERS, _OPENING_ORDERS = frozenset(_VERBS.split()), frozenset(_OPENING_VERBS.split())
_CONDITIONS = frozenset(("when", "whenever", "if", "for", "before", "after", "while", "in", "on"))
_DUTIES = (
    *(" should ", " need to", " needs to ", " enforced ", " is rejected", " are rejected"),
    *(" before commit", " before push", " before merg", " before submit", " before opening"),
    *(" before report", " before claim", " before finish", " after each ", " after every "),
    *(" change requires ", " changes require ", " applies only ", " only applies "),
)
_CHINESE_DUTY = (
    r"应该|应当|都应|都要|避免|尽量|确保|遵循|遵守|记得|只读|提交前|推送前|合并前|适用于"
    r"|请(?!求)(?<![申邀]请)|需(?![要求])(?<![无按所如不]需)"
    r"|(?m:^[ \t>*+-]*+|[;；。]\**+)(?:只|仅|先|别|需|应(?!用)|使用|统一|保持|优先(?!级))"
)
_SENTENCE_END = r"[.!?;](?<!e\.g\.)(?<!i\.e\.)\**\s|\n[ \t>]*+[-*+] "
_LABEL_END = r":\**\s|\s[-—–]\s"


@lru_cache(maxsize=4096)
def gives_order(text: str) -> bool:
    """Whether a paragraph or a list item says what is to be done in all such cases.

    The verb that opens a numbered step does not count: the step belongs to one task.
    """
    spaced = " ".join(text.lower().split())
    if any(map(spaced.__contains__, _DUTIES)):
        return True
    if not text.isascii() and _has_chinese(text) and re.search(_CHINESE_DUTY, text):
        return True
    return not spaced[:1].isdigit() and any(map(_is_order, re.split(_SENTENCE_END, text.lower())))


def _has_chinese(text: str) -> bool:
    return any(map(text.encode(errors="replace").__contains__, range(0xE4, 0xEA)))


def _is_order(sentence: str) -> bool:
    clauses = re.split(_LABEL_END, sentence)
    if any(not _ORDERS.isdisjoint(_verbs(clause)) for clause in clauses):
        return True
    # Neither a caption, "Run the server with:", nor a short label, "Run tests: `make`".
    is_whole = not sentence.rstrip("*_").endswith(":") and len(clauses[0].split()) > 4
    return is_whole and not _OPENING_ORDERS.isdisjoint(_verbs(clauses[0]))


def _verbs(clause: str) -> list[str]:
    """The words that stand where an imperative would: first, or after "When ...,"."""
    first = _first_word(clause)
    return [*map(_first_word, clause.split(", "))] if first in _CONDITIONS else [first]


def _first_word(clause: str) -> str:
    """Empty if no other word follows it, as in the label "Limit"."""
    words = clause.lstrip(" \t>-+*_").removeprefix("[ ]").split(maxsplit=1)
    return words[0].rstrip("*_") if len(words) > 1 else ""
