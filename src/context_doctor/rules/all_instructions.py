"""The instructions of every directory of a project, as far as a search of fixed size can tell."""

import os
import re
from collections import deque

from context_doctor.core.tree import Tree, entries, is_within, read_if_there
from context_doctor.rules.paths import tracked_paths

_MOST_FOLDERS, _MOST_ENTRIES, _MOST_FILES = 100, 2_000, 300
_MOST_BYTES, _LARGEST_INDEX = 2 << 20, 4 << 20
_SKIPPED = (".git", ".venv", "node_modules", "skills")
_NAMES = ("AGENTS.", "CLAUDE.")
_FOLDERS = (".claude/rules/", "agent-docs/")


def all_instructions(tree: Tree, root: str) -> str | None:
    """Their text and that of their imports, in small letters. None if there is too much to read."""
    paths, is_complete = _walk(tree, root)
    if not is_complete:
        tracked = tracked_paths(tree, root, (*_NAMES, *_FOLDERS), _LARGEST_INDEX)
        if tracked is None:
            return None
        paths += tracked
    waiting, texts, room = [*filter(_is_instruction_file, paths)], dict[str, str](), _MOST_BYTES
    while waiting:
        if (path := waiting.pop()) in texts:
            continue
        text = texts[path] = read_if_there(tree, path, room)
        if (room := room - len(text.encode())) <= 0 or len(texts) > _MOST_FILES:
            return None
        names = re.findall(r"@([\w./-]+\.md)\b", text)
        imports = (os.path.normpath(os.path.join(os.path.dirname(path), name)) for name in names)
        waiting += (path for path in imports if is_within(path, root))
    return "\n".join(texts.values()).lower()


def _walk(tree: Tree, root: str) -> tuple[list[str], bool]:
    """The paths nearest to the root, tracked or not, and whether those are all."""
    paths, waiting, folders = list[str](), deque([root]), 0
    while waiting:
        folder = waiting.popleft()
        names = entries(tree, folder)
        folders += bool(names)
        if folders > _MOST_FOLDERS or len(paths) + len(names) > _MOST_ENTRIES:
            return paths, False
        found = [os.path.join(folder, name) for name in sorted(names) if name not in _SKIPPED]
        paths += found
        waiting += (path for path in found if not path.endswith(".md"))
    return paths, True


def _is_instruction_file(path: str) -> bool:
    in_folder = any(folder in path.replace(os.sep, "/") for folder in _FOLDERS)
    return path.endswith(".md") and (in_folder or os.path.basename(path).startswith(_NAMES))
