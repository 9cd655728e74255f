"""How full a session is, from its log and the settings on disk."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypeVar

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase, Value
from context_doctor.core.pressure import Pressure
from context_doctor.hosts.dsh.config import Profile, Script
from context_doctor.hosts.dsh.config.profile import convert_config
from context_doctor.hosts.dsh.log.chunks import TORN
from context_doctor.hosts.dsh.log.events import Event, MalformedError, Tokens
from context_doctor.hosts.dsh.log.kinds import KNOWN_KINDS
from context_doctor.hosts.dsh.log.reader import Log, NotStartedError
from context_doctor.hosts.dsh.observed import Observed
from context_doctor.hosts.dsh.overlay import host_for
from context_doctor.hosts.dsh.pressure.limits import Compaction, Model
from context_doctor.hosts.dsh.pressure.threshold import saved_threshold, setting_files
from context_doctor.hosts.dsh.pressure.tracker import KINDS, Tracker
from context_doctor.hosts.interface import Setup

T = TypeVar("T")

_DEEPSEEK = "deepseek-official"


class _Listed(Value, frozen=True):
    id: str
    context_window: Tokens | None = None
    max_tokens: Tokens | None = None


class _Provider(Value, frozen=True):
    """The config of row `llm-deepseek`."""

    max_tokens: Tokens = 256_000
    default_context_window: Tokens = 1_000_000
    models: tuple[_Listed, ...] = (
        _Listed("deepseek-flash", 1_000_000),
        _Listed("deepseek-v4-pro", 1_000_000),
    )


class _Selected(Value, frozen=True):
    agent_preset: str


def follow_pressure(log: str, setup: Setup) -> Iterator[Pressure]:
    session = None
    while True:
        try:
            session = session or LoggedSession(log, setup)
        except NotStartedError:
            yield Pressure()
        else:
            yield session.pressure()


class LoggedSession:
    """Each call of `pressure` reads only what the log has gained since the last."""

    def __init__(self, path: str, setup: Setup) -> None:
        self._log = Log(path)
        self._setup = setup
        self._tracker = Tracker(self._log.line, self._log.header.cwd)
        self._next_seq = 0
        self._preset = self._log.header.agent_preset
        self._profile: Profile | None = None
        self._saved_at: list[int | None] = []
        self._pressure: Pressure | None = None

    def pressure(self) -> Pressure:
        log = self._log
        for event in log.events():
            self._follow(event)
            self._pressure = None
        if log.cut_short and log.cut_short != TORN:  # What was read may be long out of date.
            raise InputError(log.cut_short, log.path)
        if self._profile and _modified(setting_files(self._profile)) != self._saved_at:
            self._reload_settings()
        self._pressure = self._pressure or self._with_threshold(self._measure())
        return self._pressure

    def _reload_settings(self) -> None:
        known, last, self._profile = set(self._rejected()), self._profile, None
        with suppress(InputError):
            if set(self._rejected()) <= known:
                self._pressure = self._with_threshold(self._measure())
                return
        self._profile = last  # The user may be in the middle of an edit.

    def _rejected(self) -> tuple[Phrase, ...]:
        """Config that DSH rejects, and that the limits therefore leave out."""
        return tuple(
            Phrase(f"{loss.path}: {loss.text.en}", f"{loss.path}：{loss.text.zh}")
            for loss in self._settings().losses
            if loss.kind == "rejected-config"
        )

    def _measure(self) -> Pressure:
        tracker = self._tracker
        model = self._look_up(tracker.selected) if tracker.selected else tracker.routed
        compaction, summary_model = self._config("compaction-basic", Compaction), None
        if compaction and (policy := compaction.policy_for(model)).summarization_model:
            route = policy.summarization_provider or "", policy.summarization_model
            summary_model = self._look_up(Model(*route))
        command = self._settings().row("command-compact") is not None
        pressure = tracker.pressure(model, compaction, summary_model, compact_command=command)
        return replace(pressure, conversation=tracker.conversation())

    def _with_threshold(self, pressure: Pressure) -> Pressure:
        try:
            threshold = saved_threshold(self._settings(), self._setup.tree)
        except InputError as error:
            problem = Phrase(
                f"The default threshold is used ({error.say('en')}).",
                f"现使用默认的提醒比例（{error.say('zh')}）。",
            )
            return replace(pressure, threshold_problem=problem, problems=self._rejected())
        return replace(pressure, saved_threshold=threshold, problems=self._rejected())

    def _follow(self, event: Event) -> None:
        if event.type not in KNOWN_KINDS and not event.ignorable:
            raise InputError(_unknown_event(event.type[:60]), self._log.path)
        if event.seq != self._next_seq:
            raise InputError(_out_of_sequence(self._next_seq), self._log.path)
        self._next_seq = event.seq + 1
        if event.type in KINDS:
            self._tracker.feed(event)
        if event.type == "agent-preset/selected":
            try:
                self._preset, self._profile = event.read(_Selected).agent_preset, None
            except MalformedError:
                self._tracker.miss_event()

    def _look_up(self, model: Model) -> Model:
        """Add the limits of a model that has had no request yet. Only DeepSeek's are on disk."""
        provider = self._config("llm-deepseek", _Provider) if model.provider == _DEEPSEEK else None
        if provider is None:
            return model
        listed = next((m for m in provider.models if m.id == model.model), _Listed(model.model))
        window = listed.context_window or provider.default_context_window
        return Model(*model.route, window, listed.max_tokens or provider.max_tokens)

    def _settings(self) -> Profile:
        if self._profile is None:
            log = self._log
            session = Observed(
                "log",
                log.line,
                log.header.cwd,
                model="",
                system=(),
                tools=(),
                blocks=(),
                preset=self._preset,
            )
            self._profile = host_for(self._setup, session).profile
            self._saved_at = _modified(setting_files(self._profile))
        return self._profile

    def _config(self, name: str, shape: type[T]) -> T | None:
        profile = self._settings()
        if (row := profile.row(name)) is None:
            return None
        return convert_config(row, _readable(profile.resolve(row)), shape)


def _unknown_event(kind: str) -> Phrase:
    """The message for an unknown event, after which no figure can be trusted."""
    return Phrase(
        f"unknown event {kind!r}: DSH refuses to resume a log with an event that it does not know. "
        "If a newer DSH wrote it, upgrade context-doctor",
        f"未知事件 {kind!r}：日志含有不认识的事件时，DSH 会拒绝继续该会话。"
        "如果它由更新的 DSH 写入，请升级 context-doctor",
    )


def _out_of_sequence(expected: int) -> Phrase:
    return Phrase(
        f"event {expected} is missing, damaged or out of order: DSH refuses to resume this session",
        f"事件 {expected} 缺失、损坏或顺序有误：DSH 会拒绝继续该会话",
    )


def _modified(paths: list[str]) -> list[int | None]:
    return [os.stat(path).st_mtime_ns if os.path.exists(path) else None for path in paths]


def _readable(config: Any) -> Any:
    """Leave out what only JavaScript can evaluate: the default is used instead."""
    if isinstance(config, dict):
        return {key: _readable(v) for key, v in config.items() if not isinstance(v, Script)}
    return [_readable(item) for item in config] if isinstance(config, list) else config
