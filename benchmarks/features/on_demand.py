"""Tools on demand on the real DSH 0.2.1: what one click leaves, and the listener's time."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.measure import Row
from tests.on_demand.rig import Project, click_the_card, load
from tests.plugin.site import Site, wait_until
from tests.rig.dsh_oracle import find_dsh, record
from tests.rig.dsh_web import new_conversation, open_page, send, web_host
from tests.rig.installed import CORPUS, REPOSITORY

STEPS = 30

Servers = dict[str, list[dict[str, object]]]


def run(scratch: Path) -> Iterator[Row]:
    four = {f.stem: json.loads(f.read_text())["tools"] for f in sorted(CORPUS.glob("mcp/*.json"))}
    cases = {"stock": ({}, 4_000), "four servers": (four, 5_000)}
    cases["1,000 tools"] = _repeated(four, 1_000), 6_000
    for name, (servers, target) in cases.items():
        before, after = _one_click(Project.under(scratch / name), servers)
        measured = f"{before:,} to {after:,}"
        yield Row(f"Resident tokens, {name}", measured, f"at most {target:,}", after <= target)
    for tools in (150, 1_000):
        project = Project.under(scratch / str(tools))
        first, later = _listener_ms(project, _repeated(four, tools))
        target, met = ("under 2 ms", later < 2) if tools == 150 else ("", None)
        yield Row(f"Listeners, {tools:,} MCP tools, median step", f"{later:.2f} ms", target, met)
        yield Row(f"Listeners, {tools:,} MCP tools, first step", f"{first:.2f} ms")


def _repeated(servers: Servers, tools: int) -> Servers:
    """Copies of the servers, with that many tools in all."""
    copies: Servers = {}
    for n in range(tools):
        for name, listing in servers.items():
            if room := tools - sum(map(len, copies.values())):
                copies[f"{name}{n}"] = listing[:room]
    return copies


def _one_click(project: Project, servers: Servers) -> tuple[int, int]:
    project.install(find_dsh(), "web", servers=servers)
    count = sum(map(len, servers.values()))
    with web_host(project.root, home=project.home) as host, open_page(host) as page:
        site = Site(host, page, project)
        wait_until(
            lambda: site.report(refresh=1)["injected"]["tools"]["mcp"]["totalTools"] == count
        )
        send(page, "hi")
        before, promised = site.sent(), click_the_card(site)
        new_conversation(page)
        send(page, "hi")
        if not before - promised == site.sent() == project.predict("web").tokens:
            raise RuntimeError("the card, the audit and the request disagree")
        return before, site.sent()


def _listener_ms(project: Project, servers: Servers) -> tuple[float, float]:
    """The host's own listeners are included. Each step loads one more tool."""
    project.install(find_dsh(), on_demand=["mcp__*"], servers=servers)
    times = project.home / "times"
    probe = (REPOSITORY / "tests" / "rig" / "assembly_probe.mjs").as_uri()
    row = {"insert": [{"id": "rig-assembly", "name": probe, "config": {"file": str(times)}}]}
    names = [f"mcp__{name}__{tool['name']}" for name, tools in servers.items() for tool in tools]
    record(project.root, home=project.home, patch=[row], replies=[*map(load, names[:STEPS])])
    first, *later = map(float, times.read_text().split())
    return first, median(later)
