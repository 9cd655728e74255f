"""Nearly identical files, or two names of one file, of which the host sends both."""

import os
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from context_doctor.core.model import Finding, InstructionFile, Phrase
from context_doctor.rules.wording import shown

_SHARED = 0.7


def twins(files: Sequence[InstructionFile]) -> dict[InstructionFile, InstructionFile]:
    """Maps each file to an earlier one that it links to or nearly equals."""
    firsts = {file.real_path: file for file in reversed(files)}
    linked = {f: firsts[f.real_path] for f in files if firsts[f.real_path].path != f.path}
    shared = [file for file in files if file.scope == "project"]
    return {
        later: earlier
        for earlier, later in pairwise(shared)
        if os.path.dirname(earlier.path) == os.path.dirname(later.path)
        and _alike(earlier.sent, later.sent)
    } | linked


def twin_finding(file: InstructionFile, twin: InstructionFile, root: str) -> Finding:
    """The finding for a pair of twins.

    Its advice is conditional: another host may read only one.
    """
    if file.real_path == twin.real_path:
        one, other = shown(twin.path, root), shown(file.path, root)
        text = Phrase(
            f"A link makes {one} and {other} one file, and it is sent twice. "
            "Remove the link only if every agent that reads it also reads its target.",
            f"{one} 和 {other} 经链接指向同一个文件，它会被发送两次。"
            "只有读取该链接的每个代理也都会读取其目标文件，才可删除链接。",
        )
        return Finding("twin-files", "medium", text, file.path, 1, subject=one)
    name = os.path.basename(twin.path)
    text = Phrase(
        f"This file is nearly the same as {name}, and both are sent. If the lines that differ "
        f"suit every agent and may be shared, add them to {name}, commit it, "
        "and replace this file with a link to it.",
        f"此文件与 {name} 几乎相同，两个都会被发送。若不同的那几行适用于所有代理且可以共享，"
        f"请把它们加入 {name} 并提交，再把此文件换成指向它的链接。",
    )
    return Finding("twin-files", "medium", text, file.path, 1, subject=name)


@lru_cache(maxsize=128)
def _alike(one: str, other: str) -> bool:
    a, b = _lines(one), _lines(other)
    return sum(map(len, a & b)) > _SHARED * max(sum(map(len, a)), sum(map(len, b)))


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")}
