"""Runs the studies of docs/studies/mlcc.md through `weft mlcc --json`, and prints their tables.

Each run's JSON is kept under build/studies, by the program's hash and the run's arguments.
"""

import hashlib
import json
import math
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from studies import BUILD, print_studies

SETTLED_SLOWDOWN = 1.05
NAMES = {"reno": "Reno", "cubic": "Cubic", "dctcp": "DCTCP", "dcqcn": "DCQCN", "swift": "Swift"}

Settings = dict[str, object]
Result = dict[str, Any]
Table = Iterator[list[object]]  # The first row is the header.

PLAIN: Settings = {"plain": True}
# As driver::dcqcn_timer_job().
TIMER_F: Settings = {"mlcc.slope": 3, "mlcc.intercept": 1.5, "mlcc.scales_timer": True}
# The timer F was chosen on seeds 1 to 4.
FRESH_SEEDS = range(11, 16)
STOCK = [("sigcomm", True), ("sigcomm", False), ("connectx", False)]
LOADS = [(2, 0.45), (6, 0.12), (6, 0.15)]  # jobs, duty


@dataclass(frozen=True)
class Weft:
    program: Path
    cache: Path

    def run(self, settings: Settings) -> Result:
        arguments = ["mlcc", "--json"]
        for key, value in sorted(({"seed": 1} | settings).items()):
            arguments += [
                "--set",
                f"{key}={value if isinstance(value, str) else json.dumps(value)}",
            ]
        file = self.cache / f"{digest(' '.join(arguments).encode())}.json"
        if not file.exists():
            done = subprocess.run([self.program, *arguments], stdout=subprocess.PIPE, check=False)
            if done.returncode != 0:
                sys.exit(f"studies: exit status {done.returncode} from weft {' '.join(arguments)}")
            self.cache.mkdir(parents=True, exist_ok=True)
            partial = file.with_suffix(".partial")
            partial.write_bytes(done.stdout)
            partial.replace(file)
        result: Result = json.loads(file.read_bytes())["result"]
        return result

    def runs(self, settings: Settings, seeds: Iterable[int] = (1, 2, 3)) -> list[Result]:
        return [self.run(settings | {"seed": seed}) for seed in seeds]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def mean(results: list[Result], key: str = "slowdown") -> str:
    return f"{fmean(result[key] for result in results):.2f}"


def final(results: list[Result]) -> str:
    return mean(results, "final_slowdown")


def settled(results: list[Result]) -> str:
    """The final slowdown, and in how many runs it is within the bound."""
    count = sum(result["final_slowdown"] <= SETTLED_SLOWDOWN for result in results)
    return f"{final(results)} ({count})"


def speed_up(plain: list[Result], mlcc: list[Result]) -> str:
    return f"{fmean(r['slowdown'] for r in plain) / fmean(r['slowdown'] for r in mlcc):.2f}"


def slowdowns(result: Result, skip: int = 0) -> list[float]:
    """Of every job's iterations but its first `skip`."""
    jobs = result["jobs"]
    return [time / job["ideal_iteration_ns"] for job in jobs for time in job["iteration_ns"][skip:]]


def percentile(values: list[float], percent: int) -> float:
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def idle(weft: Weft) -> Table:
    yield [
        "protocol",
        "jobs",
        "kept: plain",
        "MLCC",
        "speed-up",
        "restarted: plain",
        "MLCC",
        "speed-up",
    ]
    for protocol, jobs in product(["reno", "cubic", "dctcp", "swift"], [2, 6]):
        row: list[object] = [NAMES[protocol], jobs]
        for restart in (False, True):
            case: Settings = {"protocol": protocol, "jobs": jobs, "window.restart": restart}
            plain, mlcc = weft.runs(case | PLAIN), weft.runs(case)
            row += [settled(plain), settled(mlcc), speed_up(plain, mlcc)]
        yield row


def stock(profile: str, always_sets_target: bool, jobs: int, duty: float) -> Settings:
    return {
        "protocol": "dcqcn",
        "dcqcn.profile": profile,
        "dcqcn.always_sets_target": always_sets_target,
        "jobs": jobs,
        "duty": duty,
    }


def dcqcn(weft: Weft) -> Table:
    yield ["profile", "a CNP sets R_T", "jobs", "load", "plain", "paper's F", "timer F", "speed-up"]
    for (profile, always), (jobs, duty) in product(STOCK, LOADS):
        case = stock(profile, always, jobs, duty)
        runs = [weft.runs(case | way, FRESH_SEEDS) for way in (PLAIN, {}, TIMER_F)]
        sets = "always" if always else "after a stage"
        load = f"{jobs * duty:.2f}"
        yield [profile, sets, jobs, load, *map(settled, runs), speed_up(runs[0], runs[-1])]


def dcqcn_long(weft: Weft) -> Table:
    yield ["profile", "iteration", "jobs", "load", "plain", "timer F", "speed-up"]
    cases = [(vendor, 100, load, 3) for vendor in (STOCK[0], STOCK[-1]) for load in LOADS]
    cases += [(STOCK[0], 530, load, 1) for load in LOADS[:2]]
    for (profile, always), milliseconds, (jobs, duty), seeds in cases:
        case = stock(profile, always, jobs, duty)
        case |= {"iteration": f"{milliseconds}ms", "iterations": 40}
        runs = [weft.runs(case | way, FRESH_SEEDS[:seeds]) for way in (PLAIN, TIMER_F)]
        load = f"{jobs * duty:.2f}"
        yield [profile, f"{milliseconds} ms", jobs, load, *map(settled, runs), speed_up(*runs)]


def dcqcn_controls(weft: Weft) -> Table:
    yield ["F", "alone: sigcomm", "connectx", "six jobs", "marks", "PFC pauses"]
    ways: dict[str, Settings] = {
        "none": PLAIN,
        "timer F": TIMER_F,
        "3, its mean": TIMER_F | {"mlcc.slope": 0, "mlcc.intercept": 3},
        "reversed": TIMER_F | {"mlcc.slope": -3, "mlcc.intercept": 4.5},
        "0.3 r + 0.7 on the cut": {
            "mlcc.slope": 0.3,
            "mlcc.intercept": 0.7,
            "mlcc.scales_increase": False,
            "mlcc.scales_decrease": True,
        },
    }
    for name, way in ways.items():
        alone = [weft.run(stock(*vendor, 1, 0.45) | way) for vendor in (STOCK[0], STOCK[-1])]
        six = weft.runs(stock(*STOCK[0], *LOADS[1]) | way, FRESH_SEEDS)
        counts = [f"{fmean(result[key] for result in six):,.0f}" for key in ("marks", "pauses")]
        yield [name, *(f"{result['slowdown']:.3f}" for result in alone), settled(six), *counts]


def stragglers(weft: Weft) -> Table:
    yield ["jobs", "chance", "delay alone", "plain", "Cassini-style", "MLCC", "both"]
    cassini: Settings = {"baseline": "cassini"}
    for jobs, chance in product([2, 6], [0, 0.05, 0.2, 0.5]):
        case: Settings = {"protocol": "dctcp", "jobs": jobs, "iterations": 100}
        case["straggler.chance"] = chance
        ways = [PLAIN, PLAIN | cassini, {}, cassini]
        cells = [mean(weft.runs(case | way, (1, 2))) for way in ways]
        yield [jobs, chance, f"{1 + chance * 0.075:.2f}", *cells]


def background(weft: Weft) -> Table:
    yield [
        "protocol",
        "load",
        "jobs: plain",
        "MLCC",
        "transfers, ms: plain",
        "MLCC",
        "MLCC / plain",
    ]
    for protocol, load in product(["reno", "dctcp", "dcqcn"], [0.05, 0.1, 0.2]):
        case: Settings = {"protocol": protocol, "duty": 0.35, "background.load": load}
        both = [weft.runs(case | way, (1, 2)) for way in (PLAIN, {})]
        plain, mlcc = (fmean(r["background"]["mean_ns"] for r in runs) / 1e6 for runs in both)
        times = [f"{value:.2f}" for value in (plain, mlcc, mlcc / plain)]
        yield [NAMES[protocol], load, *map(mean, both), *times]


def compatibility(weft: Weft) -> Table:
    yield ["iterations, ms", "duty", "load", "plain", "MLCC", "with annealing", "its waits"]
    equal = [((10, 10, 10), duty) for duty in (0.25, 0.32, 0.36, 0.42, 0.5)]
    unequal = [(periods, 0.25) for periods in ((10, 10, 20), (9, 10, 11), (7, 10, 13))]
    for periods, duty in equal + unequal:
        case: Settings = {
            "protocol": "dctcp",
            "jobs": len(periods),
            "duty": duty,
            "job.iteration": ",".join(f"{period}ms" for period in periods),
            "job.iterations": ",".join(str(2000 // period) for period in periods),
        }
        ways: list[Settings] = [PLAIN, {}, {"annealing.enabled": True}]
        runs = [weft.runs(case | way, (1, 2)) for way in ways]
        waits = sum(result["annealing_waits"] for result in runs[-1])
        load = f"{duty * len(periods):.2f}"
        yield [", ".join(map(str, periods)), duty, load, *map(mean, runs), waits]


def gpt2(weft: Weft) -> Table:
    yield ["jobs", "protocol", "mean", "99th", "99th, from 21", "settled at", "fewer signals"]
    two = [(2, 0.483, protocol) for protocol in ("reno", "cubic", "dctcp", "dcqcn")]
    for jobs, duty, protocol in [*two, (6, 0.15, "reno"), (6, 0.15, "dcqcn")]:
        case: Settings = {"protocol": protocol, "jobs": jobs, "duty": duty}
        case |= {"iteration": "530ms", "iterations": 40}
        plain, mlcc = weft.run(case | PLAIN), weft.run(case)
        gains = [plain[key] / mlcc[key] for key in ("mean_iteration_ns", "p99_iteration_ns")]
        gains.append(percentile(slowdowns(plain, 20), 99) / percentile(slowdowns(mlcc, 20), 99))
        fewer = (plain["marks"] + plain["drops"]) / (mlcc["marks"] + mlcc["drops"])
        settled_at = mlcc["settled_iteration"] or "never"
        yield [jobs, NAMES[protocol], *(f"{x:.2f}" for x in gains), settled_at, f"{fewer:.1f}"]


def fat_tree(weft: Weft) -> Table:
    yield ["protocol", "network", "plain: mean", "95th", "MLCC: mean", "95th", "speed-up, 95th"]
    tree: Settings = {
        "jobs": 36,
        "iteration": "10ms",
        "iterations": 30,
        "job.duty": "0.15,0.2,0.25",
        "job.workers": 8,
        "job.parallelism": "data",
        "network.topology": "fat-tree",
        "network.oversubscription": 4,
        "network.packet_size": 9000,
    }
    networks: dict[str, Settings] = {
        "ECMP": {},
        "spraying": {"network.routing": "spray"},
        "ECMP, Crux-style": {"baseline": "crux"},
    }
    for protocol, name in product(["dcqcn", "swift"], networks):
        case = tree | networks[name] | {"protocol": protocol}
        plain, mlcc = weft.run(case | PLAIN), weft.run(case)
        tails = [percentile(slowdowns(result, skip=10), 95) for result in (plain, mlcc)]
        cells = [plain["slowdown"], tails[0], mlcc["slowdown"], tails[1], tails[0] / tails[1]]
        yield [NAMES[protocol], name, *(f"{cell:.2f}" for cell in cells)]


STUDIES: dict[str, Callable[[Weft], Table]] = {
    "idle": idle,
    "dcqcn": dcqcn,
    "dcqcn-long": dcqcn_long,
    "dcqcn-controls": dcqcn_controls,
    "stragglers": stragglers,
    "background": background,
    "compatibility": compatibility,
    "gpt2": gpt2,
    "fat-tree": fat_tree,
}


def caching_runner(program: Path) -> Weft:
    return Weft(program, BUILD / "studies" / digest(program.read_bytes()))


if __name__ == "__main__":
    print_studies("./run studies", __doc__, STUDIES, caching_runner, default=None)
