"""Finds the sections that a move can take, and where each of them ends."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from context_doctor.core.blocks import Block, split_blocks
from context_doctor.core.sections import Section, split_sections

T = TypeVar("T", Block, Section)

MOST_HEADINGS = 1_000
_LONGEST_INTRODUCTION = 2_000  # In characters.
_TAG = r"(?m)^<(?P<slash>/?)(?!br\b|hr\b)(?P<name>[\w-]+)(?: [^<>\n]*)?(?<!/)>[ \r]*(?P<rest>.*)"


def main_sections(text: str) -> list[Section]:
    """The outermost sections. Under a single title, those one level down."""
    if len(split_sections(text)) > MOST_HEADINGS + 1:
        return []
    found = [section for section in split_sections(text) if len(section.headings) == 1]
    if not found or (found[0].level > 1 and len(found) > 1):
        return found
    title = found[0]
    if title.own_end - title.start > max(_LONGEST_INTRODUCTION, (title.end - title.start) / 2):
        return found  # The text under the title is too long to be an introduction.
    return [*outermost(text, title.own_end, title.end), *found[1:]]


def outermost(text: str, start: int, end: int) -> Iterator[Section]:
    """The sections that begin in this span, without their subsections."""
    for section in between(split_sections(text), start, end):
        if section.start >= start:
            start = section.end
            yield section


def between(items: Sequence[T], start: int, end: int) -> list[T]:
    first, stop = (bisect_left(items, at, key=lambda item: item.start) for at in (start, end))
    return [item for item in items[first:stop] if item.end > item.start]


def up_to_a_tag(text: str, section: Section) -> Section:
    """The section as far as a tag such as `</TESTING>` without its pair, which ends the topic."""
    if text.find("\n<", section.body - 1, section.end) < 0:
        return section
    prose = (b for b in between(split_blocks(text), section.body, section.end) if b.kind != "code")
    unmatched: list[re.Match[str]] = []
    for tag in (t for b in prose for t in re.compile(_TAG).finditer(text, b.start, b.end)):
        opened = unmatched[-1]["name"] if unmatched and not unmatched[-1]["slash"] else None
        if tag["slash"] and tag["name"] == opened:
            unmatched.pop()
        elif f"</{tag['name']}>" not in tag["rest"]:
            unmatched.append(tag)
    first = next((tag for tag in unmatched if not tag["rest"]), None)
    return ending_by(section, first.start()) if first else section


def ending_by(section: Section, end: int) -> Section:
    if section.end <= end:
        return section
    return replace(section, own_end=min(section.own_end, end), end=end)
