"""Reduces a log to its requests and uses, for `history`."""

import os
import re
from collections.abc import Callable

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.core.sessions import Kind, Request, Session, Stretch, Use, names_sent
from context_doctor.hosts.codex.log import calls
from context_doctor.hosts.codex.log.find import Store
from context_doctor.hosts.codex.log.loads import Loads
from context_doctor.hosts.codex.log.pieces import Piece
from context_doctor.hosts.codex.log.records import Payload, Record
from context_doctor.hosts.codex.log.rollout import Rollout
from context_doctor.hosts.codex.log.texts import listed_skills
from context_doctor.hosts.codex.log.thread import Billed, Compacted, Sent, Thread
from context_doctor.hosts.codex.tools import identifier

_NO_USAGE = Phrase("the usage of some requests", "部分请求的用量")
_NO_SUMMARY_USAGE = Phrase("the usage of compactions", "压缩请求的用量")
# One setting turns off all three, so a use of any counts for the newest.
_SPAWN_TOOL = "collaboration.spawn_agent"
_EARLIER_SPAWN_TOOLS = ("spawn_agent", "multi_agent_v1.spawn_agent")
# Codex reports these as MCP calls, but they are tools of its own.
_RESOURCE_TOOLS = ("list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource")


def scan(log: str, store: Store, loads: Loads, root_of: Callable[[str], str]) -> Session:
    try:
        rollout = Rollout(log, store)
    except InputError as error:
        return Session(log, problems=(error.cause,))
    thread = Thread(rollout.header)
    requests, uses = _Requests(loads), _Uses(thread)
    for record in rollout:
        for event in thread.feed(record):
            if rollout.inherited:
                continue
            if isinstance(event, Billed):
                requests.add(event, record.time)
            elif isinstance(event, Compacted):
                requests.compacted(event)
            else:
                uses.feed(event, record)
    cwd = rollout.header.cwd or ""
    return Session(
        log,
        rollout.id,
        root=root_of(cwd) if os.path.isabs(cwd) else cwd,
        variant=rollout.header.originator,
        subagent=rollout.header.is_subagent,
        stretches=tuple(requests.stretches),
        uses=uses.resolved(requests.stretches),
        problems=rollout.problems,
        lacks=tuple(requests.lacks),
    )


class _Requests:
    def __init__(self, loads: Loads) -> None:
        self._loads = loads
        self._sent: Sent | None = None
        self._after_compaction = False
        self._ids: set[str] = set()
        self.stretches: list[Stretch] = []
        self.lacks: dict[Phrase, None] = {}

    def add(self, billed: Billed, time: int) -> None:
        if billed.id and billed.id in self._ids:
            return
        self._ids.add(billed.id)
        if billed.sent is not self._sent:
            load, lacks = self._loads.of(billed.sent)
            self.stretches.append(Stretch(load, [], compacted=self._after_compaction))
            self._sent, self._after_compaction = billed.sent, False
            self.lacks |= dict.fromkeys(lacks)
        prompt = max(billed.usage.input_tokens, 0)
        hit = min(max(billed.usage.cached_input_tokens, 0), prompt)
        self.stretches[-1].requests.append(Request(time, hit, prompt - hit, id=billed.id))
        if not prompt:
            self.lacks[_NO_USAGE] = None

    def compacted(self, event: Compacted) -> None:
        self._sent, self._after_compaction = None, True
        if event.by_last_request and self.stretches:
            last = self.stretches.pop()
            *before, summary = last.requests
            self.stretches += [replace(last, requests=before)] if before else []
            self.stretches.append(Stretch(last.load, [summary], summary=True))
        else:
            self.lacks[_NO_SUMMARY_USAGE] = None


class _Uses:
    """Collects uses by id, since a call and the event that reports it are the same use."""

    def __init__(self, thread: Thread) -> None:
        self._thread, self._call = thread, ""
        self._uses: dict[str, Use] = {}

    def feed(self, event: Piece | Payload, record: Record) -> None:
        if isinstance(event, Piece):
            if event.kind == "skill" and (name := re.search("<name>(.*)</name>", event.text)):
                self._add(record, "skill", name[1], record.payload.id or "")
        elif record.type == "response_item" and event.type.endswith("_call"):
            self._call, tool = event.call_id or event.id or "", calls.called_tool(event)
            tool = _SPAWN_TOOL if tool in _EARLIER_SPAWN_TOOLS else tool
            self._add(record, "tool", tool, self._call)
            if tool == _SPAWN_TOOL:
                role = calls.arguments_of(event).get("agent_type") or "default"
                self._add(record, "agent", str(role), self._call)
            elif tool != "apply_patch":
                self._add_skills(record, calls.input_of(event))
        elif action := calls.action_of(event):
            if not action.server:
                self._add_skills(record, "\n".join(calls.files_read(action)))
            elif action.tool in _RESOURCE_TOOLS:
                self._add(record, "server", action.server, action.id)
            else:
                self._add(record, "tool", calls.mcp_tool(action), action.id)

    def resolved(self, stretches: list[Stretch]) -> tuple[Use, ...]:
        """The uses, plus a use of the server for each call of a deferred tool."""
        uses = list(self._uses.values())
        if not (served := [u for u in uses if u.kind == "tool" and u.name.startswith("mcp__")]):
            return tuple(uses)
        servers = {f"mcp__{identifier(name)}__": name for name in names_sent(stretches, "server")}
        sent = names_sent(stretches, "tool")
        for use in served:
            if use.name not in sent:
                prefix = max(filter(use.name.startswith, servers), key=len, default="")
                server = servers.get(prefix, use.name.split("__")[1])
                uses.append(Use(use.time, "server", server, use.id and f"{use.id}:server"))
        return tuple(uses)

    def _add_skills(self, record: Record, text: str) -> None:
        for folder in set(calls.skill_folders(text)):
            last_word = re.split(r"[\s'\"]", folder)[-1]
            catalogs = (piece.text for piece in self._thread.sent.pieces if piece.kind == "catalog")
            for skill in (skill for catalog in catalogs for skill in listed_skills(catalog)):
                if (name := skill.folder) and last_word in (name, *name.split()[-1:]):
                    self._add(record, "skill", skill.name, self._call)

    def _add(self, record: Record, kind: Kind, name: str, call: str) -> None:
        key = f"{call}:{name}" if kind == "skill" else f"{call}:{kind}"
        use = Use(record.time, kind, name, key if call else "")
        self._uses[use.id or str(len(self._uses))] = use
