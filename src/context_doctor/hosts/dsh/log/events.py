"""The rows of a session log. An event's `data` stays undecoded until someone reads it."""

import builtins
import json
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from context_doctor.core.formats import replace_lone_surrogates
from context_doctor.core.model import Value

T = TypeVar("T")

PathText = Annotated[str, Meta(pattern=r"^[^\0]*$")]
_Time = Annotated[int, Meta(ge=0, le=32 * 10**12)]  # Milliseconds, in a range valid on every OS.
Tokens = Annotated[int, Meta(ge=0, le=2**53)]  # JavaScript's largest safe integer.


class MalformedError(ValueError):
    """JSON that is broken or of the wrong shape. The message quotes none of it."""


def decode(data: bytes | Raw, shape: type[T]) -> T:
    decoder: msgspec.json.Decoder[T] = _decoder(shape)  # type: ignore[arg-type]
    try:
        try:
            return decoder.decode(data)
        except msgspec.DecodeError:  # Lone surrogates are rare, so only now pay for the search.
            return decoder.decode(replace_lone_surrogates(str(data, "utf-8")))
    except (ValueError, RecursionError) as error:
        raise MalformedError("not what DSH writes") from error


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape)


class Header(Value, frozen=True):
    """A log's first row, which describes the session."""

    type: str
    version: int
    id: str = ""
    created_at: int = 0
    cwd: PathText = ""
    is_seeded: bool = False  # A fork: it opens with a copy of its parent's events.
    origin: str | None = None
    parent_session: str | None = None
    agent_preset: str | None = None

    @property
    def is_subagent(self) -> bool:
        return self.origin == "subagent"


class Replace(Value, frozen=True):
    start_seq: int
    end_seq: int


class Event(Struct, frozen=True, rename="camel", gc=False):
    type: str
    seq: int
    time: _Time = 0
    data: Raw = Raw(b"{}")
    surface_op: str | Replace | None = None  # "append", or the range that it replaces.
    ignorable: bool = False

    def read(self, shape: builtins.type[T]) -> T:
        """Decode only the fields of `data` that `shape` names. Raises `MalformedError`."""
        return decode(self.data, shape)


def event_of(row: dict[str, Any]) -> Event:
    """An event that a live host handed over as JSON."""
    return decode(json.dumps(row).encode(), Event)


def arguments_of(arguments: object) -> dict[str, Any]:
    """A tool call's arguments, from the model's JSON text or from code mode's object."""
    if isinstance(arguments, str):
        try:
            arguments = decode(arguments.encode(), object)
        except MalformedError:  # The model's mistake, not the log's.
            return {}
    return arguments if isinstance(arguments, dict) else {}


class Part(Value, frozen=True):
    type: str
    text: str = ""


class Message(Value, frozen=True):
    """A message. The `data` of a `user/message` event has this form too."""

    content: tuple[Part, ...] = ()
    source: Raw = Raw(b"{}")

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.content if part.type == "text")


class Enveloped(Value, frozen=True):
    """The `data` of the other events that hold a message."""

    message: Message


class Usage(Value, frozen=True):
    input_tokens: Tokens = 0  # The cache miss alone.
    cache_read_tokens: Tokens = 0
    cache_write_tokens: Tokens = 0
    output_tokens: Tokens = 0  # Reasoning included.

    @property
    def prompt_tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens


class Billed(Value, frozen=True):
    """The `data` of an `assistant/message` or a `compaction/summary`."""

    usage: Usage | None = None


def usage_of(event: Event) -> Usage | None:
    """The event's token usage. None if it has none, or if a gateway sent invalid figures."""
    try:
        return event.read(Billed).usage
    except MalformedError:
        return None


class RequestConfig(Value, frozen=True):
    provider: str = ""
    model: str = ""
    max_tokens: Tokens | None = None
    reasoning_effort: str | None = None


class RequestHeader(Value, frozen=True):
    config: RequestConfig = RequestConfig()
    tools: tuple[dict[str, Any], ...] = ()


class HeaderChange(Value, frozen=True):
    """The `data` of a `request/header` event, which applies until the next one."""

    header: RequestHeader
