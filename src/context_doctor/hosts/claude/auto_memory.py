"""The index of what Claude Code has remembered about a project, of which it sends the start."""

import os
import re

from context_doctor.core.model import InstructionFile, Instructions, LeftOut, Phrase
from context_doctor.core.tokens import byte_size, count
from context_doctor.core.tree import Tree
from context_doctor.hosts.claude.memory_file import Parsed, parse
from context_doctor.hosts.claude.stock import stock
from context_doctor.hosts.shared import omissions
from context_doctor.hosts.shared.files import entries
from context_doctor.hosts.shared.javascript import clip

_MAX_LINES, _MAX_CHARACTERS, _MAX_SLUG = 200, 25_000, 200
_CUT = Phrase(
    f"Claude Code sends only its first {_MAX_LINES} lines, and {_MAX_CHARACTERS:,} characters.",
    f"Claude Code 只发送前 {_MAX_LINES} 行，且不超过 {_MAX_CHARACTERS:,} 个字符。",
)


def auto_memory(tree: Tree, claude_home: str, project: str) -> tuple[Instructions, list[LeftOut]]:
    projects, slug = os.path.join(claude_home, "projects"), re.sub("[^a-zA-Z0-9]", "-", project)
    if len(slug) > _MAX_SLUG:  # It is cut, and ends in a hash.
        slug = next(
            (n for n in entries(tree, projects) if n.startswith(slug[:_MAX_SLUG])), slug[:1]
        )
    path = os.path.join(projects, slug, "memory", "MEMORY.md")
    parsed = parse(tree, path, None)
    if not isinstance(parsed, Parsed) or not parsed.sent:
        return Instructions(), [parsed] if isinstance(parsed, LeftOut) else []
    whole = parsed.sent.replace("\r\n", "\n")
    sent = "\n".join(whole.split("\n")[:_MAX_LINES])
    if (start := clip(sent, _MAX_CHARACTERS, "")) != sent:
        sent = clip(sent, _MAX_CHARACTERS + 1, "").rpartition("\n")[0] or start
    sizes = parsed.size, byte_size(sent), count(sent, "estimate")
    file = InstructionFile(path, parsed.real, "local", parsed.text, sent, *sizes)
    quoted = path + re.sub("(?m)^(?!> )", "> ", sent)
    size, tokens = stock().memory
    size, tokens = size + byte_size(quoted), tokens + count(quoted, "estimate")
    if sent == whole:
        return Instructions((file,), size, tokens), []
    notice, lost = stock().memory_notice, count(whole[len(sent) :], "estimate")
    cut = omissions.instruction(path, "truncated", _CUT, sent.count("\n") + 2, lost)
    return Instructions((file,), size + notice.bytes, tokens + notice.tokens), [cut]
