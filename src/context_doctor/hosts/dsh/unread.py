"""Files that look meant for the model, and that DSH passes over."""

import os
from collections.abc import Collection, Iterable, Iterator

from context_doctor.core.model import LeftOut, Phrase
from context_doctor.core.tree import Tree, kind_of
from context_doctor.hosts.shared.lookalikes import misspelt, skill_count

NOT_A_FILE = Phrase("It is not a regular file, so DSH skips it.", "它不是普通文件，DSH 会跳过它。")
DANGLING = Phrase("It is a link to nothing, so DSH skips it.", "链接的目标不存在，DSH 会跳过它。")
IMPORTED = Phrase(
    "It is only named by an @ import, and DSH expands none.",
    "它只通过 @ 导入被引用，而 DSH 不会展开导入。",
)
SKILLS_OFF = Phrase(
    "Skills are turned off in this profile or preset.", "当前配置或预设关闭了技能。"
)

_OTHER_AGENTS = Phrase("DSH does not read this name.", "DSH 不读取这个名称。")
_GLOBAL_NAME = Phrase(
    "The only global file that DSH reads in this folder is AGENTS.md.",
    "在这个目录中，DSH 只读取 AGENTS.md 作为全局文件。",
)
_STOCK_NAMES = ("AGENTS.md", "CLAUDE.md", "AGENTS.local.md", "CLAUDE.local.md")
_OTHER_NAMES = ("AGENTS.override.md", "AGENT.md", "GEMINI.md")
_OTHER_FOLDERS = {
    ".claude": ("CLAUDE.md", "rules"),
    ".agents": ("AGENTS.md",),
    ".dsh": ("AGENTS.md",),
}
_OTHER_SKILL_FOLDERS = (".claude", ".codex")
SKILL_FOLDERS = (".dsh", ".agents")


def unreadable(error: OSError) -> Phrase:
    return Phrase(
        f"It cannot be read ({error.strerror}), so DSH skips it.",
        f"无法读取（{error.strerror}），DSH 会跳过它。",
    )


def letter_case(name: str) -> Phrase:
    return Phrase(
        f"Letter case matters here: DSH reads only {name}. Rename it.",
        f"此处区分大小写：DSH 只读取 {name}。请重命名。",
    )


def beside_global(tree: Tree, path: str) -> Iterator[LeftOut]:
    home = os.path.dirname(path)
    for other in misspelt(tree, home, "AGENTS.md"):
        yield _instruction(other, letter_case("AGENTS.md"))
    for name in _STOCK_NAMES[1:]:
        if kind_of(tree, other := os.path.join(home, name)):
            yield _instruction(other, _GLOBAL_NAME)


def in_directory(tree: Tree, directory: str, read: Collection[str]) -> Iterator[LeftOut]:
    for name in _STOCK_NAMES[:2]:
        for path in misspelt(tree, directory, name):
            if name in read and os.path.basename(path) not in read:
                yield _instruction(path, letter_case(name))
    others = [name for name in (*_STOCK_NAMES, *_OTHER_NAMES) if name not in read]
    for folder, names in _OTHER_FOLDERS.items():
        if kind_of(tree, os.path.join(directory, folder)):
            others += (os.path.join(folder, name) for name in names)
    for path in (os.path.join(directory, name) for name in others):
        if kind_of(tree, path):
            # Another agent's name for a file that DSH does read is no loss.
            sent = (tree.real(os.path.join(directory, name)) for name in read)
            if tree.real(path) not in sent:
                yield _instruction(path, _OTHER_AGENTS)


def other_skill_folders(tree: Tree, base: str, known: Collection[str]) -> Iterator[LeftOut]:
    """Other agents' skill folders under `base`, where they hold an entry not among `known`."""
    for folder in _OTHER_SKILL_FOLDERS:
        path = os.path.join(base, folder, "skills")
        if missed := skill_count(tree, path, known):
            reason = Phrase(
                f"DSH does not read this folder, so it misses {missed:,} of the skills in it.",
                f"DSH 不读取这个目录，因此缺少其中的 {missed:,} 个技能。",
            )
            yield LeftOut("skill", path, f"{folder}/skills", "not-read", reason)


def skill_folders_below_root(tree: Tree, directory: str) -> Iterator[LeftOut]:
    for folder in SKILL_FOLDERS:
        if skill_count(tree, path := os.path.join(directory, folder, "skills"), ()):
            reason = Phrase(
                "DSH reads skills only at the project root, not in the directories below it.",
                "DSH 只在项目根目录读取技能，不读取其下层目录中的技能。",
            )
            yield LeftOut("skill", path, f"{folder}/skills", "not-read", reason)


def turned_off(tree: Tree, roots: Iterable[str]) -> Iterator[LeftOut]:
    for path in roots:
        try:
            used = bool(tree.entries(path))
        except OSError:
            continue
        if used:
            yield LeftOut("skill", path, os.path.basename(path), "not-read", SKILLS_OFF)


def in_skill_folder(tree: Tree, folder: str) -> Iterator[LeftOut]:
    """What a folder without a SKILL.md holds in its place."""
    name = os.path.basename(folder)
    for path in misspelt(tree, folder, "SKILL.md"):
        yield LeftOut("skill", path, name, "invalid", letter_case("SKILL.md"), 1)
    if nested := skill_count(tree, folder, ()):
        reason = Phrase(
            f"DSH looks only one level deep, so it misses the {nested:,} in this folder.",
            f"DSH 只查找一层目录，因此缺少其中的 {nested:,} 个技能。",
        )
        yield LeftOut("skill", folder, name, "not-read", reason)


def _instruction(path: str, reason: Phrase) -> LeftOut:
    return LeftOut("instruction", path, os.path.basename(path), "not-read", reason)
