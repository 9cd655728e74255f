"""The skills, commands and sub-agents that Claude Code finds in its folders."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from context_doctor.core.model import LeftOut, Origin, Phrase, PromptPart
from context_doctor.core.tokens import count
from context_doctor.core.tree import Tree
from context_doctor.hosts.claude.markdown import Document, part
from context_doctor.hosts.claude.memory_file import markdown_files
from context_doctor.hosts.shared import omissions
from context_doctor.hosts.shared.files import Loaded, entries, load, real_child
from context_doctor.hosts.shared.javascript import SPACE, clip, dictionary_order
from context_doctor.hosts.shared.omissions import misspelt, skill_count

HIDE = "disable-model-invocation"

_INVISIBLE = (
    "[\x00-\x1f\x7f-\x9f\xad\u061c\u200b-\u200f\u2028-\u202e\u2060-\u206f\ue000-\uf8ff"
    "\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]+"
)
_HIDDEN = Phrase(
    f"{HIDE} hides it from the model; only typing /name loads it.",
    f"{HIDE} 对模型隐藏了它，只有输入 /名称 才会加载。",
)
_SCOPED = Phrase(
    "It has paths, so it is listed only once a matching file is read.",
    "它设置了 paths，读取匹配的文件后才会列出。",
)
_UNDESCRIBED = Phrase(
    "A plugin's skill or command is listed only if it has a description.",
    "插件的技能或命令只有写了 description 才会列出。",
)


class Folder(NamedTuple):
    """One that can hold `skills`, `commands` and `agents`."""

    source: str  # user, project or plugin
    path: str
    prefix: str = ""


class Candidate(NamedTuple):
    name: str
    title: str  # The front matter's own name.
    description: str
    origin: Origin
    real_path: str
    line: int
    body: str
    hidden: LeftOut | None
    scoped: bool


class SkillFinder:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._skills, self._commands = cache(self._read_skills), cache(self._read_commands)
        self._agents = cache(lambda folder: dict(self._read_agents(folder)))

    def find(self, folders: Sequence[Folder]) -> tuple[list[Candidate], list[LeftOut]]:
        """In listing order, which is also the order of precedence."""
        own = [folder for folder in folders if folder.source != "plugin"]
        plugins = folders[len(own) :]
        commands = (command for folder in own for command in self._commands(folder))
        found = [item for folder in own for item in self._skills(folder)]
        found += sorted(commands, key=lambda command: dictionary_order(command.name))
        found += (command for folder in plugins for command in self._commands(folder))
        found += (item for folder in plugins for item in self._skills(folder))
        by_file: dict[str, Candidate] = {}
        for item in found:
            if isinstance(item, Candidate):
                by_file.setdefault(os.path.normcase(item.real_path), item)
        return list(by_file.values()), [item for item in found if isinstance(item, LeftOut)]

    def agents(self, folders: Sequence[Folder], denied: set[str]) -> tuple[PromptPart, ...]:
        """Each sub-agent is a line beside the system prompt; a project's wins its name."""
        parts, taken = [], set[str]()
        for folder in sorted(folders, key=lambda folder: folder.source != "project"):
            lines = self._agents(folder)
            names = (n for n in lines.keys() - taken if not denied & {"Agent", f"Agent({n})"})
            if tokens := sum(lines[name] for name in names):
                parts.append(PromptPart(os.path.join(folder.path, "agents"), tokens))
            taken.update(lines)
        return tuple(parts)

    def _read_skills(self, folder: Folder) -> list[Candidate | LeftOut]:
        tree, root = self._tree, os.path.join(folder.path, "skills")
        names = sorted(entries(tree, root), key=dictionary_order)
        real_root = tree.real(root) if names else root
        found: list[Candidate | LeftOut] = []
        for name in names:
            directory = f"{root}{os.sep}{name}"
            loaded = load(tree, path := f"{directory}{os.sep}SKILL.md")
            if isinstance(loaded, Loaded):
                real = real_child(tree, real_child(tree, real_root, name), "SKILL.md")
                found.append(_candidate(folder, "skill", name, path, real, loaded))
                if len(loaded.data) == loaded.size:  # A cut can split a character.
                    found += omissions.garbled(path, loaded.data, folder.prefix + name)
            elif loaded:
                found.append(LeftOut("skill", path, name, "invalid", loaded))
            elif not name.upper().startswith("README"):
                found += self._misplaced(directory, name)
        return found

    def _misplaced(self, entry: str, name: str) -> Iterator[LeftOut]:
        for path in misspelt(self._tree, entry, "SKILL.md"):
            yield LeftOut("skill", path, name, "invalid", omissions.letter_case("SKILL.md"), 1)
        if name.endswith(".md") or skill_count(self._tree, entry, ()):
            reason = Phrase(
                "Claude Code reads only skills/NAME/SKILL.md: no flat file, and nothing deeper.",
                "Claude Code 只读取 skills/名称/SKILL.md，不读取单独的文件或更深的目录。",
            )
            yield LeftOut("skill", entry, name, "not-read", reason)

    def _read_commands(self, folder: Folder) -> list[Candidate]:
        root = os.path.join(folder.path, "commands")
        files = dict(markdown_files(self._tree, root))
        parts = {path: os.path.split(path) for path in files}
        skill_folders = {at for at, name in parts.values() if name.lower() == "skill.md"}
        found = []
        for path, (directory, name) in parts.items():
            is_skill = name.lower() == "skill.md"
            if is_skill or directory not in skill_folders:
                stem = directory if is_skill else path.removesuffix(".md")
                name = stem[len(root) + 1 :].replace(os.sep, ":") or "commands"
                if isinstance(loaded := load(self._tree, path), Loaded):
                    found.append(_candidate(folder, "command", name, path, files[path], loaded))
        return sorted(found, key=lambda command: dictionary_order(command.name))

    def _read_agents(self, folder: Folder) -> Iterator[tuple[str, int]]:
        for path, _ in markdown_files(self._tree, os.path.join(folder.path, "agents")):
            if isinstance(loaded := load(self._tree, path), Loaded):
                agent = part(loaded.data.decode(errors="replace"))
                name, description = agent.text("name"), agent.text("description")
                if name and description:
                    text = description.replace("\\n", "\n")
                    line = f"- {folder.prefix}{name}: {text} (Tools: {_tools_of(agent)})\n"
                    yield folder.prefix + name, count(line, "estimate")


def _tools_of(agent: Document) -> str:
    allowed, denied = agent.items("tools"), agent.items("disallowedTools")
    if allowed:
        return ", ".join(tool for tool in allowed if tool not in denied)
    return f"All tools except {', '.join(denied)}" if denied else "All tools"


def _candidate(
    folder: Folder, kind: str, name: str, path: str, real: str, loaded: Loaded
) -> Candidate:
    document, name = part(loaded.data.decode(errors="replace")), folder.prefix + name
    own, when = document.text("description"), document.text("when_to_use")
    description = (
        own or _first_line(document.body) or ("Skill" if kind == "skill" else "Custom command")
    )
    hidden, scoped = None, kind == "skill" and document.scoped
    if document.text(HIDE).lower() in ("true", "yes", "on", "1"):
        hidden = LeftOut("skill", path, name, "hidden", _HIDDEN, document.line_of(HIDE))
    elif scoped:
        hidden = LeftOut("skill", path, name, "hidden", _SCOPED, document.line_of("paths"))
    elif folder.source == "plugin" and not own and not when:
        hidden = LeftOut("skill", path, name, "hidden", _UNDESCRIBED, 1)
    title = document.text("name") if kind == "skill" else ""
    return Candidate(
        name,
        title and folder.prefix + title,
        _one_line(f"{description} - {when}" if when else description),
        Origin(
            folder.source if kind == "skill" else f"{folder.source}-command", "filesystem", path
        ),
        real,
        document.line_of("description"),
        document.body.strip(SPACE),
        hidden,
        scoped,
    )


def _first_line(body: str) -> str:
    line = body.lstrip(SPACE).partition("\n")[0].strip(SPACE)
    return clip(re.sub(r"^#+\s+", "", line), 100)


def _one_line(text: str) -> str:
    return text if text.isprintable() and "\ufe0f" not in text else re.sub(_INVISIBLE, " ", text)
