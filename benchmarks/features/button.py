"""What the button waits for: the /guard route of the real host, on a short and a long session."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.measure import Row, timings
from tests.guard.filler import filler
from tests.rig.driver import agent
from tests.rig.dsh_web import WebHost, web_host
from tests.rig.guard_page import logged_in
from tests.rig.installed import LINES, dsh_command
from tests.rig.plugin import install_into
from tests.rig.provider import recorder

SIZES = (60_000, 600_000)  # Under the point at which the host compacts by itself.
TURNS = 6


def run(scratch: Path) -> Iterator[Row]:
    dsh, home = dsh_command(LINES[0]), scratch / "home"
    home.mkdir()
    warm_up, *sessions = (_session(dsh, scratch / str(n), home, n) for n in (600, *SIZES))
    install_into(home, dsh, "web")
    with web_host(scratch, home=home, dsh=dsh) as host:
        _time_route(host, *warm_up)  # Starts the engine and loads the host's preset.
        for size, (session, billed) in zip(SIZES, sessions, strict=True):
            first, later = _time_route(host, session, billed)
            yield Row(f"/guard at {size:,} tokens, resuming the session", f"{first * 1000:.0f} ms")
            yield Row(f"/guard at {size:,} tokens, each later call", f"{later * 1000:.1f} ms")


def _session(dsh: Path, project: Path, home: Path, tokens: int) -> tuple[str, int]:
    """A stored session's id, and its last bill."""
    project.mkdir()
    random = Random(tokens)
    with recorder() as mock, agent(dsh, project, home, mock) as host:
        for _ in range(TURNS):
            host.say(filler("JSON", tokens // TURNS, random))
    [folder] = home.glob(f".dsh/sessions/*-{project.name}--/*")
    return folder.name, mock.exchanges[-1].prompt_tokens


def _time_route(host: WebHost, session: str, billed: int) -> tuple[float, float]:
    browser = logged_in(host)

    def ask() -> int | None:
        with browser.open(f"{host.origin}/api/context-doctor/guard?sessionId={session}") as reply:
            return json.load(reply)["usedTokens"]

    start = time.perf_counter()
    used = ask()
    first = time.perf_counter() - start
    if used is None or not billed <= used < billed + 10:
        raise RuntimeError(f"the route counts {used} tokens, but {billed} were billed")
    return first, timings(ask, 51)[25]
