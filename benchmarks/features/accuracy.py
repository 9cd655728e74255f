"""Each tool's figure for instructions and skills, against what the real DSH sent."""

import json
import subprocess
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.measure import COMMAND, Row, environment, peer
from tests.rig.installed import CORPUS, unpack

TOOLS: dict[str, tuple[str, Callable[[Any], int]]] = {
    "context-doctor": (
        "--format json",
        lambda report: report["total"]["tokens"] - report["total"]["stockTokens"],
    ),
    "contextlint": ("audit . --format json", lambda report: report["totals"]["always_on_tokens"]),
    "claude-audit": ("audit . --json", lambda report: report["eager_load_total_tokens"]),
    "skillbudget": ("scan . --json", lambda report: report["always_on_total"]),
}


def run(scratch: Path) -> Iterator[Row]:
    cases = json.loads((CORPUS / "expected.json").read_text("utf-8"))["cases"]
    project = cache(partial(unpack, destination=scratch))
    (home := scratch / "home").mkdir()
    for name, (words, total) in TOOLS.items():
        ours = name == "context-doctor"
        argv = [COMMAND if ours else peer(name), *words.split()]
        errors = []
        for case in cases:
            cwd = project(case["repo"]) / case["cwd"]
            done = subprocess.run(argv, cwd=cwd, env=environment(home), capture_output=True)
            truth = case["instructions"]["tokens"] + case["skills"]["tokens"]
            errors.append(abs(total(json.loads(done.stdout)) - truth) / max(truth, 1))
        what = f"{name}: error over {len(cases)} directories"
        measured = f"median {median(errors):.0%}, worst {max(errors):.0%}"
        yield Row(what, measured, "0", not any(errors)) if ours else Row(what, measured)
