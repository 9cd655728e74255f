"""Splits Markdown at its headings."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, islice

from msgspec.structs import replace

from context_doctor.core.markup import events
from context_doctor.core.model import Value

_MOST_HEADINGS = 10_000  # Later ones are part of the last section, which bounds time and memory.


class Section(Value, frozen=True):
    """A heading and the text under it.

    Offsets count characters, and fall at line starts or the end.
    """

    headings: tuple[str, ...]  # The enclosing headings, then its own.
    level: int  # 0 for the text before the first heading.
    line: int
    start: int
    body: int  # After the heading.
    own_end: int  # The next heading, so own texts add up to the file.
    end: int  # The next heading that is not one of its subsections.


@lru_cache(maxsize=256)
def split_sections(text: str) -> tuple[Section, ...]:
    """The text before the first heading, even if there is none, and then each section."""
    lines = text.split("\n")
    offsets = [0, *accumulate(len(line) + 1 for line in lines[:-1]), len(text)]
    headings = list(islice(_headings(text), _MOST_HEADINGS))
    starts = [*(offsets[first] for _, first, _ in headings), len(text)]
    found = [
        Section(headings=(), level=0, line=1, start=0, body=0, own_end=starts[0], end=starts[0])
    ]
    enclosing: list[int] = []
    for n, (level, first, last) in enumerate(headings):
        while enclosing and found[enclosing[-1]].level >= level:
            closed = enclosing.pop()
            found[closed] = replace(found[closed], end=starts[n])
        outer = found[enclosing[-1]].headings if enclosing else ()
        name = " ".join(line.strip() for line in lines[first : max(last, first + 1)])
        enclosing.append(len(found))
        found.append(
            Section(
                headings=(*outer, _without_hashes(name) if first == last else name),
                level=level,
                line=first + 1,
                start=starts[n],
                body=offsets[last + 1],
                own_end=starts[n + 1],
                end=len(text),
            )
        )
    return tuple(found)


def _without_hashes(heading: str) -> str:
    name = heading.lstrip("#")
    bare = name.rstrip("#")
    return (bare if bare.endswith((" ", "\t")) else name).strip()  # "C#" keeps its sign.


def _headings(text: str) -> Iterator[tuple[int, int, int]]:
    """The level, first line and last line, from 0, of each heading outside lists and quotes."""
    data = text.encode(errors="replace")
    taken = position = line = 0
    for event, span in events(data.decode()):
        if span["start"] < taken:
            continue
        taken = span["end"]
        tag = event.get("Start") if isinstance(event, dict) else None
        if isinstance(tag, dict) and "Heading" in tag:
            line += data.count(b"\n", position, span["start"])
            position = span["start"]
            last = line + data[position:taken].rstrip().count(b"\n")
            yield int(tag["Heading"]["level"][1]), line, last
