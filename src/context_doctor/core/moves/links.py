"""Keeps the links of a moved section, and those that point into it, working."""

import re
from collections import Counter
from collections.abc import Container
from functools import lru_cache
from urllib.parse import unquote

from context_doctor.core.blocks import split_blocks
from context_doctor.core.moves.names import anchor
from context_doctor.core.sections import Section, split_sections

_CODE = r"^[ \t>]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)|`[^`\n]*+`"
_BEFORE_TARGET = r"""\]\(\s*<?|^ {0,3}\[[^\]\n^]+\]:[ \t]*<?|\b(?:href|src)=["']"""
_TARGET = rf"""(?m){_CODE}|(?P<before>{_BEFORE_TARGET})(?P<target>[^\s()<>"']+)"""
_NOT_RELATIVE = r"(?i)[a-z][a-z0-9+.-]*:|[/~${\\]"
_DEFINITION = r"(?m)^ {0,3}(\[[^\]\n]+\]):[^\r\n]*"
_FRAGMENT = r"""(?i)(?:(?:agents|claude)[\w.]*\.md|\]\(<?|\]: *|href=["'])#([\w%-]+)"""


@lru_cache(maxsize=64)
def linked_anchors(text: str) -> frozenset[str]:
    """The anchors that `text` links to, in itself or in an instruction file."""
    found = {unquote(name).lower() for name in re.findall(_FRAGMENT, text)}
    return frozenset(found | {re.sub(r"-\d+$", "", name) for name in found})


def relocated(text: str, section: Section, source: str) -> str:
    """The section as it reads in a file from which `source` is the relative path to `text`."""
    body = text[section.start : section.end]
    inside = Counter(anchor(s.headings[-1]) for s in split_sections(body)[1:])
    local = {name for name in inside if _anchor_counts(text)[name] == 1}
    lowered = body.lower()
    used = (
        definition[0]
        for definition in _definitions(text)
        if definition[1].lower() in lowered and definition[0] not in body
    )
    newline = "\r\n" if "\r\n" in text else "\n"
    body = (newline * 2).join([body.rstrip("\r\n"), *used]) + newline
    blocks = split_blocks(body)
    return "".join(
        own if block.kind == "code" else _retargeted(own, source, local)
        for block in blocks
        if (own := body[block.start : block.end])
    )


@lru_cache(maxsize=16)
def _anchor_counts(text: str) -> Counter[str]:
    return Counter(anchor(section.headings[-1]) for section in split_sections(text)[1:])


@lru_cache(maxsize=16)
def _definitions(text: str) -> list[re.Match[str]]:
    prose = (block.text for block in split_blocks(text) if block.kind != "code")
    return [found for block in prose for found in re.finditer(_DEFINITION, block)]


def _retargeted(markdown: str, source: str, local_anchors: Container[str]) -> str:
    folder = source[: source.rfind("/") + 1]

    def rewrite(found: re.Match[str]) -> str:
        before, target = found["before"], found["target"]
        if not target or re.match(_NOT_RELATIVE, target):
            return found[0]
        if not target.startswith("#"):
            return f"{before}{folder}{target.removeprefix('./')}"
        return found[0] if unquote(target[1:]) in local_anchors else f"{before}{source}{target}"

    has_link = any(sign in markdown for sign in ("](", "]:", "href=", "src="))
    return re.sub(_TARGET, rewrite, markdown) if has_link else markdown
