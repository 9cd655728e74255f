"""Validate a log's tools and block sources, which the overlay then reads as plain dicts.

Each check raises `MalformedError`.
"""

from functools import lru_cache
from typing import Any

from context_doctor.core.model import Value
from context_doctor.hosts.dsh.log.events import Event, HeaderChange, PathText, RequestHeader, decode

BLOCK_KINDS = ("agent-instructions", "skill-catalog")


class Schema(Value, frozen=True):
    name: str
    description: str
    parameters: dict[str, Any]


class _Schemas(Value, frozen=True):
    tools: tuple[Schema, ...] = ()


class _Header(Value, frozen=True):
    header: _Schemas


class _Entry(Value, frozen=True):
    name: str
    description: str


class _Change(Value, frozen=True):
    action: str
    path: PathText


class _Source(Value, frozen=True):
    entries: tuple[_Entry, ...] = ()
    changes: tuple[_Change, ...] = ()
    baseline_identity: str = "{}"


class _Identity(Value, frozen=True):
    project_root: PathText = ""


def header_of(event: Event) -> RequestHeader:
    return _header(bytes(event.data))


@lru_cache(maxsize=8)
def _header(data: bytes) -> RequestHeader:
    """Decode a request header. Cached, because most sessions log the same one."""
    decode(data, _Header)
    return decode(data, HeaderChange).header


@lru_cache(maxsize=32)
def block_source(data: bytes) -> dict[str, Any] | None:
    """A user message's `source`, if it is that of an instruction or catalog block."""
    source = decode(data, dict[str, Any])
    if source.get("kind") not in BLOCK_KINDS:
        return None
    decode(decode(data, _Source).baseline_identity.encode(), _Identity)
    return source
