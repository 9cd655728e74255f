"""How full a logged session is."""

from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.core.pressure import Pressure
from context_doctor.hosts.claude.limits import limits_of, settings_at
from context_doctor.hosts.claude.log.contents import MessageCounter
from context_doctor.hosts.claude.log.meter import Meter
from context_doctor.hosts.claude.log.pieces import Pricer, family_of
from context_doctor.hosts.claude.log.records import NOT_A_LOG, read
from context_doctor.hosts.claude.log.resident import Resident
from context_doctor.hosts.claude.log.status import billed_resident
from context_doctor.hosts.claude.log.thread import Sent, Thread
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.logs import skipped_sentences

_OLD_LOG = Phrase(
    "This log holds no system prompt or tools, so they count as conversation.",
    "这份日志没有记录系统提示词和工具，因此它们被计入了对话。",
)
_FROM_BILL = Phrase(
    "This log holds no system prompt or tools, so the resident figure comes from its first bill.",
    "这份日志没有记录系统提示词和工具，因此常驻量取自第一次请求的计费。",
)


def follow_pressure(log: str, setup: Setup) -> Iterator[Pressure]:
    records, thread, meter = read(log), Thread(keep_messages=True), Meter()
    gauge, pressure = _Gauge(log, thread, meter), Pressure()
    is_ours = False
    while True:
        offset = records.offset
        for record in records:
            is_ours = is_ours or record.is_claudes
            if not thread.is_foreign(record):
                thread.feed(record)
                meter.feed(record)
        if not is_ours and (records.offset or records.problems):
            raise InputError(NOT_A_LOG, log)
        if thread.first and records.offset > offset:
            pressure = gauge.read(limits_of(settings_at(setup, thread.first.cwd), meter))
            skipped = skipped_sentences(records.damage)
            pressure = replace(pressure, problems=(*pressure.problems, *skipped))
        yield pressure


class _Gauge:
    def __init__(self, log: str, thread: Thread, meter: Meter) -> None:
        self._log, self._thread, self._meter, self._pricer = log, thread, meter, Pricer()
        self._counter = MessageCounter("estimate")

    def read(self, limits: Pressure) -> Pressure:
        thread, meter = self._thread, self._meter
        if not (sent := thread.sent) or meter.used is None:
            return limits
        if (vocabulary := family_of(sent.model).vocabulary) != self._counter.vocabulary:
            self._counter = MessageCounter(vocabulary)
        contents = self._counter.contents(thread.messages)
        newest = list(takewhile(lambda record: not record.is_reply, reversed(thread.messages)))
        added = self._counter.tokens(newest)
        opening = Sent(
            sent.model, sent.shape, tuple(each for each in sent.attached if each.opening)
        )
        billed = 0 if sent.shape else billed_resident(self._log)
        return replace(
            limits,
            used=meter.used + added,
            resident=max(Resident(sent, self._pricer).tokens, billed),
            resent=max(Resident(opening, self._pricer).tokens, billed),
            unsent=meter.output + added,
            problems=() if sent.shape else (_FROM_BILL if billed else _OLD_LOG,),
            conversation=contents.conversation(),
        )
