"""Two files that one host sends both of: kept for different agents, or one a link to the other."""

import os
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from context_doctor.core.model import Finding, InstructionFile, Phrase, Vocabulary
from context_doctor.core.tokens import count
from context_doctor.rules.wording import shown

_SHARED = 0.7


def twins(files: Sequence[InstructionFile]) -> dict[InstructionFile, InstructionFile]:
    """Each file that is an earlier one, or mostly the lines of the one before it, and that one."""
    firsts = {file.real_path: file for file in reversed(files)}
    linked = {f: firsts[f.real_path] for f in files if firsts[f.real_path].path != f.path}
    shared = [file for file in files if file.scope == "project"]
    return {
        later: earlier
        for earlier, later in pairwise(shared)
        if os.path.dirname(earlier.path) == os.path.dirname(later.path)
        and _alike(earlier.sent, later.sent)
    } | linked


def twin_finding(
    file: InstructionFile, twin: InstructionFile, root: str, vocabulary: Vocabulary
) -> Finding:
    if file.real_path == twin.real_path:  # To delete a paragraph here would delete its only copy.
        one, other = shown(twin.path, root), shown(file.path, root)
        text = Phrase(
            f"A link makes {one} and {other} one file, and it is sent twice. "
            "Remove the link, or give its target a name that the host does not load.",
            f"{one} 和 {other} 经链接指向同一个文件，它会被发送两次。"
            "请删除链接，或把目标文件改成宿主不会加载的名称。",
        )
        return Finding("twin-files", "medium", text, file.path, 1, file.tokens, one)
    name, known = os.path.basename(twin.path), _lines(twin.sent)
    own = [line for line in file.sent.split("\n") if line.strip() and line.strip() not in known]
    text = Phrase(
        f"This file is nearly the same as {name}, and both are sent. "
        "Merge them, and make one a link to the other.",
        f"此文件与 {name} 几乎相同，两个都会被发送。请合并内容，并把其中一个改为指向另一个的链接。",
    )
    saves = max(0, file.tokens - count("".join(f"{line}\n" for line in own), vocabulary))
    return Finding("twin-files", "medium", text, file.path, 1, saves, name)


@lru_cache(maxsize=128)
def _alike(one: str, other: str) -> bool:
    a, b = _lines(one), _lines(other)
    return sum(map(len, a & b)) > _SHARED * max(sum(map(len, a)), sum(map(len, b)))


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")}
