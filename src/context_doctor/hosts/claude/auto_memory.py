"""Auto memory: the index of a project's saved notes, of which Claude Code sends the start."""

import os
import re

from context_doctor.core.homes import expand_home
from context_doctor.core.model import InstructionFile, Instructions, LeftOut, Phrase
from context_doctor.core.tokens import byte_size, count
from context_doctor.core.tree import Tree, entries
from context_doctor.hosts.claude.memory_file import Parsed, parse
from context_doctor.hosts.claude.settings import Settings
from context_doctor.hosts.claude.stock import Family
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared import omissions
from context_doctor.hosts.shared.javascript import clip

_MAX_LINES, _MAX_CHARACTERS, _MAX_SLUG = 200, 25_000, 200
_CUT = Phrase(
    f"Claude Code sends only its first {_MAX_LINES} lines, and {_MAX_CHARACTERS:,} characters.",
    f"Claude Code 只发送前 {_MAX_LINES} 行，且不超过 {_MAX_CHARACTERS:,} 个字符。",
)


def memory_folder(setup: Setup, claude_home: str, settings: Settings) -> str:
    chosen = settings.get("autoMemoryDirectory", "")
    if os.path.isabs(chosen) or chosen.startswith("~/"):
        return expand_home(chosen, setup.home)
    projects = os.path.join(claude_home, "projects")
    slug = re.sub("[^a-zA-Z0-9]", "-", settings.project)
    if len(slug) > _MAX_SLUG:  # Claude Code cuts it, and appends a hash.
        start = slug[:_MAX_SLUG]
        slug = next((n for n in entries(setup.tree, projects) if n.startswith(start)), start)
    return os.path.join(projects, slug, "memory")


def auto_memory(tree: Tree, folder: str, family: Family) -> tuple[Instructions, list[LeftOut]]:
    path, vocabulary = os.path.join(folder, "MEMORY.md"), family.vocabulary
    parsed = parse(tree, path, None)
    if not isinstance(parsed, Parsed) or not parsed.sent:
        return Instructions(), [parsed] if isinstance(parsed, LeftOut) else []
    whole = parsed.sent.replace("\r\n", "\n")
    sent = "\n".join(whole.split("\n")[:_MAX_LINES])
    if (start := clip(sent, _MAX_CHARACTERS, "")) != sent:
        sent = clip(sent, _MAX_CHARACTERS + 1, "").rpartition("\n")[0] or start
    file = InstructionFile(
        path,
        parsed.real,
        "local",
        text=parsed.text,
        sent=sent,
        bytes=parsed.size,
        sent_bytes=byte_size(sent),
        tokens=count(sent, vocabulary),
    )
    quoted = path + re.sub("(?m)^(?!> )", "> ", sent)
    size, tokens = family.memory
    size, tokens = size + byte_size(quoted), tokens + count(quoted, vocabulary)
    if sent == whole:
        return Instructions((file,), size, tokens), []
    notice, lost = family.memory_notice, count(whole[len(sent) :], vocabulary)
    cut = omissions.instruction(path, "truncated", _CUT, sent.count("\n") + 2, lost)
    return Instructions((file,), size + notice.bytes, tokens + notice.tokens), [cut]
