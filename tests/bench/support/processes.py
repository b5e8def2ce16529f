"""Starts programs with nothing between them and the clock."""

import contextlib
import os
import re
import select
import signal
import time
from collections.abc import Mapping, Sequence
from pathlib import Path


class Failure(Exception):
    """A run did not do its work."""


class Batch:
    """Copies of one command, run at once, with their output in files in `directory`."""

    def __init__(self, command: Sequence[str], variables: Mapping[str, str], directory: Path, copies: int = 1) -> None:
        self._command, self._variables, self._directory = command, variables, directory
        self._files = [(directory / f"out-{copy}", directory / f"err-{copy}") for copy in range(copies)]
        self._pids: list[int] = []

    def run(self, limit: float) -> float:
        """The seconds from the first start to the last exit. Each must exit with 0 within `limit` seconds."""
        with contextlib.ExitStack() as stack:
            stack.enter_context(contextlib.chdir(self._directory / "work"))
            streams = [[stack.enter_context(path.open("wb")).fileno() for path in pair] for pair in self._files]
            os.sync()  # or a run that syncs would pay for what the one before it wrote
            start = time.perf_counter()
            self._pids.extend(self._spawn(out, err) for out, err in streams)
            in_time = all(ends_by(pid, start + limit) for pid in self._pids)
            seconds = time.perf_counter() - start
        statuses = [reap(pid) for pid in self._pids]
        if not in_time:
            raise Failure(f"not done in {limit:g} s")
        for status, (_, err) in zip(statuses, self._files):
            if status:
                last_line = err.read_text(errors="replace").strip().rpartition("\n")[2]
                raise Failure(f"exit status {status}: {last_line[:200]}")
        return seconds

    def outputs(self) -> list[bytes]:
        return [out.read_bytes().strip() for out, _ in self._files]

    def resident_bytes(self) -> int:
        """What the copies hold now: the private pages of each, and the program's pages once."""
        statuses = [Path(f"/proc/{pid}/status").read_text() for pid in self._pids]

        def sizes(field: str) -> list[int]:
            return [int(size) * 1024 for status in statuses for size in re.findall(rf"{field}:\s*(\d+)", status)]

        return sum(sizes("RssAnon")) + max(sizes("RssFile"))

    def _spawn(self, out: int, err: int) -> int:
        streams = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                   (os.POSIX_SPAWN_DUP2, out, 1), (os.POSIX_SPAWN_DUP2, err, 2)]
        return os.posix_spawn(self._command[0], list(self._command), self._variables, file_actions=streams,
                              setsid=True, setsigdef=[signal.SIGPIPE, signal.SIGXFSZ])


def ends_by(pid: int, deadline: float) -> bool:
    with open(os.pidfd_open(pid), "rb", buffering=0) as process:
        ended = select.poll()
        ended.register(process, select.POLLIN)
        return bool(ended.poll(max(0, deadline - time.perf_counter()) * 1000))


def reap(pid: int) -> int:
    """The exit status. What is left of the process's group is ended, lest it slow the next run."""
    os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
