"""How full a logged session is."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from context_doctor.core.pressure import Pressure
from context_doctor.hosts.codex.log.contents import Transcript
from context_doctor.hosts.codex.log.estimate import Estimate
from context_doctor.hosts.codex.log.find import Store
from context_doctor.hosts.codex.log.limits import Prefix, compaction_point, whole_window
from context_doctor.hosts.codex.log.observe import Predictions, observe
from context_doctor.hosts.codex.log.records import Payload, Usage
from context_doctor.hosts.codex.log.rollout import Rollout
from context_doctor.hosts.codex.log.thread import Billed, Compacted, Event, Thread
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.logs import Pace, skipped_sentences

_KEPT_USER_TOKENS = 20_000  # A compaction keeps this much of the user's latest messages.


def follow_pressure(log: str, store: Store, setup: Setup) -> Iterator[Pressure]:
    rollout = Rollout(log, store)
    thread, estimate = Thread(rollout.header), Estimate(rollout.header)
    gauge, pressure = _Gauge(thread, Prefix(estimate.tokens)), None
    while True:
        for record in rollout:
            pressure = None
            estimate.feed(record)
            for event in thread.feed(record):
                gauge.feed(event)
        pressure = pressure or gauge.read(Predictions(setup), store.home)
        yield replace(pressure, problems=skipped_sentences(rollout.problems))


class _Gauge:
    def __init__(self, thread: Thread, prefix: Prefix) -> None:
        self._thread, self._transcript, self._pace = thread, Transcript(), Pace()
        self._usage: Usage | None = None  # The last, while the conversation has only grown since.
        self._prefix = prefix
        self._rejected = False

    def feed(self, event: Event) -> None:
        if isinstance(event, Compacted):
            self._transcript, self._usage, self._rejected = Transcript(), None, False
            self._prefix.reset()
            self._pace.compacted()
            return
        self._transcript.feed(event)
        if isinstance(event, Billed):
            self._usage, self._rejected = None, False
            if (usage := event.usage).input_tokens > 0:
                self._usage = usage
                self._prefix.billed(usage.input_tokens, usage.output_tokens)
                self._pace.billed(usage.input_tokens, usage.output_tokens)
        elif isinstance(event, Payload):
            self._follow(event)

    def _follow(self, event: Payload) -> None:
        if event.type == "task_started":
            self._pace.end_turn()
            self._prefix.start_turn(event.turn_attribution)
        elif event.type in ("task_complete", "turn_aborted"):
            self._prefix.end_turn()
        elif event.type == "thread_rolled_back":
            self._usage = None
            self._pace.compacted()
        elif (info := event.info) and not info.total_token_usage.input_tokens:
            # When the provider refuses a request as too long, Codex logs a full window.
            self._rejected = info.total_token_usage.total_tokens == info.model_context_window

    def read(self, predictions: Predictions, home: str) -> Pressure:
        thread, transcript, usage = self._thread, self._transcript, self._usage
        sent, last = thread.sent, thread.last
        # After a compaction between turns, the next turn logs the resident context again.
        if last and not any(piece.kind == "system" for piece in sent.pieces):
            sent = last.sent
        context = observe(sent, predictions.of(sent), home)
        config, configured = predictions.host(sent.model).limits_at(context.cwd)
        window = whole_window(thread.window) if thread.window else configured
        limits = Pressure(window=window, model=sent.model, summary_wall=window, quiet_share=0.7)
        point = partial(compaction_point, config, window, self._prefix)
        if last is None and not self._rejected:
            return replace(limits, auto_compact=point(context.tokens))
        transcript.flush()
        used = meter = context.tokens + transcript.contents.tokens
        if usage:
            billed = usage.input_tokens + usage.output_tokens
            if used > billed + transcript.unsent:
                transcript.drop_earlier_reasoning()
            used, meter = billed + transcript.unsent, billed + transcript.unsent_estimate
        outdated = sum(block.tokens for block in context.later if block.superseded)
        return replace(
            limits,
            used=used,
            auto_compact=point(used),
            resident=context.tokens,
            resent=context.tokens - outdated + min(transcript.user_tokens, _KEPT_USER_TOKENS),
            unsent=used - usage.input_tokens if usage else 0,
            per_turn=self._pace.per_turn,
            billed=last is None or last.usage.input_tokens > 0,
            rejected=self._rejected,
            summary_wall=max(window, used),  # Codex drops the oldest items until a summary fits.
            meter=meter,
            meter_per_turn=self._pace.per_turn,
            conversation=transcript.contents.conversation(),
        )
