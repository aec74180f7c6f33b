"""An OpenAI-compatible server on loopback, which does what a test's script says."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DROP, GARBAGE = object(), object()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def _send(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        fixed = {"Content-Type": "application/json", "Content-Length": len(data)}
        for name, value in (fixed | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        self._send(200, {"object": "list", "data": [{"id": "scribe"}]})

    def do_POST(self):
        server = self.server
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.asked.append(asked | {"time": time.monotonic()})
            step = server.script.pop(0) if server.script else server.usual
            server.open += 1
            server.most_open = max(server.most_open, server.open)
        step = step(asked) if callable(step) else step
        with server.lock:
            server.open -= 1
        given = self.headers["Authorization"].removeprefix("Bearer ")
        if server.key and given != server.key:
            self._send(401, {"error": {"message": f"Incorrect API key provided: {given}"}})
        elif asked["model"] != "scribe":
            self._send(404, {"error": {"message": f"model '{asked['model']}' not found"}})
        elif step is GARBAGE:
            self._send(200, b"<html>{not json")
        elif isinstance(step, tuple):
            self._send(*step)
        elif step is not DROP:
            choice = step if isinstance(step, dict) else {"message": {"content": step}}
            usage = {"prompt_tokens": 30, "completion_tokens": 7}
            self._send(200, {"model": "scribe", "choices": [choice], "usage": usage})


@contextmanager
def serving(usual="A reply."):
    """Each request takes the next step of `script`, and then `usual`.

    A step is a reply's text, a whole choice, (status, body, headers), DROP, GARBAGE, or a function
    from the request to one of those.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.usual, server.script, server.asked, server.key = usual, [], [], None
        server.lock, server.open, server.most_open = threading.Lock(), 0, 0
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
