"""The guard for a live session. The plugin sends only the events that are new to the engine."""

from typing import Any

from msgspec.structs import asdict, replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Language, Phrase, Value
from context_doctor.features.guard import DEFAULT_THRESHOLD
from context_doctor.features.guard.decision import check_threshold
from context_doctor.features.guard.explanation import guard_report
from context_doctor.features.guard.result import GuardReport
from context_doctor.hosts.dsh.log.events import MalformedError, Tokens, event_of
from context_doctor.hosts.dsh.pressure.limits import Compaction, Model
from context_doctor.hosts.dsh.pressure.tracker import KINDS, Tracker

# Each holds at most one prompt's text. The plugin resends an evicted session when it needs it.
MAX_SESSIONS = 8

_sessions: dict[str, tuple[Tracker, int]] = {}  # With the next seq; least recently used first.


class Params(Value, frozen=True):
    session_id: str | None = None  # Without one, the answer holds the model's limits alone.
    cwd: str = ""  # Where the session began.
    log_version: int = 4
    from_seq: int = 0
    events: tuple[dict[str, Any], ...] = ()
    threshold_ratio: float = DEFAULT_THRESHOLD
    lang: Language = "en"
    model: Model | None = None  # Of the next request.
    compaction: Compaction | None = None
    summary_model: Model | None = None
    compact_command: bool = True  # Whether the session has /compact.
    subagent: bool = False  # Nobody can type /compact into its session.
    ring_tokens: Tokens | None = None  # The host's own figure, which unlike ours covers images.
    conversation: bool = False  # Also say what fills it, which counts each message once.


class Answer(GuardReport, frozen=True):
    next_seq: int = 0


class Resend(Value, frozen=True):
    resend_from: int


def run(params: Params) -> Answer | Resend:
    check_threshold(params.threshold_ratio)
    tracker, next_seq = Tracker("0.1.5" if params.log_version < 4 else "0.2.1", params.cwd), 0
    if params.from_seq and params.session_id in _sessions:
        tracker, next_seq = _sessions[params.session_id]
    if params.from_seq > next_seq:
        return Resend(next_seq)

    for row in params.events:
        if not isinstance(seq := row.get("seq"), int) or not isinstance(row.get("type"), str):
            _sessions.pop(params.session_id or "", None)  # Its state is now incomplete.
            raise InputError(Phrase("an event lacks its seq or its type", "事件缺少 seq 或 type"))
        if seq >= next_seq and row["type"] in KINDS:
            try:
                tracker.feed(event_of(row))
            except MalformedError:
                tracker.miss_event()
        next_seq = max(next_seq, seq + 1)
    if params.session_id is not None:
        _remember(params.session_id, tracker, next_seq)

    model = params.model or tracker.next_model
    if model.window is None and model.route == tracker.routed.route:
        model = tracker.routed  # The host no longer reports its window; reuse the last one.
    command = params.compact_command and not params.subagent
    pressure = tracker.pressure(
        model, params.compaction, params.summary_model, compact_command=command
    )
    if params.conversation:
        pressure = replace(pressure, conversation=tracker.conversation())
    if params.subagent:
        pressure = replace(pressure, remedies=None)  # No setting gives a subagent /compact.
    if pressure.display and params.ring_tokens is not None:
        pressure = replace(pressure, display=replace(pressure.display, tokens=params.ring_tokens))
    report = guard_report(pressure, host="dsh", threshold=params.threshold_ratio, lang=params.lang)
    return Answer(**asdict(report), next_seq=next_seq)


def _remember(session_id: str, tracker: Tracker, next_seq: int) -> None:
    _sessions.pop(session_id, None)
    _sessions[session_id] = tracker, next_seq
    if len(_sessions) > MAX_SESSIONS:
        del _sessions[next(iter(_sessions))]
