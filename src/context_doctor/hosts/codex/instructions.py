"""The AGENTS.md files that Codex finds for a directory, and what its byte budget lets through."""

import os
from collections.abc import Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from context_doctor.core.model import (
    InstructionFile,
    Instructions,
    LeftOut,
    Phrase,
    Scope,
    Unknown,
    Value,
)
from context_doctor.core.tokens import byte_size, count
from context_doctor.core.tree import kind_of
from context_doctor.hosts import HOSTS
from context_doctor.hosts.codex.config import Config
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared import omissions
from context_doctor.hosts.shared.files import Loaded, load
from context_doctor.hosts.shared.imports import find_imports

NAMES = HOSTS["codex"].instruction_names
PROJECT_MARK = "\n\n--- project-doc ---\n\n"  # Between the global file and the project's.

_UNTRUSTED = Phrase(
    "The project is marked untrusted, or its budget is 0, so Codex reads none of its files.",
    "该项目被标记为不受信任，或预算为 0，Codex 不会读取其中的任何指令文件。",
)


class Chain(Value, frozen=True):
    instructions: Instructions
    left_out: tuple[LeftOut, ...]
    unknown: tuple[Unknown, ...]


class _Pick(Value, frozen=True):
    """The one file that Codex reads in a directory, and the ones that it skips."""

    path: str | None
    left_out: list[LeftOut]


class InstructionReader:
    def __init__(self, setup: Setup, codex_home: str) -> None:
        self._tree = setup.tree
        self._user = None if setup.repository_only else setup.home
        self._load = cache(lambda path: load(setup.tree, path))
        self._pick, self._file = cache(self._choose), cache(self._price)
        self._count = cache(lambda text: count(text, "o200k"))
        self._global = _Pick(None, []) if setup.repository_only else self._choose_global(codex_home)

    def read(self, directories: Sequence[str], config: Config, *, trusted: bool) -> Chain:
        names = tuple(dict.fromkeys(NAMES + config.project_doc_fallback_filenames))
        picks = [self._pick(directory, names) for directory in directories]
        paths = [pick.path for pick in picks if pick.path]
        left_out = [item for pick in (self._global, *picks) for item in pick.left_out]
        files = [self._file(self._global.path, "global", None)] if self._global.path else []
        if trusted and config.project_doc_max_bytes:
            files += self._fit(paths, config.project_doc_max_bytes, left_out)
        else:
            left_out += (omissions.instruction(path, "not-read", _UNTRUSTED) for path in paths)
        sent = {path for file in files for path in (file.path, file.real_path)}
        files = [_without_imports_of(file, sent) for file in files]
        # A link to a file that Codex does read is no loss.
        lost = (item for item in left_out if not self._is_alias(item, sent))
        unknown = (
            omissions.unread_end(file.path)
            for file in files
            if len(self._data(file.path)) < file.bytes
            and (
                file.scope == "global" or len(self._data(file.path)) < config.project_doc_max_bytes
            )
        )
        return Chain(self._block(files, directories[-1]), tuple(lost), tuple(unknown))

    def _is_alias(self, item: LeftOut, sent: set[str]) -> bool:
        return item.state == "not-read" and self._tree.real(item.path or "") in sent

    def _data(self, path: str) -> bytes:
        loaded = self._load(path)
        return loaded.data if isinstance(loaded, Loaded) else b""

    def _choose_global(self, home: str) -> _Pick:
        """Pick the user's global file. Here, unlike in a project, Codex skips a blank override."""
        filled = (name for name in NAMES if _lossy(self._data(os.path.join(home, name))).strip())
        return self._choose(home, tuple(filled))

    def _choose(self, directory: str, names: tuple[str, ...]) -> _Pick:
        misspelt = omissions.misspelt_instructions(self._tree, directory, "AGENTS.md")
        left_out = [item for item in misspelt if item.name not in names]
        left_out += omissions.unread_instructions(
            self._tree, directory, "codex", read=NAMES + names
        )
        chosen = None
        for path in (os.path.join(directory, name.strip()) for name in names if name.strip()):
            if chosen and kind_of(self._tree, path) == "file":
                left_out.append(_shadowed(path, chosen))
            elif not chosen and isinstance(loaded := self._load(path), Phrase):
                left_out.append(omissions.instruction(path, "invalid", loaded))
            elif not chosen and self._load(path):
                chosen = path
                left_out += omissions.garbled(path, self._data(path))
        return _Pick(chosen, left_out)

    def _fit(
        self, paths: Sequence[str], budget: int, left_out: list[LeftOut]
    ) -> Iterator[InstructionFile]:
        room = budget
        spent: dict[str, int] = {}
        for path in paths:
            size = len(self._data(path))
            file = self._file(path, "project", room if size > room else None)
            if file.sent.strip():
                spent[path] = min(size, room)
                yield file
            if size > room and file.text.strip():
                blame = max(spent, key=spent.__getitem__, default=path)
                lost = self._count(_lossy(self._data(path)[room:]))
                left_out.append(_cut(file, room, budget, lost, None if blame == path else blame))
            room -= spent.get(path, 0)

    def _price(self, path: str, scope: Scope, limit: int | None) -> InstructionFile:
        data = self._data(path)
        text, sent = _lossy(data).removeprefix("\ufeff"), _lossy(data[:limit])
        sent = sent.strip() if scope == "global" else sent
        imports = tuple(find_imports(self._tree, path, text, self._user))
        # Counted last: on a cold start, the parsing above overlaps the tokenizer's own start.
        return InstructionFile(
            path,
            self._tree.real(path),
            scope,
            text=text,
            sent=sent,
            bytes=self._tree.stat(path).size,
            sent_bytes=byte_size(sent),
            tokens=count(sent, "o200k"),
            unsent_imports=imports,
        )

    def _block(self, files: list[InstructionFile], cwd: str) -> Instructions:
        if not files:
            return Instructions()
        own = "".join(file.sent for file in files if file.scope == "global")
        project = "\n\n".join(file.sent for file in files if file.scope != "global")
        body = PROJECT_MARK.join(filter(None, [own, project]))
        head = f"# AGENTS.md instructions{f' for {cwd}' if project else ''}\n\n"
        rest = f"<INSTRUCTIONS>\n{body}\n</INSTRUCTIONS>"
        size = byte_size(head) + byte_size(rest)
        return Instructions(tuple(files), size, self._count(head) + self._count(rest))


def _lossy(data: bytes) -> str:
    return data.decode(errors="replace")


def _without_imports_of(file: InstructionFile, sent: set[str]) -> InstructionFile:
    unsent = tuple(item for item in file.unsent_imports if item.target not in sent)
    return file if unsent == file.unsent_imports else replace(file, unsent_imports=unsent)


def _shadowed(path: str, winner: str) -> LeftOut:
    name = os.path.basename(winner)
    reason = Phrase(
        f"Codex reads one file in a directory, and {name} comes first. Merge the two.",
        f"Codex 在每个目录只读取一个文件，而 {name} 优先。请合并这两个文件。",
    )
    return omissions.instruction(path, "shadowed", reason, 1)


def _cut(file: InstructionFile, room: int, budget: int, lost: int, blame: str | None) -> LeftOut:
    if not file.sent.strip():
        reason = Phrase(
            f"The files above it use up the budget of {budget:,} bytes.",
            f"上层文件已用完 {budget:,} 字节的预算。",
        )
        return omissions.instruction(
            file.path, "dropped", reason, line=1, lost_tokens=lost, blame=blame
        )
    reason = Phrase(
        f"The chain is over the budget of {budget:,} bytes, so Codex sends only {room:,} of this "
        f"file's {file.bytes:,}.",
        f"指令链超出 {budget:,} 字节的预算，此文件的 {file.bytes:,} 字节中只发送了 {room:,}。",
    )
    line = file.sent.count("\n") + 1
    return omissions.instruction(
        file.path, "truncated", reason, line=line, lost_tokens=lost, blame=blame
    )
