#!/usr/bin/env python3
"""rendering.py ZERO KIND BYTES: the milliseconds that zero chat takes to show an answer, on a pseudo-terminal."""

import os
import pty
import subprocess
import sys
import time

from model import Model
from replies import Turn, chat_completions, http_reply

PIECES = {
    "mixed": "## Part\n\nSome **bold** words, `code` and 漢字 in a paragraph that is long enough to be wrapped once or"
    " twice.\n\n- one\n- two\n\n```c\n    int x = f(y);\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n",
    "line": "one line that never ends, with *emphasis* ",
}
zero, piece, size = sys.argv[1], PIECES[sys.argv[2]], int(sys.argv[3])
TEXT = piece * (size // len(piece)) + "\n\nFINIS\n"
REPLY = http_reply(chat_completions(Turn([TEXT[i : i + 8] for i in range(0, len(TEXT), 8)])))


def read_until(terminal: int, mark: bytes) -> None:
    seen = b""
    while mark not in seen:
        seen = seen[-len(mark) :] + os.read(terminal, 65536)


model = Model(lambda _: REPLY)
ours, theirs = pty.openpty()
variables = {**os.environ, "OPENAI_BASE_URL": f"{model.url}/v1", "OPENAI_MODEL": "mock"}
chat = subprocess.Popen([zero, "chat", "--provider", "openai"], stdin=theirs, stdout=theirs, stderr=theirs, env=variables)
os.close(theirs)
read_until(ours, b"context")
start = time.monotonic()
os.write(ours, b"go\r")
read_until(ours, b"FINIS")
print((time.monotonic() - start) * 1000)
os.close(ours)
chat.wait()
