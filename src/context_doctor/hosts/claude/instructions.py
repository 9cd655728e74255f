"""The instruction files that Claude Code loads for a directory, in its order."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from context_doctor.core.model import Import, InstructionFile, Instructions, LeftOut, Phrase, Scope
from context_doctor.core.tokens import byte_size, count
from context_doctor.core.tree import chain, is_within, upward
from context_doctor.hosts.claude.excludes import matches
from context_doctor.hosts.claude.memory_file import Parsed, markdown_files, parse
from context_doctor.hosts.claude.settings import MANAGED_FOLDER, Settings
from context_doctor.hosts.claude.stock import stock
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared import omissions

_MAX_HOPS = 4
_OWN_NAMES = ("CLAUDE.md", os.path.join(".claude", "CLAUDE.md"))
_AGENTS_NAMES = ("AGENTS.md", os.path.join(".claude", "AGENTS.md"))

_EXCLUDED = Phrase("claudeMdExcludes removes it.", "claudeMdExcludes 排除了它。")
_SCOPED = Phrase(
    "It has paths, so it loads on demand, when a matching file is read.",
    "它设置了 paths，只在读取匹配的文件时按需加载。",
)
_OUTSIDE = Phrase(
    "It lies outside the working directory, and this project has not approved external imports.",
    "它位于工作目录之外，而该项目尚未批准外部导入。",
)
_TOO_DEEP = Phrase(
    f"Claude Code follows imports for {_MAX_HOPS} hops only.",
    f"Claude Code 最多只跟随 {_MAX_HOPS} 层导入。",
)
_TURNED_OFF = Phrase(
    "The option instructionFiles leaves it out.", "instructionFiles 选项排除了它。"
)


class _Entry(NamedTuple):
    path: str
    scope: Scope
    parsed: Parsed
    head: str  # The file whose imports led to it, or itself.


class InstructionReader:
    def __init__(self, setup: Setup, claude_home: str) -> None:
        self._setup, self._claude_home = setup, claude_home
        tree, user = setup.tree, None if setup.repository_only else setup.home
        self.parse = cache(lambda path: parse(tree, path, user))
        self.rules = cache(lambda folder: list(markdown_files(tree, os.path.join(folder, "rules"))))
        self._unread = cache(
            lambda at: [
                *omissions.misspelt_instructions(tree, at, "CLAUDE.md"),
                *omissions.unread_instructions(tree, at, "claude"),
            ]
        )
        self._file = cache(_price)

    def read(
        self, cwd: str, root: str, settings: Settings, *, external: bool
    ) -> tuple[Instructions, list[LeftOut]]:
        if settings.flag("CLAUDE_CODE_DISABLE_CLAUDE_MDS"):
            return Instructions(), []
        own, agents = (_Walk(self, cwd, settings, external) for _ in range(2))
        if not self._setup.repository_only:
            own.take(os.path.join(MANAGED_FOLDER, "CLAUDE.md"), "global")
            own.take_rules(os.path.join(MANAGED_FOLDER, ".claude"), "global")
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
        entries, left_out = _with_agents_files(own, agents, settings.instruction_files)
        if settings.instruction_files == "managed-only":
            left_out += (
                omissions.instruction(e.path, "hidden", _TURNED_OFF) for e in entries[managed:]
            )
            entries = entries[:managed]
        left_out += (item for directory in chain(root, cwd) for item in self._unread(directory))
        sent = {path for entry in entries for path in (entry.path, entry.parsed.real)}
        real = self._setup.tree.real
        lost = (i for i in left_out if i.state == "invalid" or real(i.path or "") not in sent)
        return self._block(entries, sent), list({item.path: item for item in lost}.values())

    def _block(self, entries: Sequence[_Entry], sent: set[str]) -> Instructions:
        if not entries:
            return Instructions()
        files, (size, tokens) = [], stock().instructions
        for path, scope, parsed, _ in entries:
            others = (item for item in parsed.imports if item.target not in sent)
            unsent = tuple(item for item in others if self._is_lost(item.target, sent))
            file, path_tokens = self._file(path, scope, parsed, unsent)
            files.append(file)
            size += stock().entries[scope].bytes + byte_size(path) + file.sent_bytes
            tokens += stock().entries[scope].tokens + path_tokens + file.tokens
        return Instructions(tuple(files), size, tokens)

    def _is_lost(self, path: str, sent: set[str]) -> bool:
        parsed = self.parse(path)
        return not isinstance(parsed, Parsed) or (bool(parsed.sent) and parsed.real not in sent)


class _Walk:
    """Files and their imports, depth first and each real file once."""

    def __init__(
        self, reader: InstructionReader, cwd: str, settings: Settings, external: bool
    ) -> None:
        self._reader, self._cwd, self._settings, self._external = reader, cwd, settings, external
        self._seen: set[str] = set()
        self.entries: list[_Entry] = []
        self.left_out: list[LeftOut] = []

    def take(self, path: str, scope: Scope) -> None:
        self.entries += self._follow(path, scope, path, 0)

    def take_rules(self, folder: str, scope: Scope) -> None:
        for path, real in self._reader.rules(folder):
            if real != path and not self._may_reach(real, scope):
                self._skip(path, _OUTSIDE)
                continue
            for entry in self._follow(real, scope, real, 0):
                if line := entry.parsed.scoped_at:
                    self.left_out.append(omissions.instruction(entry.path, "hidden", _SCOPED, line))
                else:
                    self.entries.append(entry)

    def _follow(self, path: str, scope: Scope, head: str, hops: int) -> Iterator[_Entry]:
        parsed = self._reader.parse(path)
        if not isinstance(parsed, Parsed):
            self.left_out += [parsed] if parsed else []
        elif os.path.normcase(parsed.real) in self._seen:
            return
        elif hops > _MAX_HOPS:
            self._skip(path, _TOO_DEEP)
        elif hops and not self._may_reach(parsed.real, scope):
            self._skip(path, _OUTSIDE)
        elif any(matches(glob, path) for glob in self._settings.excludes):
            self.left_out.append(omissions.instruction(path, "hidden", _EXCLUDED))
        elif parsed.sent:
            self._seen.add(os.path.normcase(parsed.real))
            self.left_out += parsed.faults
            yield _Entry(path, scope, parsed, head)
            for item in parsed.imports:
                yield from self._follow(item.target, scope, head, hops + 1)

    def _may_reach(self, path: str, scope: Scope) -> bool:
        return scope == "global" or self._external or is_within(path, self._cwd)

    def _skip(self, path: str, reason: Phrase) -> None:
        self.left_out.append(omissions.instruction(path, "not-read", reason))


def _with_agents_files(
    own: _Walk, agents: _Walk, mode: object
) -> tuple[list[_Entry], list[LeftOut]]:
    """By default AGENTS.md counts only where the whole chain has no CLAUDE.md."""
    entries, project = list(own.entries), [e for e in own.entries if e.scope != "global"]
    paths, texts = {e.path for e in entries}, {e.parsed.sent for e in project}
    fresh = [e for e in agents.entries if e.path not in paths and e.parsed.sent not in texts]
    rival = next((e.path for e in project if e.path == e.head and _is_own(e.path)), None)
    if mode == "claude-md" or (rival and mode != "claude-md-and-agents-md"):
        heads = (entry.path for entry in fresh if entry.path == entry.head)
        return entries, [*own.left_out, *(_passed_over(path, rival) for path in heads)]
    for entry in fresh:
        directory = _directory_of(entry.head)
        deeper = (
            n
            for n, other in enumerate(entries)
            if other.scope != "global" and is_within(at := _directory_of(other.head), directory)
            if at != directory
        )
        entries.insert(next(deeper, len(entries)), entry)
    return entries, [*own.left_out, *agents.left_out]


def _is_own(path: str) -> bool:
    folder, name = os.path.split(path)
    return name in ("CLAUDE.md", "CLAUDE.local.md") and os.path.basename(folder) != "rules"


def _directory_of(path: str) -> str:
    return path.rpartition(f"{os.sep}.claude{os.sep}")[0] or os.path.dirname(path)


def _passed_over(path: str, rival: str | None) -> LeftOut:
    if rival is None:
        return omissions.instruction(path, "hidden", _TURNED_OFF)
    name = os.path.relpath(rival, os.path.dirname(path))
    reason = Phrase(
        f"Claude Code reads no AGENTS.md while {name} exists. Import it with @AGENTS.md.",
        f"只要存在 {name}，Claude Code 就不读取任何 AGENTS.md。可用 @AGENTS.md 导入。",
    )
    return omissions.instruction(path, "shadowed", reason, 1)


def _price(
    path: str, scope: Scope, parsed: Parsed, unsent: tuple[Import, ...]
) -> tuple[InstructionFile, int]:
    """The file, and the tokens of its path."""
    sizes = parsed.size, byte_size(parsed.sent), count(parsed.sent, "estimate")
    file = InstructionFile(path, parsed.real, scope, parsed.text, parsed.sent, *sizes, unsent)
    return file, count(path, "estimate")
