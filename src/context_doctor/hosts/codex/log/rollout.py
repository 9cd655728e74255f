"""A session's records in order, with those that a fork or a subagent took from its parent."""

from collections.abc import Iterator

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.hosts.codex.log.find import Store
from context_doctor.hosts.codex.log.records import NOT_A_LOG, Base, Record, header_of, read
from context_doctor.hosts.shared.jsonl import Records

_ITEMS = frozenset(
    (
        *("message", "agent_message", "reasoning", "additional_tools", "configuration_update"),
        *("function_call", "custom_tool_call", "local_shell_call", "tool_search_call"),
        *("function_call_output", "custom_tool_call_output", "tool_search_output"),
        *("web_search_call", "image_generation_call", "ghost_snapshot"),
        *("compaction", "compaction_summary", "context_compaction", "compaction_trigger"),
    )
)
_TIME_DIGITS = 13  # A version 7 UUID starts with its time.
_NO_PARENT = Phrase(
    "the log of the session that it was forked from is missing", "它分叉自的会话的日志已不存在"
)


class Rollout:
    """Each pass yields the log's new records. `inherited` says if the last came from a parent."""

    def __init__(self, path: str, store: Store) -> None:
        self._path, self._store, self._records = path, store, read(path)
        first = self._records.first()
        if not (first and first.type == "session_meta" and first.payload.id):
            raise InputError(NOT_A_LOG, path)
        self.header, self.id = first.payload, first.payload.id
        self.inherited = False
        self._base, self._problems = self.header.history_base, list[Phrase]()

    def __iter__(self) -> Iterator[Record]:
        if base := self._base:
            self._base, self.inherited = None, True
            for path, end in reversed(self._ancestors(base)):
                yield from self._until(read(path), end)
            self.inherited = False
        start = self.header.subagent_history_start_ordinal
        copies_turns = self.header.forked_from_id and not self.header.history_base
        for record in self._until(self._records, None):
            if start is not None and record.ordinal is not None:
                self.inherited = record.ordinal < start
            elif copies_turns and record.payload.type == "task_started":
                self.inherited = _is_earlier(record.payload.turn_id or "", self.id)
            if record.type == "response_item" and record.payload.type not in _ITEMS:
                self._records.skip()
            else:
                yield record

    @property
    def problems(self) -> tuple[Phrase, ...]:
        return (*self._problems, *self._records.problems)

    def _ancestors(self, first: Base) -> list[tuple[str, int]]:
        ends: dict[str, int] = {}
        base: Base | None = first
        while base:
            path = self._store.parent_of(self._path, base.thread_id)
            if not path or path in ends or not (header := header_of(path)):
                self._problems.append(_NO_PARENT)
                break
            ends[path], base = base.end_byte_offset, header.payload.history_base
        return list(ends.items())

    def _until(self, records: Records[Record], end: int | None) -> Iterator[Record]:
        try:
            for record in records:
                if end is not None and records.offset > end:
                    return
                yield record
        except InputError as error:
            if error.cause not in self._problems:
                self._problems.append(error.cause)


def _is_earlier(turn: str, session: str) -> bool:
    """Whether the turn's UUIDv7 predates the session's, and so was copied from a parent."""
    return turn[14:15] == session[14:15] == "7" and turn[:_TIME_DIGITS] < session[:_TIME_DIGITS]
