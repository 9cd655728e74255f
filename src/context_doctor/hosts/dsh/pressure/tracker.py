"""Follows a session's events, and gives its `Pressure` for the settings in effect."""

from msgspec import Raw
from msgspec.structs import replace

from context_doctor.core.conversation import Conversation
from context_doctor.core.model import Value
from context_doctor.core.pressure import Pressure
from context_doctor.hosts.dsh.log.blocks import Resident
from context_doctor.hosts.dsh.log.checks import header_of
from context_doctor.hosts.dsh.log.events import Event, MalformedError, RequestHeader
from context_doctor.hosts.dsh.log.request import Prefix
from context_doctor.hosts.dsh.pressure.contents import Transcript
from context_doctor.hosts.dsh.pressure.limits import Compaction, Model
from context_doctor.hosts.dsh.pressure.messages import Entry, read_entry
from context_doctor.hosts.dsh.pressure.resident import ResidentTokens
from context_doctor.hosts.dsh.pressure.ring import Ring
from context_doctor.hosts.dsh.pressure.size import Size
from context_doctor.hosts.dsh.pressure.words import REMEDIES
from context_doctor.hosts.dsh.settings import Line

KINDS = Prefix.KINDS | {"turn/end", "request/context", "model/selection", "assistant/attempt"}
# A usage below this share of the host's estimate is a placeholder, such as a gateway's 0 or 1.
_LEAST_USAGE = 1 / 8


class _Attempt(Value, frozen=True):
    stream: Raw = Raw(b"[]")


class Tracker:
    def __init__(self, line: Line, cwd: str = "") -> None:
        self.line = line
        self.routed = Model()  # The model of the last request.
        self.selected: Model | None = None  # Another one, chosen for the next.
        self._earlier: dict[tuple[str, str], Model] = {}  # The models before `routed`.
        self._size = Size(line)
        self._ring = Ring()
        self._resident = ResidentTokens(line, cwd)
        self._transcript = Transcript()
        self._residents: dict[str, Resident | None] = {}  # The audit's view of `Size`'s blocks.
        self._known = False
        self._complete = True  # No event was lost.
        self._billed = True
        self._host_has_usage = True
        self._rejected = False

    @property
    def next_model(self) -> Model:
        return self.selected or self.routed

    def feed(self, event: Event) -> None:
        try:
            self._follow(event)
        except MalformedError:
            self.miss_event()

    def miss_event(self) -> None:
        """Note an unreadable event.

        The size is unknown until the provider next reports usage. DSH's own estimate stays unknown.
        """
        self._known = self._complete = False
        self._size.skip_turn()

    def pressure(
        self,
        model: Model,
        compaction: Compaction | None,
        summary_model: Model | None,
        *,
        compact_command: bool,
    ) -> Pressure:
        """The pressure if `model` takes the next request.

        `summary_model` is the user's choice, if any.
        """
        pressure = Pressure(
            window=model.window,
            reserved_output=model.max_tokens or 0,
            model=model.model or None,
            remedies=REMEDIES,
        )
        # A first request that is rejected has no answer, and the session may never get one.
        if self._known or (self._rejected and self._complete):
            pressure = self._with_size(pressure, model)
        if compaction is None or model.window is None:
            return pressure
        pressure = replace(pressure, auto_compact=compaction.automatic_point(model, self.line))
        if not compact_command:
            return pressure

        def summary_wall(last: Model) -> int:
            """The largest prompt that the last request's model, which DSH uses, can summarise."""
            window = (summary_model and summary_model.window) or last.window or 0
            return compaction.summary_wall(last, window, self.line)

        changed = model.route != self.routed.route and self.routed.window is not None
        larger = (
            earlier.model
            for earlier in reversed([*self._earlier.values(), self.routed])
            if earlier.route != model.route
            and (pressure.used or 0) < min(summary_wall(earlier), earlier.wall)
        )
        return replace(
            pressure,
            summary_wall=summary_wall(model),
            summary_wall_now=summary_wall(self.routed) if changed else None,
            larger_model=next(larger, None),
        )

    def conversation(self) -> Conversation:
        """What fills the conversation.

        Separate from `pressure`, because it must tokenize all of it.
        """
        return self._transcript.conversation(self._size.framing, self._to_resend())

    def _to_resend(self) -> list[tuple[Entry, Resident | None]]:
        return [(block, self._residents[block.resent_as or ""]) for block in self._size.to_resend]

    def _with_size(self, pressure: Pressure, model: Model) -> Pressure:
        size = self._size
        used, pace = size.used, size.pace
        resent = (resident for _, resident in self._to_resend())
        estimated = self._known and self._complete
        return replace(
            pressure,
            used=used,
            resident=self._resident.count(resent) - size.saved_by_resending,
            last_message=size.last_message,
            resent=size.resent,
            unsent=max(used - (size.sent or used), 0),
            per_turn=pace.tokens if pace else None,
            billed=self._billed,
            rejected=self._rejected and model.route == self.routed.route,
            meter=size.estimate if estimated else 0,
            meter_per_turn=pace.estimate if pace else None,
            meter_only=estimated and not self._host_has_usage,
            display=(
                self._ring.display(size.messages_estimate, self.routed.window)
                if estimated
                else None
            ),
        )

    def _follow(self, event: Event) -> None:
        if event.surface_op:
            self._place(event, read_entry(event, self.line))
            return
        self._resident.feed(event)
        if event.type == "turn/end":
            self._size.end_turn()
            self._transcript.end_turn()
        elif event.type == "request/header":
            self._change_header(header_of(event))
        elif event.type == "request/context":
            context = event.read(Model)  # Ignored if its header, which has maxTokens, was lost.
            window = context.context_window if context.route == self.routed.route else None
            self.routed = replace(self.routed, context_window=window)
        elif event.type == "model/selection":
            chosen = event.read(Model)
            self.selected = None if chosen.route == self.routed.route else chosen
        elif event.type == "assistant/attempt":
            self._rejected |= b'"CONTEXT_WINDOW_EXCEEDED"' in bytes(event.read(_Attempt).stream)

    def _place(self, event: Event, entry: Entry) -> None:
        if event.type == "assistant/message":
            self._take_usage(entry.usage)
        resident = self._resident.place(event)
        self._transcript.place(event, entry, resident, self._resident.cwd)
        if entry.resent_as:
            self._residents[entry.resent_as] = resident
        if self._size.place(event, entry):
            self._rejected, self._ring.outdated = False, True

    def _take_usage(self, usage: float) -> None:
        self._host_has_usage = usage > self._size.estimate * _LEAST_USAGE
        self._billed = self._host_has_usage and isinstance(usage, int)
        billed = int(usage) if self._billed else None
        self._known |= self._billed or self._complete
        self._rejected = False
        self._size.take_request(billed)
        self._ring.take_usage(billed, self._size.messages_estimate)

    def _change_header(self, header: RequestHeader) -> None:
        config = header.config
        if (config.provider, config.model) != self.routed.route:
            self._earlier[self.routed.route] = self.routed
            self._rejected = False
            self._size.skip_turn()  # The new model may have another tokenizer.
        window = self.routed.context_window  # A `request/context` follows if this has changed.
        self.routed = Model(config.provider, config.model, window, config.max_tokens)
        if self.selected and self.selected.route == self.routed.route:
            self.selected = None
        self._size.set_header(header, self._resident.added_tools)
