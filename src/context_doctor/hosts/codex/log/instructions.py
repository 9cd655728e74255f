"""Finds the files in a logged AGENTS.md block. The log names none, so today's files are matched."""

import os
from collections.abc import Iterator, Sequence

from context_doctor.core.model import Context, InstructionFile, Instructions, Scope
from context_doctor.core.tokens import byte_size
from context_doctor.hosts.codex.instructions import PROJECT_MARK
from context_doctor.hosts.codex.log.texts import tokens_of

_REPLACES = "These AGENTS.md instructions replace all"


def sent_instructions(block: str, today: Context, home: str) -> Instructions:
    head, _, rest = block.partition("\n\n")
    body = rest.removeprefix("<INSTRUCTIONS>\n").rpartition("\n</")[0]
    if body.startswith(_REPLACES):
        body = body.partition("\n\n")[2]
    own, mark, project = body.partition(PROJECT_MARK)
    if not mark and head != "# AGENTS.md instructions":
        own, project = "", body
    known = today.instructions.files
    files = (
        *_match(own, [file for file in known if file.scope == "global"], "global", home),
        *_match(project, [file for file in known if file.scope != "global"], "project", today.root),
    )
    return Instructions(files, byte_size(block), tokens_of(block))


def _match(
    text: str, files: Sequence[InstructionFile], scope: Scope, folder: str
) -> Iterator[InstructionFile]:
    """Split the block by file. Text that no file has today goes to the first changed file."""
    changed, at = [], 0
    for file in (*files, None):
        start = text.find(file.sent, at) if file else len(text)
        end = start + len(file.sent) if file else start
        if file and (start < 0 or not _stands_alone(text, start, end)):
            changed.append(file.path)
            continue
        if (between := text[at:start]).strip():
            sent = between.removeprefix("\n\n") if at else between
            path = changed[0] if changed else os.path.join(folder, "AGENTS.md")
            yield _as_sent(path, scope, sent.removesuffix("\n\n") if file else sent)
        yield from [file] if file else ()
        changed, at = [], end


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Whether the match is a whole file of the block: it lies between blank lines or at an end."""
    return {text[max(start - 2, 0) : start], text[end : end + 2]} <= {"", "\n\n"}


def _as_sent(path: str, scope: Scope, text: str) -> InstructionFile:
    size = byte_size(text)
    return InstructionFile(
        path, path, scope, text=text, sent=text, bytes=size, sent_bytes=size, tokens=tokens_of(text)
    )
