"""Skills that share a name. The host picks the winner, often not the one that people expect."""

import os
from collections.abc import Iterator, Sequence

from context_doctor.core.model import Conflict, Finding, Origin, Phrase
from context_doctor.core.tree import Tree, is_within
from context_doctor.rules.standalone import project_of, same_text
from context_doctor.rules.wording import shown


def shadowed_skills(
    tree: Tree, conflict: Conflict, root: str, standalone: Sequence[str]
) -> Iterator[Finding]:
    """Report skills that lose a name clash.

    Removal is never advised: another host may read them.
    """
    name, first = conflict.name, conflict.winner
    winner = shown(first.path, root) if first.path else None
    if winner:
        other, rename = Phrase(winner, f" {winner} "), Phrase("Rename one.", "请重命名其中一个。")
    else:
        other = Phrase("a skill that the host provides", "宿主提供的一个技能")
        rename = Phrase("Rename this one.", "请重命名此技能。")
    for loser in conflict.shadowed:
        if _in_different_projects(first, loser, root, standalone):
            continue
        is_copy = bool(first.path and loser.path and same_text(tree, first.path, loser.path))
        if conflict.all_sent and is_copy:
            text = Phrase(
                f"This is a copy of {winner}, and the host lists both. "
                "If the two folders hold the same files, and every clone that has this one has the "
                "other, make this one a link to it.",
                f"此技能是 {winner} 的副本，宿主会把两个都列出。"
                "若两个文件夹的内容相同，且有这一个的克隆都有另一个，"
                "请把这一个换成指向另一个的链接。",
            )
        elif conflict.all_sent:
            text = Phrase(
                f"The name {name} is also taken by {other.en}, and the host lists both. "
                f"{rename.en}",
                f"名称 {name} 也被{other.zh}使用，宿主会把两个都列出。{rename.zh}",
            )
        elif is_copy or _is_override(first, loser, root):
            continue
        else:
            text = Phrase(
                f"The model never sees this skill: {other.en} takes the name {name}. {rename.en}",
                f"模型看不到此技能：名称 {name} 已被{other.zh}占用。{rename.zh}",
            )
        yield Finding("shadowed-skill", "medium", text, loser.path or first.path, 1, subject=name)


def _in_different_projects(
    one: Origin, other: Origin, root: str, standalone: Sequence[str]
) -> bool:
    """Whether both skills are in the repository, but in folders that are used separately."""
    in_repository = all(origin.path and is_within(origin.path, root) for origin in (one, other))
    return in_repository and project_of(one.path, standalone) != project_of(other.path, standalone)


def _is_override(winner: Origin, loser: Origin, root: str) -> bool:
    """Whether a subfolder's skill replaces the project's, which is usually intended."""
    if not (winner.path and loser.path and is_within(loser.path, root)):
        return False
    inner, outer = (
        p.removeprefix(root).partition(f"{os.sep}.")[0] for p in (winner.path, loser.path)
    )
    return is_within(winner.path, root) and inner != outer and is_within(root + inner, root + outer)
