#!/usr/bin/env python3
"""The driver of tests/bench/peers, which starts it in the scratch directory, inside the namespaces."""

import json
import os
import re
import ssl
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from contenders import CONTENDERS, installed_bytes, locate
from model import Model
from processes import Batch, Failure
from report import Row, print_figures, print_targets, rows_of
from trial import Trial, make_place
from works import WORKS, Work

LEAST_SECONDS = 2


def require_isolation() -> None:
    links = subprocess.run(["/bin/ip", "-json", "link", "show", "up"], stdout=subprocess.PIPE, check=True).stdout
    if os.getpid() != 1 or os.getuid() == 0 or [link["ifname"] for link in json.loads(links) if link] != ["lo"]:
        sys.exit("peers: the agents run only in the namespaces that tests/bench/peers makes")


def chosen(variable: str, known: Iterable[str]) -> list[str]:
    names = os.environ[variable].replace(",", " ").split()
    if unknown := [name for name in names if name not in known]:
        sys.exit(f"peers: {variable} has {unknown[0]}, which is none of: {' '.join(known)}")
    return [name for name in known if name in names or not names]


def count(variable: str) -> int | None:
    text = os.environ[variable]
    if text and not re.fullmatch("[1-9][0-9]*", text):
        sys.exit(f"peers: {variable} must be a whole number above 0, not {text}")
    return int(text) if text else None


def ask(program: Path, arguments: Sequence[str], limit: float) -> str:
    """The first line that a program prints, or why it failed."""
    directory = Path.cwd() / "places" / arguments[0] / program.name
    batch = Batch([str(program), *arguments], make_place(directory), directory)
    try:
        batch.run(limit)
    except Failure as failure:
        return str(failure)
    return (batch.outputs()[0] or (directory / "err-0").read_bytes()).decode().partition("\n")[0]


def find_programs(names: Sequence[str], limit: float) -> dict[str, Path]:
    programs = {name: program for name in names if (program := locate(name))}
    for name in names:
        print(f"{name:8}{ask(programs[name], ['--version'], limit)[:60] if name in programs else 'absent'}")
    if "zero" in programs:
        sandbox = json.loads(ask(programs["zero"], ["sandbox", "status", "--json"], limit))
        print(f"zero's sandbox: Landlock ABI {sandbox['landlock_abi']}, namespaces: {sandbox['namespaces']}")
    return programs


def play_round(trials: Mapping[str, Trial], step: Callable[[Trial], None], number: int = 0) -> None:
    """Each that has not failed takes the step once. The order turns, so that none always goes first."""
    order = list(trials.values())
    first = number % len(order)
    for trial in order[first:] + order[:first]:
        try:
            if not trial.failure:
                step(trial)
        except Failure as failure:
            trial.failure = str(failure)


def play(work: Work, trials: Mapping[str, Trial], runs: int | None) -> None:
    rounds, memory_rounds = 0, min(work.memory_rounds, runs or work.memory_rounds)
    if work.timed_rounds:
        play_round(trials, Trial.warm_up)
        enough = time.monotonic() + (0 if runs else LEAST_SECONDS)
        while rounds < (runs or work.timed_rounds) or time.monotonic() < enough:
            if all(trial.failure for trial in trials.values()):
                break
            play_round(trials, Trial.measure_time, rounds)
            rounds += 1
    for number in range(memory_rounds):
        play_round(trials, Trial.measure_memory, number)
    print(f"{work.title}: rounds for time {rounds}, for memory {memory_rounds}", flush=True)
    for name, trial in trials.items():
        if trial.failure:
            print(f"  {name} failed: {trial.failure}", flush=True)


def main() -> None:
    require_isolation()
    works, runs, limit = chosen("WORKS", WORKS), count("RUNS"), count("LIMIT") or 15
    programs = find_programs(chosen("CONTENDERS", CONTENDERS), limit)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("server.pem", "server.key")

    print(flush=True)
    rows: dict[str, Row] = {}
    for work in (WORKS[name] for name in works):
        model = Model(tls=tls if work.tls else None)
        trials = {name: Trial(work, CONTENDERS[name], program, model, limit)
                  for name, program in programs.items() if work.suits(CONTENDERS[name])}
        if trials:
            play(work, trials, runs)
            rows |= rows_of(work, trials)
    sizes = {name: installed_bytes(program) for name, program in programs.items() if name != "curl"}
    rows["installed size"] = Row("MiB", sizes)

    print_figures(rows, list(programs))
    missed = print_targets(rows)
    sys.stdout.flush()
    if any(row.figures.get("zero", 0) is None for row in rows.values()):
        sys.exit("peers: zero failed at a work")
    if missed:
        sys.exit(f"peers: missed {missed} of its targets")


if __name__ == "__main__":
    main()
