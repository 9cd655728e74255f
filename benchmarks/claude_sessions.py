"""Check the reading of Claude Code's logs on many conversations.

python -m benchmarks.claude_sessions history   # 20 seeded scripts against the provider's record
python -m benchmarks.claude_sessions guard     # 20 conversations that grow until they compact
python -m benchmarks.claude_sessions switches  # each suggested setting, applied on its own
python -m benchmarks.claude_sessions HOME...   # homes with public transcripts, against ccusage
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterator
from pathlib import Path

from benchmarks.measure import COMMAND, ccusage, environment
from tests.claude_logs import switches
from tests.claude_logs.stories import fill, recorded, reported
from tests.rig.client_scripts import seeded, tour
from tests.rig.client_sessions import Stage

SEEDS = range(20)


def stages() -> Generator[tuple[int, Stage], None, None]:
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as scratch:
            yield seed, Stage("claude", Path(scratch).resolve())


def check_history() -> Iterator[bool]:
    for seed, stage in stages():
        runs = seeded(stage.furnish(), seed)
        truth, ours = recorded(stage.play(*runs), runs), reported(stage)
        print(seed, f"equal: {truth[:4]}" if ours == truth else f"{ours} != {truth}", flush=True)
        yield ours == truth


def check_guard() -> Iterator[bool]:
    for seed, stage in stages():
        filling = fill(stage, seed)
        share = (filling.first_advice or 0) / filling.point
        print(seed, filling, f"spoke at {share:.0%}", flush=True)
        yield 0.7 <= share < 1 and filling.last_size < filling.point <= filling.compacted_at


def check_switches() -> Iterator[bool]:
    _, stage = next(scratch := stages())
    stage.furnish().play(*tour(stage))
    for suggestion in switches.suggestions(stage):
        before, size = switches.offered(stage)
        switches.apply(stage, suggestion)
        after, smaller = switches.offered(stage)
        print(*suggestion.names, f"promised {suggestion.saves_tokens}, saved {size - smaller}")
        yield set(suggestion.names) <= before - after
    scratch.close()


def compare(home: Path) -> bool:
    def output(*argv: str) -> dict[str, dict[str, int]]:
        return json.loads(subprocess.check_output(argv, env=environment(home)))

    ours = output(COMMAND, "history", "--all", "--host", "claude", "--format", "json")["billed"]
    peer = output(*ccusage(), "--json")["totals"]
    mine = ours["cacheHitTokens"], ours["cacheMissTokens"]
    theirs = peer["cacheReadTokens"], peer["inputTokens"] + peer["cacheCreationTokens"]
    print(f"{home}: cache hits and misses are {mine}; by ccusage {theirs}")
    return mine == theirs


if __name__ == "__main__":
    check = {"history": check_history, "guard": check_guard, "switches": check_switches}.get(
        sys.argv[1]
    )
    results = list(check() if check else (compare(Path(home).resolve()) for home in sys.argv[1:]))
    print(f"{sum(results)} of {len(results)} agree")
    sys.exit(not all(results))
