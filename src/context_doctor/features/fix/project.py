"""The project's files as git tracks them, and which of them may be edited."""

import os
import re
from functools import cached_property

from context_doctor.core.model import Phrase
from context_doctor.core.tree import Disk, is_within, read_if_there
from context_doctor.edits.generated import GENERATED, has_generated_mark
from context_doctor.edits.repeats import TWIN_IMPORTS
from context_doctor.repository.git import Git, is_repository
from context_doctor.repository.scope import Scope
from context_doctor.repository.sources import Node, Source

BOM = "\ufeff"
LARGEST = 256 * 1024  # The time to align two texts grows faster than their size.
_LINK_MODE = "120000"
_SUBTREE = "git subtree "
_CALLERS = r"SKILL\.md$|\.(claude|codex)/((commands|agents)/.+|config\.toml|settings\.json)$"
_CALLED = r"""(?<![\w.])[$/]([\w-]+)|(?<!name: )["'`]([\w -]{1,64})["'`]|Skill\(([\w -]+)"""
_DOCS = (".md", ".mdx", ".mdc", ".rst", ".txt")

_UNTRACKED = Phrase(
    "Git does not track this file, so an edit could not be undone.",
    "git 未跟踪此文件，修改后无法撤销。",
)
EXCLUDED = Phrase(
    "context-doctor.toml excludes its directory.", "context-doctor.toml 排除了它所在的目录。"
)
_LINKED = Phrase("It is reached through a link.", "它是经由链接访问的。")
_TOO_LARGE = Phrase(f"It is over {LARGEST:,} bytes.", f"文件超过 {LARGEST:,} 字节。")
_NOT_TEXT = Phrase(
    "It is not readable UTF-8 with LF or CRLF line ends.",
    "它不是可读取的、以 LF 或 CRLF 换行的 UTF-8 文本。",
)


class Project:
    """A `Source` of the tracked files as they are on disk. Without git, that is every file."""

    def __init__(self, git: Git, working: Source, scope: Scope) -> None:
        self.root, self.marked = git.root, working.marked
        self._git, self._working, self._scope = git, working, scope
        self._listing = git.begin("ls-files", "-z", "--stage") if is_repository(git.root) else None

    @cached_property
    def _records(self) -> dict[str, str]:
        """The mode, object name and stage of each path."""
        if self._listing is None:
            return dict.fromkeys(self._working.paths, "")
        pairs = (record.split("\t", 1) for record in self._listing().split("\0")[:-1])
        return {path: fields for fields, path in pairs}

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._records)

    def is_deleted(self, path: str) -> bool:
        return self._working.is_deleted(path)

    def node(self, path: str) -> Node | None:
        return self._working.node(path)

    def read(self, path: str, limit: int) -> bytes:
        return self._working.read(path, limit)

    def editable_text(self, path: str) -> str | Phrase:
        """The file with any BOM, or why it must not be edited."""
        text = self.text(path)
        return GENERATED if isinstance(text, str) and has_generated_mark(text) else text

    def text(self, path: str) -> str | Phrase:
        """Like `editable_text`, but allows generated regions. The caller must keep out of those."""
        disk = Disk()
        if disk.real(path) != path:
            return _LINKED
        if self.is_excluded(path):
            return EXCLUDED
        if self._name(path) not in self._records:
            return _UNTRACKED
        try:
            entry = disk.stat(path)
            if entry.size > LARGEST:
                return _TOO_LARGE
            text = disk.read(path, entry.size).decode() if entry.kind == "file" else "\0"
        except (OSError, UnicodeDecodeError):
            return _NOT_TEXT
        return _NOT_TEXT if re.search(r"\0|\r(?!\n)", text) else text

    def is_excluded(self, path: str) -> bool:
        return self._scope.is_excluded(os.path.dirname(self._name(path)) or ".")

    def staged_text(self, path: str) -> str:
        """What the next commit will hold, with LF line ends. Empty if the file is not tracked."""
        name = self._name(path)
        if name not in self._records:
            return ""
        if fields := self._records[name]:
            text = self._git.blob(fields.split()[1], name).decode(errors="replace")
        else:
            text = read_if_there(Disk(), path, LARGEST)
        return text.replace("\r\n", "\n")

    @cached_property
    def links(self) -> dict[str, str]:
        """The real path behind each tracked link."""
        names = (name for name, fields in self._records.items() if fields.startswith(_LINK_MODE))
        paths = (os.path.normpath(os.path.join(self.root, name)) for name in names)
        return {path: Disk().real(path) for path in paths}

    @cached_property
    def references(self) -> str:
        """The lower-cased paragraphs of the project's docs that name an instruction file."""
        paths = (os.path.join(self.root, name) for name in self.paths if name.endswith(_DOCS))
        texts = (read_if_there(Disk(), path, LARGEST).lower() for path in paths)
        return "\n".join(
            paragraph
            for text in filter(_names_instructions, texts)
            for paragraph in filter(_names_instructions, re.split(r"\n\s*\n", text))
        )

    def is_named(self, path: str) -> bool:
        """Whether a script, a config or a command names an instruction file, and so may read it."""
        folder, name = os.path.split(self._name(path))
        own = os.path.basename(folder)
        in_code = rf"(?<![\w-]){re.escape(own)}(?![\w-])|([*}}]|\$\w+\"?)/{re.escape(name)}"
        return any(
            f"{own}/{name}" in line
            or source.startswith(f"{folder}/")
            or (not source.endswith(_DOCS) and re.search(in_code, line))
            or (_SUBTREE in line and folder in line)
            for source, line in self._mentions
            if folder and (name in line or _SUBTREE in line)
        )

    @cached_property
    def _mentions(self) -> list[tuple[str, str]]:
        """The lines that name an instruction file, and those that publish a folder by itself."""
        where = () if self._listing else ("--no-index",)
        plain = ("-IzF", "--no-color", "--no-line-number", "--no-column")
        words = ("-e", "AGENTS.", "-e", "CLAUDE.", "-e", _SUBTREE)
        found = self._git.ask("grep", *where, *plain, *words)
        pairs = (line.partition("\0")[::2] for line in found.split("\n"))
        return [(name, line) for name, line in pairs if not _imports_its_twin(name, line)]

    @cached_property
    def skill_names(self) -> set[str]:
        """The words that skills, commands and configs call or quote, as they would a skill."""
        paths = (os.path.join(self.root, name) for name in self.paths if re.search(_CALLERS, name))
        text = "\n".join(read_if_there(Disk(), path, LARGEST) for path in paths)
        return {match[match.lastindex or 0] for match in re.finditer(_CALLED, text)}

    def _name(self, path: str) -> str:
        inside = is_within(path, self.root)
        return os.path.relpath(path, self.root).replace(os.sep, "/") if inside else ""


def _imports_its_twin(name: str, line: str) -> bool:
    return os.path.basename(name) == "CLAUDE.md" and line.strip() in TWIN_IMPORTS


def _names_instructions(text: str) -> bool:
    return "agents." in text or "claude." in text
