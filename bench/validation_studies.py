"""Prints the tables of docs/studies/validation.md: the presets against measured machines.

WEFT_TEST_DATA names a folder with measured/collectives.csv, measured/steps.csv and models/.
"""

import csv
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any, TypeVar

from studies import print_studies

MACHINES = Path(__file__).resolve().parent.parent / "machines"
# Each machine's fit starts from that of its nearest kin, and the first from the defaults.
KIN = {
    "dgx-h100": "",
    "dgx-a100": "dgx-h100",
    "dgx-h200": "dgx-h100",
    "dgx-b200": "dgx-h100",
    "gb200-nvl72": "dgx-b200",
}
GENERATION = {
    "dgx-a100": "ampere",
    "dgx-h100": "hopper",
    "dgx-h200": "hopper",
    "dgx-b200": "blackwell",
    "gb200-nvl72": "blackwell",
}
FITTED_LIBRARY = "\n# Fitted to runs of nccl-tests"
FITTED_GPU = "\n# Fitted to steps of training"
# The product's defaults, towards which the fit is pulled. Two differ by generation.
BY_GENERATION = ["matmul_efficiency", "overlap"]
GPU_PRIORS = {
    "matmul_efficiency": 0.75,
    "fp8_efficiency": 0.9,
    "half_width": 256.0,
    "attention_efficiency": 0.55,
    "memory_efficiency": 0.75,
    "overlap": 0.2,
}
# How far each may stray, as a logarithm; and how far a step's time may, dense or with experts.
GPU_SPREADS = [0.3, 0.2, 1.0, 0.2, 0.15, 1.0]
DENSE_SPREAD, EXPERTS_SPREAD = 0.04, 0.15

Table = Iterator[list[str]]  # The first row is the header.
Row = dict[str, str]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def data(name: str) -> Path:
    path = Path(os.environ.get("WEFT_TEST_DATA", "")) / name
    if not path.exists():
        sys.exit(f"there is no {path}; WEFT_TEST_DATA must name the folder of the measured runs")
    return path


def rows_of(name: str) -> list[Row]:
    with data(f"measured/{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def each(work: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def percent(errors: Iterable[float]) -> str:
    return f"{100 * mean(map(abs, errors)):.1f}"


@dataclass(frozen=True)
class Weft:
    program: Path

    def result(self, *words: object) -> dict[str, Any]:
        command = [str(word) for word in (self.program, *words, "--json")]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{' '.join(command)}: {done.stderr}")
        return dict(json.loads(done.stdout)["result"])


@dataclass(frozen=True)
class Run:
    """One run of nccl-tests, over a range of sizes."""

    machine: str
    gpus: int
    gpus_per_rack: int
    collective: str
    source: str
    times: tuple[tuple[int, float], ...]  # Bytes and microseconds.

    @property
    def is_fitted(self) -> bool:
        """The other two are not known to have the presets' network."""
        return "p5" not in self.source and self.gpus != 1440

    def log(self) -> str:
        lines = [f"# Collective test starting: {self.collective}_perf"]
        rack = self.gpus_per_rack
        lines += [f"# Rank {n} Pid 1 on host{n // rack} device 0 [0] GPU" for n in range(self.gpus)]
        lines += [f"{size} 1 half sum -1 {us} {size / us / 1000} 0" for size, us in self.times]
        return "\n".join(lines) + "\n"

    def errors(self, weft: Weft, machine: object) -> list[float]:
        command = ["collective", self.collective, "--machine", machine, "--gpus", self.gpus]
        command += ["--gpus-per-rack", self.gpus_per_rack]
        return [
            weft.result(*command, "--size", size)["time_ns"] / 1000 / us - 1
            for size, us in self.times
        ]


@cache
def runs() -> list[Run]:
    times: dict[tuple[str, int, int, str, str], list[tuple[int, float]]] = {}
    for row in rows_of("collectives"):
        gpus = int(row["gpus"]), int(row["gpus_per_rack"])
        key = (row["machine"], *gpus, row["collective"], row["source"])
        times.setdefault(key, []).append((int(row["size_bytes"]), float(row["time_us"])))
    return [Run(*key, tuple(own)) for key, own in times.items()]


def preset(machine: str) -> Path:
    return MACHINES / f"{machine}.toml"


def given_part(machine: str) -> str:
    """Of a preset: what was not fitted."""
    return preset(machine).read_text(encoding="utf-8").split(FITTED_LIBRARY)[0]


@cache
def fit_library(weft: Weft, machine: str, left_out: Run | None = None) -> str:
    """The lines of its library's constants."""
    kin = fit_library(weft, KIN[machine]) if KIN[machine] else ""
    own = [run for run in runs() if run.machine == machine and run.is_fitted and run != left_out]
    with tempfile.TemporaryDirectory() as name:
        base, log, out = (Path(name) / file for file in ["base.toml", "runs.log", "out.toml"])
        base.write_text(given_part(machine) + kin, encoding="utf-8")
        log.write_text("".join(run.log() for run in own), encoding="utf-8")
        weft.result("calibrate", log, "--machine", base, "--out", out)
        lines = out.read_text(encoding="utf-8").splitlines(keepends=True)
    chosen = ("library.switch_reduces", "library.auto")
    return "".join(x for x in lines if x.startswith("library.") and not x.startswith(chosen))


def errors_on(weft: Weft, library: str, run: Run) -> list[float]:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".toml") as file:
        file.write(given_part(run.machine) + library)
        file.flush()
        return run.errors(weft, file.name)


def collectives(weft: Weft) -> Table:
    yield ["machine", "racks x GPUs", "collective", "source", "rows", "error, %", "left out, %"]
    for machine in KIN:
        fit_library(weft, machine)
    fitted = each(lambda run: run.errors(weft, run.machine), runs())
    unseen = each(
        lambda run: (
            errors_on(weft, fit_library(weft, run.machine, run), run)
            if run.is_fitted
            else run.errors(weft, run.machine)
        ),
        runs(),
    )
    for run, own, without in zip(runs(), fitted, unseen, strict=True):
        shape = f"{run.gpus // run.gpus_per_rack} x {run.gpus_per_rack}"
        cells = [str(len(own)), percent(own), percent(without) if run.is_fitted else "not fitted"]
        yield [run.machine, shape, run.collective, run.source.split("/")[0], *cells]
    every, without = ([error for run in part for error in run] for part in (fitted, unseen))
    yield ["**all**", "", "", "", str(len(every)), percent(every), percent(without)]


Constants = dict[tuple[str, str], float]  # By setting and generation, or "" for all.


def priors() -> Constants:
    return {
        (name, generation): value
        for name, value in GPU_PRIORS.items()
        for generation in (GENERATION.values() if name in BY_GENERATION else [""])
    }


def gpu_settings(constants: Constants, machine: str) -> list[str]:
    return [
        f"gpu.{name} = {value:.4g}"
        for (name, generation), value in constants.items()
        if generation in ("", GENERATION[machine])
    ]


def step_error(weft: Weft, row: Row, constants: Constants | None = None) -> float:
    """Without constants, that of the preset that was built in."""
    words: list[object] = ["train", data(f"models/{row['model']}.json")]
    words += ["--machine", preset(row["machine"]) if constants else row["machine"]]
    for column in list(row)[2:-3]:
        words += ["--" + column.replace("_", "-"), row[column]]
    words += ["--sequence-parallel"] * (row["sequence_parallel"] == "true")
    for setting in gpu_settings(constants, row["machine"]) if constants else []:
        words += ["--set", setting.replace(" ", "")]
    return float(weft.result(*words)["step_ns"]) / 1e9 / float(row["step_s"]) - 1


def kind_of(row: Row) -> str:
    if row["ep"] != "1":
        return "with experts"
    return "A100" if row["machine"] == "dgx-a100" else "other dense"


def solve(matrix: list[list[float]]) -> list[float]:
    """Positive definite equations, whose right-hand sides are the last column."""
    for place, pivot in enumerate(matrix):
        pivot[:] = [value / pivot[place] for value in pivot]
        for row in matrix:
            if row is not pivot:
                row[:] = [value - row[place] * own for value, own in zip(row, pivot, strict=True)]
    return [row[-1] for row in matrix]


@dataclass(frozen=True)
class Slopes:
    """Of the logarithm of each step's time by that of each constant, near `constants`."""

    constants: Constants
    misses: list[float]
    by_row: list[list[float]]

    def fit(self, left_out: int | None = None) -> Constants:
        """One step of Gauss and Newton."""
        spreads = dict(zip(GPU_PRIORS, GPU_SPREADS, strict=True))
        size = len(self.constants)
        equations = [
            [value / (EXPERTS_SPREAD if row["ep"] != "1" else DENSE_SPREAD) for value in own]
            for number, row in enumerate(rows_of("steps"))
            if number != left_out
            for own in [[*self.by_row[number], -self.misses[number]]]
        ]
        for place, ((name, _), value) in enumerate(self.constants.items()):
            pull = [*(float(n == place) for n in range(size)), math.log(GPU_PRIORS[name] / value)]
            equations.append([term / spreads[name] for term in pull])
        while True:
            moves = solve(
                [
                    [sum(e[i] * e[j] for e in equations) for j in range(size + 1)]
                    for i in range(size)
                ]
            )
            found = {
                key: round(value * math.exp(move), 3)
                for (key, value), move in zip(self.constants.items(), moves, strict=True)
            }
            too_high = [key for key in found if GPU_PRIORS[key[0]] < 1 < found[key]]
            if not too_high:
                return found
            # A share is held at 1, and the others make up for it.
            held = [
                *(float(key == too_high[0]) for key in found),
                -math.log(self.constants[too_high[0]]),
            ]
            equations.append([term * 1e4 for term in held])


def slopes_at(weft: Weft, constants: Constants) -> Slopes:
    def of_row(row: Row) -> tuple[float, list[float]]:
        def miss(own: Constants) -> float:
            return math.log1p(step_error(weft, row, own))

        base = miss(constants)
        return base, [
            (miss(constants | {key: 0.9 * value}) - base) / math.log(0.9)
            if key[1] in ("", GENERATION[row["machine"]])
            else 0
            for key, value in constants.items()
        ]

    found = each(of_row, rows_of("steps"))
    return Slopes(constants, [miss for miss, _ in found], [slopes for _, slopes in found])


@cache
def last_slopes(weft: Weft) -> Slopes:
    return slopes_at(weft, slopes_at(weft, priors()).fit())


def steps(weft: Weft) -> Table:
    yield ["model", "machine", "GPUs", "recompute", "measured, s", "error, %", "left out, %"]
    rows = rows_of("steps")
    slopes = last_slopes(weft)
    fitted = each(lambda row: step_error(weft, row), rows)
    unseen = each(lambda n: step_error(weft, rows[n], slopes.fit(n)), range(len(rows)))
    for row, *errors in zip(rows, fitted, unseen, strict=True):
        cells = [row[column] for column in ["model", "machine", "gpus", "recompute", "step_s"]]
        yield cells + [f"{100 * error:+.1f}" for error in errors]
    for kind in dict.fromkeys(map(kind_of, rows)):
        own = [n for n, row in enumerate(rows) if kind_of(row) == kind]
        means = [percent(errors[n] for n in own) for errors in (fitted, unseen)]
        yield [f"**mean, {kind}**", "", "", "", "", *means]


def rewrite(weft: Weft) -> Table:
    """Fits the presets anew: first the libraries, and then with those the GPUs."""
    yield ["machine", "collectives, %", "steps, %"]
    for machine in KIN:
        text = (
            f"{given_part(machine)}{FITTED_LIBRARY}. docs/studies/validation.md has the sources.\n"
        )
        preset(machine).write_text(text + fit_library(weft, machine), encoding="utf-8")
    constants = last_slopes(weft).fit()
    for machine in KIN:
        own = [run for run in runs() if run.machine == machine]
        errors = {
            "collectives": [error for run in own for error in run.errors(weft, preset(machine))],
            "steps": [
                step_error(weft, row, constants)
                for row in rows_of("steps")
                if row["machine"] == machine
            ],
        }
        text = preset(machine).read_text(encoding="utf-8")
        text += f"{FITTED_GPU}, on all machines together.\n"
        text += "".join(line + "\n" for line in gpu_settings(constants, machine))
        text += (
            "\n# The means over this machine's measured runs, nearly all of which were fitted to.\n"
        )
        for name, found in errors.items():
            text += f"error.{name} = {mean(map(abs, found)):.3f}\n" if found else ""
        preset(machine).write_text(text, encoding="utf-8")
        yield [machine, *(percent(found) if found else "" for found in errors.values())]


if __name__ == "__main__":
    if "--rewrite" in sys.argv:
        sys.argv.remove("--rewrite")
        print_studies("./run studies validation --rewrite", __doc__, {"presets": rewrite}, Weft)
    else:
        STUDIES = {"collectives": collectives, "steps": steps}
        print_studies("./run studies validation", __doc__, STUDIES, Weft)
