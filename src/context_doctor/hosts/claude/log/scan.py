"""Reduces a log to its requests and uses, for `history`."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context, Phrase
from context_doctor.core.sessions import Request, Session, Stretch, Use, names_sent
from context_doctor.hosts.claude.log.find import is_subagent, side_calls_log, subagent_logs
from context_doctor.hosts.claude.log.loads import Loads
from context_doctor.hosts.claude.log.observe import server_names
from context_doctor.hosts.claude.log.pieces import Pricer, server_of
from context_doctor.hosts.claude.log.records import NOT_A_LOG, Record, Usage, parsed, read, text_of
from context_doctor.hosts.claude.log.resident import Resident
from context_doctor.hosts.claude.log.thread import Sent, Thread
from context_doctor.hosts.claude.log.today import Today
from context_doctor.hosts.interface import Setup

_NAME = re.compile(r"[\w.:@/-]{1,128}")
_TYPED = re.compile(r"<command-name>/?([^<]*)</command-name>")


class _Arguments(Struct):
    skill: str = ""
    command: str = ""  # The oldest logs name a skill by this.
    subagent_type: str = "general-purpose"


class _Progress(Struct, rename="camel"):
    agent_id: str = ""
    message: Record | None = None


class _Answer(Struct, rename="camel"):
    request_id: str = ""
    usage: Usage | None = None


class _SideCall(Struct):
    source: str = ""
    came: _Answer | None = None


class _Run(Struct):
    """Consecutive requests with one resident context."""

    sent: Sent
    compacted: bool
    requests: dict[str, Request]


class Scanner:
    def __init__(self, setup: Setup, claude_home: str) -> None:
        self._today, self._pricer, self._loads = Today(setup), Pricer(), Loads(claude_home)

    def scan(self, log: str) -> Session:
        records, events, known, others = read(log), _Events(log), False, 0
        try:
            for record in records:
                events.feed(record)
                if not known:
                    known, others = record.is_claudes, others + 1
        except InputError as error:
            return Session(log, problems=(error.cause,))
        if not (first := events.thread.first) or not first.session_id:
            is_foreign = records.offset and not known and (others > 1 or records.problems)
            return Session(log, problems=(NOT_A_LOG,) if is_foreign else records.problems)
        today, stretches, lacks = self._today.at(first.cwd), [], dict[Phrase, None]()
        resident = None
        for run in events.runs:
            resident = Resident(run.sent, self._pricer, resident)
            load = self._loads.of(resident, today)
            stretches.append(Stretch(load, list(run.requests.values()), compacted=run.compacted))
            lacks = dict.fromkeys(resident.lacks)
        asides = list(events.asides.values())
        for source, request in _side_calls(log):
            if source == "compact" and stretches:
                _insert_summary(stretches, request)
            else:
                asides.append(request)
        uses = list(events.uses.values())
        return Session(
            log,
            id=_session_id(log, first),
            root=today.root,
            subagent=is_subagent(log) or first.is_sidechain,
            stretches=tuple(stretches),
            uses=(*uses, *_server_uses(uses, stretches, today)),
            problems=records.problems,
            asides=tuple(asides),
            lacks=tuple(lacks),
        )


class _Events:
    """Collects requests and uses.

    A reply has one line a block, and the last has its final usage.
    """

    def __init__(self, log: str) -> None:
        self._log, self.thread = log, Thread()
        self.runs: list[_Run] = []
        self.asides: dict[str, Request] = {}
        self.uses: dict[str, Use] = {}
        self._requests: dict[str, dict[str, Request]] = {}  # Where each is kept, by id.
        self._typed: list[Use] = []  # Skills that the user typed, counted with the next reply.
        self._prompt: Record | None = None
        self._compacted = False

    def feed(self, record: Record) -> None:
        if record.type == "progress":
            self._progress(record)
        elif record.is_sidechain and self.thread.is_foreign(record):
            if record.is_reply:
                self._count(record, self.asides)
        else:
            self.thread.feed(record)
            if record.type == "user":
                self._told(record)
            elif record is self.thread.reply:
                self._answered(record)
            elif record.subtype:
                self._compacted |= record.is_boundary

    def _told(self, record: Record) -> None:
        """Note a skill that the user ran: a typed command that is followed by the skill's body."""
        prompt, self._prompt = self._prompt, None if record.is_meta else record
        if record.is_meta and prompt and prompt.is_prompt:
            typed = _TYPED.search(text_of(prompt.said.content))
            if typed and _NAME.fullmatch(typed[1]):
                self._typed.append(Use(prompt.time, "skill", typed[1], prompt.uuid))

    def _answered(self, reply: Record) -> None:
        typed, self._typed, sent = self._typed, [], self.thread.sent
        if reply.request_session_id not in ("", reply.session_id) or sent is None:
            return
        for use in typed:
            self.uses[use.id] = use
        if _id_of(reply) not in self._requests and (
            not self.runs or self.runs[-1].sent is not sent
        ):
            self.runs.append(_Run(sent, self._compacted, {}))
        self._compacted = False
        self._count(reply, self.runs[-1].requests if self.runs else self.asides)

    def _progress(self, record: Record) -> None:
        """Count a subagent's reply that an older log repeats, if the subagent's own log is gone."""
        progress = parsed(record.data, _Progress)
        if not (progress and progress.message and progress.message.is_reply):
            return
        if not any(map(os.path.exists, subagent_logs(self._log, progress.agent_id))):
            self._count(progress.message, self.asides)

    def _count(self, reply: Record, requests: dict[str, Request]) -> None:
        message, key, time = reply.said, _id_of(reply), reply.time
        usage = message.usage or Usage()
        self._requests.setdefault(key, requests)[key] = Request(time, usage.hit, usage.miss, id=key)
        for block in message.blocks:
            if block.type != "tool_use" or not _NAME.fullmatch(block.name):
                continue
            call = block.id or f"{key}:{len(self.uses)}"
            self.uses[call] = Use(time, "tool", block.name, call)
            if block.name in ("Skill", "Agent", "Task"):
                given, call = parsed(block.input, _Arguments) or _Arguments(), f"{call}:input"
                skill = (given.skill or given.command).removeprefix("/")
                use = Use(time, "skill", skill, call)
                use = (
                    use if block.name == "Skill" else Use(time, "agent", given.subagent_type, call)
                )
                if _NAME.fullmatch(use.name):
                    self.uses[call] = use


def _session_id(log: str, first: Record) -> str:
    """The session's id, from the log's name: an older log may open with another session's lines."""
    name = os.path.basename(log).removesuffix(".jsonl")
    return name if re.fullmatch(r"[0-9a-f-]{36}", name) else f"{first.session_id}/{name}"


def _id_of(reply: Record) -> str:
    return reply.said.id or reply.uuid


def _side_calls(log: str) -> Iterator[tuple[str, Request]]:
    with suppress(InputError):  # Most sessions have none.
        for record in read(side_calls_log(log)):
            call = parsed(record.attachment, _SideCall)
            if call and call.came and (usage := call.came.usage):
                key = call.came.request_id or record.uuid
                yield call.source, Request(record.time, usage.hit, usage.miss, id=key)


def _insert_summary(stretches: list[Stretch], request: Request) -> None:
    """Add a compaction's request, which carries the same context as the request before it."""
    at = bisect_right(stretches, request.time, lo=1, key=lambda stretch: stretch.requests[0].time)
    stretches.insert(at, Stretch(stretches[at - 1].load, [request], summary=True))


def _server_uses(uses: list[Use], stretches: list[Stretch], today: Context) -> Iterator[Use]:
    """A use of the server for each call of an MCP tool that the log does not list."""
    if calls := [(use, server) for use in uses if (server := server_of(use.name))]:
        listed, names = names_sent(stretches, "tool"), server_names(today)
        for use, server in calls:
            if use.kind == "tool" and use.name not in listed:
                yield Use(use.time, "server", names.get(server, server), f"{use.id}:server")
