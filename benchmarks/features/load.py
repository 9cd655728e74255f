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

from playwright.sync_api import Page

from benchmarks.measure import Row
from tests.rig.dsh_oracle import find_dsh
from tests.rig.dsh_web import WebHost, open_page, send, session_id, web_host
from tests.rig.installed import REPOSITORY
from tests.rig.plugin import engines_of, install_into, mcp_tool, skill

CALLS, AT_ONCE, SECONDS = 10_000, 20, 600
SAMPLE_EVERY = 100
FLAT = 1.1
# Of every twenty calls: the query, and a key of its answer. The guard has no cache.
MIX = [
    *[("context-doctor/audit?", "total")] * 14,
    *[("context-doctor/audit?refresh=1&", "total")] * 2,
    *[("context-doctor/guard?", "usedTokens")] * 3,
    ("context-doctor/history?", "items"),
]

PROBE = [{"insert": [{"id": "heap", "name": (REPOSITORY / "tests/rig/heap_probe.mjs").as_uri()}]}]


class Load:
    def __init__(self, host: WebHost, page: Page, mix: list[tuple[str, str]]) -> None:
        self._host, self._session, self._mix = host, session_id(page), mix
        self._cookie = "; ".join(f"{c['name']}={c['value']}" for c in page.context.cookies())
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
        query, key = self._mix[number % len(self._mix)]
        url = f"{self._host.origin}/api/{query}sessionId={self._session}"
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
    with web_host(root, home=home, patch=PROBE) as host, open_page(host) as page:
        send(page, "hi", timeout=120)
        load = Load(host, page, MIX)
        outcomes, turns = _while_talking(load, page)
        before = _held(host, page)
        outcomes_again, _ = _while_talking(Load(host, page, MIX), page)
        after = _held(host, page)
    yield Row(
        f"{CALLS:,} route calls, {AT_ONCE} at a time, during {turns} turns of a conversation",
        ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items()),
        "none lost",
        outcomes["answered"] == outcomes_again["answered"] == CALLS,
    )
    started = len(load.engines)
    yield Row("engine processes started", str(started), "2: none restarted", started == 2)
    for which, name in enumerate(("host", "engines")):
        quarters = load.quarters(which)
        yield Row(
            f"resident memory of the {name}, by quarter of the calls",
            _sizes(quarters),
            f"last at most {FLAT}x the second",
            quarters[3] <= FLAT * quarters[1],
        )
    what = f"the host's heap after collecting, before and after {CALLS:,} more calls"
    yield Row(what, _sizes([before, after]), f"at most {FLAT}x", after <= FLAT * before)
    with web_host(root, patch=PROBE) as host, open_page(host) as page:
        send(page, "hi", timeout=120)
        _while_talking(control := Load(host, page, [("rig/empty?", "empty")]), page)
    what = "resident memory of a host without the plugin, on a route that does nothing"
    yield Row(what, _sizes(control.quarters(0)))


def _while_talking(load: Load, page: Page) -> tuple[Counter[str], int]:
    """The outcomes of the calls, and the turns that the conversation took meanwhile."""
    turns = 0
    with ThreadPoolExecutor(AT_ONCE) as pool:
        calls = [pool.submit(load.call, number) for number in range(CALLS)]
        while not calls[-1].done():  # A turn that does not end raises.
            send(page, f"Message {(turns := turns + 1)}.", timeout=120)
            time.sleep(2)
    return Counter(call.result() for call in calls), turns


def _held(host: WebHost, page: Page) -> float:
    return page.request.get(f"{host.origin}/api/rig/heap").json()["bytes"] / 2**20


def _sizes(megabytes: list[float]) -> str:
    return ", ".join(f"{size:.0f}" for size in megabytes) + " MB"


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
