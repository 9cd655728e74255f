"""A model provider for Codex and Claude Code that gives scripted replies and records requests."""

import json
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

OUTPUT_TOKENS = 10
_CHILD_HEADERS = ("x-claude-code-agent-id", "x-openai-subagent")


@dataclass(frozen=True)
class Reply:
    """One reply of the model: some text, then a tool call if `tool` is set."""

    text: str = "ok"
    tool: str = ""  # For Codex, `namespace.name` where the tool has a namespace.
    input: dict | str = ""  # A string is the source for Codex's `exec`.
    tokens: int = 0  # The prompt size to report; by default a quarter of the request's bytes.
    child: bool = False  # Keep this reply for a subagent.
    thinking: str = ""  # Claude Code only.


class Provider(ThreadingHTTPServer):
    """Gives `replies` in order, then "ok". Appends each request to the file `record`."""

    def __init__(self, record):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.record, self.replies, self.sessions, self.run = record, [], [], 0
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"

    def answer(self, raw, child, session):
        body, serial = json.loads(raw), uuid.uuid4().hex[:12]
        with self._lock, open(self.record, "a") as record:
            if not child and session not in self.sessions:
                self.sessions.append(session)
            reply = next((r for r in self.replies if r.child == child), None)
            if reply:
                self.replies.remove(reply)
            reply = reply or Reply()
            tokens = reply.tokens or len(raw) // 4
            entry = {"id": serial, "run": self.run, "session": session, "child": child}
            entry |= {"tokens": tokens, "cached": tokens // 2, "tool": reply.tool}
            print(json.dumps(entry | {"input": reply.input, "body": body}), file=record)
        if "messages" in body:
            return serial, _messages_events(reply, serial, tokens, body["model"])
        return serial, _responses_events(reply, serial, tokens)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", "0")))
        if self.path.partition("?")[0] not in ("/v1/responses", "/v1/messages"):
            self.send_error(404)
            return
        child = any(name in self.headers for name in _CHILD_HEADERS)
        session = self.headers.get("x-claude-code-session-id") or self.headers.get("session-id", "")
        serial, events = self.server.answer(raw, child, session)
        data = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("request-id", f"req_{serial}")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        """Keep stderr for the client's own warnings."""


def _responses_events(reply, serial, tokens):
    """A Responses stream. Cached tokens are a part of the input."""
    text = {"type": "output_text", "text": reply.text}
    items = [{"type": "message", "role": "assistant", "id": f"msg_{serial}", "content": [text]}]
    if reply.tool:
        namespace, _, name = reply.tool.rpartition(".")
        call = {"call_id": f"call_{serial}", "name": name, "namespace": namespace or None}
        if isinstance(reply.input, str):
            items.append(call | {"type": "custom_tool_call", "input": reply.input})
        else:
            items.append(call | {"type": "function_call", "arguments": json.dumps(reply.input)})
    usage = {"input_tokens": tokens, "input_tokens_details": {"cached_tokens": tokens // 2}}
    usage |= {"output_tokens": OUTPUT_TOKENS, "total_tokens": tokens + OUTPUT_TOKENS}
    return [
        {"type": "response.created", "response": {"id": f"resp_{serial}"}},
        *({"type": "response.output_item.done", "item": item} for item in items),
        {"type": "response.completed", "response": {"id": f"resp_{serial}", "usage": usage}},
    ]


def _messages_events(reply, serial, tokens, model):
    """A Messages stream. Cached tokens stand beside the input."""
    cached, written = tokens // 2, tokens // 4
    usage = {"cache_read_input_tokens": cached, "cache_creation_input_tokens": written}
    usage |= {"input_tokens": tokens - cached - written, "output_tokens": 1}
    message = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "model": model}
    blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text})]
    if reply.thinking:
        start = {"type": "thinking", "thinking": "", "signature": "c2lnbmVk"}
        blocks.insert(0, (start, {"type": "thinking_delta", "thinking": reply.thinking}))
    if reply.tool:
        call = {"type": "tool_use", "id": f"toolu_{serial}", "name": reply.tool, "input": {}}
        blocks.append((call, {"type": "input_json_delta", "partial_json": json.dumps(reply.input)}))
    events = [{"type": "message_start", "message": message | {"content": [], "usage": usage}}]
    for index, (block, delta) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events.append({"type": "content_block_delta", "index": index, "delta": delta})
        events.append({"type": "content_block_stop", "index": index})
    stop = {"stop_reason": "tool_use" if reply.tool else "end_turn"}
    end = {"type": "message_delta", "delta": stop, "usage": {"output_tokens": OUTPUT_TOKENS}}
    return [*events, end, {"type": "message_stop"}]
