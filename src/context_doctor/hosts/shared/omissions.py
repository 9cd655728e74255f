"""Entries for what a client leaves out, and for what cannot be seen from disk."""

import os
from collections.abc import Collection, Container, Iterable, Iterator
from typing import NamedTuple

from context_doctor.core.model import Catalog, Conflict, LeftOut, Origin, Phrase, State, Unknown
from context_doctor.core.tree import Tree, kind_of
from context_doctor.hosts.shared.files import MAX_BYTES
from context_doctor.hosts.shared.lookalikes import misspelt, skill_count

_OTHER_NAME = Phrase("This host does not read this name.", "该宿主不读取这个名称。")


class Settled(NamedTuple):
    catalog: Catalog = Catalog()
    conflicts: tuple[Conflict, ...] = ()
    left_out: tuple[LeftOut, ...] = ()


def instruction(
    path: str,
    state: State,
    reason: Phrase,
    line: int | None = None,
    lost_tokens: int = 0,
    blame: str | None = None,
) -> LeftOut:
    name = os.path.basename(path)
    return LeftOut("instruction", path, name, state, reason, line, lost_tokens, blame)


def garbled(path: str, data: bytes, skill: str | None = None) -> Iterator[LeftOut]:
    """A file that is not UTF-8 but is sent all the same: the model cannot read those parts."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        reason = Phrase(
            "It is not valid UTF-8, so the model gets garbled text. Save it as UTF-8.",
            "文件不是有效的 UTF-8，模型收到的是乱码。请另存为 UTF-8。",
        )
        line = data.count(b"\n", 0, error.start) + 1
        if skill is None:
            yield instruction(path, "invalid", reason, line)
        else:
            yield LeftOut("skill", path, skill, "invalid", reason, line)


def letter_case(name: str) -> Phrase:
    return Phrase(
        f"Letter case matters here: only {name} is read. Rename it.",
        f"此处区分大小写：只有 {name} 会被读取。请重命名。",
    )


def unread_instructions(
    tree: Tree, directory: str, own_name: str, other_names: Iterable[str]
) -> Iterator[LeftOut]:
    for path in misspelt(tree, directory, own_name):
        yield instruction(path, "not-read", letter_case(own_name))
    for name in other_names:
        if kind_of(tree, path := os.path.join(directory, name)):
            yield instruction(path, "not-read", _OTHER_NAME)


def unread_skills(
    tree: Tree, bases: Iterable[str], folders: Iterable[str], known: Collection[str]
) -> Iterator[LeftOut]:
    """Other agents' skill folders, where they hold an entry that is not among `known`."""
    for base in dict.fromkeys(bases):
        for folder in folders:
            if missed := skill_count(tree, path := os.path.join(base, folder, "skills"), known):
                reason = Phrase(
                    f"This host does not read this folder, so it misses {missed:,} of its skills.",
                    f"该宿主不读取这个目录，因此缺少其中的 {missed:,} 个技能。",
                )
                yield LeftOut("skill", path, f"{folder}/skills", "not-read", reason)


def name_clashes(named: Iterable[tuple[str, Origin]], *, all_sent: bool) -> tuple[Conflict, ...]:
    """Of one name, the first origin is the winner."""
    rivals: dict[str, list[Origin]] = {}
    for name, origin in named:
        rivals.setdefault(name, []).append(origin)
    return tuple(
        Conflict(name, first, tuple(rest), all_sent)
        for name, (first, *rest) in rivals.items()
        if rest
    )


def unread_end(path: str) -> Unknown:
    return Unknown(
        Phrase(f"The end of {path}", f"{path} 的末尾"),
        Phrase(
            f"Only its first {MAX_BYTES:,} bytes were counted. Shorten the file.",
            f"只统计了前 {MAX_BYTES:,} 字节。请缩短文件。",
        ),
    )


def hook_output(events: Container[str]) -> Iterator[Unknown]:
    """Both clients put what the hooks of these two events print into the request."""
    if names := ", ".join(name for name in ("SessionStart", "UserPromptSubmit") if name in events):
        yield Unknown(
            Phrase(f"The output of hooks: {names}", f"钩子的输出：{names}"),
            Phrase(
                "An audit runs no hook. Run their commands to see what they print.",
                "审计不会运行钩子。手动运行这些命令即可看到它们的输出。",
            ),
        )
