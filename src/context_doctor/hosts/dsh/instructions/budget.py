"""The instruction block: its layout, and what the byte budget lets into it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from context_doctor.core.model import Value
from context_doctor.core.tokens import byte_size
from context_doctor.hosts.dsh.tokens import count, count_between

OPEN, CLOSE = "<system-reminder>", "</system-reminder>"
ESCAPED_CLOSE = "<\\/system-reminder>"


class Section(NamedTuple):
    label: str
    text: str


class Size(NamedTuple):
    bytes: int
    tokens: int


class Fit(Value, frozen=True):
    """What fits the budget. The first `omitted` files go; `cut` is what is left of the last one."""

    size: Size
    omitted: int = 0
    cut: str | None = None


# The host's fixed introductions, each with the blank line after it.
_INTRODUCTION = Size(237, 40)
_SHORT_INTRODUCTION = Size(85, 14)


def heading(label: str) -> str:
    return f"Instructions from: {label}\n\n"


def fit(sections: Sequence[Section], budget: int) -> Fit:
    """The first form of the block that fits, in the order in which the host tries them."""
    labels = [section.label for section in sections]
    for omitted in range(len(sections)):
        notice = _notice(budget, labels[:omitted])
        if _bytes(notice, _INTRODUCTION, sections[omitted:]) <= budget:
            return Fit(_size(notice, _INTRODUCTION, sections[omitted:]), omitted)
    return _truncate(sections[-1], labels[:-1], budget)


def _truncate(last: Section, omitted: list[str], budget: int) -> Fit:
    data = last.text.encode()

    def fitted(size: Size, cut: str) -> Fit:
        return Fit(size, len(omitted), cut if data else None)  # An empty file is only its heading.

    def prefix(length: int) -> tuple[str, list[Section]]:
        text = data[:length].decode(errors="ignore")
        note = f"truncated {last.label} from {len(data)} to {byte_size(text)} bytes"
        return _notice(budget, omitted, note), [Section(last.label, text)]

    def unintroduced_bytes(length: int) -> int:
        notice, kept = prefix(length)
        return _bytes(notice, Size(0, 0), kept)

    lengths = range(min(len(data), budget) + 1)
    for introduction in (_INTRODUCTION, _SHORT_INTRODUCTION):
        if fitting := bisect_right(lengths, budget - introduction.bytes, key=unintroduced_bytes):
            notice, kept = prefix(fitting - 1)
            return fitted(_size(notice, introduction, kept), kept[0].text)
    notice = escape(prefix(0)[0])
    text = f"{notice}\n\n{escape(heading(last.label))}"
    if byte_size(text) <= budget:
        return fitted(Size(byte_size(text), count(text)), "")
    text = notice.encode(errors="surrogatepass")[:budget].decode(errors="ignore")
    return Fit(Size(byte_size(text), count(text)), len(omitted), "")


def _notice(budget: int, omitted: list[str], *notes: str) -> str:
    if omitted:
        notes = (f"omitted {', '.join(omitted)}", *notes)
    return f"Workspace instruction budget {budget} bytes: {'; '.join(notes)}" if notes else ""


def _pieces(notice: str, sections: Sequence[Section]) -> Iterator[tuple[str, str, str]]:
    """The block without its introduction, split where token counts add up exactly."""
    yield f"{OPEN}\n", notice, "\n\n" if notice else ""
    for number, (label, text) in enumerate(sections, 1):
        yield escape(heading(label)), text, "\n\n" if number < len(sections) else f"\n{CLOSE}"


def _bytes(notice: str, introduction: Size, sections: Sequence[Section]) -> int:
    return introduction.bytes + sum(_piece_bytes(*piece) for piece in _pieces(notice, sections))


def _size(notice: str, introduction: Size, sections: Sequence[Section]) -> Size:
    tokens = sum(_piece_tokens(*piece) for piece in _pieces(notice, sections))
    return Size(_bytes(notice, introduction, sections), introduction.tokens + tokens)


@lru_cache(maxsize=128)
def _piece_bytes(before: str, text: str, after: str) -> int:
    return byte_size(before) + byte_size(text) + text.count(CLOSE) + len(after)


@lru_cache(maxsize=128)  # Directories of one project share their upper files.
def _piece_tokens(before: str, text: str, after: str) -> int:
    return count_between(before, escape(text), after)


def escape(text: str) -> str:
    return text.replace(CLOSE, ESCAPED_CLOSE)
