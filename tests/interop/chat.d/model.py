#!/usr/bin/env python3
"""A scripted model behind the API of a local server. What it does follows from the user's last message."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Turn = str | tuple[str, dict[str, Any]]

STALL = "Let me think about that for a long time. "
ANSWER = """The loop in `mean` stopped **one short**, so the last value was never added.

- fixed the bound in `stats.c`
- `./check` passes now
"""
WIDE = """## 結果 🎉
日本語の長い文章は、空白がなくても画面の幅で正しく折り返されます。Emoji 👍 and a few more words follow it here.

```python
def f():
        return some_function(first_argument, second_argument)
```

---
| name | note |
|---|---|
| 漢字 | a cell that is much too long for forty columns |
\x1b]0;a title\x07 THE END"""


def plan(*states: str) -> Turn:
    steps = zip(["Fix the loop", "Run the tests"], states)
    return "update_plan", {"plan": [{"content": step, "status": state} for step, state in steps]}


SCRIPTS: dict[str, list[Turn]] = {
    "fix the failing test": [
        ("read_file", {"path": "stats.c"}),
        plan("in_progress", "pending"),
        ("edit_file", {"path": "stats.c", "old_string": "i < n - 1", "new_string": "i < n"}),
        ("bash", {"command": "./check", "needs": "write"}),
        ANSWER,
    ],
    "tidy up": [("bash", {"command": "git reset --hard"}), "Very well, I left it."],
    "think": [STALL],
    "add notes": [("write_file", {"path": "NOTES", "content": "notes\n"}), "Added them."],
    "ask me": [("ask_user", {"questions": [{"question": "Tabs or spaces?", "options": ["tabs", "spaces"]}]}), "Noted."],
    "wide": [WIDE],
}
requests: list[dict[str, Any]] = []


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.begin("application/json")
        self.wfile.write(json.dumps({"data": [{"id": "mock"}]}).encode())

    def do_POST(self) -> None:
        requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        messages = requests[-1]["messages"]
        last = max(i for i, message in enumerate(messages) if message["role"] == "user")
        script = SCRIPTS.get(messages[last]["content"].split("\n\n")[-1], ["I heard you."])
        turn = script[sum(message["role"] == "assistant" for message in messages[last:])]
        self.begin("text/event-stream")
        if isinstance(turn, str):
            for start in range(0, len(turn), 5):
                self.event({"content": turn[start : start + 5]})
        else:
            function = {"name": turn[0], "arguments": json.dumps(turn[1])}
            self.event({"tool_calls": [{"index": 0, "id": f"call_{len(requests)}", "function": function}]})
        if turn == STALL:
            self.rfile.read()
            return
        self.event({}, "stop", {"prompt_tokens": 1200 + 60 * len(messages), "completion_tokens": 40})
        self.wfile.write(b"data: [DONE]\n\n")

    def begin(self, kind: str) -> None:
        self.wfile.write(f"HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nConnection: close\r\n\r\n".encode())

    def event(self, delta: object, finish: str | None = None, usage: object = None) -> None:
        chunk = {"choices": [{"delta": delta, "finish_reason": finish}], "usage": usage}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())


def serve(port: int) -> ThreadingHTTPServer:
    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server
