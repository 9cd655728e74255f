"""Follows instruction files and their imports, and notes each one that Claude Code skips."""

import os
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from context_doctor.core.model import (
    LeftOut,
    Loss,
    Phrase,
    Scope,
)
from context_doctor.core.tree import entries, is_within
from context_doctor.hosts.claude import instruction_losses
from context_doctor.hosts.claude.config_file import strings, table
from context_doctor.hosts.claude.folders import files_below
from context_doctor.hosts.claude.globs import covers, matches
from context_doctor.hosts.claude.memory_file import Parsed, parse
from context_doctor.hosts.claude.settings import Settings
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared import omissions
from context_doctor.hosts.shared.omissions import ignored_file

_MAX_HOPS = 4

_EXCLUDED = Phrase("claudeMdExcludes removes it.", "claudeMdExcludes 排除了它。")
_SCOPED = Phrase(
    "It has paths, so it loads on demand, when a matching file is read.",
    "它设置了 paths，只在读取匹配的文件时按需加载。",
)
_OUTSIDE = Phrase(
    "It lies outside the working directory, and this project has not approved external imports. "
    "Approve them when Claude Code asks, or start in a directory that holds the file.",
    "它位于工作目录之外，而该项目尚未批准外部导入。"
    "请在 Claude Code 询问时批准，或从包含该文件的目录启动。",
)
_TOO_DEEP = Phrase(
    f"Claude Code follows imports for {_MAX_HOPS} hops only. Import it from an earlier file.",
    f"Claude Code 最多只跟随 {_MAX_HOPS} 层导入。请改由更靠前的文件导入。",
)
_DENIED = Phrase(
    "A Read rule in permissions.deny covers it. Narrow that rule.",
    "permissions.deny 中的某条 Read 规则覆盖了它。请缩小该规则的范围。",
)


class Entry(NamedTuple):
    path: str
    scope: Scope
    parsed: Parsed
    head: str  # The file whose imports led to it, or itself.


class FileCache:
    """The parsed files, shared by the walks of all directories."""

    def __init__(self, setup: Setup) -> None:
        tree, self.home = setup.tree, setup.home
        self.parse = cache(
            lambda path: parse(tree, path, None if setup.repository_only else self.home)
        )
        self.rules = cache(lambda folder: list(files_below(tree, os.path.join(folder, "rules"))))
        self.dead_imports = cache(
            lambda path, parsed: list(
                instruction_losses.dead_imports(tree, path, parsed, self.home)
            )
        )
        list_folder = cache(lambda folder: entries(tree, folder))
        self.rule_losses = cache(
            lambda *args: list(instruction_losses.rule_losses(list_folder, *args))
        )


class Walk:
    """Visits instruction files and their imports, depth first and each real file once."""

    def __init__(self, files: FileCache, cwd: str, settings: Settings) -> None:
        self._files, self._cwd, self._settings = files, cwd, settings
        self._external = bool(settings.project_state.get("hasClaudeMdExternalIncludesApproved"))
        self._read_rules = list(_read_rules(settings, cwd, files.home))
        self.losses: list[Loss] = []
        self._seen: set[str] = set()
        self.entries: list[Entry] = []
        self.left_out: list[LeftOut] = []

    def take(self, path: str, scope: Scope) -> None:
        self.entries += self._follow(path, scope, path, 0)

    def take_rules(self, folder: str, scope: Scope) -> None:
        for path, real in self._files.rules(folder):
            if real != path and not self._may_reach(real, scope):
                self._skip(path, _OUTSIDE)
                continue
            for entry in self._follow(real, scope, real, 0):
                if entry.path == real:
                    project = None if scope == "global" else os.path.dirname(folder)
                    self.losses += self._files.rule_losses(real, entry.parsed, project)
                if line := entry.parsed.scoped_at:
                    self.left_out.append(omissions.instruction(entry.path, "hidden", _SCOPED, line))
                else:
                    self.entries.append(entry)

    def _follow(self, path: str, scope: Scope, head: str, hops: int) -> Iterator[Entry]:
        parsed = self._files.parse(path)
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
        elif scope != "global" and self._is_denied(path):
            self.left_out.append(omissions.instruction(path, "hidden", _DENIED))
            self.losses.append(ignored_file("claude", path, _DENIED))
        elif parsed.sent:
            self._seen.add(os.path.normcase(parsed.real))
            self.left_out += parsed.faults
            # Imported source code is full of `@` that nobody meant as an import.
            self.losses += self._files.dead_imports(path, parsed) if path.endswith(".md") else ()
            yield Entry(path, scope, parsed, head)
            for item in parsed.imports:
                yield from self._follow(item.target, scope, head, hops + 1)

    def _is_denied(self, path: str) -> bool:
        rules = self._read_rules
        return self._settings.denies("Read") or any(covers(glob, at, path) for glob, at in rules)

    def _may_reach(self, path: str, scope: Scope) -> bool:
        return scope == "global" or self._external or is_within(path, self._cwd)

    def _skip(self, path: str, reason: Phrase) -> None:
        self.left_out.append(omissions.instruction(path, "not-read", reason))


def _read_rules(settings: Settings, cwd: str, home: str) -> Iterator[tuple[str, str]]:
    """The pattern of each rule that denies reading, and the directory at which it starts."""
    for _, file, base in settings.layers:
        for rule in strings(table(file.data, "permissions").get("deny")):
            if rule.startswith("Read(") and rule.endswith(")"):
                pattern = rule[5:-1]
                if pattern.startswith("//"):
                    yield pattern[1:], os.path.abspath(os.sep)
                elif pattern.startswith("~/"):
                    yield pattern[1:], home
                else:
                    yield pattern, base if pattern.startswith("/") else cwd
