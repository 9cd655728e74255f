"""What the provider saw of a conversation on the real Claude Code, beside what we report."""

import json
import random
from collections import Counter

from context_doctor import advise_session
from tests.rig.client_provider import Reply
from tests.rig.client_reports import at_home, filling_of, totals_of
from tests.rig.client_scripts import shell
from tests.rig.client_sessions import Run, resume

# Settings, and the size from which Claude Code compacts with them.
LIMITS = [
    ({}, 367_000),
    ({"model": "claude-sonnet-4-6"}, 167_000),
    ({"autoCompactWindow": 500_000}, 467_000),
    ({"modelSettings": {"claude-opus-5-6": {"autoCompactWindow": 200_000}}}, 167_000),
    ({"env": {"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "50"}}, 490_000),
    ({"env": {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "150000"}}, 117_000),
    ({"env": {"CLAUDE_CODE_MAX_OUTPUT_TOKENS": "8000"}}, 379_000),
    ({"env": {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}}, 167_000),
    ({"model": "claude-sonnet-4-5[1m]", "autoCompactWindow": 300_000}, 267_000),
    ({"model": "some-other-model"}, 967_000),
]


def asks_for_summary(request):
    return "Respond with TEXT ONLY" in json.dumps(request["body"]["messages"][-2:])


def recorded(requests, runs):
    uses = Counter(("skill", run.prompt[1:]) for run in runs if run.prompt.startswith("/"))
    for tool, given in ((r["tool"], r["input"]) for r in requests if r["tool"]):
        uses["tool", tool] += 1
        if tool == "Skill":
            uses["skill", given["skill"]] += 1
        elif tool == "Agent":
            uses["agent", given.get("subagent_type", "general-purpose")] += 1
        elif tool.startswith("mcp__"):
            uses["server", tool.split("__")[1]] += 1
    return totals_of(requests, sum(map(asks_for_summary, requests)), uses)


def fill(stage, seed, *, steps=(0.05, 0.19)):
    """Let a conversation grow by random turns until Claude Code compacts it."""
    draw, (settings, room) = random.Random(seed), LIMITS[seed % len(LIMITS)]
    stage.write({"home/.claude/settings.json": settings | {"permissions": {"allow": ["Bash"]}}})
    size, sizes, advised, point = 20_000, [], None, None
    while True:
        # Each turn also passes just below the expected point, so that the point is pinned down.
        step = int(room * draw.uniform(*steps))
        path = [size, size + step] if size + step < room - 500 else [room - 500, room + 500]
        replies = [Reply(**vars(shell(stage, "true")) | {"tokens": path[0]}), Reply(tokens=path[1])]
        if sizes and sizes[-1] > room:
            replies = []
        sent = stage.play(Run("Go on.", resume("claude") if sizes else [], replies))
        if any(map(asks_for_summary, sent)):
            return filling_of(stage, asks_for_summary, advised, point)
        if not replies:
            raise AssertionError(f"no compaction at {sizes[-1]} with {settings}")
        sizes, size = sizes + path, path[1]
        with at_home(stage):
            advice = advise_session(stage.project, host="claude")
        point = advice.auto_compact_tokens
        if advice.compact and size < room:
            advised = advised or size
