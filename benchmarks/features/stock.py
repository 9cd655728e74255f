"""Reading DSH's configuration, and pricing MCP tools from a file, a probe and a request."""

import json
import random
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measure import COMMAND, Row, race, run_once, timings
from context_doctor.core.tree import Disk
from context_doctor.hosts.dsh.config import load_profile
from context_doctor.hosts.dsh.observed import Observed
from context_doctor.hosts.dsh.tools import observe_tools
from context_doctor.hosts.dsh.tools.wire import wire_schema
from context_doctor.hosts.interface import Setup
from tests.rig import mcp_server

SIZES = (150, 1500)


def run(scratch: Path) -> Iterator[Row]:
    (project := scratch / "project").mkdir(parents=True, exist_ok=True)
    homes = {name: scratch / f"home-{name}" for name in ("stock", "plain", "script", "1", "8")}
    _patch(homes["stock"], "[]")
    _patch(homes["plain"], "- {id: tool-todo, disabled: true}")
    _patch(homes["script"], "- {id: tool-todo, disabled: !!js process.env.NO_TODO}")
    files = [scratch / f"tools{size}.json" for size in SIZES]
    for size, file in zip(SIZES, files, strict=True):
        file.write_text(json.dumps({"tools": _tools(size)}))

    cases = {
        "a patch": ([], "plain"),
        "a patch that holds !!js": ([], "script"),
        **{
            f"--tools, {n:,} tools": (["--tools", f], "stock")
            for n, f in zip(SIZES, files, strict=True)
        },
    }
    contenders = [([], "stock"), *cases.values()]
    stock, *others = race(
        *(partial(run_once, [COMMAND, *words], project, homes[home]) for words, home in contenders)
    )
    for what, other in zip(cases, others, strict=True):
        yield Row(f"cold audit with {what}", f"{other.seconds / stock.seconds:.2f}x a stock one")

    slow = "import os, sys, time; time.sleep(1); os.execv(sys.argv[1], sys.argv[1:])"
    args = ["-IS", "-c", slow, *mcp_server.command(files[0], page_size=50)]
    for servers in (1, 8):
        config = {"transport": "stdio", "command": sys.executable, "args": args}
        rows = [
            {"name": "@deepseek-ai/dsh-mcp-client", "config": {**config, "serverName": f"s{n}"}}
            for n in range(servers)
        ]
        _patch(homes[str(servers)], json.dumps([{"insert": rows}]))
    probes = (partial(run_once, [COMMAND, "--probe-mcp"], project, homes[n]) for n in "18")
    one, eight = race(*probes, rounds=3)
    yield Row(
        "--probe-mcp, 8 servers that take 1 s to start", f"{eight.seconds / one.seconds:.2f}x one"
    )

    profile = load_profile(Setup(Disk(), {"HOME": str(homes["stock"])}))
    for size in SIZES:
        sent = tuple(wire_schema(f"s{n % 5}", tool) for n, tool in enumerate(_tools(size)))
        observed = Observed("live", "0.2.1", str(project), profile.model, ("Hi.",), sent, ())
        median = timings(partial(observe_tools, profile, observed), 21)[10]
        yield Row(f"pricing {size:,} tools as sent, warm", f"{median * 1000:.1f} ms")


def _patch(home: Path, text: str) -> None:
    (home / ".dsh").mkdir(parents=True, exist_ok=True)
    (home / ".dsh" / "cordis.patch.yml").write_text(text)


def _tools(size: int) -> list[dict[str, Any]]:
    """About 200 tokens each, as real servers' tools are."""
    pick = random.Random(size)
    words = ["list", "the", "pages", "of", "a", "project", "by", "date", "and", "owner", "filter"]

    def text(length: int) -> str:
        return " ".join(pick.choices(words, k=length))

    def schema() -> dict[str, Any]:
        fields = {f"field_{n}": {"type": "string", "description": text(12)} for n in range(5)}
        return {"type": "object", "properties": fields}

    return [
        {"name": f"tool_{n}", "description": text(40), "inputSchema": schema()} for n in range(size)
    ]
