"""The lines of a log. Long texts stay undecoded until something needs them."""

from datetime import UTC, datetime
from typing import TypeVar

from msgspec import DecodeError, Raw, Struct, field
from msgspec.json import Decoder, decode

from context_doctor.core.model import Phrase
from context_doctor.hosts.shared.jsonl import Records

_T = TypeVar("_T")

NOT_A_LOG = Phrase("not a Claude Code session log", "不是 Claude Code 的会话日志")

_NOTHING = Raw(b"")
_NO_TIME = datetime.fromtimestamp(0, UTC)
# These long lines repeat what other lines hold.
_REPEATS = (b'{"type":"api-request-blob"', b'{"type":"file-history-snapshot"')
_SNAPSHOT, _HEAD_BYTES = b'"attachment":{"type":"prompt_snapshot"', 200


class Usage(Struct, gc=False):
    input_tokens: int | None = 0
    cache_creation_input_tokens: int | None = 0
    cache_read_input_tokens: int | None = 0
    output_tokens: int | None = 0

    @property
    def hit(self) -> int:
        return _sane(self.cache_read_input_tokens)

    @property
    def miss(self) -> int:
        return _sane(self.input_tokens) + _sane(self.cache_creation_input_tokens)

    @property
    def output(self) -> int:
        return _sane(self.output_tokens)


class Block(Struct, gc=False):
    type: str = ""
    id: str = ""
    name: str = ""
    tool_use_id: str = ""
    input: Raw = _NOTHING
    text: Raw = _NOTHING
    thinking: Raw = _NOTHING
    content: Raw = _NOTHING


class Message(Struct, gc=False):
    id: str = ""
    model: str = ""
    content: str | tuple[Block, ...] = ()
    usage: Usage | None = None

    @property
    def blocks(self) -> tuple[Block, ...]:
        return () if isinstance(self.content, str) else self.content


class Preserved(Struct, gc=False):
    uuids: tuple[str, ...] = ()


class Compaction(Struct, gc=False, rename="camel"):
    preserved_messages: Preserved | None = None


class _Tag(Struct, gc=False):
    type: str = ""


class Record(Struct, gc=False, rename="camel"):
    type: str = ""
    subtype: str = ""
    uuid: str = ""
    parent_uuid: str | None = None
    timestamp: datetime = _NO_TIME
    cwd: str = ""
    version: str = ""
    session_id: str = ""
    prompt_id: str | None = None  # On a turn's prompt and tool results.
    agent_id: str = ""
    is_sidechain: bool = False
    is_meta: bool | None = False
    is_compact_summary: bool = False
    message: Message | str | None = None
    requested_model: str = ""
    request_session_id: str = ""  # Only on a reply that a fork copied.
    source_tool_use_id: str = field(default="", name="sourceToolUseID")
    request_ref: str = ""  # The `id` of a reply's `api-request` line.
    id: str = ""
    shape_hash: str = ""
    shape: Raw = _NOTHING  # The system prompt and the tools.
    attachment: Raw = _NOTHING
    rendered: Raw = _NOTHING  # The text that an attachment adds.
    rendered_role: str = ""
    compact_metadata: Compaction | None = None
    data: Raw = _NOTHING

    @property
    def time(self) -> int:
        moment = self.timestamp
        return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() * 1000)

    @property
    def said(self) -> Message:
        return self.message if isinstance(self.message, Message) else _SILENCE

    @property
    def attachment_type(self) -> str:
        return tag.type if (tag := parsed(self.attachment, _Tag)) else ""

    @property
    def is_reply(self) -> bool:
        """Whether the model wrote it. The model `<synthetic>` marks a local error instead."""
        return self.type == "assistant" and self.said.model not in ("<synthetic>", "")

    @property
    def is_prompt(self) -> bool:
        """Whether it is a message from the user, which starts a turn."""
        if self.type != "user" or self.is_meta or self.is_compact_summary:
            return False
        return all(block.type != "tool_result" for block in self.said.blocks)

    @property
    def is_claudes(self) -> bool:
        """Whether Claude Code wrote it.

        The check is needed since any JSON object decodes as a Record.
        """
        return bool(self.session_id) or self.type == "summary"

    @property
    def is_boundary(self) -> bool:
        return self.subtype == "compact_boundary"


_SILENCE = Message()
_decode = Decoder(Record).decode


def _record(line: bytes) -> Record | None:
    if line.startswith(_REPEATS) or line.find(_SNAPSHOT, 0, _HEAD_BYTES) >= 0:
        return None
    return _decode(line)


def read(path: str, offset: int = 0) -> Records[Record]:
    return Records(path, _record, offset=offset)


def parsed(raw: Raw, shape: type[_T]) -> _T | None:
    """Decode a raw field as `shape`. None if it is absent or has another form."""
    try:
        return decode(raw, type=shape) if raw else None
    except (DecodeError, UnicodeError, RecursionError):
        return None


def text_of(content: str | tuple[Block, ...] | None) -> str:
    if isinstance(content, str):
        return content
    return "".join(parsed(block.text, str) or "" for block in content or ())


def _sane(tokens: int | None) -> int:
    return tokens if tokens and 0 < tokens < 10**9 else 0
