"""The plugin in the real web host: its engine, route, tool and panel, and the bundle's size."""

import json
import os
import random
import shlex
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from benchmarks.measure import Row
from context_doctor.hosts.dsh.plugin import INTERPRETER_FILE, bundle_directory
from tests.rig.dsh_oracle import find_dsh, read_log
from tests.rig.dsh_web import open_page, send, session_id, web_host
from tests.rig.plugin import RING, install_into, mcp_tool, running_engine, skill
from tests.rig.provider import Reply

SKILLS, TOOLS, STOCK_TOOLS = 200, 150, 35
CALLS = 3
TIME_ROUTE = """async (url) => {
  const laps = []
  for (let n = 0; n < 11; n++) {
    const start = performance.now()
    await (await fetch(url)).json()
    laps.push(performance.now() - start)
  }
  return laps.sort((a, b) => a - b)[5]
}"""
TIME_PAINT = """async (ring) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))
  const start = performance.now()
  ring.click()
  do await painted(); while (!document.querySelector('.cdr-parts'))
  return performance.now() - start
}"""


def run(scratch: Path) -> Iterator[Row]:
    size = Path(bundle_directory(), "client.js").stat().st_size
    yield Row("browser bundle", f"{size / 1000:.1f} kB", "under 60 kB", size < 60_000)
    folders = {scale: scratch / f"x{scale}" for scale in (1, 10)}
    small, large = (_in_host(folder, scale) for scale, folder in folders.items())
    (start, one), (large_start, ten) = _engines(folders)
    what = f"engine: warm uncached audit of {SKILLS} skills and {TOOLS} tools, p95"
    yield Row(what, _ms(one), "at most 30 ms", one <= 30)
    yield Row("the same at ten times that", _ms(ten), "at most 11x", ten <= 11 * one)
    yield _pair("engine: start and first audit", start, large_start)
    for what in small:
        yield _pair(what, small[what], large[what])


def _in_host(folder: Path, scale: int) -> dict[str, float]:
    """Milliseconds, by what was timed."""
    root, home, tapped = folder / "project", folder / "home", folder / "requests"
    _tap(_install(root, home, scale), tapped)
    replies = [Reply(), *[Reply("", [("context_audit", {})])] * CALLS]
    with web_host(root, home=home, replies=replies) as host, open_page(host) as page:
        host.mock.window = None
        route = f"api/context-doctor/audit?sessionId={session_id(page)}"
        usage = route.replace("/audit?", "/usage?")
        send(page, "hi", timeout=300)
        send(page, "Audit the context.", timeout=300)
        page.locator(f"{RING} .cdr-arc").wait_for(timeout=300_000)
        times = {
            "route, uncached, median": page.evaluate(TIME_ROUTE, f"{route}&refresh=1"),
            "route, cached, median": page.evaluate(TIME_ROUTE, route),
            "usage route, uncached, median": page.evaluate(TIME_ROUTE, f"{usage}&refresh=1"),
            "panel: click to first paint": page.locator(RING).evaluate(TIME_PAINT),
        }
    return {"tool: call to result, median": _tool_milliseconds(home), **times}


def _engines(folders: dict[int, Path]) -> list[tuple[float, float]]:
    """The first and the p95 milliseconds for the very line that the plugin sent.

    The engines take turns, so that noise falls on both alike.
    """
    with ExitStack() as stack:
        audits = [_replay(stack, folder) for folder in folders.values()]
        laps = [[_timed(audit) for audit in audits] for _ in range(101)]
        for scale, audit in zip(folders, audits, strict=True):
            if "result" not in (reply := json.loads(audit())):
                raise RuntimeError(f"the engine answered {reply}")
            injected = reply["result"]["report"]["injected"]
            counts = injected["skills"]["catalogCount"], injected["tools"]["visibleCount"]
            if counts != (SKILLS * scale, TOOLS * scale):
                raise RuntimeError(f"the host sent {counts[0]} skills and {counts[1]} tools")
    return [(first, sorted(warm)[94]) for first, *warm in zip(*laps, strict=True)]


def _replay(stack: ExitStack, folder: Path) -> Callable[[], bytes]:
    # The host may have stopped in the middle of its last line.
    whole = (file.read_bytes().split(b"\n")[:-1] for file in folder.glob("requests.*"))
    sent = (line for lines in whole for line in lines)
    line = [line for line in sent if b'"method":"audit"' in line][-1]
    env = {"HOME": str(folder / "home"), "PATH": os.environ["PATH"]}
    # Started on the first call, so that the first lap includes the start.
    engine = cache(lambda: stack.enter_context(running_engine(env=env)))
    return lambda: engine()(line)


def _timed(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return (time.perf_counter() - start) * 1000


def _install(root: Path, home: Path, scale: int) -> Path:
    dice = random.Random(scale)
    words = ["".join(dice.choices("etaoinshrdlucm", k=dice.randint(2, 7))) for _ in range(3_000)]

    def prose(length: int) -> str:
        return " ".join(dice.choices(words, k=length)).capitalize() + "."

    for n in range(SKILLS * scale):
        file = root / ".dsh" / "skills" / f"skill-{n}" / "SKILL.md"
        file.parent.mkdir(parents=True)
        file.write_text(skill(f"skill-{n}", prose(35)) + prose(300), "utf-8")
    (root / "AGENTS.md").write_text("\n\n".join(prose(25) for _ in range(40 * scale)), "utf-8")
    tools = [
        mcp_tool(f"tool_{n}", prose(30), *dice.sample(words, 5))
        for n in range(TOOLS * scale - STOCK_TOOLS)
    ]
    servers = {f"server{n}": tools[n::5] for n in range(5)}
    return install_into(home, find_dsh(), "web", mcp_tools=servers)


def _tap(package: Path, copy: Path) -> None:
    """Have the plugin start its engine behind `tee`. Each engine has a file to itself."""
    script = copy.with_name("python")
    tee, python = shlex.quote(str(copy)), shlex.quote(sys.executable)
    script.write_text(f'#!/bin/bash\nexec {python} "$@" < <(tee {tee}.$$)\n')
    script.chmod(0o755)
    (package / INTERPRETER_FILE).write_text(json.dumps({"python": str(script)}))


def _tool_milliseconds(home: Path) -> float:
    """By the host's own log, which leaves out the time that the mock provider takes."""
    events = [e for log in home.glob(".dsh/sessions/*/*/session*.zstd") for e in read_log(log)]
    calls, results = (
        [event["time"] for event in events if event["type"] == kind]
        for kind in ("tool/call", "tool/result")
    )
    return sorted(end - start for start, end in zip(calls, results, strict=True))[CALLS // 2]


def _ms(milliseconds: float) -> str:
    return f"{milliseconds:.0f} ms"


def _pair(what: str, small: float, large: float) -> Row:
    return Row(what, f"{_ms(small)}; {_ms(large)} at ten times that")
