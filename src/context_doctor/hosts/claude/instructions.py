"""The instruction files that Claude Code loads for a directory, in its order."""

import os
from collections.abc import Iterator, Sequence
from functools import cache

from context_doctor.core.model import (
    Import,
    InstructionFile,
    Instructions,
    LeftOut,
    Loss,
    Phrase,
    Scope,
    Vocabulary,
)
from context_doctor.core.tokens import byte_size, count
from context_doctor.core.tree import chain, is_within, upward
from context_doctor.hosts.claude import instruction_losses, settings_reader
from context_doctor.hosts.claude.memory_file import Parsed
from context_doctor.hosts.claude.settings import Settings
from context_doctor.hosts.claude.walk import Entry, FileCache, Walk
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared import omissions
from context_doctor.hosts.shared.omissions import ignored_file

_OWN_NAMES = ("CLAUDE.md", os.path.join(".claude", "CLAUDE.md"))
_AGENTS_NAMES = ("AGENTS.md", os.path.join(".claude", "AGENTS.md"))

_NO_FILES = Phrase(
    "CLAUDE_CODE_SIMPLE or CLAUDE_CODE_DISABLE_CLAUDE_MDS turns all instruction files off.",
    "CLAUDE_CODE_SIMPLE 或 CLAUDE_CODE_DISABLE_CLAUDE_MDS 关闭了所有指令文件。",
)
_TURNED_OFF = Phrase(
    "The settings of the plugin agents-md leave it out.", "插件 agents-md 的设置排除了它。"
)


class InstructionReader:
    def __init__(self, setup: Setup, claude_home: str) -> None:
        self._setup, self._claude_home = setup, claude_home
        self._files, tree = FileCache(setup), setup.tree
        self._misspelt = cache(
            lambda at: list(omissions.misspelt_instructions(tree, at, "CLAUDE.md"))
        )
        self._unread = cache(lambda at: list(omissions.unread_instructions(tree, at, "claude")))
        self._price, self._real = cache(_price), cache(tree.real)

    def read(
        self, cwd: str, root: str, settings: Settings
    ) -> tuple[Instructions, list[LeftOut], list[Loss]]:
        own, agents = (Walk(self._files, cwd, settings) for _ in range(2))
        if not self._setup.repository_only:
            own.take(os.path.join(settings_reader.MANAGED_FOLDER, "CLAUDE.md"), "global")
            own.take_rules(os.path.join(settings_reader.MANAGED_FOLDER, ".claude"), "global")
        managed = len(own.entries)
        if not self._setup.repository_only:
            own.take(os.path.join(self._claude_home, "CLAUDE.md"), "global")
            own.take_rules(self._claude_home, "global")
        directories = chain(root, cwd) if self._setup.repository_only else list(upward(cwd))[::-1]
        for directory in directories:
            # A worktree inside its main checkout has its own copy of the files that are checked in.
            if is_within(directory, root) or not is_within(directory, settings.project):
                for name in _OWN_NAMES:
                    own.take(os.path.join(directory, name), "project")
                own.take_rules(os.path.join(directory, ".claude"), "project")
                for name in _AGENTS_NAMES:
                    agents.take(os.path.join(directory, name), "project")
            own.take(os.path.join(directory, "CLAUDE.local.md"), "local")
        entries, left_out, losses = _with_agents_files(own, agents, settings.instruction_files)
        if settings.instruction_files == "managed-only":
            left_out += (
                omissions.instruction(e.path, "hidden", _TURNED_OFF) for e in entries[managed:]
            )
            entries = entries[:managed]
        if not settings.reads_instructions:
            left_out += (omissions.instruction(e.path, "hidden", _NO_FILES) for e in entries)
            entries, losses = [], []
        misspelt = [item for directory in chain(root, cwd) for item in self._misspelt(directory)]
        left_out += (item for directory in chain(root, cwd) for item in self._unread(directory))
        left_out += misspelt
        sent = {path for entry in entries for path in (entry.path, entry.parsed.real)}
        lost = (i for i in left_out if i.state == "invalid" or self._real(i.path or "") not in sent)
        unsent = {item.path: item for item in lost}
        losses += (
            ignored_file("claude", i.path, i.reason)
            for i in misspelt
            if i.path and i.path in unsent
        )
        return self._block(entries, sent, settings), list(unsent.values()), losses

    def _block(self, entries: Sequence[Entry], sent: set[str], settings: Settings) -> Instructions:
        if not entries:
            return Instructions()
        files, family = [], settings.family
        size, tokens = family.instructions
        for path, scope, parsed, _ in entries:
            others = (item for item in parsed.imports if item.target not in sent)
            unsent = tuple(item for item in others if self._is_lost(item.target, sent))
            file, path_tokens = self._price(path, scope, parsed, unsent, family.vocabulary)
            files.append(file)
            size += family.entries[scope].bytes + byte_size(path) + file.sent_bytes
            tokens += family.entries[scope].tokens + path_tokens + file.tokens
        return Instructions(tuple(files), size, tokens)

    def _is_lost(self, path: str, sent: set[str]) -> bool:
        parsed = self._files.parse(path)
        return not isinstance(parsed, Parsed) or (bool(parsed.sent) and parsed.real not in sent)


def _with_agents_files(
    own: Walk, agents: Walk, mode: object
) -> tuple[list[Entry], list[LeftOut], list[Loss]]:
    """Add the AGENTS.md files. By default they are read only if the project has no CLAUDE.md."""
    entries, project = list(own.entries), [e for e in own.entries if e.scope != "global"]
    paths, texts = {e.path for e in entries}, {e.parsed.sent for e in project}
    fresh = [e for e in agents.entries if e.path not in paths and e.parsed.sent not in texts]
    rival = next((e.path for e in project if e.path == e.head and _is_own(e.path)), None)
    if mode == "claude-md" or (rival and mode != "claude-md-and-agents-md"):
        heads = [entry for entry in fresh if entry.path == entry.head]
        losses = _shadowed(heads, entries, rival) if rival and mode != "claude-md" else ()
        # Skip files that are already imported: the import that failed has its own finding.
        causes = {item.path: item.reason for item in own.left_out if item.state == "not-read"}
        passed_over = (_passed_over(entry.path, rival, causes.get(entry.path)) for entry in heads)
        return entries, [*own.left_out, *passed_over], [*own.losses, *losses]
    for entry in fresh:
        directory = _directory_of(entry.head)
        deeper = (
            n
            for n, other in enumerate(entries)
            if other.scope != "global" and is_within(at := _directory_of(other.head), directory)
            if at != directory
        )
        entries.insert(next(deeper, len(entries)), entry)
    return entries, [*own.left_out, *agents.left_out], [*own.losses, *agents.losses]


def _shadowed(heads: Sequence[Entry], sent: Sequence[Entry], rival: str) -> Iterator[Loss]:
    """Losses for hidden AGENTS.md files, except imported ones, which are reported elsewhere."""
    imported = {item.target for entry in sent for item in entry.parsed.imports}
    if unnamed := [entry for entry in heads if entry.path not in imported]:
        lines = {line.strip() for entry in sent for line in entry.parsed.sent.split("\n")}
        for entry in unnamed:
            yield from instruction_losses.shadowed_agents_file(
                entry.path, entry.parsed, rival, lines
            )


def _is_own(path: str) -> bool:
    folder, name = os.path.split(path)
    return name in ("CLAUDE.md", "CLAUDE.local.md") and os.path.basename(folder) != "rules"


def _directory_of(path: str) -> str:
    return path.rpartition(f"{os.sep}.claude{os.sep}")[0] or os.path.dirname(path)


def _passed_over(path: str, rival: str | None, cause: Phrase | None) -> LeftOut:
    if rival is None:
        return omissions.instruction(path, "hidden", _TURNED_OFF)
    name = os.path.relpath(rival, os.path.dirname(path))
    reason = Phrase(
        f"Claude Code reads no AGENTS.md while {name} exists. Import it with @AGENTS.md "
        "in a CLAUDE.md beside it.",
        f"只要存在 {name}，Claude Code 就不读取任何 AGENTS.md。"
        "可在同目录的 CLAUDE.md 中用 @AGENTS.md 导入。",
    )
    return omissions.instruction(path, "shadowed", cause or reason, 1)


def _price(
    path: str, scope: Scope, parsed: Parsed, unsent: tuple[Import, ...], vocabulary: Vocabulary
) -> tuple[InstructionFile, int]:
    """The file, and the tokens of its path."""
    file = InstructionFile(
        path,
        parsed.real,
        scope,
        text=parsed.text,
        sent=parsed.sent,
        bytes=parsed.size,
        sent_bytes=byte_size(parsed.sent),
        tokens=count(parsed.sent, vocabulary),
        unsent_imports=unsent,
    )
    return file, count(path, vocabulary)
