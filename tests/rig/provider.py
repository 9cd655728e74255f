"""A provider on loopback that records each request, enforces the wall and replies as scripted."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import deepseek_recipe as recipe

from tests.rig.encoder import (
    Json,
    convert,
    count_tokens,
    model_input,
    prompt_tokens,
    well_formed,
)

WINDOW = 1_000_000


@dataclass(frozen=True)
class Reply:
    """One scripted model answer. Usage left as None is reported with its true count.

    `prompt_tokens` is the whole prompt; `cache_read_tokens` is the cached share of it.
    """

    text: str = "ok"
    tool_calls: Sequence[tuple[str, Json]] = ()
    prompt_tokens: int | None = None
    cache_read_tokens: int = 0
    output_tokens: int | None = None
    reasoning: str = ""


Script = Sequence[Reply] | Callable[[Json], Reply]


@dataclass(frozen=True)
class Exchange:
    """One request the mock received: its true prompt size and the HTTP status it got."""

    path: str
    raw: bytes = field(repr=False)
    body: Json = field(repr=False)
    prompt_tokens: int
    status: int


@dataclass
class Recorder:
    """A running mock provider; give `url` to the host as DEEPSEEK_BASE_URL."""

    replies: Script = ()
    window: int | None = WINDOW
    url: str = ""
    exchanges: list[Exchange] = field(default_factory=list)
    count: Callable[[Json], int] = prompt_tokens
    windows: dict[str, int] = field(default_factory=dict)  # By model; the default is `window`.
    # What a gateway makes of each count in the usage. None leaves the usage out.
    report: Callable[[int], float] | None = int

    @property
    def requests(self) -> list[Json]:
        """Every request body in arrival order, rejected ones included."""
        return [exchange.body for exchange in self.exchanges]

    def answer(self, path: str, raw: bytes) -> tuple[int, str]:
        """Record one request and return the status and body of its response."""
        body = json.loads(raw)
        tokens = 0
        try:
            tokens = self.count(body)
            if (window := self.windows.get(body.get("model"), self.window)) is not None:
                convert(body).resolve_max_tokens(tokens, window)
        except recipe.ConversionError as error:
            self.exchanges.append(Exchange(path, raw, body, tokens, error.status_code))
            return error.status_code, error.body
        sent = model_input(body)
        if well_formed(sent) != sent:  # DeepSeek's request parser refuses such JSON.
            self.exchanges.append(Exchange(path, raw, body, tokens, 400))
            detail = {"type": "invalid_request_error", "message": "unpaired surrogate in request"}
            return 400, json.dumps({"error": detail})
        index = sum(exchange.status == 200 for exchange in self.exchanges)
        self.exchanges.append(Exchange(path, raw, body, tokens, 200))
        if callable(self.replies):
            reply = self.replies(body)
        else:
            reply = self.replies[index] if index < len(self.replies) else Reply()
        calls = [
            (f"call_{self.url.rpartition(':')[2]}_{index}_{n}", name, json.dumps(arguments))
            for n, (name, arguments) in enumerate(reply.tool_calls)
        ]
        output = reply.output_tokens
        if output is None:
            output = count_tokens(reply.text) + sum(count_tokens(c[1] + c[2]) for c in calls)
        total = tokens if reply.prompt_tokens is None else reply.prompt_tokens
        cached = min(reply.cache_read_tokens, total)
        stream = _messages_stream if path.endswith("/messages") else _chat_stream
        usage = self.report and (self.report(total - cached), cached, self.report(output))
        return 200, "".join(stream(reply, calls, usage))


_Calls = list[tuple[str, str, str]]
_Usage = tuple[float, float, float] | None  # The cache miss, the cache hit and the output.


def _messages_stream(reply: Reply, calls: _Calls, usage: _Usage) -> Iterator[str]:
    def event(kind: str, **fields: object) -> str:
        return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"

    fresh, cached, output = usage or (0, 0, 0)
    counts = {"input_tokens": fresh, "cache_read_input_tokens": cached, "output_tokens": 0}
    counts = counts if usage else {}  # DSH 0.2.1 refuses a stream without the key.
    yield event("message_start", message={"id": "msg", "role": "assistant", "usage": counts})
    blocks: list[tuple[Json, Json]] = []
    if thinking := reply.reasoning:
        thought = {"type": "thinking_delta", "thinking": thinking}
        blocks.append(({"type": "thinking", "thinking": ""}, thought))
    if text := reply.text:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": text}))
    for call_id, name, arguments in calls:
        start: Json = {"type": "tool_use", "id": call_id, "name": name, "input": {}}
        blocks.append((start, {"type": "input_json_delta", "partial_json": arguments}))
    for index, (start, delta) in enumerate(blocks):
        yield event("content_block_start", index=index, content_block=start)
        yield event("content_block_delta", index=index, delta=delta)
        yield event("content_block_stop", index=index)
    reason = "tool_use" if calls else "end_turn"
    closing = {"output_tokens": output} if usage else {}
    yield event("message_delta", delta={"stop_reason": reason}, usage=closing)
    yield event("message_stop")


def _chat_stream(reply: Reply, calls: _Calls, usage: _Usage) -> Iterator[str]:
    fresh, cached, output = usage or (0, 0, 0)
    delta: Json = {"role": "assistant", "content": reply.text}
    if reply.reasoning:
        delta["reasoning_content"] = reply.reasoning
    if calls:
        delta["tool_calls"] = [
            {"index": n, "id": i, "type": "function", "function": {"name": name, "arguments": a}}
            for n, (i, name, a) in enumerate(calls)
        ]
    counts = {
        "prompt_tokens": fresh + cached,
        "prompt_cache_hit_tokens": cached,
        "prompt_cache_miss_tokens": fresh,
        "completion_tokens": output,
        "total_tokens": fresh + cached + output,
    }
    last = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"}
    yield f"data: {json.dumps({'choices': [{'index': 0, 'delta': delta}]})}\n\n"
    closing = {"choices": [last]} | ({"usage": counts} if usage else {})
    yield f"data: {json.dumps(closing)}\n\n"
    yield "data: [DONE]\n\n"


@contextmanager
def recorder(replies: Script = (), *, window: int | None = WINDOW) -> Iterator[Recorder]:
    """Serve the mock provider on a free loopback port.

    `replies` is a list, used in order and then followed by "ok", or a function of the request
    body. A request whose prompt plus `max_tokens` exceeds `window` gets the provider's own
    HTTP 400 and uses no reply; `window=None` lifts that wall.
    """
    mock = Recorder(replies, window)
    lock = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            raw = self.rfile.read(int(self.headers.get("content-length", 0)))
            if not self.path.endswith(("/messages", "/chat/completions")):
                self.send_error(404)
                return
            with lock:
                status, text = mock.answer(self.path, raw)
            payload = text.encode()
            self.send_response(status)
            kind = "text/event-stream" if status == 200 else "application/json"
            self.send_header("content-type", kind)
            self.send_header("content-length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)

        def log_message(self, *_args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        mock.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield mock
        finally:
            server.shutdown()
