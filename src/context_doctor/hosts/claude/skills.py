"""Finds skills, commands and workflows. Claude Code lists all three as skills."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from context_doctor.core.model import LeftOut, Loss, Phrase, Value
from context_doctor.core.tree import Tree, entries, kind_of
from context_doctor.hosts.claude.folders import Folder, files_below
from context_doctor.hosts.claude.plugins import is_plugin
from context_doctor.hosts.claude.skill_file import ClaudeCandidate, read_skill, read_workflow
from context_doctor.hosts.shared import omissions
from context_doctor.hosts.shared.files import Loaded, load, real_child
from context_doctor.hosts.shared.javascript import dictionary_order

_Item = ClaudeCandidate | LeftOut | Loss
_LAYOUT = Phrase(
    "Claude Code reads a skill only from skills/NAME/SKILL.md. Move or rename the file.",
    "Claude Code 只从 skills/名称/SKILL.md 读取技能。请移动或重命名该文件。",
)


class Found(Value, frozen=True):
    candidates: list[ClaudeCandidate]  # In listing order, which is also the order of precedence.
    left_out: list[LeftOut]
    losses: list[Loss]


class SkillFinder:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._skills = cache(lambda folder: list(self._read_skills(folder)))
        self._commands = cache(lambda folder: list(self._read_commands(folder)))
        self._workflows = cache(lambda folder: list(self._read_workflows(folder)))

    def find(self, folders: Sequence[Folder], *, with_workflows: bool) -> Found:
        own = [folder for folder in folders if folder.source != "plugin"]
        plugins = folders[len(own) :]
        found = [item for folder in own for item in self._skills(folder)]
        found += _by_name(item for folder in own for item in self._commands(folder))
        if with_workflows:
            found += _by_name(item for folder in own for item in self._workflows(folder))
            found += (item for folder in plugins for item in self._workflows(folder))
        found += (item for folder in plugins for item in self._commands(folder))
        found += (item for folder in plugins for item in self._skills(folder))
        by_file: dict[str, ClaudeCandidate] = {}
        for item in found:
            if isinstance(item, ClaudeCandidate):
                by_file.setdefault(os.path.normcase(item.real_path), item)
        return Found(
            list(by_file.values()),
            [item for item in found if isinstance(item, LeftOut)],
            [item for item in found if isinstance(item, Loss)],
        )

    def _read_skills(self, folder: Folder) -> Iterator[_Item]:
        tree = self._tree
        for place in folder.places("skills"):
            if folder.source == "plugin" and kind_of(tree, os.path.join(place, "SKILL.md")):
                yield from self._read_skill(folder, place, tree.real(place))
            elif names := sorted(entries(tree, place), key=dictionary_order):
                real = tree.real(place)
                for name in names:
                    directory = f"{place}{os.sep}{name}"
                    yield from self._read_skill(folder, directory, real_child(tree, real, name))

    def _read_skill(self, folder: Folder, directory: str, real: str) -> Iterator[_Item]:
        path, name = f"{directory}{os.sep}SKILL.md", os.path.basename(directory)
        loaded = load(self._tree, path)
        if isinstance(loaded, Loaded):
            real_path = real_child(self._tree, real, "SKILL.md")
            yield from read_skill(
                folder, "skill", name, path=path, real_path=real_path, data=loaded.data
            )
            if len(loaded.data) == loaded.size:  # A cut can split a character.
                yield from omissions.garbled(path, loaded.data, folder.prefix + name)
        elif loaded:
            yield LeftOut("skill", path, name, "invalid", loaded)
        elif not name.upper().startswith(("README.", "CLAUDE.", "AGENTS.", ".", "_")):
            yield from self._not_a_skill(folder, directory, name)

    def _not_a_skill(self, folder: Folder, entry: str, name: str) -> Iterator[_Item]:
        tree = self._tree
        if misspelt := next(omissions.misspelt(tree, entry, "SKILL.md"), None):
            yield LeftOut(
                "skill", misspelt, name, "invalid", omissions.letter_case("SKILL.md"), line=1
            )
        elif kind_of(tree, entry) is None and isinstance(dangling := load(tree, entry), Phrase):
            yield LeftOut("skill", entry, name, "invalid", dangling)
        elif not is_plugin(tree, entry):
            has_text = any(child.endswith(".md") for child in [name, *entries(tree, entry)])
            if has_text or omissions.skill_count(tree, entry):
                yield LeftOut("skill", entry, name, "not-read", _LAYOUT)
                if folder.source != "plugin":  # A plugin's files are not the user's to correct.
                    yield Loss("ignored-file", _LAYOUT, entry, 1)

    def _read_commands(self, folder: Folder) -> Iterator[_Item]:
        for place in folder.places("commands"):
            files = dict(sorted(files_below(self._tree, place)))
            parts = {path: os.path.split(path) for path in files}
            skill_folders = {at for at, name in parts.values() if name.lower() == "skill.md"}
            for path, (directory, name) in parts.items():
                is_skill = name.lower() == "skill.md"
                if is_skill or directory not in skill_folders:
                    stem = directory if is_skill else path.removesuffix(".md")
                    name = stem[len(place) + 1 :].replace(os.sep, ":") or os.path.basename(stem)
                    if isinstance(loaded := load(self._tree, path), Loaded):
                        yield from read_skill(
                            folder,
                            "command",
                            name,
                            path=path,
                            real_path=files[path],
                            data=loaded.data,
                        )

    def _read_workflows(self, folder: Folder) -> Iterator[_Item]:
        for place in folder.places("workflows"):
            for path, real in files_below(self._tree, place, suffix=".js"):
                if place in (path, os.path.dirname(path)) and isinstance(
                    loaded := load(self._tree, path), Loaded
                ):
                    yield read_workflow(folder, path, real, loaded.data)


def _by_name(items: Iterable[_Item]) -> list[_Item]:
    return sorted(items, key=lambda item: dictionary_order(getattr(item, "name", "")))
