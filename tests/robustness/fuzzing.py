"""One fuzz target for each parser. A round damages one sample and runs one real command on it."""

import io
import json
import random
import re
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

from context_doctor.cli import main
from context_doctor.engine.server import serve
from tests.rig.dsh_oracle import zstd
from tests.rig.plugin import request_line
from tests.robustness import client_logs, samples
from tests.robustness.mutation import damage

_AUDITS = [f"audit --host {host} --detail developer" for host in ("dsh", "codex", "claude")]
_GATES = ["check", "fix"]
_SECTIONS = [
    "explain web/AGENTS.md",
    "explain deploy",
    "fix web --target 50%",
    "fix --move web/AGENTS.md#Routes --move web/AGENTS.md#Layout",
    "fix --hide deploy",
]
_LOG = "the log"
_FILE_TARGETS = {
    "skills": (samples.SKILLS, [*(f"{audit} --skill-bodies 5" for audit in _AUDITS), "fix"]),
    "instructions": (samples.MARKDOWN, [*_AUDITS, "audit api --host all", *_GATES]),
    "dsh-config": (
        samples.DSH_CONFIG,
        ["audit", *["audit --profile headless --tools git.json"] * 2, "guard"],
    ),
    "other-config": (samples.OTHER_CONFIG, ["audit --host all --tools git.json"] * 5 + _GATES),
    "sections": (["web/AGENTS.md"] * 5 + [*samples.MARKDOWN, *samples.SKILLS], _SECTIONS),
    "settings": (["context-doctor.toml"], ["check", "check --base HEAD", "fix --target 50%"]),
    "changes": ([*samples.MARKDOWN, *samples.SKILLS, "git.json"], ["check --base HEAD"]),
    "logs": ([_LOG], ["audit --session session-1", "audit", "guard", "history", "history --all"]),
}
TARGETS = (*_FILE_TARGETS, "engine")
# The client whose logs each target needs.
CLIENT_TARGETS = {"claude-logs": "claude", "codex-logs": "codex", "live-input": "claude"}
_LIVE = ["statusline", "guard --hook"]


class Fuzzer:
    """The workspace's home must be the process's home, and its root the current directory."""

    def __init__(self, workspace, target):
        self._workspace, self._target = workspace, target
        self._log = samples.furnish(workspace)
        self._requests = _requests(workspace)
        if target in ("settings", "changes"):
            samples.commit(workspace)

    def attempt(self, seed):
        """Return whether the input was taken, not refused. Any exception is a fault."""
        dice = random.Random(f"{self._target} {seed}")
        return self._ask_engine(dice) if self._target == "engine" else self._run_command(dice)

    def _run_command(self, dice):
        names, commands = _FILE_TARGETS[self._target]
        name = dice.choice(list(names))
        path = self._log if name == _LOG else self._workspace.path(name)
        sample = path.read_bytes()
        data = damage(dice, sample)
        if name == _LOG and dice.random() < 0.3:
            data = b"".join(map(zstd.compress, data.splitlines(keepends=True)))
            data = damage(dice, data) if dice.random() < 0.5 else data
        words = dice.choice(commands).split()
        forms = ["text", "json", "markdown", "html", *["sarif"] * (words[0] == "check")]
        words += ["--format", dice.choice(forms), "--lang", dice.choice(("en", "zh"))]
        self.input = f"{' '.join(words)}, with {name}", data
        path.write_bytes(data)
        try:
            return call(words)[0] != 2
        finally:
            path.write_bytes(sample)

    def _ask_engine(self, dice):
        data = damage(dice, dice.choice(self._requests))
        self.input = "engine", data
        replies = io.BytesIO()
        with redirect_stderr(io.StringIO()) as trace:
            serve(io.BytesIO(data), replies)
        answers = [json.loads(line) for line in replies.getvalue().splitlines()]
        assert not trace.getvalue(), trace.getvalue()
        assert len(answers) == sum(bool(line.strip()) for line in data.split(b"\n"))
        return any("result" in answer for answer in answers)


class ClientFuzzer:
    """Like `Fuzzer`, for the logs of a played `stage` and the input of the live gauges."""

    def __init__(self, workspace, target, stage):
        self._target, self._stage = target, stage
        self._logs = client_logs.copy_home(stage, workspace.home)
        for log in self._logs:
            log.write_bytes(client_logs.shortened(log.read_bytes()))
        self._given = client_logs.client_input(stage, self._logs[0])

    def attempt(self, seed):
        dice = random.Random(f"{self._target} {seed}")
        lang = ["--lang", dice.choice(("en", "zh"))]
        if self._target == "live-input":
            words, given = dice.choice(_LIVE).split(), damage(dice, self._given)
            self.input = " ".join(words), given
            return _call_live([*words, *lang], given)
        log = dice.choice([self._logs[0], *self._logs])
        sample = data = log.read_bytes()
        for _ in range(dice.choice((1, 4, 12))):  # A log has many lines that no command needs.
            data = damage(dice, data)
        live = _LIVE if self._stage.client == "claude" else _LIVE[1:]
        command = dice.choice(["audit --session latest", "audit", "guard", "history", *live])
        self.input = f"{command}, with {log.name}", data
        words = [*command.split(), *lang]
        log.write_bytes(data)
        try:
            if command in live:
                return _call_live(words, self._given)
            words += [str(self._stage.project), "--host", self._stage.client]
            return call([*words, "--format", dice.choice(("text", "json", "markdown"))])[0] != 2
        finally:
            log.write_bytes(sample)


def call(words, given=b""):
    """The command's exit status, output and errors."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    stdin = io.TextIOWrapper(io.BytesIO(given))
    with redirect_stdout(out), redirect_stderr(err), patch("sys.stdin", stdin):
        status = main(words)
    return status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode()


def _call_live(words, given):
    """A gauge catches every exception, so its own report of one is the fault here."""
    status, out, err = call(words, given)
    assert status == 0
    if words[0] == "statusline":
        assert (len(out.splitlines()), err) == (1, ""), out + err
    else:
        assert not out or list(json.loads(out)) == ["systemMessage"], out
        assert len(err.splitlines()) <= 1, err
    assert not re.search("internal error|内部错误", out + err), out + err
    return not (out + err).startswith("context-doctor:")


def _requests(workspace):
    root, events = str(workspace.root), samples.session(workspace).events
    blocks = [
        {"text": event["data"]["content"][0]["text"], "source": event["data"]["source"]}
        for event in events
        if event["type"] == "user/message" and event["data"]["source"]["kind"] != "user"
    ][:3]
    path = str(workspace.path(".agents/skills/deploy/SKILL.md"))
    skill = {"name": "deploy", "description": "A skill.", "source": "s", "provider": "p"}
    snapshot = {
        "logVersion": 4,
        "cwd": root,
        "model": "deepseek-flash",
        "system": ["Be of use."],
        "tools": events[1]["data"]["header"]["tools"],
        "blocks": blocks,
        "skills": [{**skill, "path": path}],
        "preset": "standard",
        "billedTokens": 900,
    }
    arguments = {"cwd": ".", "includeSkillBodies": True, "detail": "developer"}
    model = {"provider": "p", "model": "m", "contextWindow": 200_000, "maxTokens": 8_000}
    compaction = {"thresholdRatio": 0.7, "retainRatio": 0.1, "headroomTokens": 9_000}
    guard = {"sessionId": "s", "thresholdRatio": 0.8, "model": model, "compaction": compaction}
    audit = {"directory": root, "arguments": arguments, "profile": "web", "lang": "zh"}
    return [
        *[request_line("audit", {**audit, "snapshot": snapshot})] * 4,
        request_line("audit", audit),
        request_line("guard", {**guard, "summaryModel": model, "events": events[:8]}),
        request_line("guard", {**guard, "fromSeq": 0, "events": events}),
        request_line("history", {"cwd": root, "profile": "web"}),
    ]
