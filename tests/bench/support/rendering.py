#!/usr/bin/env python3
"""rendering.py ZERO KIND BYTES: the milliseconds that zero chat takes to show an answer, on a pseudo-terminal."""

import json
import os
import pty
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

PIECES = {
    "mixed": "## Part\n\nSome **bold** words, `code` and 漢字 in a paragraph that is long enough to be wrapped once or"
    " twice.\n\n- one\n- two\n\n```c\n    int x = f(y);\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n",
    "line": "one line that never ends, with *emphasis* ",
}
zero, piece, size = sys.argv[1], PIECES[sys.argv[2]], int(sys.argv[3])
TEXT = piece * (size // len(piece)) + "\n\nFINIS\n"


def event(text: str, finish: str | None = None) -> bytes:
    return f"data: {json.dumps({'choices': [{'delta': {'content': text}, 'finish_reason': finish}]})}\n\n".encode()


EVENTS = [event(TEXT[i : i + 8]) for i in range(0, len(TEXT), 8)] + [event("", "stop"), b"data: [DONE]\n\n"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n")
        self.wfile.writelines(EVENTS)


def read_until(terminal: int, mark: bytes) -> None:
    seen = b""
    while mark not in seen:
        seen = seen[-len(mark) :] + os.read(terminal, 65536)


server = HTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
ours, theirs = pty.openpty()
variables = {**os.environ, "OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1", "OPENAI_MODEL": "mock"}
chat = subprocess.Popen([zero, "chat", "--provider", "openai"], stdin=theirs, stdout=theirs, stderr=theirs, env=variables)
os.close(theirs)
read_until(ours, b"context")
start = time.monotonic()
os.write(ours, b"go\r")
read_until(ours, b"FINIS")
print((time.monotonic() - start) * 1000)
os.close(ours)
chat.wait()
