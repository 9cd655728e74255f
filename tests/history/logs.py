"""Write session logs by hand, in the shape that DSH gives them."""

import json
import re
import time
import uuid
from hashlib import sha1

from tests.rig.dsh_oracle import read_log, zstd

DAY = 86_400_000


def days_ago(days):
    return int(time.time() * 1000 - days * DAY)


def line_of(row):
    return json.dumps(row, separators=(",", ":")).encode() + b"\n"


def frames(rows):
    return b"".join(zstd.compress(line_of(row)) for row in rows)


def log_path(dsh_home, header, suffix=".zstd"):
    key = re.sub(r"[/\\:]+", "-", header["cwd"]).lstrip("-")
    key = re.sub(r"[^\w.-]", lambda match: f"~{ord(match[0]):04X}", key, flags=re.ASCII)
    folder = dsh_home / "sessions" / f"--{key}--" / header["id"]
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"session.v{header['version']}.jsonl{suffix}"


def repeat_in_the_past(log, copies):
    """Save a recorded session again as `copies` others, from a month ago."""
    header, *events = read_log(log)
    rest = zstd.compress(b"".join(line_of({**e, "time": e["time"] - 30 * DAY}) for e in events))
    for n in range(copies):
        copy = {**header, "id": f"{header['id']}-{n}"}
        log_path(log.parents[3], copy).write_bytes(frames([copy]) + rest)


def schema(name, description="Does a thing."):
    return {"name": name, "description": description, "parameters": {"type": "object"}}


class Diary:
    """One session. Each method appends events and returns the session."""

    def __init__(self, workspace, *, cwd=None, age=30, tools=("read", "grep"), **header):
        self.dsh_home, self.time = workspace.path("~/.dsh"), days_ago(age)
        self.header = {
            "type": "session",
            "version": 4,
            "id": f"session-{uuid.uuid4()}",
            "cwd": str(cwd or workspace.root),
            **header,
        }
        self.events = []
        self.system("Be of use.").tools(*tools)

    def add(self, kind, data=None, **envelope):
        self.time += 1
        row = {"type": kind, "seq": len(self.events), "time": self.time, "data": data or {}}
        self.events.append({**row, **envelope})
        return self

    def system(self, text):
        message = {"content": [{"type": "text", "text": text}]}
        return self.add("system/message", {"message": message}, surfaceOp="append")

    def tools(self, *tools, model="deepseek-flash"):
        schemas = [schema(tool) if isinstance(tool, str) else tool for tool in tools]
        config = {"provider": "deepseek-official", "model": model}
        return self.add("request/header", {"header": {"config": config, "tools": schemas}})

    def say(self, text, surface="append", **source):
        data = {"content": [{"type": "text", "text": text}], "source": {"kind": "user", **source}}
        return self.add("user/message", data, surfaceOp=surface)

    def catalog(self, *names, description="A skill."):
        entries = [{"name": name, "description": description} for name in names]
        text = "".join(f"- `{name}`: {description}\n" for name in names)
        return self.say(text, kind="skill-catalog", entries=entries)

    def instructions(self, text, path="AGENTS.md", *, baseline=True):
        heading = "Instructions from" if baseline else "Updated instructions from"
        change = {"action": "set", "path": path, "digest": sha1(text.encode()).hexdigest()}
        block = f"<system-reminder>\nFollow.\n\n{heading}: {path}\n\n{text}\n</system-reminder>"
        return self.say(block, kind="agent-instructions", baseline=baseline, changes=[change])

    def reply(self, times=1, *, miss=1_000, hit=0, **usage):
        usage = {"inputTokens": miss, "cacheReadTokens": hit, "outputTokens": 9, **usage}
        stream = [{"type": "chunk", "chunk": {"type": "usage", "usage": usage}}]
        data = {"message": {"content": []}, "usage": usage, "stream": stream}
        for _ in range(times):
            self.add("assistant/message", data, surfaceOp="append")
        return self

    def call(self, tool, **arguments):
        return self.add("tool/call", {"name": tool, "arguments": json.dumps(arguments)})

    def fork(self, workspace):
        child = Diary(workspace, isSeeded=True, parentSession=self.header["id"])
        child.events, child.time = list(self.events), self.time
        return child.add("session/end-seed", {"inherited": True})

    @property
    def rows(self):
        return [self.header, *self.events]

    def save(self, *, plain=False):
        path = log_path(self.dsh_home, self.header, "" if plain else ".zstd")
        path.write_bytes(b"".join(map(line_of, self.rows)) if plain else frames(self.rows))
        return path
