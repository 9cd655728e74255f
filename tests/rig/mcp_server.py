"""A tiny MCP server that serves a `tools/list` JSON file, on stdio or over HTTP on loopback.

record(project, mcp_servers={"git": command(path, page_size=50, instructions="Be brief.")})
"""

import json
import sys
from contextlib import contextmanager


def command(tools_file, *, page_size=0, instructions="", resources=False):
    """The command line of a stdio server. A `page_size` of 0 lists every tool at once."""
    words = [str(tools_file), str(page_size), instructions, *["resources"] * resources]
    return [sys.executable, "-IS", __file__, *words]


def answer(request, tools, page_size, instructions, capabilities=()):
    """The response to one JSON-RPC message; None for a notification."""
    if "id" not in request:
        return None
    envelope, params = {"jsonrpc": "2.0", "id": request["id"]}, request.get("params") or {}
    match request.get("method"):
        case "initialize":
            result = {
                "protocolVersion": params["protocolVersion"],
                "capabilities": {name: {} for name in ("tools", *capabilities)},
                "serverInfo": {"name": "rig", "version": "1"},
                **({"instructions": instructions} if instructions else {}),
            }
        case "tools/list":
            start = int(params.get("cursor") or 0)
            end = start + (page_size or len(tools))
            more = {"nextCursor": str(end)} if end < len(tools) else {}
            result = {"tools": tools[start:end], **more}
        case "tools/call":
            result = {"content": [{"type": "text", "text": f"called {params['name']}"}]}
        case "resources/list" if "resources" in capabilities:
            result = {"resources": []}
        case "ping":
            result = {}
        case _:
            return {**envelope, "error": {"code": -32601, "message": "Method not found"}}
    return {**envelope, "result": result}


@contextmanager
def over_http(tools, *, page_size=0, instructions="", authorization=None):
    """Serve `tools` (a list) and yield the URL. With `authorization`, that header is required."""
    from http.server import BaseHTTPRequestHandler

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            if authorization and self.headers["authorization"] != authorization:
                self.send_error(401, explain=f"{self.path} {self.headers['authorization']}")
                return
            response = answer(request, tools, page_size, instructions)
            body = json.dumps(response).encode() if response else b""
            self.send_response(200 if response else 202)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def do_GET(self):
            self.send_error(405)

        def log_message(self, *_):
            pass

    with _serving(Handler) as url:
        yield url


@contextmanager
def over_sse(tools):
    """Serve one client over the older transport, which answers on an event stream."""
    import queue
    from http.server import BaseHTTPRequestHandler

    events = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            self.wfile.write(b"event: endpoint\ndata: /messages\n\n")
            for event in iter(events.get, None):
                self.wfile.write(f"event: message\ndata: {json.dumps(event)}\n\n".encode())

        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            if response := answer(request, tools, 0, ""):
                events.put(response)
            self.send_response(202)
            self.end_headers()

        def log_message(self, *_):
            pass

    with _serving(Handler) as url:
        yield url
        events.put(None)


@contextmanager
def _serving(handler):
    import threading
    from http.server import ThreadingHTTPServer

    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/mcp"
        finally:
            server.shutdown()


def main(tools_file, page_size="0", instructions="", *capabilities):
    with open(tools_file, encoding="utf-8") as file:
        tools = json.load(file)["tools"]
    for line in sys.stdin.buffer:
        if response := answer(json.loads(line), tools, int(page_size), instructions, capabilities):
            print(json.dumps(response), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
