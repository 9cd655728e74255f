"""Files that seem meant for the model, but that DSH does not read."""

import os
from collections.abc import Collection, Iterable, Iterator

from context_doctor.core.model import LeftOut, Loss, Phrase
from context_doctor.core.tree import Tree, entries, kind_of
from context_doctor.hosts import HOSTS
from context_doctor.hosts.shared import omissions
from context_doctor.hosts.shared.skills import Root

IMPORTED = Phrase(
    "It is only named by an @ import, and DSH expands none.",
    "它只通过 @ 导入被引用，而 DSH 不会展开导入。",
)
SKILLS_OFF = Phrase(
    "Skills are turned off in this profile or preset.", "当前配置或预设关闭了技能。"
)

_GLOBAL_NAME = Phrase(
    "The only global file that DSH reads in this folder is AGENTS.md.",
    "在这个目录中，DSH 只读取 AGENTS.md 作为全局文件。",
)
_NO_SKILL_FILE = Phrase(
    "The folder has no SKILL.md, and DSH reads no other file in it. Rename the file.",
    "该目录没有 SKILL.md，DSH 不读取其中的其他文件。请给文件改名。",
)
_DEFAULTS = HOSTS["dsh"]


def beside_global(tree: Tree, path: str) -> Iterator[LeftOut]:
    home = os.path.dirname(path)
    yield from omissions.misspelt_instructions(tree, home, "AGENTS.md")
    for name in _DEFAULTS.instruction_names:
        if name != "AGENTS.md" and kind_of(tree, other := os.path.join(home, name)):
            yield omissions.instruction(other, "not-read", _GLOBAL_NAME)


def in_directory(tree: Tree, directory: str, read: Collection[str]) -> Iterator[LeftOut]:
    for name in ("AGENTS.md", "CLAUDE.md"):
        misspelt = omissions.misspelt_instructions(tree, directory, name) if name in read else ()
        yield from (item for item in misspelt if item.name not in read)
    also = ("AGENT.md", ".agents/AGENTS.md")
    for item in omissions.unread_instructions(tree, directory, "dsh", read=read, also=also):
        # A link to a file that DSH does read is no loss.
        sent = (tree.real(os.path.join(directory, name)) for name in read)
        if tree.real(item.path or "") not in sent:
            yield item


def skill_folders_below_root(tree: Tree, directory: str) -> Iterator[LeftOut]:
    for folder in _DEFAULTS.skill_folders:
        if omissions.skill_count(tree, path := os.path.join(directory, folder, "skills")):
            reason = Phrase(
                "DSH reads skills only at the project root, not in the directories below it.",
                "DSH 只在项目根目录读取技能，不读取其下层目录中的技能。",
            )
            yield LeftOut("skill", path, f"{folder}/skills", "not-read", reason)


def turned_off(tree: Tree, roots: Iterable[str]) -> Iterator[LeftOut]:
    for path in roots:
        if entries(tree, path):
            yield LeftOut("skill", path, os.path.basename(path), "not-read", SKILLS_OFF)


def in_skill_folder(tree: Tree, folder: str) -> Iterator[LeftOut]:
    """Explain a folder without a SKILL.md: the name is misspelt, or skills are nested too deep."""
    name = os.path.basename(folder)
    misspelt = list(omissions.misspelt(tree, folder, "SKILL.md"))
    for path in misspelt:
        yield LeftOut("skill", path, name, "invalid", omissions.letter_case("SKILL.md"), line=1)
    if nested := omissions.skill_count(tree, folder):
        reason = Phrase(
            f"DSH looks only one level deep, so it misses the {nested:,} in this folder.",
            f"DSH 只查找一层目录，因此缺少其中的 {nested:,} 个技能。",
        )
        yield LeftOut("skill", folder, name, "not-read", reason)
    elif not misspelt and not name.startswith((".", "_")):
        usual = ("readme.md", "skills.md", "index.md", f"{name.lower()}.md")
        if any(entry.lower() in usual for entry in entries(tree, folder)):
            yield LeftOut("skill", folder, name, "not-read", _NO_SKILL_FILE)


def patches(tree: Tree, home: str, patch_file: str, root: str) -> Iterator[Loss]:
    """Patches under a name, or in a folder, that DSH does not read."""
    profile, patch = os.path.split(patch_file)
    text = Phrase(
        f"DSH reads this only with --patch. Put its rows in the {patch} of $DSH_HOME or a profile.",
        f"DSH 只在使用 --patch 时读取它。请把其中的配置行写入 $DSH_HOME 或某个配置档的 {patch}。",
    )
    for folder in dict.fromkeys([home, profile, os.path.join(root, ".dsh")]):
        names = set(entries(tree, folder))
        if folder in (home, profile) or "profiles" in names:  # A home, perhaps of another shell.
            names.discard(patch)
        for name in sorted(names & {patch, "cordis.patch.yaml", "cordis.patch.json"}):
            yield Loss("ignored-file", text, os.path.join(folder, name), 1)


def losses(left_out: Iterable[LeftOut], roots: Iterable[Root]) -> Iterator[Loss]:
    """The unread files that are meant for DSH, and not for another host."""
    folders = {root.path for root in roots}
    for item in left_out:
        if item.state != "not-read" or item.reason == SKILLS_OFF:
            continue
        if os.path.dirname(item.path or "") in folders or item.reason == _GLOBAL_NAME:
            yield Loss("ignored-file", item.reason, item.path, subject=item.name)
