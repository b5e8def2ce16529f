#!/usr/bin/env python3
"""A Chat Completions server that always says 42. It prints its port, and keeps the last request in a file."""

import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

STREAM = (
    b'data: {"choices": [{"delta": {"content": "42"}, "finish_reason": "stop"}],'
    b' "usage": {"prompt_tokens": 100, "completion_tokens": 1}}\n\n'
    b"data: [DONE]\n\n"
)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        Path(sys.argv[1]).write_bytes(self.rfile.read(int(self.headers["Content-Length"])))
        head = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\nContent-Length: %d\r\n\r\n"
        self.wfile.write(head % len(STREAM) + STREAM)


server = HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
