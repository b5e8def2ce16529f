#!/usr/bin/env python3
"""A gateway under /relay and a model under /v1, on one loopback port, which it prints.

    loopback_gateway.py SECRET_FILE KEY_FILE [CERTIFICATE_AND_KEY]

Both files are read for each request. GET /ask?count=N&tier=T serves N new tasks, and returns when each
has the model's answer as its result. With &ps=1 it also lists the processes that ran while the model was asked.
"""

import collections
import itertools
import json
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

ANSWER = "answered by the model"
changed = threading.Condition()
queue: collections.deque[dict[str, str]] = collections.deque()
results: dict[str, str] = {}
numbers = itertools.count()


class Handler(BaseHTTPRequestHandler):
    latest_poll: object = None
    lists_processes = False
    listing = ""

    def log_message(self, format: str, *args: object) -> None:
        pass

    def respond(self, status: int, body: str, kind: str = "application/json") -> None:
        try:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())
        except OSError:
            pass  # a bridge that was restarted has hung up

    def is_authorised(self) -> bool:
        file = sys.argv[1] if self.path.startswith("/relay/") else sys.argv[2]
        return str(self.headers["Authorization"]) == "Bearer " + Path(file).read_text().strip()

    def ask(self, count: int, tier: str) -> None:
        ids = [f"task-{next(numbers)}" for _ in range(count)]
        with changed:
            queue.extend({"id": name, "task": "Say something.", "access_tier": tier} for name in ids)
            changed.notify_all()
            good = all(changed.wait_for(lambda: name in results, 30) and results[name] == ANSWER for name in ids)
        self.respond(200 if good else 500, json.dumps(results.get(ids[-1], "no result")) + "\n" + Handler.listing)

    def poll(self) -> None:
        with changed:
            Handler.latest_poll = self
            changed.notify_all()
            changed.wait_for(lambda: queue or Handler.latest_poll is not self, 25)
            count = min(len(queue), 10) if Handler.latest_poll is self and self.is_authorised() else 0
            tasks = [queue.popleft() for _ in range(count)]
        self.respond(200 if self.is_authorised() else 401, json.dumps({"tasks": tasks}))

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        if url.path == "/ask":
            Handler.lists_processes, Handler.listing = "ps" in query, ""
            self.ask(int(query.get("count", 1)), query.get("tier", "owner"))
        elif url.path == "/relay/v1/tasks" and self.is_authorised():
            self.poll()
        else:
            self.respond(200 if self.is_authorised() else 401, "{}")

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.is_authorised():
            self.respond(401, json.dumps({"error": f"unknown: {self.headers['Authorization']}"}))
        elif self.path == "/v1/chat/completions":
            if Handler.lists_processes:
                Handler.listing = subprocess.check_output(["ps", "axww", "-o", "args"], text=True)
            chunk = {"choices": [{"index": 0, "delta": {"content": ANSWER}, "finish_reason": "stop"}]}
            self.respond(200, f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n", "text/event-stream")
        else:
            if self.path == "/relay/v1/results":
                with changed:
                    results.setdefault(body["id"], body["body"])
                    changed.notify_all()
            self.respond(200, "{}")


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
if len(sys.argv) > 3:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(sys.argv[3])
    server.socket = context.wrap_socket(server.socket, server_side=True)
print(server.server_port, flush=True)
server.serve_forever()
