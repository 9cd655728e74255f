"""The instruction files that DSH finds for a directory, and which of them it sends."""

import os
from typing import NamedTuple

from msgspec.structs import replace

from context_doctor.core.model import InstructionFile, Instructions, LeftOut, Phrase, Scope, Value
from context_doctor.core.tokens import byte_size
from context_doctor.core.tree import chain, project_root
from context_doctor.hosts.dsh import unread
from context_doctor.hosts.dsh.instructions import budget
from context_doctor.hosts.dsh.settings import Homes, InstructionSettings, Line
from context_doctor.hosts.dsh.text import NotText, decode
from context_doctor.hosts.dsh.tokens import count, count_between
from context_doctor.hosts.dsh.version import is_at_least
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import Loaded, load
from context_doctor.hosts.shared.imports import find_imports
from context_doctor.hosts.shared.javascript import SPACE
from context_doctor.hosts.shared.omissions import instruction

_RESERVED_FOLDERS = ("user-global", "agents-global")


class Chain(NamedTuple):
    root: str
    instructions: Instructions
    left_out: tuple[LeftOut, ...]


class _Group(Value, frozen=True):
    """The candidates among which the host drops duplicates: one directory, or the globals."""

    files: list[InstructionFile]
    left_out: list[LeftOut]


class InstructionReader:
    def __init__(
        self, setup: Setup, settings: InstructionSettings, homes: Homes, line: Line, version: str
    ) -> None:
        self._separate_budgets = is_at_least(version, (0, 2, 3))
        self._tree, self._settings, self._line = setup.tree, settings, line
        self._home = None if setup.repository_only else homes.user
        self._labels = {} if setup.repository_only else _global_labels(settings, homes, line)
        names: dict[str, Scope] = {
            **dict.fromkeys(settings.instruction_file_candidates, "project"),
            **dict.fromkeys(settings.local_instruction_file_candidates, "local"),
        }
        self._names = {name: scope for name, scope in names.items() if _is_bare(name)}
        self._globals = self._read_group(dict.fromkeys(self._labels, "global"))
        for path in self._labels:
            self._globals.left_out.extend(unread.beside_global(self._tree, path))
        self._directories: dict[str, _Group] = {}

    def read(self, cwd: str) -> Chain:
        root = project_root(self._tree, cwd, self._settings.project_root_markers)
        groups = [self._globals, *map(self._directory, chain(root, cwd))]
        files = [file for group in groups for file in group.files]
        instructions, over_budget = self._fit_all(files, root)
        skipped = _without_repeats([i for group in groups for i in group.left_out], files)
        return Chain(root, *_without_sent_imports(instructions, [*over_budget, *skipped]))

    def path_of(self, label: str, root: str) -> str:
        """The file that the block calls `label`."""
        paths = {label: path for path, label in self._labels.items()}
        return paths.get(label) or os.path.normpath(os.path.join(root, label))

    def scope_of(self, path: str) -> Scope:
        if path in self._labels:
            return "global"
        return self._names.get(os.path.basename(path), "project")

    def _label(self, path: str, root: str) -> str:
        if path in self._labels:
            return self._labels[path]
        label = path.removeprefix(os.path.join(root, ""))
        reserved = self._line != "0.1.5" and label.partition(os.sep)[0] in _RESERVED_FOLDERS
        return os.path.join(".", label) if reserved else label

    def _directory(self, directory: str) -> _Group:
        if directory not in self._directories:
            paths = {os.path.join(directory, name): scope for name, scope in self._names.items()}
            group = self._read_group({p: s for p, s in paths.items() if p not in self._labels})
            group.left_out.extend(unread.in_directory(self._tree, directory, self._names))
            self._directories[directory] = group
        return self._directories[directory]

    def _read_group(self, scopes: dict[str, Scope]) -> _Group:
        kept: dict[str, InstructionFile] = {}
        left_out = []
        for path, scope in scopes.items():
            loaded = self._load(path)
            if isinstance(loaded, LeftOut):
                left_out.append(loaded)
            elif loaded and self._settings.max_bytes <= 0:
                left_out.append(instruction(path, "not-read", TURNED_OFF))
            elif loaded and (twin := kept.get(loaded[0].strip(SPACE))):
                left_out.append(_duplicate(path, twin.path))
            elif loaded:
                text, size = loaded
                imports = tuple(find_imports(self._tree, path, text, self._home))
                kept[text.strip(SPACE)] = InstructionFile(
                    path,
                    self._tree.real(path),
                    scope,
                    text=text,
                    sent=text,
                    bytes=size,
                    sent_bytes=byte_size(text),
                    tokens=count_between("", text, ""),
                    unsent_imports=imports,
                )
        return _Group(list(kept.values()), left_out)

    def _load(self, path: str) -> tuple[str, int] | LeftOut | None:
        """The file's text and size on disk, or why the host skips it."""
        cap = self._settings.max_source_bytes
        loaded = load(self._tree, path, cap)
        if not isinstance(loaded, Loaded):
            return instruction(path, "invalid", loaded) if loaded else None
        if loaded.size > cap:
            return instruction(path, "dropped", _over_cap(loaded.size, cap))
        try:
            return decode(loaded.data), loaded.size
        except NotText as error:
            return instruction(path, "invalid", error.reason, error.line)

    def _fit_all(
        self, files: list[InstructionFile], root: str
    ) -> tuple[Instructions, list[LeftOut]]:
        """Apply the byte budget. From 0.2.3 on, global and project files get `maxBytes` each."""
        whole, split = self._fit(files, root), len(self._globals.files)
        if not self._separate_budgets or not whole[1]:
            return whole
        (first, cut), (second, more) = (self._fit(p, root) for p in (files[:split], files[split:]))
        size, tokens = (
            first.block_bytes + second.block_bytes,
            first.block_tokens + second.block_tokens,
        )
        return Instructions(first.files + second.files, size, tokens), cut + more

    def _fit(self, files: list[InstructionFile], root: str) -> tuple[Instructions, list[LeftOut]]:
        if not files:
            return Instructions(), []
        limit = self._settings.max_bytes
        sections = [budget.Section(self._label(file.path, root), file.text) for file in files]
        fit = budget.fit(sections, limit)
        sent = files[fit.omitted :]
        heaviest = max(files, key=lambda file: file.sent_bytes).path
        left_out = [
            dropped(file.path, limit, file.tokens, heaviest) for file in files[: fit.omitted]
        ]
        if fit.cut is not None:
            cut = sent_as(files[-1], fit.cut)
            sent = [cut] if fit.cut else []
            left_out.append(truncated(cut, files[-1].sent_bytes, limit))
        return Instructions(tuple(sent), *fit.size), left_out


TURNED_OFF = Phrase(
    "Instruction files are turned off in this profile or preset.",
    "当前配置或预设关闭了指令文件。",
)


def sent_as(file: InstructionFile, sent: str) -> InstructionFile:
    return replace(file, sent=sent, sent_bytes=byte_size(sent), tokens=count(sent))


def dropped(path: str, limit: int, tokens: int, blame: str | None) -> LeftOut:
    reason = Phrase(
        f"The chain is over the budget of {limit:,} bytes, and DSH drops the broadest files first.",
        f"指令链超出 {limit:,} 字节的预算，DSH 会先丢弃最上层的文件。",
    )
    other = None if blame == path else blame
    return instruction(path, "dropped", reason, line=1, lost_tokens=tokens, blame=other)


def truncated(file: InstructionFile, whole_bytes: int, limit: int) -> LeftOut:
    lost = whole_bytes - file.sent_bytes
    reason = Phrase(
        f"It is over the budget of {limit:,} bytes, so DSH cuts its last {lost:,} bytes.",
        f"文件超出 {limit:,} 字节的预算，DSH 截去了末尾的 {lost:,} 字节。",
    )
    line, tokens = file.sent.count("\n") + 1, count(file.text[len(file.sent) :])
    return instruction(file.path, "truncated", reason, line=line, lost_tokens=tokens)


def _is_bare(name: str) -> bool:
    return name not in ("", ".", "..") and not any(mark in name for mark in "/\\\0")


def _global_labels(settings: InstructionSettings, homes: Homes, line: Line) -> dict[str, str]:
    def labelled(home: str, folder: str, variable: str) -> tuple[str, str]:
        shown = f"~/{folder}" if home == os.path.join(homes.user, folder) else variable
        return os.path.join(home, "AGENTS.md"), f"{shown}/AGENTS.md"

    if line == "0.1.5":  # Only this release lets the row name a home of its own.
        return dict([labelled(homes.resolve(settings.dsh_home or homes.dsh), ".dsh", "$DSH_HOME")])
    labels = dict([labelled(homes.dsh, ".dsh", "$DSH_HOME")])
    labels.setdefault(*labelled(homes.agents, ".agents", "$DSH_AGENTS_HOME"))
    return labels


def _without_repeats(items: list[LeftOut], files: list[InstructionFile]) -> list[LeftOut]:
    """Drop "not read" entries for files that were read, as happens if the project is the home."""
    met = {path for file in files for path in (file.path, file.real_path)}
    met.update(item.path for item in items if item.path and item.state != "not-read")
    kept = {i.path: i for i in items if i.state != "not-read" or i.path not in met}
    return list(kept.values())


def _without_sent_imports(
    instructions: Instructions, left_out: list[LeftOut]
) -> tuple[Instructions, tuple[LeftOut, ...]]:
    """Stop reporting an unexpanded import if DSH sends its target anyway."""
    if not any(file.unsent_imports for file in instructions.files):
        return instructions, tuple(left_out)
    sent = {path for file in instructions.files for path in (file.path, file.real_path)}
    sent.update(item.path for item in left_out if item.path and item.state == "duplicate")
    files = tuple(
        replace(file, unsent_imports=tuple(i for i in file.unsent_imports if i.target not in sent))
        for file in instructions.files
    )
    listed = {item.path for item in left_out}
    targets = dict.fromkeys(i.target for file in files for i in file.unsent_imports)
    imported = (
        instruction(path, "not-read", unread.IMPORTED) for path in targets if path not in listed
    )
    return replace(instructions, files=files), (*left_out, *imported)


def _duplicate(path: str, twin: str) -> LeftOut:
    name = os.path.basename(twin)
    shown = twin if name == os.path.basename(path) else name
    reason = Phrase(
        f"It has the same text as {shown}, so DSH sends it once.",
        f"内容与 {shown} 相同，DSH 只发送一份。",
    )
    return instruction(path, "duplicate", reason)


def _over_cap(size: int, cap: int) -> Phrase:
    return Phrase(
        f"It has {size:,} bytes, and DSH silently skips a file over {cap:,}.",
        f"文件有 {size:,} 字节，DSH 会静默跳过超过 {cap:,} 字节的文件。",
    )
