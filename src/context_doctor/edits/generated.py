"""Recognises the files, and the regions of a file, that a program writes."""

import re
from functools import lru_cache

from context_doctor.core.model import Phrase

GENERATED = Phrase("It is generated. Edit its source.", "它是生成的内容，请修改其来源。")

_MARK = (
    r"(?i)(<!--[^>]{0,200}?|\A[\s\S]{0,300}?\bthis file (is|was) |(?m:^)[#>] )"
    r"(generated (by|from|file)|auto-?generated|do not edit|自动生成|勿.{0,2}(修改|编辑))"
)
_COMMENT = r"(?m)^[ \t]*<!--([^>]{0,300})-->"
_START, _END = r"(?i)(?<![a-z])(start|begin)(?![a-z])", r"(?i)(?<![a-z])(end|stop)(?![a-z])|^\s*/"


def has_generated_mark(text: str) -> bool:
    """Whether the file, or some part of it, says that it is generated."""
    return bool(re.search(_MARK, text))


@lru_cache(maxsize=16)
def generated_regions(text: str) -> list[range]:
    """The generated spans, between comments such as `BEGIN x` and `END x`.

    A "generated" mark outside such comments covers the whole file.
    """
    regions: list[range] = []
    opened: list[int] = []
    previous = 0  # An `END` without a `BEGIN` closes what the last comment opened.
    for comment in re.finditer(_COMMENT, text):
        starts, ends = re.search(_START, comment[1]), re.search(_END, comment[1])
        if starts and not (ends and ends.start() < starts.start()):
            opened.append(comment.start())
        elif ends:
            start = opened.pop() if opened else previous
            regions = [*(r for r in regions if r.start < start), range(start, comment.end())]
        previous = comment.start()
    if opened:
        regions = [*(r for r in regions if r.start < opened[0]), range(opened[0], len(text))]
    stops, starts_at = [0, *(r.stop for r in regions)], [*(r.start for r in regions), len(text)]
    outside = "\n".join(text[stop:start] for stop, start in zip(stops, starts_at, strict=True))
    return [range(len(text))] if has_generated_mark(outside) else regions
