"""Session events as host 0.2.1 writes them, for states that a real host is slow to reach."""

import json

from tests.rig.dsh_oracle import zstd

PROVIDER = "deepseek-official"
TOOLS = [{"name": "read", "description": "Read a file.", "parameters": {"type": "object"}}]


def _content(text):
    return [{"type": "text", "text": text}]


class Session:
    def __init__(self, *, window=1_000_000, reserved=256_000):
        self.events = []
        self.add("system/message", {"message": {"content": _content("Be brief.")}}, "append")
        self.route("deepseek-flash", window, reserved)

    def add(self, kind, data=None, operation=None):
        event = {"type": kind, "seq": len(self.events), "time": 0, "data": data or {}}
        self.events.append(event | ({"surfaceOp": operation} if operation else {}))
        return event["seq"]

    def route(self, model, window, reserved, provider=PROVIDER):
        config = {"provider": provider, "model": model}
        header = {"config": config | {"maxTokens": reserved}, "tools": TOOLS}
        self.add("request/header", {"header": header})
        self.add("request/context", config | ({"contextWindow": window} if window else {}))

    def user(self, text, operation="append", **source):
        data = {"content": _content(text), "source": source or {"kind": "user"}}
        return self.add("user/message", data, operation)

    def reply(self, text, billed, calls=()):
        content = _content(text) + [
            {"type": "tool-call", "id": name, "name": name, "arguments": json.dumps(arguments)}
            for name, arguments in calls
        ]
        data = {"message": {"content": content}}
        if billed is not None:
            cached = max(billed, 0) // 128 * 128
            data["usage"] = {"inputTokens": billed - cached, "cacheReadTokens": cached}
        return self.add("assistant/message", data, "append")

    def result(self, text, operation="append"):
        message = {"content": _content(text), "toolCallId": "read"}
        return self.add("tool/result", {"message": message}, operation)

    def turns(self, *bills):
        """Each answer adds five tokens to its bill."""
        for billed in bills:
            self.add("turn/start")
            self.user("Go on.")
            self.reply("ok", billed)
            self.add("turn/end")
        return self

    def compact(self):
        """Summarise all but the system prompt and the last message."""
        seqs = [event["seq"] for event in self.events if "surfaceOp" in event]
        self.add("compaction/summary", {"usage": {"inputTokens": 999_999}})
        span = {"op": "replace", "startSeq": seqs[1], "endSeq": seqs[-2]}
        self.user("A summary.", span, kind="compact-checkpoint")
        return self

    def frames(self, cwd, **header):
        """The log, in one zstd frame for each row."""
        first = {"type": "session", "version": 4, "id": "session-1", "cwd": str(cwd), **header}
        return [zstd.compress(json.dumps(row).encode() + b"\n") for row in (first, *self.events)]

    def save(self, folder, **header):
        path = folder / "session.v4.jsonl.zstd"
        path.write_bytes(b"".join(self.frames(folder, **header)))
        return path
