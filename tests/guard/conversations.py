"""Seeded conversations on the real host, against a provider that enforces the wall.

Each has two rounds. In the first the user compacts when the guard says so. In the second the user
ignores it and goes on until something really stops the session, which shows where the limit lay,
how many turns were left, and whether the plain ratio rule would have spoken in time.
"""

import json
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from random import Random
from typing import NamedTuple

import msgspec

from context_doctor.engine import guard
from context_doctor.hosts.dsh.tokens import count
from tests.guard.filler import WRITERS, filler
from tests.rig.driver import agent
from tests.rig.encoder import render_pieces
from tests.rig.installed import LINES, dsh_command
from tests.rig.provider import Reply, recorder

RESERVED = {128_000: 8_000, 200_000: 32_000, 512_000: 128_000, 1_000_000: 256_000}
LARGEST_TURN = 0.15
PLAIN_RATIO = 0.8
_SUMMARY_ANSWER = {"0.2.1": 65_536, "0.1.5": 8_192}
_SUMMARY_INSTRUCTION = 378
USAGES = {
    "exact": int,
    "missing": None,
    "zero": lambda _: 0,
    "negative": lambda _: -1,
    "fractional": lambda tokens: tokens + 0.5,
}
MODEL, OTHER_MODEL = "deepseek-flash", "deepseek-other"
_FILE_TOKENS = 6_000  # Well within what one call of `read` returns.


class Scenario(NamedTuple):
    line: str
    language: str
    window: int
    auto: bool
    steady: bool
    usage: str = "exact"  # What the provider reports.
    first_window: int | None = None  # The session starts on another model, and switches.
    switch_at: float = 0  # As a share of the smaller model's limit.

    def __str__(self):
        settings = "auto" if self.auto else "manual", "steady" if self.steady else "bursty"
        return "-".join(filter(None, map(str, [*self[:3], *settings, self.variant])))

    @property
    def variant(self):
        if self.first_window:
            return f"from-{self.first_window}-at-{self.switch_at:.0%}"
        return "" if self.usage == "exact" else f"{self.usage}-usage"

    @property
    def wall(self):
        return self.window - RESERVED[self.window]

    @property
    def summary_wall(self):
        return self.window - _SUMMARY_ANSWER[self.line] - _SUMMARY_INSTRUCTION

    @property
    def automatic_point(self):
        headroom = self.wall - 65_536 if self.line == "0.2.1" else self.window
        return min(int(0.8 * self.window), headroom) if self.auto else float("inf")

    @property
    def limit(self):
        return min(self.wall, self.summary_wall, self.automatic_point)


SCENARIOS = [
    Scenario(line, language, window, auto, steady=(i + j + auto) % 2 == 0)
    for line, (i, language), (j, window), auto in product(
        LINES, enumerate(WRITERS), enumerate(RESERVED), (True, False)
    )
]
SCENARIOS += [
    Scenario(line, language, 200_000, auto=(i + j) % 2 == 0, steady=j % 2 == 0, usage=usage)
    for line, (i, usage), (j, language) in product(LINES, enumerate(USAGES), enumerate(WRITERS))
    # 0.2.1 fails a request whose usage is negative or fractional.
    if usage in ("missing", "zero") or (usage != "exact" and line == "0.1.5")
]
_SWITCHES = [(512_000, 128_000, 0.5), (512_000, 200_000, 1.3), (128_000, 200_000, 0.85)]
SCENARIOS += [
    Scenario(line, language, to, (i + j) % 2 == 0, j != 1, first_window=first, switch_at=share)
    for line, (i, (first, to, share)), (j, language) in product(
        LINES, enumerate(_SWITCHES), enumerate(WRITERS)
    )
]


class Idle(NamedTuple):
    """The state after a turn. Only `advice` comes from the guard."""

    advice: guard.Answer
    share: float  # Of the real limit: the highest of the three, each on its own gauge.
    ring: float  # The share that DSH's ring shows.
    ring_error: int  # Of the guard's `displayPercent`.
    stop: str | None  # What the turn ran into.


@dataclass
class Outcome:
    scenario: Scenario
    obeyed: list[Idle]
    compacted: bool
    after: guard.Answer
    ignored: list[Idle]  # Its last turn is the one that was stopped.
    count_error: int  # The most that `usedTokens` was off, against the next real prompt.
    largest_turn: float

    @property
    def in_time(self):
        advised = any(idle.advice.compact for idle in self.ignored[:-1])
        return advised and not any(idle.stop for idle in self.obeyed)

    @property
    def earliest(self):
        return min(idle.share for idle in (*self.obeyed, *self.ignored) if idle.advice.compact)

    @property
    def turns_error(self):
        """The most that `turnsLeft` was off, over every idle turn before the stop."""
        before = reversed(self.ignored[:-1])
        return max(abs(idle.advice.turns_left - left) for left, idle in enumerate(before))

    @property
    def ring_error(self):
        return max(idle.ring_error for idle in (*self.obeyed, *self.ignored))

    @property
    def plain_in_time(self):
        return any(idle.ring >= PLAIN_RATIO for idle in self.ignored[:-1])

    @property
    def passed(self):
        timely = self.in_time and self.earliest >= 0.7
        foreseen = not self.scenario.steady or self.turns_error <= 1
        helped = self.obeyed[-1].advice.compaction_helps and self.compacted
        return timely and foreseen and helped and not self.after.compact and not self.ring_error


def quick_count(body):
    """The rig's count, at a fraction of its cost: each text between markers is counted once."""
    pieces = render_pieces(body)
    return len(pieces) - 1 + sum(map(_count_piece, pieces))


_count_piece = lru_cache(maxsize=1_024)(count)


def configure(home, *, window, reserved, other_window=None, **compaction):
    """Set the limits for every profile, in a file that the host and the guard both read."""
    models = [{"id": MODEL, "contextWindow": window}]
    if other_window:
        limits = {"contextWindow": other_window, "maxTokens": RESERVED[other_window]}
        models.append({"id": OTHER_MODEL, **limits})
    rows = [
        {"id": "llm-deepseek", "config": {"maxTokens": reserved, "models": models}},
        {"id": "compaction-basic", "config": compaction},
    ]
    (home / ".dsh").mkdir(parents=True, exist_ok=True)
    (home / ".dsh" / "cordis.patch.yml").write_text(json.dumps(rows), encoding="utf-8")


def ask_guard(state, **more):
    """Hand the engine what the host has just reported, as the plugin does."""
    return guard.run(msgspec.convert({**state["params"], **more}, guard.Params))


def converse(scenario, project, home):
    window, first = scenario.window, scenario.first_window
    configure(
        home, window=window, reserved=RESERVED[window], other_window=first, auto=scenario.auto
    )
    user = _User(scenario, project)
    with (
        recorder(user.reply, window=window) as mock,
        agent(dsh_command(scenario.line), project, home, mock) as host,
    ):
        mock.count, mock.report = quick_count, USAGES[scenario.usage]
        mock.windows[OTHER_MODEL] = first
        obeyed = user.switch_models(host, mock) if first else [user.take_turn(host, mock)]
        while not (obeyed[-1].advice.compact or obeyed[-1].stop):
            obeyed.append(user.take_turn(host, mock))
        compacted, after = user.compact(host)
        ignored = [user.take_turn(host, mock)]
        while not ignored[-1].stop:
            ignored.append(user.take_turn(host, mock))
    return Outcome(scenario, obeyed, compacted, after, ignored, user.count_error, user.largest)


class _User:
    """Each turn is a pasted text, files that the model reads, and the model's answer."""

    def __init__(self, scenario, project):
        self.scenario, self.project = scenario, project
        self.random = Random(str(scenario))
        self.limit = scenario.limit
        self.pace = self.random.choice([0.04, 0.07, 0.11, LARGEST_TURN])
        self.replies, self.files = [], 0
        self.size = self.promised = None
        self.count_error = self.largest = 0

    def reply(self, body):
        if body["max_tokens"] == _SUMMARY_ANSWER[self.scenario.line]:
            return Reply(filler("English", 400, Random(0)))
        return self.replies.pop(0)

    def switch_models(self, host, mock):
        """Talk to the other model, then pick the scenario's own. The last state is the pick's."""
        final = self.scenario
        self.scenario = final._replace(window=final.first_window)
        self.limit = min(final.limit, self.scenario.limit)
        ask_guard(host.pick(OTHER_MODEL))
        states = [self.take_turn(host, mock)]
        while self.size < final.switch_at * self.limit and not states[-1].advice.compact:
            states.append(self.take_turn(host, mock))
        self.scenario = final  # The turns keep their size.
        state = host.pick(MODEL)
        return [*states, self._idle(state, ask_guard(state), stop=None)]

    def take_turn(self, host, mock):
        scenario = self.scenario
        mock.exchanges.clear()
        pasted, answer = self._write_turn()
        state = host.say(pasted)
        advice = ask_guard(state)
        stop = None
        if any(exchange.status != 200 for exchange in mock.exchanges):
            stop = "rejection"
        elif any(event["type"].startswith("compaction/") for event in state["params"]["events"]):
            stop = "forced compaction"

        last_prompt = mock.exchanges[-1].prompt_tokens
        size = last_prompt + count(answer) + 4
        if not stop:
            if self.promised:
                before_paste = mock.exchanges[0].prompt_tokens - count(pasted) - 1
                self.count_error = max(self.count_error, abs(self.promised - before_paste))
                self.largest = max(self.largest, (size - self.size) / self.limit)
            if last_prompt > scenario.summary_wall:
                assert not self.compact(host)[0], "the summary wall lies further on"
                stop = "/compact refused"
        self.size, self.promised = size, advice.used_tokens
        return self._idle(state, advice, stop)

    def _idle(self, state, advice, stop):
        scenario, ring = self.scenario, state["ring"] or {}
        walls = self.size / min(scenario.wall, scenario.summary_wall)
        share = max(walls, state["meter"] / scenario.automatic_point)
        shown = ring.get("projectedTokens", 0) / ring.get("contextWindow", 1)
        error = 0
        if scenario.usage == "exact":
            error = abs(advice.display_percent - min(int(shown * 100 + 0.5), 100))
        return Idle(advice, share, shown, error, stop)

    def compact(self, host):
        state = host.command("/compact")
        self.promised = None  # What the host resends joins the next paste, which shifts a token.
        return "sourceEventSeq" in state["outcome"], ask_guard(state)

    def _write_turn(self):
        random, language = self.random, self.scenario.language
        share, weights = self.pace, [4, 3, 3]
        if not self.scenario.steady:
            share = random.choice([0.01, 0.02, random.uniform(0.03, LARGEST_TURN), LARGEST_TURN])
            weights = random.choice([[8, 1, 1], [1, 8, 1], [1, 1, 8], weights])
        pasted, read, answer = (int(self.limit * share * weight / 10) for weight in weights)
        calls = []
        for start in range(0, read, _FILE_TOKENS):
            self.files += 1
            path = self.project / f"notes-{self.files}.txt"
            tokens = min(read - start, _FILE_TOKENS) - 120  # The call, and the result's wrapper.
            path.write_text(filler(language, tokens, random, per_line=3), encoding="utf-8")
            calls.append(("read", {"file_path": path.name}))
        text = filler(language, answer, random)
        self.replies = [Reply("", calls), Reply(text)]
        return filler(language, pasted, random), text
