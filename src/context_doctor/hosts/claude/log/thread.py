"""Replays a log into what the next request carries, through compactions and rewinds."""

from typing import NamedTuple

from msgspec import Struct

from context_doctor.hosts.claude.log.records import Record

HOOKS = ("hook_additional_context", "hook_success")
_LISTS = ("skill_listing", "deferred_tools_delta", "mcp_instructions_delta", "agent_listing_delta")
_RESIDENT = frozenset([*HOOKS, *_LISTS, "instructions", "nested_memory"])
# These belong to the conversation even before the first reply.
_CONVERSATION = ("file", "directory", "invoked_skills", "mcp_resource", "queued_command")
_REMEMBERED_REQUESTS = 256


class Attached(NamedTuple):
    """An attachment: text that nobody typed and that every later request carries."""

    kind: str  # The attachment's type.
    record: Record
    opening: bool  # Added before the first reply, or before the first after a compaction.


class HookOutput(Struct):
    """What hooks added after the opening, newest first. A hook may add some to every request."""

    attached: Attached
    earlier: "HookOutput | None"
    total: int | None = None  # Its tokens and those of all earlier ones, once they are counted.


class Sent(NamedTuple):
    """The resident context of one request. Older logs lack `shape`, the system prompt and tools."""

    model: str
    shape: Record | None
    attached: tuple[Attached, ...]
    hooks: HookOutput | None = None


class _Mark(NamedTuple):
    attached: tuple[Attached, ...]
    hooks: HookOutput | None
    messages: int
    opening: bool


class Thread:
    def __init__(self, *, keep_messages: bool = False) -> None:
        self.first: Record | None = None  # The first that names a directory.
        self.reply: Record | None = None  # The last.
        self.sent: Sent | None = None  # With the last reply. The same object until it changes.
        self.attached: tuple[Attached, ...] = ()
        self._hooks: HookOutput | None = None
        self.messages: list[Record] = []
        self._keep_messages, self._opening = keep_messages, True
        self._shape: Record | None = None
        self._shapes: dict[str, Record] = {}
        self._requests: dict[str, str] = {}  # Their shapes; they can be logged ahead of replies.
        self._prompts: dict[str | None, _Mark] = {}  # By parent.

    def is_foreign(self, record: Record) -> bool:
        """Whether the line is a subagent's. The oldest logs mix those with the session's own."""
        return self.first is not None and record.is_sidechain and not self.first.is_sidechain

    def feed(self, record: Record) -> None:
        if self.first is None and record.cwd:
            self.first = record
        match record.type:
            case "assistant" if record.is_reply:
                self._answered(record)
            case "user":
                self._told(record)
            case "attachment":
                self._attach(record)
            case "api-request":
                self._requests[record.id] = record.shape_hash
                if len(self._requests) > _REMEMBERED_REQUESTS:
                    del self._requests[next(iter(self._requests))]
            case "api-request-shape":
                self._shape = self._shapes.setdefault(record.shape_hash, record)
            case "system" if record.is_boundary:
                self._compact(record)

    def _answered(self, reply: Record) -> None:
        shape = self._shapes.get(self._requests.get(reply.request_ref, ""), self._shape)
        sent, model = self.sent, reply.said.model
        is_same = sent and sent.attached is self.attached and sent.hooks is self._hooks
        if not (is_same and sent and sent[:2] == (model, shape)):
            self.sent = Sent(model, shape, self.attached, self._hooks)
        self.reply, self._opening = reply, False
        self._keep(reply)

    def _told(self, record: Record) -> None:
        if record.is_prompt and record.uuid:
            # A second prompt with the same parent replaces the first, and all that followed it.
            now = _Mark(self.attached, self._hooks, len(self.messages), self._opening)
            parent = record.parent_uuid
            if (mark := self._prompts.setdefault(parent, now)) is not now:
                self.attached, self._hooks, _, self._opening = mark
                del self.messages[mark.messages :]
        self._keep(record)

    def _attach(self, record: Record) -> None:
        kind = record.attachment_type
        opens = self._opening and not (kind in _CONVERSATION or kind.endswith("_reference"))
        if kind == "hook_success" and not record.rendered:
            return
        if kind in HOOKS and not self._opening:
            self._hooks = HookOutput(Attached(kind, record, opening=False), self._hooks)
        elif kind in _RESIDENT or (opens and record.rendered):
            self.attached += (Attached(kind, record, self._opening),)
        elif record.rendered:
            self._keep(record)

    def _compact(self, boundary: Record) -> None:
        preserved = boundary.compact_metadata and boundary.compact_metadata.preserved_messages
        kept = set(preserved.uuids if preserved else ())
        self.attached = tuple(each for each in self.attached if each.record.uuid in kept)
        self.messages = [message for message in self.messages if message.uuid in kept]
        self._prompts, self._hooks, self._opening = {}, None, True

    def _keep(self, record: Record) -> None:
        if self._keep_messages:
            self.messages.append(record)
