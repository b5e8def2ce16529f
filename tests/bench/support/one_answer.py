#!/usr/bin/env python3
"""The scripted model for shell scripts: it prints its port, and always says 42."""

import signal

from model import Model
from replies import Turn, chat_completions, http_reply

REPLY = http_reply(chat_completions(Turn(["42"])))
print(Model(lambda _: REPLY).port, flush=True)
signal.pause()
