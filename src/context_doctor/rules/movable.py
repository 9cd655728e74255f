"""Adds the dearest movable sections, their command and its measured saving to a size finding."""

import os

from context_doctor.core.model import Phrase
from context_doctor.core.tree import Tree, kind_of
from context_doctor.rules.paths import git_ignores
from context_doctor.rules.wording import shown


def unusable_target(tree: Tree, target: str, root: str) -> Phrase | None:
    """Why a linked file at this path would not reach a fresh clone."""
    folder, name = os.path.dirname(target), shown(os.path.dirname(target), root)
    if tree.is_link(folder) or kind_of(tree, folder) not in (None, "directory"):
        return Phrase(f"{name} exists and is not a folder.", f"{name} 已存在，且不是文件夹。")
    if git_ignores(tree, target, root):
        return Phrase(
            f"Git would ignore the new file in {name}.", f"git 会忽略 {name} 中的新文件。"
        )
    return None
