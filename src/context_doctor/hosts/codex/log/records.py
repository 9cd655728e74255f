"""The records of a log, with only the fields that we use. Long texts stay undecoded."""

import io
from contextlib import suppress
from datetime import UTC, datetime
from typing import IO, Any

from msgspec import DecodeError, Raw, Struct, ValidationError, field
from msgspec.json import Decoder

from context_doctor.core.errors import InputError
from context_doctor.core.formats import replace_lone_surrogates
from context_doctor.core.model import Phrase
from context_doctor.hosts.shared.jsonl import Records, open_log

NOT_A_LOG = Phrase(
    "not a Codex session log, or one too old to record usage",
    "不是 Codex 的会话日志，或版本太旧、未记录用量",
)

_USED = frozenset(
    ("session_meta", "response_item", "compacted", "turn_context", "token_usage_record")
)
_USED_EVENTS = frozenset(("task_started", "token_count", "thread_rolled_back"))
_NULL = Raw(b"null")


class Usage(Struct, gc=False):
    """A request's token counts. Input includes the cached tokens, and output the reasoning."""

    input_tokens: int = 0
    cached_input_tokens: int = 0
    output_tokens: int = 0
    reasoning_output_tokens: int = 0
    total_tokens: int = 0


class Totals(Struct, gc=False):
    total_token_usage: Usage = field(default_factory=Usage)
    last_token_usage: Usage = field(default_factory=Usage)
    model_context_window: int | None = None


class Text(Struct, gc=False):
    text: str | None = None


class Kinds(Struct, gc=False):
    content_item_kinds: list[str] | None = None


class Step(Struct, gc=False):
    """One part of a shell command, as Codex parsed it."""

    type: str = ""
    path: str | None = None


class Action(Struct, gc=False):
    """A shell command or an MCP call that Codex carried out."""

    type: str = ""
    id: str = ""
    server: str | None = None
    tool: str | None = None
    command: list[str] | str | None = None
    cwd: str | None = None
    parsed_cmd: list[Step] | None = None


class Base(Struct, gc=False):
    """Where a fork's history comes from: its parent's log, up to an offset."""

    thread_id: str
    end_byte_offset: int


class Attribution(Struct, gc=False):
    """What started a turn."""

    turn_trigger: str | None = None
    parent_turn_id: str | None = None


class Payload(Struct, gc=False):
    type: str = ""
    # session_meta and turn_context
    id: str | None = None
    cwd: str | None = None
    cli_version: str = ""
    originator: str = ""
    source: Any = None
    model: str | None = None
    model_provider: str | None = None
    base_instructions: Text | None = None
    forked_from_id: str | None = None
    history_base: Base | None = None
    subagent_history_start_ordinal: int | None = None
    # response_item
    role: str = ""
    content: list[Text] | None = None
    kinds: Kinds | None = field(default=None, name="internal_chat_message_metadata_passthrough")
    name: str | None = None
    namespace: str | None = None
    call_id: str | None = None
    arguments: Any = None
    input: Any = None
    action: Any = None
    output: Raw = _NULL
    output_limit: int | None = None  # In tokens; from the record's `metadata`.
    tools: Raw = _NULL
    encrypted_content: Raw = _NULL
    # compacted
    message: str | None = None
    replacement_history: "list[Payload] | None" = None
    # token_usage_record and event_msg
    response_id: str | None = None
    usage: Usage | None = None
    info: Totals | None = None
    turn_id: str | None = None
    turn_attribution: Attribution | None = None
    model_context_window: int | None = None
    num_turns: int = 0
    item: Action | None = None
    invocation: Action | None = None
    command: list[str] | str | None = None
    parsed_cmd: list[Step] | None = None

    @property
    def is_subagent(self) -> bool:
        """Whether the session is a subagent or an internal one, such as an approval review."""
        return isinstance(self.source, dict) and not self.source.keys().isdisjoint(
            ("subagent", "internal")
        )


class Metadata(Struct, gc=False):
    fallback_token_limit_override: int | None = None


class Record(Struct, gc=False):
    type: str
    payload: Payload
    timestamp: datetime = datetime.fromtimestamp(0, UTC)
    ordinal: int | None = None
    metadata: Metadata | None = None

    @property
    def time(self) -> int:
        moment = self.timestamp
        return round((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() * 1000)


class _Typed(Struct):
    type: str = ""


class _Outline(Struct):
    type: str
    payload: _Typed


_RECORD, _OUTLINE, _ANY = Decoder(Record), Decoder(_Outline), Decoder()


def read(path: str) -> Records[Record]:
    return Records(path, _decode, opener=_open)


def header_of(path: str) -> Record | None:
    """The `session_meta` record that opens a log. None if the file is not a Codex log."""
    with suppress(InputError, OSError):
        first = read(path).first()
        if first and first.type == "session_meta" and first.payload.id:
            return first
    return None


def _decode(line: bytes) -> Record | None:
    """Decode a line. A type mismatch is an error only in the kinds of record that we use."""
    try:
        return _RECORD.decode(line)
    except ValidationError:
        outline = _OUTLINE.decode(line)
        if outline.type in _USED or outline.payload.type in _USED_EVENTS:
            raise
        return None


def decoded(raw: Raw) -> Any:
    try:
        return _ANY.decode(raw)
    except (DecodeError, UnicodeError):  # Half an emoji, or a stray byte.
        return _ANY.decode(replace_lone_surrogates(bytes(raw).decode(errors="replace")))


def _open(path: str) -> IO[bytes]:
    if not path.endswith(".zst"):
        return open_log(path)
    from context_doctor.hosts.codex.log.compressed import Decompressed

    return io.BufferedReader(Decompressed(open_log(path), path))
