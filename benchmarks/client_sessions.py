"""Check the reading of a client's logs on many conversations.

    python -m benchmarks.client_sessions claude|codex CHECK

history   20 seeded scripts against the provider's record
guard     20 conversations that grow until they compact
switches  each suggested setting, applied on its own
HOME...   homes with public transcripts, against ccusage
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterator
from importlib import import_module
from pathlib import Path

from benchmarks.measure import COMMAND, ccusage, environment
from tests.rig.client_reports import reported, suggestions
from tests.rig.client_scripts import seeded, tour
from tests.rig.client_sessions import Stage

SEEDS = range(20)


def stages(client: str) -> Generator[tuple[int, Stage], None, None]:
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as scratch:
            yield seed, Stage(client, Path(scratch).resolve())


def check_history(client: str) -> Iterator[bool]:
    stories = import_module(f"tests.{client}_logs.stories")
    for seed, stage in stages(client):
        runs = seeded(stage.furnish(), seed)
        truth, ours = stories.recorded(stage.play(*runs), runs), reported(stage)
        print(seed, f"equal: {truth[:4]}" if ours == truth else f"{ours} != {truth}", flush=True)
        yield ours == truth


def check_guard(client: str) -> Iterator[bool]:
    stories = import_module(f"tests.{client}_logs.stories")
    for seed, stage in stages(client):
        filling = stories.fill(stage, seed)
        share = (filling.first_advice or 0) / filling.point
        print(seed, filling, f"spoke at {share:.0%}", flush=True)
        yield 0.7 <= share < 1 and filling.last_size < filling.point <= filling.compacted_at


def check_switches(client: str) -> Iterator[bool]:
    switches = import_module(f"tests.{client}_logs.switches")
    _, stage = next(scratch := stages(client))
    stage.furnish().play(*tour(stage))
    for suggestion in suggestions(stage):
        before, size = switches.offered(stage)
        switches.apply(stage, suggestion)
        after, smaller = switches.offered(stage)
        print(*suggestion.names, f"promised {suggestion.saves_tokens}, saved {size - smaller}")
        yield set(suggestion.names) <= before - after
    scratch.close()


def compare(client: str, home: Path) -> bool:
    def output(*argv: str) -> dict[str, dict[str, int]]:
        return json.loads(subprocess.check_output(argv, env=environment(home)))

    ours = output(COMMAND, "history", "--all", "--host", client, "--format", "json")["billed"]
    peer = output(*ccusage(client), "--json")["totals"]
    mine = ours["cacheHitTokens"], ours["cacheMissTokens"]
    theirs = peer["cacheReadTokens"], peer["inputTokens"] + peer["cacheCreationTokens"]
    print(f"{home}: cache hits and misses are {mine}; by ccusage {theirs}")
    return mine == theirs


if __name__ == "__main__":
    client, *words = sys.argv[1:]
    checks = {"history": check_history, "guard": check_guard, "switches": check_switches}
    compared = (compare(client, Path(home).resolve()) for home in words)
    results = list(checks[words[0]](client) if words[0] in checks else compared)
    print(f"{sum(results)} of {len(results)} agree")
    sys.exit(not all(results))
