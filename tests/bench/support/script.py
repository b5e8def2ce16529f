"""The model's part in one contender's work, and its record of what it was asked."""

import json
import re
import threading
from collections.abc import Callable

from contenders import Contender
from processes import Failure
from replies import Turn, http_reply
from works import Work

OFFERS_TOOLS = re.compile(rb'"tools":\s*\[\s*\{')


def command(turn: int) -> str:
    """The shell squeezes the spaces, so a request can hold the output only if the command ran."""
    return f"echo turn  {turn}  ran"


def output(turn: int) -> bytes:
    return f"turn {turn} ran".encode()


class Script:
    def __init__(self, work: Work, contender: Contender) -> None:
        self._work, self._shell = work, contender.shell
        calls = [Turn([json.dumps(self._shell.arguments(command(turn)))], self._shell.tool, turn + 1)
                 for turn in range(work.shell_turns) if self._shell]
        answer = work.answer()
        events = contender.dialect(Turn(answer))
        self._replies = [http_reply(contender.dialect(call)) for call in calls] + [http_reply(events)]
        self._title = http_reply(contender.dialect(Turn(["A title"])))
        self.printed = "".join(events if contender.prints_events else answer).encode().strip()

    def rewind(self, when_all_ask: Callable[[], None]) -> None:
        self.requests: list[bytes] = []
        self._everyone = threading.Barrier(self._work.copies, when_all_ask)

    def reply(self, body: bytes) -> bytes:
        if self._shell and not OFFERS_TOOLS.search(body):
            return self._title  # an agent's errand beside the work
        self.requests.append(body)
        turn = min(len(self.requests), len(self._replies)) - 1
        self._everyone.wait()  # so that runs at once really are all alive at one moment
        return self._replies[turn]

    def check_requests(self) -> None:
        work = self._work
        expected = work.copies * len(self._replies)
        if len(self.requests) != expected:
            raise Failure(f"{len(self.requests)} requests in place of {expected}")
        for turn in range(work.shell_turns):
            if output(turn) not in self.requests[turn + 1]:
                raise Failure(f"the output of command {turn + 1} did not come back")
        if work.stdin_bytes and b"of %d bytes" % work.stdin_bytes not in self.requests[0]:
            raise Failure("the input was not read whole")
