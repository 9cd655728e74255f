"""Conversations to play on a furnished `Stage`.

python -m tests.rig.client_scripts codex|claude FOLDER [SEED]    # the tour, or a seeded script
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

from tests.rig.client_provider import Reply
from tests.rig.client_sessions import Run, Stage, fork, resume

SUMMARY = Reply("<summary>So far.</summary>")
_FULL = {"claude": 980_000, "codex": 250_000}  # The next turn starts with a compaction.


def shell(stage, command):
    if stage.client == "claude":
        return Reply(tool="Bash", input={"command": command})
    return Reply(tool="exec", input=f"text(await tools.exec_command({{cmd: '{command}'}}))")


def actions(stage):
    """The replies that make the client do one thing, by name."""
    child = replace(shell(stage, "ls"), child=True)
    if stage.client == "claude":
        task = {"description": "Count", "prompt": "Count files.", "run_in_background": False}
        return {
            "shell": [shell(stage, "seq 30000")],
            "read": [Reply(tool="Read", input={"file_path": str(stage.project / "sub/notes.txt")})],
            "mcp": [
                Reply(tool="ToolSearch", input={"query": "select:mcp__notes__look_up"}),
                Reply(tool="mcp__notes__look_up", input={}),
            ],
            "skill": [Reply(tool="Skill", input={"skill": "release"})],
            "subagent": [Reply(tool="Agent", input=task), child],
        }
    task = {"task_name": f"count_{random.getrandbits(32)}", "message": "Go."}
    return {
        "shell": [shell(stage, "seq 30000")],
        "read": [shell(stage, "cat sub/notes.txt")],
        "mcp": [Reply(tool="exec", input="text(await tools.mcp__notes__look_up({}))")],
        "skill": [shell(stage, "cat .agents/skills/release/SKILL.md")],
        "subagent": [
            Reply(tool="collaboration.spawn_agent", input=task),
            Reply(tool="collaboration.wait_agent", input={}),
            child,
        ],
    }


def typed_skill(client):
    return "/release" if client == "claude" else "$release"


def compaction(client, session=0):
    return [
        Run("Fill the window.", resume(client, session), [Reply(tokens=_FULL[client])]),
        Run("Go on.", resume(client, session), [SUMMARY]),
    ]


def tour(stage):
    """One of each: shell call, read, MCP call, skill, subagent, resume, fork and compaction."""
    client = stage.client
    return [
        Run("Look around.", replies=[r for replies in actions(stage).values() for r in replies]),
        Run(typed_skill(client), resume(client)),
        Run("Try another way.", fork(client)),
        *compaction(client),
    ]


def seeded(stage, seed):
    """A random mix of the same things, over several sessions."""
    client, draw, runs, sessions = stage.client, random.Random(seed), [], 0
    later = ["fork", "compact", *draw.choices(["new", "resume", "fork", "typed", "compact"], k=3)]
    for step in ["new", *draw.sample(later, len(later))]:
        session = draw.randrange(sessions or 1)
        chosen = draw.sample(list(actions(stage).values()), draw.randint(0, 3))
        replies = [reply for action in chosen for reply in action]
        if step == "compact":
            runs += compaction(client, session)
            continue
        args = {"new": [], "fork": fork(client, session)}.get(step, resume(client, session))
        runs.append(Run(typed_skill(client) if step == "typed" else "Go on.", args, replies))
        sessions += step in ("new", "fork")
    return runs


if __name__ == "__main__":
    stage = Stage(sys.argv[1], Path(sys.argv[2]).resolve()).furnish()
    script = seeded(stage, int(sys.argv[3])) if sys.argv[3:] else tour(stage)
    print(len(stage.play(*script)), "requests")
