"""The table of figures, and zero's targets beside those of the same run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from contenders import PEERS_WITH_TOOLS
from trial import Trial
from works import Work

MIB = 2**20
UNITS = {"ms": 0.001, "MiB": MIB, "KB": 1000}


@dataclass(frozen=True)
class Row:
    """By contender: a figure, or None for a failure. One that did not take part has no entry."""

    unit: str
    figures: Mapping[str, float | None]

    def show(self, figure: float | None) -> str:
        return "failed" if figure is None else f"{figure / UNITS[self.unit]:,.{1 if self.unit == 'ms' else 2}f}"


@dataclass(frozen=True)
class Target:
    """At most the best figure of the rivals, divided by `divisor`; or with no rivals, under `bound`."""

    row: str
    wording: str
    rivals: Sequence[str] = ()
    divisor: int = 1
    bound: float = 0


TARGETS = (
    Target("one-shot, wall", "a tenth of", PEERS_WITH_TOOLS, 10),
    Target("one-shot, wall", "no slower than", ["curl"]),
    Target("one-shot, memory", "an eighth of", PEERS_WITH_TOOLS, 8),
    Target("50 shell turns, wall", "a third of", PEERS_WITH_TOOLS, 3),
    Target("5 MB answer, wall", "a third of", PEERS_WITH_TOOLS, 3),
    Target("5 MB answer, memory", "an eighth of", PEERS_WITH_TOOLS, 8),
    Target("large checkout, wall", "half of", PEERS_WITH_TOOLS, 2),
    Target("first request", "under 6 KB", bound=6000),
    Target("first request, shell allowed", "under 8 KB", bound=8000),
    Target("installed size", "under 12 MiB", bound=12 * MIB),
    Target("200 MB of stdin, memory", "under 20 MB", bound=20e6),
)
REQUEST_ROWS = {"one-shot": "first request", "turns": "first request, shell allowed"}


def rows_of(work: Work, trials: Mapping[str, Trial]) -> dict[str, Row]:
    def row(unit: str, samples: Callable[[Trial], Sequence[float]]) -> Row:
        return Row(unit, {name: None if each.failure else median(samples(each)) for name, each in trials.items()})

    rows = {}
    if work.timed_rounds:
        rows[f"{work.title}, wall"] = row("ms", lambda trial: trial.seconds)
    if work.memory_rounds:
        rows[f"{work.title}, memory"] = row("MiB", lambda trial: trial.peak_bytes)
    if work.name in REQUEST_ROWS:
        rows[REQUEST_ROWS[work.name]] = row("KB", lambda trial: trial.request_bytes)
    return rows


def print_figures(rows: Mapping[str, Row], names: Sequence[str]) -> None:
    print(f"\n{'':34}" + "".join(f"{name:>10}" for name in names))
    for title, row in rows.items():
        cells = [row.show(row.figures[name]) if name in row.figures else "-" for name in names]
        print(f"{title:30}{row.unit:4}" + "".join(f"{cell:>10}" for cell in cells))


def judge(target: Target, row: Row) -> tuple[str, str]:
    """What was asked, and the verdict."""
    ours = row.figures["zero"]
    if not target.rivals:
        return target.wording, "met" if ours is not None and ours < target.bound else "MISSED"
    finished = [(figure, name) for name in target.rivals if (figure := row.figures.get(name)) is not None]
    if not finished:
        return "no figure to compare with", "not judged"
    best, rival = min(finished)
    bound = best / target.divisor
    asked = f"{target.wording} {rival}'s {row.show(best)}: {row.show(bound)}"
    return asked, "met" if ours is not None and ours <= bound else "MISSED"


def print_targets(rows: Mapping[str, Row]) -> int:
    """Returns how many were missed."""
    print()
    missed = 0
    for target in TARGETS:
        if (row := rows.get(target.row)) and "zero" in row.figures:
            asked, verdict = judge(target, row)
            print(f"{target.row:30}{row.unit:4}{row.show(row.figures['zero']):>10}   {asked:48}{verdict}")
            missed += verdict == "MISSED"
    return missed
