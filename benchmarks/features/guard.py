"""The guard: an update in the engine, and the command on a log, at 70k and 700k tokens."""

import io
import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.measure import COMMAND, FLOOR, Row, race, run_once
from context_doctor import __version__
from context_doctor.engine.server import serve
from tests.guard.events import Session
from tests.guard.filler import WRITERS, filler

SIZES = (70_000, 700_000)
TURN_TOKENS = 3_500
UPDATES = 200
NOISE = 1.1  # Medians of the same work differ by less.


class Conversation:
    """Turns of a question, three files read and an answer, in English, Chinese and JSON."""

    def __init__(self, tokens: int, *, panel_open: bool = False) -> None:
        self.session, self.random, self.billed, self.sent = Session(), Random(tokens), 8_000, 0
        self.name, self.panel_open = str(tokens), panel_open
        while self.billed < tokens:
            self.take_turn()

    def take_turn(self) -> None:
        session, random = self.session, self.random
        session.add("turn/start")
        session.user(filler("Chinese", 100, random))
        for language in WRITERS:
            session.reply("", self.billed, [("read", {"file_path": "src/notes.txt"})])
            session.result(filler(language, 900, random))
        self.billed += TURN_TOKENS
        session.reply(filler("Chinese", 600, random), self.billed)
        session.add("turn/end")

    def update(self) -> float:
        """Seconds from the request's bytes to the answer's, for the events not yet sent."""
        events = self.session.events[self.sent :]
        params = {"sessionId": self.name, "fromSeq": self.sent, "events": events, "compaction": {}}
        params["conversation"] = self.panel_open
        request = {"id": 1, "version": __version__, "method": "guard", "params": params}
        requests, replies = (
            io.BytesIO(json.dumps(request, ensure_ascii=False).encode()),
            io.BytesIO(),
        )
        start = time.perf_counter()
        serve(requests, replies)
        seconds = time.perf_counter() - start
        self.sent = json.loads(replies.getvalue())["result"]["nextSeq"]
        return seconds

    def update_after_a_turn(self) -> float:
        self.take_turn()
        return self.update()


def updates_in_the_engine(who: str, *, panel_open: bool) -> Iterator[Row]:
    first, updates = [[], []], [[], []]
    for _ in range(UPDATES // 10):  # Begun afresh, so that the history stays near its size.
        conversations = [Conversation(tokens, panel_open=panel_open) for tokens in SIZES]
        for times, conversation in zip(first, conversations, strict=True):
            times.append(conversation.update())
        for _ in range(10):
            for times, conversation in zip(updates, conversations, strict=True):
                times.append(conversation.update_after_a_turn())
    small, large = (median(times) * 1_000 for times in updates)
    turn = f"{who}, after a turn of {TURN_TOKENS:,} tokens"
    yield Row(f"{turn}, at 70k", f"{small:.2f} ms", "at most 5 ms", small <= 5)
    yield Row(f"{turn}, at 700k", f"{large:.2f} ms", "at most 5 ms", large <= 5)
    ratio = large / small
    yield Row(
        f"{who}, 700k against 70k", f"{ratio:.2f}x", "no longer (10% for noise)", ratio <= NOISE
    )
    small, large = (median(times) * 1_000 for times in first)
    yield Row(f"{who}, taking in a whole session of 70k; 700k", f"{small:.0f} ms; {large:.0f} ms")


def run(scratch: Path) -> Iterator[Row]:
    Conversation(10_000).update()  # Starts the tokenizer.
    yield from updates_in_the_engine("engine", panel_open=False)
    yield from updates_in_the_engine("engine with the panel open", panel_open=True)
    commands = [[sys.executable, "-c", FLOOR.format("deepseek_v3")]]
    for tokens in SIZES:
        (folder := scratch / str(tokens)).mkdir()
        commands.append([COMMAND, "guard", "--session", Conversation(tokens).session.save(folder)])
    runs = race(*(lambda argv=argv: run_once(argv, scratch, scratch) for argv in commands))
    for tokens, (seconds, megabytes) in zip(SIZES, runs[1:], strict=True):
        measured = f"{seconds * 1_000:.0f} ms, {megabytes:.0f} MB"
        ratio = f"{seconds / runs[0].seconds:.1f}x the tokenizer's start"
        yield Row(f"cold command on a log of {tokens // 1_000}k", f"{measured}; {ratio}")
