"""What the contenders are given to do."""

from collections.abc import Sequence
from dataclasses import dataclass

from contenders import Contender


@dataclass(frozen=True)
class Work:
    name: str
    title: str
    timed_rounds: int
    memory_rounds: int = 0
    only: Sequence[str] = ()  # the contenders, if it is not for all
    shell_turns: int = 0
    deltas: int = 1
    copies: int = 1  # runs at once
    stdin_bytes: int = 0
    tls: bool = False
    in_trees: bool = False  # a large checkout and home directory, in place of empty ones

    def suits(self, contender: Contender) -> bool:
        return (not self.only or contender.name in self.only) and (contender.shell is not None or not self.shell_turns)

    def answer(self) -> list[str]:
        """Deltas of 50 bytes, numbered so that one lost or out of place shows."""
        return [f"Line {number:06} of an answer that the script supplies\n" for number in range(self.deltas)]


WORKS = {each.name: each for each in (
    Work("one-shot", "one-shot", timed_rounds=15, memory_rounds=3),
    Work("turns", "50 shell turns", timed_rounds=3, shell_turns=50),
    Work("stream", "5 MB answer", timed_rounds=3, memory_rounds=3, deltas=100_000),
    Work("tls", "one-shot over TLS", timed_rounds=15, memory_rounds=3, only=["zero", "curl"], tls=True),
    Work("long", "500 shell turns", timed_rounds=3, memory_rounds=1, only=["zero"], shell_turns=500),
    Work("crowd", "200 runs at once", timed_rounds=3, memory_rounds=1, only=["zero"], copies=200),
    Work("stdin", "200 MB of stdin", timed_rounds=0, memory_rounds=1, only=["zero"], stdin_bytes=200_000_000),
    Work("call", "one shell call", timed_rounds=7, memory_rounds=1, shell_turns=1),
    Work("checkout", "large checkout", timed_rounds=7, memory_rounds=1, shell_turns=1, in_trees=True),
)}
