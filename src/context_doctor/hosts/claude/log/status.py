"""How full a session is, for the status line: from both ends of its log, without a tokenizer."""

import os
from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Raw, Struct, field
from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.core.pressure import Pressure
from context_doctor.hosts.claude.limits import limits_of, settings_at
from context_doctor.hosts.claude.log.meter import Meter
from context_doctor.hosts.claude.log.records import Usage, parsed, read, text_of
from context_doctor.hosts.interface import Setup

_END_BYTES = 2 << 20
_CHARACTERS_PER_TOKEN = 3
_NOT_A_STATUS = Phrase(
    "not the JSON of Claude Code's status line", "不是 Claude Code 状态栏的 JSON"
)


class _Model(Struct):
    id: str = ""


class _Workspace(Struct):
    project_dir: str = ""


class _Window(Struct):
    context_window_size: Annotated[int, Meta(ge=0, lt=10**9)] | None = None
    current_usage: Usage | None = None


class _Status(Struct):
    transcript_path: str = ""
    cwd: str = ""
    model: _Model = field(default_factory=_Model)
    workspace: _Workspace = field(default_factory=_Workspace)
    context_window: _Window = field(default_factory=_Window)


def live_pressure(report: bytes, setup: Setup) -> Pressure:
    """The session's pressure. Claude Code's status-line JSON, `report`, is newer than the log."""
    if not (status := parsed(Raw(report), _Status)):
        raise InputError(_NOT_A_STATUS)
    meter, resident = Meter(), 0
    with suppress(InputError, OSError, ValueError):  # There is no log before the first message.
        log = status.transcript_path
        for record in read(log, max(os.path.getsize(log) - _END_BYTES, 0)):
            if not record.is_sidechain:
                meter.feed(record)
        resident = billed_resident(log)
    if usage := status.context_window.current_usage:
        meter.used = (usage.hit + usage.miss and usage.hit + usage.miss + usage.output) or None
    meter.smallest = resident
    meter.model = status.model.id or meter.model
    settings = settings_at(setup, status.workspace.project_dir or status.cwd)
    limits = limits_of(settings, meter, window=status.context_window.context_window_size)
    return replace(limits, used=meter.used, resident=resident, resent=resident)


def billed_resident(log: str) -> int:
    """The resident tokens: the first request's usage, less the user's message. 0 if unknown."""
    records, typed, begun = read(log), 0, False
    for record in records:
        if record.parent_uuid and not begun:  # It continues a conversation in another log.
            break
        begun = begun or bool(record.uuid)
        if record.is_reply and (usage := record.said.usage):
            return max(usage.hit + usage.miss - typed // _CHARACTERS_PER_TOKEN, 0)
        if record.is_boundary or records.offset > _END_BYTES:
            break
        typed += len(text_of(record.said.content))
    return 0
