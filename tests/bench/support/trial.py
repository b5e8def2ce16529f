"""One contender at one work: a home and a git repository of its own, and runs that are checked."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from contenders import URL, Contender, locate
from model import Model
from processes import Batch, Failure
from script import Script
from trees import make_trees
from works import Work

LOG_LINE = "Dec 31 09:00:00 web nginx[812]: GET /index.html 200"


def make_place(directory: Path) -> dict[str, str]:
    """Makes a home, a directory for temporary files and a workspace, and returns all the variables that go with them."""
    for name in ("home", "tmp", "work"):
        (directory / name).mkdir(parents=True)
    variables = {"HOME": f"{directory}/home", "TMPDIR": f"{directory}/tmp", "PATH": "/usr/bin:/bin"}
    if node := locate("node"):
        variables["PATH"] = f"{node.parent}:/usr/bin:/bin"
    subprocess.run(["git", "init", "--quiet", directory / "work"], env=variables, check=True)
    return variables


class Trial:
    def __init__(self, work: Work, contender: Contender, program: Path, model: Model, limit: float) -> None:
        self.seconds: list[float] = []
        self.peak_bytes: list[int] = []
        self.request_bytes: list[int] = []
        self.failure = ""
        self._work, self._model, self._limit = work, model, limit
        self._script = Script(work, contender)
        self._directory = Path.cwd() / "places" / work.name / contender.name

        self._variables = make_place(self._directory)
        if work.in_trees:
            make_trees(self._directory, float(os.environ["SCALE"]))
        self._variables |= {name: value.replace(URL, model.url) for name, value in contender.variables.items()}
        if work.tls:
            self._variables["SSL_CERT_FILE"] = str(Path.cwd() / "bundle.pem")
        for name, content in contender.home_files.items():
            path = self._directory / "home" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(content).replace(URL, model.url))
        flags = contender.shell.flags if contender.shell and work.shell_turns else []
        arguments = [each.replace(URL, model.url) for each in contender.arguments]
        self._command = [str(program), *arguments, *flags, contender.prompt]

    def warm_up(self) -> None:
        self._run(self._batch())

    def measure_time(self) -> None:
        self.seconds.append(self._run(self._batch()))

    def measure_memory(self) -> None:
        if self._work.copies > 1:
            self._run(self._batch(), weigh=True)
            return
        # A child's peak starts at its parent's size, so the parent must be a small program, not this one.
        peak = self._directory / "peak"
        self._run(self._batch(["/usr/bin/time", "--format=%M", f"--output={peak}"]))
        self.peak_bytes.append(int(peak.read_text()) * 1024)

    def _batch(self, wrapper: Sequence[str] = ()) -> Batch:
        size = self._work.stdin_bytes
        feeder = ["/bin/sh", "-c", f"yes '{LOG_LINE}' | head -c {size} | \"$@\"", "-"] if size else []
        return Batch([*feeder, *wrapper, *self._command], self._variables, self._directory, self._work.copies)

    def _run(self, batch: Batch, weigh: bool = False) -> float:
        self._script.rewind(lambda: self.peak_bytes.append(batch.resident_bytes()) if weigh else None)
        self._model.reply = self._script.reply
        seconds = batch.run(self._limit)
        self._script.check_requests()
        for printed in batch.outputs():
            if printed != self._script.printed:
                raise Failure(f"printed {len(printed):,} bytes that are not the answer's {len(self._script.printed):,}")
        self.request_bytes.append(len(self._script.requests[0]))
        return seconds
