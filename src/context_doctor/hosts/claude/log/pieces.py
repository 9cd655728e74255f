"""Prices the pieces of a resident context: the system prompt and tools, and each attachment."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple

from msgspec import Raw, Struct

from context_doctor.core.model import Tool, Vocabulary
from context_doctor.core.sessions import Kind
from context_doctor.core.tokens import byte_size, count
from context_doctor.hosts.claude.log.records import Block, Record, parsed, text_of
from context_doctor.hosts.claude.log.thread import Attached
from context_doctor.hosts.claude.models import choose_model
from context_doctor.hosts.claude.stock import Family, stock
from context_doctor.hosts.shared.servers import price_tool

_CACHED = 512
_OPEN, _CLOSE = "<system-reminder>\n", "\n</system-reminder>"


class Entry(NamedTuple):
    """A tool's name, a skill's or sub-agent's line, a server's instructions or a file."""

    kind: Kind
    name: str  # A file's path.
    text: str
    tokens: int
    origin: str = ""  # A file's type, such as Project; "built-in" for such a sub-agent.


class Piece(NamedTuple):
    digest: bytes
    tokens: int = 0  # With its entries, and without its tools.
    bytes: int = 0
    entries: tuple[Entry, ...] = ()
    removed: tuple[str, ...] = ()  # Names that an earlier piece of the same kind listed.
    tools: tuple[Tool, ...] = ()
    hook: str = ""  # The event.
    system: str = ""  # Changes when the system prompt does.


class _Shape(Struct):
    system: str | tuple[Block, ...] = ()
    tools: tuple[dict[str, Any], ...] = ()


class _File(Struct):
    path: str = ""
    type: str = ""
    content: str = ""


class _Attachment(Struct, rename="camel"):
    content: str | tuple[str, ...] | _File | None = None
    files: tuple[_File, ...] = ()
    names: tuple[str, ...] = ()
    added_names: tuple[str, ...] = ()
    added_types: tuple[str, ...] = ()
    added_lines: tuple[str, ...] = ()
    added_blocks: tuple[str, ...] = ()
    built_in_types: tuple[str, ...] = ()
    removed_names: tuple[str, ...] = ()
    removed_types: tuple[str, ...] = ()
    hook_event: str = ""


class _Rendered(Struct):
    content: str | tuple[Block, ...] = ""


@cache
def family_of(model: str) -> Family:
    return stock().families[choose_model(model, {}, plan_mode=False).model.family]


def server_of(tool: str) -> str | None:
    """The MCP server in a tool's name, as it is spelt there. None for other tools."""
    return tool.split("__")[1] if tool.startswith("mcp__") else None


def rendered_text(record: Record) -> str:
    """The text that a record sends. With the role `system`, it has no reminder tags around it."""
    texts = [text_of(each.content) for each in parsed(record.rendered, tuple[_Rendered, ...]) or ()]
    if record.rendered_role == "system":
        texts = [text.removeprefix(_OPEN).removesuffix(_CLOSE) + "\n\n" for text in texts]
    return "".join(texts)


class Pricer:
    """Most sessions carry the same pieces, so each is priced once."""

    def __init__(self) -> None:
        self._pieces: dict[tuple[bytes, Vocabulary], Piece] = {}

    def shape(self, record: Record, vocabulary: Vocabulary) -> Piece:
        source = record.shape_hash.encode(errors="replace") or record.shape
        return self._cached(source, vocabulary, lambda key: _shape(key, record, vocabulary))

    def attachment(self, attached: Attached, vocabulary: Vocabulary) -> Piece:
        source = attached.record.rendered or attached.record.attachment
        return self._cached(source, vocabulary, lambda key: _attachment(key, attached, vocabulary))

    def _cached(
        self, source: bytes | Raw, vocabulary: Vocabulary, price: Callable[[bytes], Piece]
    ) -> Piece:
        key, pieces = (sha256(source).digest()[:12], vocabulary), self._pieces
        pieces[key] = piece = pieces.pop(key, None) or price(key[0])
        if len(pieces) > _CACHED:
            del pieces[next(iter(pieces))]
        return piece


def _shape(digest: bytes, record: Record, vocabulary: Vocabulary) -> Piece:
    shape = parsed(record.shape, _Shape) or _Shape()
    named = ((str(tool.get("name") or tool.get("type")), tool) for tool in shape.tools)
    tools = tuple(price_tool(tool, name, "", vocabulary) for name, tool in named)
    system = text_of(shape.system)
    version = sha256(system.encode()).hexdigest()[:16]
    return Piece(digest, count(system, vocabulary), tools=tools, system=version)


def _attachment(digest: bytes, attached: Attached, vocabulary: Vocabulary) -> Piece:
    """Price one attachment. Older logs hold only its entries, without the text around them."""
    body = parsed(attached.record.attachment, _Attachment) or _Attachment()
    entries = tuple(
        entry._replace(tokens=count(entry.text, vocabulary))
        for entry in _entries(attached.kind, body)
    )
    text = rendered_text(attached.record) or "".join(entry.text for entry in entries)
    if not text and isinstance(body.content, tuple):
        text = "\n".join(body.content)
    return Piece(
        digest,
        tokens=max(count(text, vocabulary), sum(entry.tokens for entry in entries)),
        bytes=byte_size(text),
        entries=entries,
        removed=body.removed_names + body.removed_types,
        hook=body.hook_event,
    )


def _entries(kind: str, body: _Attachment) -> Iterator[Entry]:
    match kind:
        case "deferred_tools_delta":
            for name, line in zip(body.added_names, body.added_lines, strict=False):
                yield Entry("tool", name, f"{line}\n", 0)
        case "agent_listing_delta":
            for name, line in zip(body.added_types, body.added_lines, strict=False):
                yield Entry(
                    "agent", name, f"{line}\n", 0, "built-in" * (name in body.built_in_types)
                )
        case "mcp_instructions_delta":
            for name, block in zip(body.added_names, body.added_blocks, strict=False):
                yield Entry("server", name, f"{block}\n\n", 0)
        case "skill_listing" if isinstance(body.content, str):
            yield from _skills(body.content, body.names)
        case "instructions" | "nested_memory":
            for file in (body.content,) if isinstance(body.content, _File) else body.files:
                yield Entry("instruction", file.path, file.content, 0, file.type)


def _skills(listing: str, names: tuple[str, ...]) -> Iterator[Entry]:
    """Split the listing into skills. `names` tells a skill's line from a list in a description."""
    name = "|".join(map(re.escape, names)) or r"[^\s(]*[^\s(:]"
    heads = list(re.finditer(rf"(?m)^- ({name})(?: \(\S+\))?(?:: |$)", listing))
    ends = [*(head.start() for head in heads[1:]), len(listing)]
    for head, end in zip(heads, ends, strict=False):
        yield Entry("skill", head[1], listing[head.start() : end].rstrip("\n") + "\n", 0)
