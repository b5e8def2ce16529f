#!/usr/bin/env python3
"""The scripted model for shell scripts: it prints its URL, and always says 42.

DELAY is the seconds that an answer takes. With TLS set to a directory that has the files of `certify`, it speaks TLS.
The first request is kept in the file that KEEP names.
"""

import os
import signal
import ssl
import time
from pathlib import Path

from model import Model
from replies import Turn, chat_completions, http_reply

REPLY = http_reply(chat_completions(Turn(["42"])))
DELAY = float(os.environ.get("DELAY", "0"))


def reply(body: bytes) -> bytes:
    if keep := os.environ.pop("KEEP", ""):
        Path(keep).write_bytes(body)
    time.sleep(DELAY)
    return REPLY


tls = None
if directory := os.environ.get("TLS"):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(f"{directory}/server.pem", f"{directory}/server.key")
print(Model(reply, tls).url, flush=True)
signal.pause()
