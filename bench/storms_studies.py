"""Prints the tables of docs/studies/storms.md, from `weft checkpoint --json`."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any

from studies import print_studies

PROTOCOLS = ["reno", "cubic", "dctcp", "dcqcn", "swift", "homa"]
STAGGERED = 1.05  # The most stretch of a fleet that counts as staggered.
LAST_CYCLES = 10
SEEDS = (1, 2, 3)

Settings = dict[str, object]
Output = dict[str, Any]
Table = Iterator[list[str]]  # The first row is the header.

FAIR: Settings = {"form": "packet", "protocol": "dctcp"}
MLCC: Settings = FAIR | {"mlcc.enabled": "true"}


@dataclass(frozen=True)
class Weft:
    program: Path
    outputs: dict[tuple[str, ...], Output] = field(default_factory=dict)

    def run(self, settings: Settings) -> Output:
        arguments = tuple(f"--set={key}={value}" for key, value in sorted(settings.items()))
        if arguments not in self.outputs:
            command = [str(self.program), "checkpoint", "--json", *arguments]
            done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
            if done.returncode != 0:
                sys.exit(f"studies: exit status {done.returncode} from {' '.join(command)}")
            self.outputs[arguments] = json.loads(done.stdout)
        return self.outputs[arguments]

    def starts(self, settings: Settings) -> list[list[float]]:
        jobs = self.run(settings)["result"]["write_starts"]
        return [[float(Fraction(start)) for start in job] for job in jobs]

    def stretches(self, settings: Settings) -> list[float]:
        """For each cycle, the jobs' mean time to write over that of a job alone."""
        compute, write = (float(Fraction(str(settings[key]))) for key in ("compute", "write"))
        means = [fmean(cycle) for cycle in zip(*self.starts(settings), strict=True)]
        return [(means[k + 1] - means[k] - compute) / write for k in range(len(means) - 1)]


def fleet(jobs: int = 8, load: str = "0.8", write: str = "2", cycles: int = 60) -> Settings:
    """The load is the share of a period that the writes take, if none meets another."""
    compute = Fraction(write) * (jobs / Fraction(load) - 1)
    return {"jobs": jobs, "compute": compute, "write": write, "cycles": cycles + 1}


def span(values: list[float], digits: int) -> str:
    low, high = (f"{value:.{digits}f}" for value in (min(values), max(values)))
    return low if low == high else f"{low} to {high}"


def outcome(weft: Weft, settings: Settings, seeds: tuple[int, ...] = SEEDS) -> list[str]:
    """The stretch at the end, and after how many cycles the fleet was first staggered."""
    runs = [weft.stretches(settings | {"seed": seed}) for seed in seeds]
    firsts = [next((k for k, s in enumerate(run) if s <= STAGGERED), None) for run in runs]
    reached = [float(first) for first in firsts if first is not None]
    when = span(reached, 0) if reached else "never"
    if 0 < len(reached) < len(runs):
        when += f", in {len(reached)} of {len(runs)}"
    return [span([fmean(run[-LAST_CYCLES:]) for run in runs], 2), when]


COMPARED = ["stretch, fair", "staggered after", "stretch, MLCC", "staggered after"]


def compared(weft: Weft, settings: Settings, seeds: tuple[int, ...] = SEEDS) -> list[str]:
    return outcome(weft, FAIR | settings, seeds) + outcome(weft, MLCC | settings, seeds)


def error(weft: Weft) -> Table:
    fleets: dict[str, Settings] = {
        "0, 1/2": {"start": "0,1/2"},
        "0, 1/2 with C = 3/2": {"start": "0,1/2", "cap": "3/2"},
        "0, 1/4, 1/2": {"start": "0,1/4,1/2"},
        "0, 4, 8": {"start": "0,4,8"},
    }
    protocols = ["fixed", *PROTOCOLS]
    yield ["starts", *protocols]
    for name, own in fleets.items():
        settings = own | {"compute": 10, "write": 2, "cycles": 3}
        exact = list(chain(*weft.starts(settings | {"form": "exact"})))
        cells = []
        for protocol in protocols:
            packet = settings | FAIR | {"protocol": protocol, "time_scale": "10ms"}
            runs = [chain(*weft.starts(packet | {"seed": seed})) for seed in SEEDS]
            worst = max(abs(a - b) for run in runs for a, b in zip(exact, run, strict=True))
            cells.append(f"{worst / 2:.1%}")
        yield [name, *cells]


def pair(weft: Weft) -> Table:
    write, cycles = 20, 5
    settings: Settings = {"compute": 100, "write": write, "start": "0,0.4", "cycles": cycles}
    yield ["protocol", "S, I", "", *(f"cycle {cycle}" for cycle in range(cycles))]
    for protocol in PROTOCOLS:
        own = settings | {"protocol": protocol}
        used = weft.run(MLCC | own)["settings"]
        slope, intercept = used["mlcc.slope"], used["mlcc.intercept"]
        gaps = [0.4]
        while len(gaps) < cycles:
            x = gaps[-1]
            gaps.append(x + slope * x * (write - x) / (intercept * write + slope * x))
        yield [protocol, f"{slope}, {intercept}", "formula", *(f"{x / write:.2f}" for x in gaps)]
        for name, form in (("MLCC", MLCC), ("fair", FAIR)):
            first, second = weft.starts(form | own)
            cells = (f"{abs(b - a) / write:.2f}" for a, b in zip(first, second, strict=True))
            yield ["", "", name, *cells]


def protocols(weft: Weft) -> Table:
    yield ["sharing", *COMPARED]
    yield ["exact form", *outcome(weft, fleet() | {"form": "exact"}, (1,)), "", ""]
    for protocol in PROTOCOLS:
        yield [protocol, *compared(weft, fleet() | {"protocol": protocol})]


def load(weft: Weft) -> Table:
    yield ["load", "least stretch", *COMPARED]
    for share in ["0.5", "0.9", "0.95", "1", "1.1", "1.5"]:
        least = max(1, 8 - (8 / float(share) - 1))
        yield [share, f"{least:.2f}", *compared(weft, fleet(load=share))]


def size(weft: Weft) -> Table:
    yield ["jobs", *COMPARED]
    for jobs in [2, 4, 8, 12, 16]:
        yield [str(jobs), *compared(weft, fleet(jobs))]
    yield ["128, with Cubic and seed 1", *compared(weft, fleet(128) | {"protocol": "cubic"}, (1,))]


def crowds(weft: Weft) -> Table:
    cases: dict[str, Settings] = {protocol: {"protocol": protocol} for protocol in PROTOCOLS}
    sizes = [16, 32]
    yield ["protocol", *(f"{jobs} jobs, {name}" for jobs in sizes for name in ("fair", "MLCC"))]
    for name, own in cases.items():
        runs = (form | fleet(jobs) | own for jobs in sizes for form in (FAIR, MLCC))
        yield [name, *(outcome(weft, run, (1,))[0] for run in runs)]


def limits(weft: Weft) -> Table:
    cases: dict[str, Settings] = {
        "no jitter on the links": fleet() | {"network.jitter": 0},
        "the same, with Swift": fleet() | {"network.jitter": 0, "protocol": "swift"},
        "the same, with Homa": fleet() | {"network.jitter": 0, "protocol": "homa"},
        "d = 0.1 ms": fleet(write="0.1"),
        "d = 0.5 ms": fleet(write="0.5"),
        "d = 8 ms": fleet(write="8"),
        "compute jitter of 0.05 d": fleet() | {"jitter": "0.1"},
        "compute jitter of 0.25 d": fleet() | {"jitter": "0.5"},
    }
    yield ["change", *COMPARED]
    for name, settings in cases.items():
        yield [name, *compared(weft, settings)]


STUDIES: dict[str, Callable[[Weft], Table]] = {
    study.__name__: study for study in (error, pair, protocols, load, size, crowds, limits)
}


if __name__ == "__main__":
    print_studies("./run studies storms", __doc__, STUDIES, Weft)
