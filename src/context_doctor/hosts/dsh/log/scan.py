"""Reduces a session log to a `Session`."""

from collections.abc import Callable
from typing import Any

from context_doctor.core.errors import InputError
from context_doctor.core.model import Value
from context_doctor.core.sessions import Kind, Load, Request, Session, Stretch, Use
from context_doctor.core.tree import project_root
from context_doctor.hosts.dsh.log.blocks import Resident
from context_doctor.hosts.dsh.log.events import Event, MalformedError, Usage, arguments_of, usage_of
from context_doctor.hosts.dsh.log.kinds import KNOWN_KINDS
from context_doctor.hosts.dsh.log.pricing import Part, Pricer
from context_doctor.hosts.dsh.log.reader import BAD_ROW, Log
from context_doctor.hosts.dsh.log.request import Prefix
from context_doctor.hosts.dsh.observed import Block
from context_doctor.hosts.interface import Setup

# Tools that use something else, and the argument that names it.
_INDIRECT: dict[str, tuple[Kind, str]] = {
    "skill": ("skill", "name"),
    "list_mcp_resources": ("server", "server"),
    "list_mcp_resource_templates": ("server", "server"),
    "read_mcp_resource": ("server", "server"),
}
_NO_USAGE = Usage()


class _Named(Value, frozen=True):
    name: str = ""
    kind: str = ""


class _Call(Value, frozen=True):
    arguments: Any = None  # JSON text from the model, an object from code mode.


class _Sourced(Value, frozen=True):
    source: _Named


class _Chunk(Value, frozen=True):
    usage: Usage | None = None


class _Record(Value, frozen=True):
    chunk: _Chunk = _Chunk()


class _Streamed(Value, frozen=True):
    stream: tuple[_Record, ...] = ()


class _Summary(Value, frozen=True):
    shadowed_seqs: frozenset[int] = frozenset()


class _SeedEnd(Value, frozen=True):
    inherited: bool = False


class Scanner:
    """Scans logs one after another, caching token counts between them."""

    def __init__(self, setup: Setup) -> None:
        self._tree = setup.tree
        self._pricer = Pricer(setup)

    def scan(self, path: str) -> Session:
        try:
            log = Log(path)
        except InputError as error:
            return Session(path, problems=(error.cause,))
        header = log.header
        walk = _Walk(log, self._pricer)
        walk.run()
        return Session(
            path,
            id=header.id or path,
            root=project_root(self._tree, header.cwd),
            variant=walk.prefix.preset or "",
            subagent=header.is_subagent,
            stretches=tuple(walk.stretches),
            uses=tuple(walk.uses),
            problems=tuple(filter(None, [*log.problems, log.cut_short])),
        )


class _Walk:
    """One pass over one log."""

    def __init__(self, log: Log, pricer: Pricer) -> None:
        self._log, self._pricer = log, pricer
        self.prefix = Prefix(log.line, log.header)
        self.stretches: list[Stretch] = []
        self.uses: list[Use] = []
        self._header = b""
        self._load: Load | None = None  # None when the prefix has changed since it was priced.
        self._blocks: dict[int, tuple[Block, Part]] = {}  # By id(): counted once, when first sent.
        self._inheriting = log.header.is_seeded

    def run(self) -> None:
        handlers, unknown = _HANDLERS, _Walk._unknown
        for batch in self._log.batches():
            for event in batch:
                if handler := handlers.get(event.type, unknown):
                    try:
                        handler(self, event)
                    except MalformedError:
                        self._log.note(BAD_ROW)
        if self._inheriting:
            self._forget()

    def _follow(self, event: Event) -> None:
        if self.prefix.feed(event):
            self._load = None

    def _new_header(self, event: Event) -> None:
        self._follow(event)
        self._header = bytes(event.data)

    def _user_message(self, event: Event) -> None:
        if self.prefix.feed(event):
            self._load = None
        elif (source := event.read(_Sourced).source).kind == "skill-invocation":
            self.uses.append(Use(event.time, "skill", source.name))

    def _reply(self, event: Event) -> None:
        self._request(event, usage_of(event) or _streamed_usage(event), failed=False)
        self._follow(event)

    def _attempt(self, event: Event) -> None:
        if usage := _streamed_usage(event):
            self._request(event, usage, failed=True)

    def _request(self, event: Event, usage: Usage | None, *, failed: bool) -> None:
        if self._load is None:
            self._load = load = self._price(self.prefix.surface.items)
            last = self.stretches[-1] if self.stretches else None
            if last is None or last.summary or last.load.digest != load.digest:
                self.stretches.append(Stretch(load, []))
        self.stretches[-1].requests.append(_billed(event, usage, failed))

    def _summary(self, event: Event) -> None:
        """Add a compaction's request: the first system prompt, tools and replaced messages."""
        summary, surface = event.read(_Summary), self.prefix.surface
        carried = [
            item
            for n, (seq, item) in enumerate(zip(surface.seqs, surface.items, strict=True))
            if n == 0 or seq in summary.shadowed_seqs
        ]
        request = _billed(event, usage_of(event), failed=False)
        self.stretches.append(Stretch(self._price(carried), [request], summary=True))
        self._load = None

    def _price(self, carried: list[Resident | None]) -> Load:
        observed = self.prefix.observed(carried)
        if observed is None:
            raise MalformedError("a reply before any request")
        known, blocks = self._blocks, observed.blocks or ()
        self._blocks = {
            id(block): known.get(id(block)) or (block, self._pricer.block(observed, block))
            for block in blocks
        }
        parts = [part for _, part in self._blocks.values()]
        return self._pricer.load(observed, [self._pricer.head(observed, self._header), *parts])

    def _call(self, event: Event) -> None:
        name = event.read(_Named).name
        self.uses.append(Use(event.time, "tool", name))
        if name in _INDIRECT:
            kind, key = _INDIRECT[name]
            if isinstance(target := arguments_of(event.read(_Call).arguments).get(key), str):
                self.uses.append(Use(event.time, kind, target))

    def _end_seed(self, event: Event) -> None:
        """Drop the events copied from a parent. A fork of a fork has several of these markers."""
        if event.read(_SeedEnd).inherited:
            self._forget()

    def _forget(self) -> None:
        self.stretches, self.uses, self._load, self._inheriting = [], [], None, False

    def _unknown(self, event: Event) -> None:
        if event.surface_op:
            self._follow(event)
        self._log.note_unknown(event)


_HANDLERS: dict[str, Callable[[_Walk, Event], None] | None] = {
    **dict.fromkeys(KNOWN_KINDS),
    **dict.fromkeys(Prefix.KINDS, _Walk._follow),
    "assistant/message": _Walk._reply,
    "assistant/attempt": _Walk._attempt,
    "compaction/summary": _Walk._summary,
    "request/header": _Walk._new_header,
    "session/end-seed": _Walk._end_seed,
    "tool/call": _Walk._call,
    "tool/ptc-dispatch": _Walk._call,
    "user/message": _Walk._user_message,
}


def _billed(event: Event, usage: Usage | None, failed: bool) -> Request:
    usage = usage or _NO_USAGE
    miss = usage.input_tokens + usage.cache_write_tokens
    return Request(event.time, usage.cache_read_tokens, miss, failed)


def _streamed_usage(event: Event) -> Usage | None:
    try:
        records = reversed(event.read(_Streamed).stream)
    except MalformedError:
        return None
    return next((record.chunk.usage for record in records if record.chunk.usage), None)
