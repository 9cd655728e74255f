"""Files and front matter keys that are meant for Claude Code, and that it passes over."""

import os
from collections.abc import Iterator, Mapping

from context_doctor.core.model import Loss, Phrase
from context_doctor.core.tree import Tree, entries
from context_doctor.hosts.claude.folders import Folder, files_below
from context_doctor.hosts.claude.markdown import Document
from context_doctor.hosts.shared.omissions import ignored_file
from context_doctor.hosts.shared.understood import plain_spelling

_FOLDERS = {
    plain_spelling(n): n for n in ("skills", "rules", "agents", "commands", "output-styles")
}
_MCP_FILE = Phrase(
    "Move it to .mcp.json at the project's root.", "请把它移到项目根目录的 .mcp.json。"
)
_MOVED_FILES = {
    "mcp.json": _MCP_FILE,
    ".mcp.json": _MCP_FILE,
    "CLAUDE.local.md": Phrase("Move it up one folder.", "请把它移到上一级目录。"),
}
_RULE_SUFFIXES = (".mdc", ".markdown", ".mdx", ".txt", ".MD")


def ignored_entries(tree: Tree, folder: Folder) -> Iterator[Loss]:
    """Entries of a `.claude` folder that have nearly the right name, or lie in the wrong place."""
    names = entries(tree, folder.path)
    for name in sorted(names):
        path = os.path.join(folder.path, name)
        meant = _FOLDERS.get(plain_spelling(name), name)
        # Where the file system ignores letter case, `Skills` is the same folder as `skills`.
        same = meant not in names and entries(tree, os.path.join(folder.path, meant))
        if meant != name and not same and entries(tree, path):
            yield ignored_file(
                "claude", path, Phrase(f"Rename it to {meant}.", f"请改名为 {meant}。")
            )
        elif name in _MOVED_FILES and folder.source == "project":
            yield ignored_file("claude", path, _MOVED_FILES[name])
    if "rules" in names:
        for path, _ in files_below(tree, os.path.join(folder.path, "rules"), suffix=""):
            if path.endswith(_RULE_SUFFIXES):
                yield ignored_file(
                    "claude", path, Phrase("A rule must end in .md.", "规则文件必须以 .md 结尾。")
                )


def ignored_fields(path: str, document: Document, fields: Mapping[str, str]) -> Iterator[Loss]:
    """Misspelt front matter keys. `fields` maps a key that people write to the right one."""
    right = {plain_spelling(wrong): key for wrong, key in fields.items()}
    for key in map(str, document.fields):
        if (meant := right.get(plain_spelling(key), key)) not in document.fields:
            text = Phrase(
                f"Claude Code ignores {key}. Rename it to {meant}.",
                f"Claude Code 会忽略 {key}。请改名为 {meant}。",
            )
            yield Loss("ignored-key", text, path, document.key_line(key), subject=key)
