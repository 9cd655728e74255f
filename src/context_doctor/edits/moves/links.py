"""Keeps the links of a moved section, and those that point into it, working."""

import re
from collections import Counter
from collections.abc import Container
from functools import lru_cache
from itertools import groupby
from urllib.parse import unquote

from context_doctor.core.blocks import split_blocks
from context_doctor.core.sections import Section, split_sections
from context_doctor.edits.moves.names import anchor

_CODE = r"^[ \t>]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)"
_CODE += r"|(?P<ticks>`++)[^\n]{0,2000}?(?<!`)(?P=ticks)(?!`)"
_BEFORE_TARGET = r"""\]\(\s*<?|^ {0,3}\[[^\]\n^]+\]:\s*<?|\b(?i:href|src|srcset)=["']?"""
_TARGET = rf"""(?m){_CODE}|(?P<before>{_BEFORE_TARGET})(?P<target>[^\s()<>"']+)"""
_NOT_RELATIVE = r"(?i)[a-z][a-z0-9+.-]*:|[/~${\\?]"
_DEFINITION = r"(?m)^ {0,3}(\[[^\]\n]+\]):\s*[^\r\n]*"
_FRAGMENT = r"""(?i)(?:(?:agents|claude)[\w.]*\.md|\]\(<?|\]: *|href=["'])#([\w%-]+)"""


@lru_cache(maxsize=64)
def linked_anchors(text: str) -> frozenset[str]:
    """The anchors that `text` links to, in itself or in an instruction file."""
    found = {unquote(name).lower() for name in re.findall(_FRAGMENT, text)}
    return frozenset(found | {re.sub(r"-\d+$", "", name) for name in found})


@lru_cache(maxsize=16)
def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def relocated(text: str, section: Section, source: str) -> str:
    """The section with its links rewritten for its new file. `source` leads back to the old one."""
    body = text[section.start : section.end]
    lowered = _as_label(body)
    used = (
        definition[0]
        for definition in _definitions(text)
        if _as_label(definition[1]) in lowered and definition[0] not in body
    )
    newline = newline_of(text)
    body = (newline * 2).join([body.rstrip("\r\n"), *used]) + newline
    if not _may_link(body):
        return body
    inside = (anchor(s.headings[-1]) for s in split_sections(body)[1:])
    local = {name for name in inside if _anchor_counts(text)[name] == 1}
    runs = groupby(split_blocks(body), lambda block: block.kind == "code")
    pieces = ((is_code, "".join(body[b.start : b.end] for b in run)) for is_code, run in runs)
    return "".join(own if is_code else _retargeted(own, source, local) for is_code, own in pieces)


@lru_cache(maxsize=16)
def _anchor_counts(text: str) -> Counter[str]:
    return Counter(anchor(section.headings[-1]) for section in split_sections(text)[1:])


@lru_cache(maxsize=16)
def _definitions(text: str) -> list[re.Match[str]]:
    prose = (text[b.start : b.end] for b in split_blocks(text) if b.kind != "code")
    return list(re.finditer(_DEFINITION, "".join(prose)))


def _as_label(text: str) -> str:
    """A link label in normal form: Markdown ignores its letter case and spacing."""
    return " ".join(text.lower().split())


def _is_prose(found: re.Match[str]) -> bool:
    """Such as `src=dist`, outside any tag."""
    if not found["before"].endswith("="):
        return False
    return found.string.rfind("<", 0, found.start()) <= found.string.rfind(">", 0, found.start())


def _retargeted(markdown: str, source: str, local_anchors: Container[str]) -> str:
    folder = source[: source.rfind("/") + 1]

    def rewrite(found: re.Match[str]) -> str:
        before, target = found["before"], found["target"]
        if not target or re.match(_NOT_RELATIVE, target) or _is_prose(found):
            return found[0]
        if not target.startswith("#"):
            return f"{before}{folder}{target.removeprefix('./')}"
        return found[0] if unquote(target[1:]) in local_anchors else f"{before}{source}{target}"

    return re.sub(_TARGET, rewrite, markdown) if _may_link(markdown) else markdown


def _may_link(markdown: str) -> bool:
    return any(sign in markdown for sign in ("](", "]:", "<"))
