"""Logs that the real Codex and Claude Code wrote, with secrets and private words all through."""

import json
import shutil
from dataclasses import replace

from tests.rig.client_provider import Reply
from tests.rig.client_scripts import actions, shell, typed_skill
from tests.rig.client_sessions import Run, Stage, resume

CLIENTS = ("claude", "codex")
MARK = "Zq7Xw2Lm9Rt4"  # Part of every secret, so that a shortened one is found too.
KEY = f"ghp_{MARK}Vb8Nc3Kd6Hs1Jp5Gf0Ty2Ue7"
PRIVATE = "Sell the marmalade factory"  # No secret, but a conversation's text.
_SAID = f"{PRIVATE}, with {KEY}."
_COMMANDS = (
    f"TOKEN={MARK} seq 900 # {PRIVATE}",
    f'seq 800; true commit -m "{PRIVATE}"',
    f"seq 700; true --password {MARK} https://me:{MARK}@example.invalid",
    f"seq 600; echo {PRIVATE}",
)
_SIZES = {"claude": (980_000, 330_000), "codex": (250_000, 230_000)}  # Full, and nearly full.
_LONGEST_TEXT = 300


def play(client, folder):
    """Two turns with a compaction between them. The second ends where the guard speaks."""
    stage = Stage(client, folder.resolve()).furnish().write({f"project/{KEY}.txt": _SAID * 50})
    read = shell(stage, f"cat {KEY}.txt")
    if client == "claude":
        read = Reply(tool="Read", input={"file_path": str(stage.project / f"{KEY}.txt")})
    usual = [reply for name, each in actions(stage).items() if name != "shell" for reply in each]
    leaky = [read, *(shell(stage, command) for command in _COMMANDS), read]
    leaky = [replace(reply, text=_SAID, thinking=_SAID) for reply in leaky]
    full, nearly_full = (Reply(_SAID, tokens=size) for size in _SIZES[client])
    summary = Reply(f"<summary>{_SAID}</summary>")
    stage.play(
        Run(f"{typed_skill(client)} {_SAID}", replies=[*usual, full]),
        Run(_SAID, resume(client), [summary, *leaky, nearly_full]),
    )
    return stage


def copy_home(stage, home):
    """Copy the client's settings and logs, and return the logs: the session's own first."""
    skipped = shutil.ignore_patterns("*.sqlite*", "tmp", ".tmp")
    shutil.copytree(stage.home, home, dirs_exist_ok=True, ignore=skipped)
    folder = home / (".claude/projects" if stage.client == "claude" else ".codex/sessions")
    return sorted(folder.rglob("*.jsonl*"), key=lambda log: stage.sessions()[0] not in log.name)


def shortened(log):
    """The same records with long texts and lists cut, so that most damage hits their structure."""

    def cut(value):
        if isinstance(value, dict):
            return {key: cut(each) for key, each in value.items()}
        if isinstance(value, list):
            return [cut(each) for each in value[:6]]
        return value[:_LONGEST_TEXT] if isinstance(value, str) else value

    records = (cut(json.loads(line)) for line in log.splitlines())
    return "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in records).encode()


def client_input(stage, log):
    """What a client gives the status line and the hook: each ignores the other's fields."""
    usage = {"input_tokens": 30_000, "cache_read_input_tokens": 300_000, "output_tokens": 10}
    given = {
        "session_id": stage.sessions()[0],
        "transcript_path": str(log),
        "cwd": str(stage.project),
        "hook_event_name": "Stop",
        "last_assistant_message": _SAID,
        "model": {"id": "claude-opus-5-6"},
        "workspace": {"project_dir": str(stage.project)},
        "context_window": {"context_window_size": 1_000_000, "current_usage": usage},
    }
    return json.dumps(given).encode()
