"""Which directory an instruction file applies to, judging by its path."""

import os
import re

from context_doctor.core.model import Phrase

IMPORTED = Phrase(
    "It is only imported or linked, so it may have other readers.",
    "它只是被导入或链接的文件，可能还有其他用途。",
)


def directory_of(path: str) -> str | None:
    """The directory that an instruction file applies to. None for a rule file or an import."""
    folder, name = os.path.split(path)
    if not re.fullmatch(r"(AGENTS|CLAUDE)(\.local|\.override)?\.md", name):
        return None
    if is_rule(path):
        return None
    return os.path.dirname(folder) if os.path.basename(folder) == ".claude" else folder


def is_rule(path: str) -> bool:
    return os.path.join(os.sep, ".claude", "rules", "") in path
