"""What a request carried that nobody typed, from a log's events or a live host's."""

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase, Value
from context_doctor.hosts.dsh.log.blocks import Resident, carrying, system_resident, user_block
from context_doctor.hosts.dsh.log.checks import header_of
from context_doctor.hosts.dsh.log.chunks import TORN
from context_doctor.hosts.dsh.log.events import (
    Enveloped,
    Event,
    Header,
    MalformedError,
    Message,
    PathText,
    RequestHeader,
    usage_of,
)
from context_doctor.hosts.dsh.log.kinds import KNOWN_KINDS
from context_doctor.hosts.dsh.log.reader import BAD_ROW, Log
from context_doctor.hosts.dsh.log.surface import MESSAGE_KINDS, Surface
from context_doctor.hosts.dsh.log.tool_history import ToolHistory
from context_doctor.hosts.dsh.observed import Observed
from context_doctor.hosts.dsh.settings import Line


class _Directory(Value, frozen=True):
    cwd: PathText


class _Preset(Value, frozen=True):
    agent_preset: str


def resident_of(event: Event) -> Resident | None:
    if event.type == "system/message":
        message = event.read(Enveloped).message
        return system_resident(message.content, bytes(message.source))
    if event.type == "user/message":
        message = event.read(Message)
        return user_block(message.text, bytes(message.source))
    return None


class Prefix:
    """Follows a log's events, and tracks the resident context of the next request."""

    KINDS = MESSAGE_KINDS | {"request/header", "working-directory/change", "agent-preset/selected"}

    def __init__(self, line: Line, header: Header) -> None:
        self.line = line
        self.cwd = header.cwd
        self.preset = header.agent_preset
        self.header: RequestHeader | None = None
        self.tool_history = ToolHistory()
        self.surface: Surface[Resident | None] = Surface()

    def feed(self, event: Event) -> bool:
        """Apply the log's next event. True if it changes the resident context or its settings."""
        if event.surface_op:
            resident = resident_of(event)
            if event.type == "user/message" and event.surface_op != "append":
                self.tool_history.added = ()  # After a summary, all tools are in one list again.
            return any(self.surface.apply(event, resident)) or resident is not None
        if event.type == "request/header":
            self.header = header_of(event)
            self.tool_history.feed(event, self.header.tools)
        elif event.type == "working-directory/change":
            self.cwd = event.read(_Directory).cwd
        elif event.type == "agent-preset/selected":
            self.preset = event.read(_Preset).agent_preset
        else:
            return False
        return True

    def observed(self, carried: list[Resident | None]) -> Observed | None:
        """The request that consists of the messages in `carried`."""
        if self.header is None:
            return None
        request = Observed(
            source="log",
            line=self.line,
            cwd=self.cwd,
            model=self.header.config.model,
            provider=self.header.config.provider,
            system=(),
            tools=self.header.tools,
            blocks=(),
            preset=self.preset,
            added=self.tool_history.added,
        )
        return carrying(request, carried)


def latest_request(path: str) -> Observed:
    """The last request that the session sent, answered or not."""
    log = Log(path)
    prefix = Prefix(log.line, log.header)
    latest, billed, changed = None, None, True
    for event in log.events():
        try:
            if event.type in ("assistant/message", "assistant/attempt"):
                if changed:
                    latest, changed = prefix.observed(prefix.surface.items), False
                usage = usage_of(event)
                billed = usage.prompt_tokens if usage else None
            elif event.type not in KNOWN_KINDS:
                log.note_unknown(event)
            changed |= prefix.feed(event)
        except MalformedError:
            log.note(BAD_ROW)
    latest = latest or prefix.observed(prefix.surface.items)  # No reply has come yet.
    if latest is None:
        no_request = Phrase("the session has sent no request yet", "该会话尚未发送请求")
        raise InputError(log.cut_short or no_request, path)
    if log.cut_short and log.cut_short != TORN:  # A running session's last row may be partial.
        log.note(log.cut_short)
    return replace(latest, billed_tokens=billed, problems=tuple(log.problems))
