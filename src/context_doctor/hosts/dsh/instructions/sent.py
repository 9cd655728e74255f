"""Read the instruction blocks that a session carries back into files."""

import os
import re
from collections.abc import Iterator, Sequence
from hashlib import sha1
from typing import Any, NamedTuple

from msgspec.structs import replace

from context_doctor.core.model import Carried, Context, InstructionFile, Instructions, LeftOut
from context_doctor.core.tokens import byte_size
from context_doctor.hosts.dsh.host import Dsh
from context_doctor.hosts.dsh.instructions import budget
from context_doctor.hosts.dsh.instructions.chain import dropped, sent_as, truncated
from context_doctor.hosts.dsh.log.events import decode
from context_doctor.hosts.dsh.observed import Block
from context_doctor.hosts.dsh.tokens import count_recent

_ANY_HEADING = "(?:Instructions (?:from|removed)|(?:Additional|Updated) instructions from)"
_NOTICE = (
    r"(?:<system-reminder>\n)?Workspace instruction budget (?P<limit>\d{1,20}) bytes: "
    r"(?:omitted (?P<omitted>.*?))?(?:(?:; )?truncated .* from (?P<whole>\d{1,20}) to \d+ bytes)?$"
)


class SentFile(NamedTuple):
    name: str  # Relative to the project root, if it lies there.
    path: str
    text: str
    digest: str  # Of the whole file.


def observe_instructions(host: Dsh, context: Context, blocks: list[Block]) -> Context:
    """The files of the newest full block, and the other blocks that the session still carries."""
    full = [n for n, block in enumerate(blocks) if block.source.get("baseline")]
    current = full[-1] if full else -1
    root = _root(blocks[current], context.cwd, context.root) if full else context.root
    last_word = {c["path"]: n for n, block in enumerate(blocks) for c in _changes(block)}
    later = [
        Carried(
            "instruction",
            count_recent(text),
            _is_outdated(host, label, root, before_chain=n < current)
            or last_word.get(label, n) > n,
            (host.instructions.path_of(label, root),) if label else (),
        )
        for n, block in enumerate(blocks)
        if n != current
        for label, text in _shares(block)
    ]
    instructions, over_budget = Instructions(), list[LeftOut]()
    if full:
        block = blocks[current]
        files = tuple(
            replace(_file(host, context, label, root, text), superseded=last_word[label] > current)
            for label, text in _sections(block)
        )
        if _as_predicted(context.instructions, block, files):
            over_budget = [item for item in context.left_out if _lost_to_budget(item)]
        elif notice := re.match(_NOTICE, block.text, re.MULTILINE):
            over_budget = list(_over_budget(host, context, notice, root, files))
            if notice["whole"] and files and files[-1].text == files[-1].sent:
                files = (replace(files[-1], bytes=int(notice["whole"])),)
        instructions = Instructions(files, byte_size(block.text), count_recent(block.text))
    joined: list[InstructionFile] = []
    for n, block in enumerate(blocks[current + 1 :], current + 1):
        own = tuple(
            _file(host, context, label, root, text)
            for label, text in _joined(block)
            if last_word[label] == n
        )
        joined += own
        if notice := re.match(_NOTICE, block.text, re.MULTILINE):
            since = {
                host.instructions.path_of(p, root) for p, last in last_word.items() if last > n
            }
            lost = _over_budget(host, context, notice, root, own[-1:])
            over_budget += (item for item in lost if item.path not in since)
    sent = {file.path for file in instructions.files} | {item.path for item in over_budget}
    sent.update(path for block in later if not block.superseded for path in block.paths)
    kept = (
        item
        for item in context.left_out
        if item.kind != "instruction" or not (item.path in sent or item.lost_tokens)
    )
    left_out = (*dict.fromkeys(over_budget), *kept)
    return replace(
        context,
        root=root,
        instructions=instructions,
        later=tuple(later),
        left_out=left_out,
        joined_files=tuple(joined),
    )


def _is_outdated(host: Dsh, label: str, root: str, *, before_chain: bool) -> bool:
    """Whether a later full block has replaced this file.

    Global files are never replaced that way.
    """
    reader = host.instructions
    return before_chain and reader.scope_of(reader.path_of(label, root)) != "global"


def _joined(block: Block) -> Iterator[budget.Section]:
    """The text of each file in a later block, after its heading and the host's one paragraph."""
    kept = {change["path"] for change in _changes(block) if change["action"] != "remove"}
    for label, share in _shares(block):
        if label in kept:
            text = share.partition(f"from: {label}\n\n")[2].partition("\n\n")[2]
            end = f"\n{budget.CLOSE}"
            yield budget.Section(label, text.removesuffix(end if text.endswith(end) else "\n\n"))


def sent_files(host: Dsh, block: Block, cwd: str, root: str) -> Iterator[SentFile]:
    """What one block holds of each file. Outside the chain, that includes its heading."""
    root = _root(block, cwd, root)
    digests = {change["path"]: str(change.get("digest")) for change in _changes(block)}
    for label, text in (_sections if block.source.get("baseline") else _shares)(block):
        if label:
            path = host.instructions.path_of(label, root)
            yield SentFile(path.removeprefix(os.path.join(root, "")), path, text, digests[label])


def _as_predicted(predicted: Instructions, block: Block, files: Sequence[InstructionFile]) -> bool:
    """Whether the block equals the prediction, which knows more if the budget cut the notice."""
    ours, theirs = ([(f.path, f.sent) for f in side] for side in (predicted.files, files))
    return predicted.block_bytes == byte_size(block.text) and ours == theirs


def _lost_to_budget(item: LeftOut) -> bool:
    return item.kind == "instruction" and item.state in ("dropped", "truncated")


def _changes(block: Block) -> list[dict[str, Any]]:
    return list(block.source.get("changes", ()))


def _root(block: Block, cwd: str, default: str) -> str:
    identity = decode(block.source.get("baselineIdentity", "{}").encode(), dict[str, Any])
    return os.path.normpath(os.path.join(cwd, identity.get("projectRoot", default)))


def _shares(block: Block) -> Iterator[budget.Section]:
    """Split a block by file, at line starts, where token counts add up exactly."""
    label, start = "", 0
    for change in _changes(block):
        heading = re.compile(f"^{_ANY_HEADING}: {re.escape(change['path'])}$", re.MULTILINE)
        if label and (found := heading.search(block.text, start + 1)):
            yield budget.Section(label, block.text[start : found.start()])
            start = found.start()
        label = change["path"]
    yield budget.Section(label, block.text[start:])


def _sections(block: Block) -> Iterator[budget.Section]:
    changes = [change for change in _changes(block) if change["action"] != "remove"]
    rest = block.text.removesuffix(f"\n{budget.CLOSE}")
    headings = [f"\n\n{budget.heading(change['path'])}" for change in changes]
    if changes:
        rest = rest.partition(headings[0])[2]
    for change, following in zip(changes, [*headings[1:], None], strict=False):
        ends = [m.start() for m in re.finditer(re.escape(following), rest)] if following else []
        # A file can quote the next heading, or the escaped tag; the logged digest shows which.
        readings = [
            (end, text)
            for end in ends[:64] or [len(rest)]
            for text in (rest[:end].replace(budget.ESCAPED_CLOSE, budget.CLOSE), rest[:end])
        ]
        matching = (r for r in readings if sha1(r[1].encode()).hexdigest() == change.get("digest"))
        end, text = next(matching, readings[0])
        yield budget.Section(change["path"], text)
        rest = rest[end + len(following or "") :]


def _file(host: Dsh, context: Context, label: str, root: str, sent: str) -> InstructionFile:
    path = host.instructions.path_of(label, root)
    for file in context.instructions.files:
        if file.path == path and budget.escape(file.sent) == budget.escape(sent):
            return file
    # The file has changed since, so only the sent text is known.
    real, scope = host.setup.tree.real(path), host.instructions.scope_of(path)
    return sent_as(
        InstructionFile(
            path, real, scope, text=sent, sent="", bytes=byte_size(sent), sent_bytes=0, tokens=0
        ),
        sent,
    )


def _over_budget(
    host: Dsh,
    context: Context,
    notice: re.Match[str],
    root: str,
    files: tuple[InstructionFile, ...],
) -> Iterator[LeftOut]:
    """The files that the budget dropped or truncated, from the notice in the block."""
    limit = int(notice["limit"])
    predicted = {item.path: item for item in context.left_out if item.state == "dropped"}
    for label in re.split(r"(?<=\.md), ", notice["omitted"]) if notice["omitted"] else ():
        path = host.instructions.path_of(label, root)
        if label.endswith(".md") or notice.string.startswith(budget.OPEN):  # Else it is cut short.
            yield predicted.get(path) or dropped(path, limit, 0, None)
    if notice["whole"] and files:
        yield truncated(files[-1], int(notice["whole"]), limit)
