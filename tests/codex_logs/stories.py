"""What the provider saw of a conversation on the real Codex."""

import json
import random
import re
from collections import Counter
from dataclasses import replace

from context_doctor import advise_session
from context_doctor.core.tokens import count
from tests.rig.client_provider import Reply
from tests.rig.client_reports import at_home, filling_of, totals_of
from tests.rig.client_scripts import shell
from tests.rig.client_sessions import Run, resume

FIRST_PROMPT = 15_000
BODY_SCOPE = 'model_auto_compact_token_limit_scope = "body_after_prefix"\n'
# Settings, and the size from which Codex compacts with them. Under BODY_SCOPE, each resumed turn
# adds Codex's estimate of the conversation to that.
LIMITS = [
    ("", 244_800),
    ("model_auto_compact_token_limit = 120000", 120_000),
    ("model_auto_compact_token_limit = 400000", 244_800),
    ("model_context_window = 600000", 540_000),
    ("model_context_window = 2000000", 784_800),
    ('model = "gpt-6.2-sol"', 450_000),
    (BODY_SCOPE, 244_800),
    (f"{BODY_SCOPE}model_auto_compact_token_limit = 150000", 150_000),
    ("model_context_window = 128000", 115_200),
    ('model = "gpt-daybreak-red-latest"', 334_800),
    ("model_context_window = 400000\nmodel_auto_compact_token_limit = 300000", 300_000),
    ("model_post_turn_compact_threshold_percent = 60", 155_040),
]


def o200k(text):
    return count(text, "o200k")


def asks_for_summary(request):
    return "CHECKPOINT COMPACTION" in json.dumps(request["body"]["input"][-1])


def recorded(requests, runs):
    uses = Counter(("skill", run.prompt[1:]) for run in runs if run.prompt.startswith("$"))
    for tool, given in ((r["tool"], r["input"]) for r in requests if r["tool"]):
        uses["tool", tool] += 1
        if tool == "exec":
            uses.update(("skill", name) for name in re.findall(r"skills/(\w+)/", given))
            uses.update(("server", name) for name in re.findall(r"tools\.mcp__(\w+?)__", given))
        elif "agent_type" in given:
            uses["agent", given["agent_type"]] += 1
    return totals_of(requests, sum(map(asks_for_summary, requests)), uses)


def sent_texts(request):
    """Every text and tool definition of a request."""
    for item in request["body"]["input"]:
        yield from (part.get("text", "") for part in item.get("content", ()))
        for tool in item.get("tools", ()):
            yield json.dumps(tool, ensure_ascii=False, separators=(",", ":"))


def size_of(request):
    return sum(map(o200k, sent_texts(request)))


def fill(stage, seed, *, steps=(0.04, 0.17)):
    """Let a conversation grow by random turns until Codex compacts it."""
    draw, (settings, room) = random.Random(seed), LIMITS[seed % len(LIMITS)]
    stage.write({"home/.codex/config.toml": settings})
    size, begun, advised, point = FIRST_PROMPT, False, None, None
    while True:
        step = int(room * draw.uniform(*steps))
        # The last two turns end just below and just above the expected point, to pin it down.
        end = min(size + step, room - 100) if size < room - 150 else room + 100
        replies = [replace(shell(stage, "true"), tokens=FIRST_PROMPT)] if not begun else []
        replies += [Reply(tokens=end)] if size < room else []
        sent = stage.play(Run("Go on.", resume("codex") if begun else [], replies))
        if any(map(asks_for_summary, sent)):
            return filling_of(stage, asks_for_summary, advised, point)
        size, begun = end, True
        assert replies, f"no compaction at {size} with {settings}"
        with at_home(stage):
            advice = advise_session(stage.project, host="codex")
        point = advice.auto_compact_tokens
        room = point if BODY_SCOPE in settings else room  # Codex itself still judges both sides.
        if advice.compact and size < room:
            advised = advised or size
