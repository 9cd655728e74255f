"""Run the real Codex or Claude Code in a terminal, through tmux, and read its screen."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from tests.rig.client_oracle import launch, program
from tests.rig.client_provider import Reply


class Step(NamedTuple):
    """Type `prompt` if there is one, and wait until the screen shows `until`."""

    until: str
    prompt: str = ""
    reply: Reply = Reply()


def screens(stage, *steps):
    """The screen after each step."""
    return stage.isolated(_drive, steps)


def _drive(stage, provider, steps):
    def tmux(*words):
        argv = ["tmux", "-u", "-f", "/dev/null", "-S", "socket", *words]
        done = subprocess.run(argv, cwd=stage.folder, env=env, capture_output=True, text=True)
        return done.stdout

    def wait_for(text):
        for _ in range(300):
            if text in (screen := tmux("capture-pane", "-p")):
                return screen
            time.sleep(0.1)
        raise TimeoutError(f"no {text!r} on the screen:\n{screen}")

    env, shown = stage.environment(provider), []
    env["PATH"] += f":{Path(sys.executable).parent}"  # For `context-doctor`.
    command = [program(stage.client), *_arguments(stage, provider.url)]
    tmux("new-session", "-d", "-x", "110", "-y", "40", "-c", stage.project, "env", *command)
    try:
        for step in steps:
            provider.replies = [step.reply] * 3  # A request for a title may take one.
            if step.prompt:
                tmux("send-keys", "-l", step.prompt)
                wait_for(step.prompt)
                time.sleep(0.3)  # Else the client takes Enter for a part of a paste.
                tmux("send-keys", "Enter")
            shown.append(wait_for(step.until))
    finally:
        tmux("kill-server")
    return shown


def _arguments(stage, url):
    """Also gives the answers to the questions of a first start, in the scratch home."""
    project = str(stage.project)
    if stage.client == "codex":
        trust = f"\n[projects.{json.dumps(project)}]\ntrust_level = 'trusted'\n"
        with open(stage.home / ".codex/config.toml", "a") as config:
            config.write(trust)
        settings = launch("codex", url, "")[0][2:-1]
        return [*settings, "--dangerously-bypass-hook-trust"]
    state = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["dummy"]}}
    stage.write(
        {"home/.claude.json": state | {"projects": {project: {"hasTrustDialogAccepted": True}}}}
    )
    return []
