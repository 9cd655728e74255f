"""Many route calls to the real web host while a conversation runs: none lost, memory flat."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.measure import Row
from tests.rig.dsh_oracle import find_dsh
from tests.rig.dsh_web import WebHost, open_page, send, session_id, web_host
from tests.rig.plugin import engines_of, install_into, mcp_tool, skill

CALLS, AT_ONCE, SECONDS = 10_000, 20, 600
SAMPLE_EVERY = 100
FLAT = 1.1
# Of every twenty calls: the query, and a key of its answer. The guard has no cache.
MIX = [
    *[("audit?", "total")] * 14,
    *[("audit?refresh=1&", "total")] * 2,
    *[("guard?", "usedTokens")] * 3,
    ("history?", "items"),
]


class Load:
    def __init__(self, host: WebHost, cookie: str, session: str) -> None:
        self._host, self._cookie, self._session = host, cookie, session
        self._open = build_opener(ProxyHandler({})).open
        self._deadline = time.monotonic() + SECONDS
        self.megabytes: dict[int, tuple[float, float]] = {}  # The host's and the engines', by call.
        self.engines: set[int] = set()

    def call(self, number: int) -> str:
        if time.monotonic() > self._deadline:
            return "not sent in time"
        if number % SAMPLE_EVERY == 0:
            self.engines.update(engines := engines_of(self._host.pid))
            self.megabytes[number] = _resident(self._host.pid), sum(map(_resident, engines))
        query, key = MIX[number % len(MIX)]
        url = f"{self._host.origin}/api/context-doctor/{query}sessionId={self._session}"
        try:
            with self._open(Request(url, headers={"Cookie": self._cookie}), timeout=60) as reply:
                return "answered" if key in json.load(reply) else "answered wrongly"
        except (OSError, HTTPException, ValueError) as error:
            return f"failed ({error})"

    def quarters(self, which: int) -> list[float]:
        """The median of each quarter of the calls: garbage collection makes single samples jump."""
        samples = [pair[which] for _, pair in sorted(self.megabytes.items())]
        size = max(len(samples) // 4, 1)
        return [median(samples[n * size : (n + 1) * size] or samples) for n in range(4)]


def run(scratch: Path) -> Iterator[Row]:
    root, home = _furnish(scratch)
    with web_host(root, home=home) as host, open_page(host) as page:
        send(page, "hi", timeout=120)
        cookie = "; ".join(f"{c['name']}={c['value']}" for c in page.context.cookies())
        load, turns = Load(host, cookie, session_id(page)), 0
        with ThreadPoolExecutor(AT_ONCE) as pool:
            calls = [pool.submit(load.call, number) for number in range(CALLS)]
            while not calls[-1].done():  # A turn that does not end raises.
                send(page, f"Message {(turns := turns + 1)}.", timeout=120)
                time.sleep(2)
        outcomes = Counter(call.result() for call in calls)
    yield Row(
        f"{CALLS:,} route calls, {AT_ONCE} at a time, during {turns} turns of a conversation",
        ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items()),
        "none lost",
        outcomes["answered"] == CALLS,
    )
    started = len(load.engines)
    yield Row("engine processes started", str(started), "2: none restarted", started == 2)
    for which, name in enumerate(("host", "engines")):
        quarters = load.quarters(which)
        yield Row(
            f"memory of the {name}, by quarter of the calls",
            ", ".join(f"{size:.0f}" for size in quarters) + " MB",
            f"last at most {FLAT}x the second",
            quarters[3] <= FLAT * quarters[1],
        )


def _furnish(scratch: Path) -> tuple[Path, Path]:
    root, home = scratch / "project", scratch / "home"
    for n in range(30):
        file = root / ".dsh" / "skills" / f"skill-{n}" / "SKILL.md"
        file.parent.mkdir(parents=True)
        file.write_text(skill(f"skill-{n}", f"How to carry out job number {n}."), "utf-8")
    (root / "AGENTS.md").write_text("Run the tests before each commit.\n", "utf-8")
    tools = [mcp_tool(f"tool_{n}", f"Does job {n}.", "path", "limit") for n in range(20)]
    install_into(home, find_dsh(), "web", mcp_tools={"jobs": tools})
    return root, home


def _resident(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024
