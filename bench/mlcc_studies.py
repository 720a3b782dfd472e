"""Runs the studies of docs/studies/mlcc.md through `weft`, and prints their tables.

Each run's JSON is kept under build/studies, by the program's hash and the run's arguments.
"""

import hashlib
import json
import math
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, product
from pathlib import Path
from statistics import fmean
from typing import Any

from studies import BUILD, print_studies

SETTLED_SLOWDOWN = 1.05
NAMES = {"reno": "Reno", "cubic": "Cubic", "dctcp": "DCTCP", "dcqcn": "DCQCN", "swift": "Swift"}
NAMES |= {"homa": "Homa"}

Settings = dict[str, object]
Result = dict[str, Any]
Table = Iterator[list[object]]  # The first row is the header.

PLAIN: Settings = {"plain": True}
PRIORITIES: Settings = {"mlcc.priorities": True}
WAYS: tuple[Settings, ...] = (PLAIN, {}, PRIORITIES)
PAPERS_DCQCN: Settings = {"mlcc.slope": 1.067, "mlcc.intercept": 0.267}
PAPERS_DCQCN |= {"mlcc.adapts_dcqcn": False}
# The constants were chosen on seeds 1 to 3.
FRESH = range(21, 24)


@dataclass(frozen=True)
class Weft:
    program: Path
    cache: Path

    def run(self, settings: Settings, command: str = "mlcc") -> Result:
        arguments = [command, "--json"]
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


def steady(result: Result) -> float:
    """The jobs' mean slowdown in the second half of the time until the first one leaves."""
    jobs = result["jobs"]
    ends = [list(accumulate(job["iteration_ns"], initial=job["start_ns"]))[1:] for job in jobs]
    last = min(own[-1] for own in ends)
    return fmean(
        fmean(
            time / job["ideal_iteration_ns"]
            for time, end in zip(job["iteration_ns"], own, strict=True)
            if last / 2 < end <= last
        )
        for job, own in zip(jobs, ends, strict=True)
    )


def span(values: Iterable[float], digits: int = 2) -> str:
    ordered = sorted(values)
    low, high = (f"{value:.{digits}f}" for value in (ordered[0], ordered[-1]))
    return low if low == high else f"{low} to {high}"


def unequal(periods: tuple[int, ...], duties: str) -> Settings:
    return {
        "jobs": len(periods),
        "job.duty": duties,
        "job.iteration": ",".join(f"{period}ms" for period in periods),
        "job.iterations": ",".join(str(1500 // period) for period in periods),
    }


CASES: dict[str, Settings] = {
    "6 of 4 flows": {"jobs": 6, "job.flows": 4},
    "16": {"jobs": 16},
    "32": {"jobs": 32, "iteration": "40ms"},
    "8, at 0.98": {"jobs": 8, "duty": 0.1225},
    "6, with jitter": {"jobs": 6, "job.jitter": 0.05},
    "3 unequal": unequal((14, 20, 26), "0.25"),
    "4 unequal": unequal((10, 20, 30, 46), "0.1,0.4,0.1,0.35"),
}


def scale(weft: Weft) -> Table:
    yield ["jobs", "plain", "MLCC", "with priorities"]
    for name, case in CASES.items():
        runs = [weft.runs(case | {"protocol": "dctcp"} | way, FRESH) for way in WAYS]
        yield [name, *(span(map(steady, results), 3) for results in runs)]


def protocols(weft: Weft) -> Table:
    others = [protocol for protocol in NAMES if protocol != "dctcp"]
    yield ["jobs", *(NAMES[protocol] for protocol in others)]
    for name, case in CASES.items():
        row: list[object] = [name]
        for protocol in others:
            runs = [weft.runs(case | {"protocol": protocol} | way, FRESH) for way in (PLAIN, {})]
            row.append(" → ".join(f"{fmean(map(steady, results)):.3f}" for results in runs))
        yield row


def starvation(weft: Weft) -> Table:
    yield ["", "the small jobs' slowdown", "the large job's longest iteration, over its ideal"]
    case: Settings = {"protocol": "dctcp", "jobs": 4, "duty": 0.4}
    case |= {"job.iteration": "4ms,4ms,4ms,32ms", "job.iterations": "150,150,150,6"}
    ways: dict[str, Settings] = {
        "MLCC": {},
        "with priorities": PRIORITIES,
        "and no ageing": PRIORITIES | {"mlcc.patience": "1Mbps"},
        "and ageing, but no timeout": PRIORITIES | {"transport.pfc_timeout": "0s"},
    }
    for name, way in ways.items():
        *small, large = weft.run(case | way | {"seed": FRESH[0]})["jobs"]
        longest = max(large["iteration_ns"]) / large["ideal_iteration_ns"]
        yield [name, f"{fmean(slowdowns({'jobs': small})):.2f}", f"{longest:.1f}"]


def settling(results: list[Result]) -> str:
    at = [result["settled_iteration"] for result in results if result["settled_iteration"]]
    return f"{span(at, 0)}, in {len(at)} of {len(results)}" if at else "never"


def dcqcn_ways(weft: Weft, case: Settings, ways: dict[str, Settings], seeds: range) -> Table:
    yield ["sender", "slowdown at the end", "settled at", "marks", "PFC pauses"]
    for name, way in ways.items():
        runs = weft.runs({"protocol": "dcqcn", "jobs": 6, "iterations": 40} | case | way, seeds)
        counts = [f"{fmean(result[key] for result in runs):,.0f}" for key in ("marks", "pauses")]
        yield [name, span(r["final_slowdown"] for r in runs), settling(runs), *counts]


def dcqcn(weft: Weft) -> Table:
    ways = {"plain": PLAIN, "the paper's F on R_AI": PAPERS_DCQCN, "ML-DCQCN": {}}
    return dcqcn_ways(weft, {}, ways, range(21, 31))


def dcqcn_long(weft: Weft) -> Table:
    return dcqcn_ways(weft, {"iteration": "530ms"}, {"plain": PLAIN, "ML-DCQCN": {}}, FRESH[:1])


def dcqcn_controls(weft: Weft) -> Table:
    ways: dict[str, Settings] = {
        "a flat F of 4.1": {"mlcc.slope": 0, "mlcc.intercept": 4.1},
        "F reversed": {"mlcc.slope": -7.7, "mlcc.intercept": 7.9},
        "with `connectx`": {"dcqcn.profile": "connectx"},
        "with `short`": {"dcqcn.profile": "short"},
        "32 jobs, with a fixed increase of 4%": CASES["32"]
        | {"mlcc.least_increase": "2Gbps", "mlcc.most_increase": "2Gbps"},
    }
    return dcqcn_ways(weft, {}, ways, FRESH[:2])


def fairness(weft: Weft) -> Table:
    sizes = {"1MB": 1e6, "20MB": 2e7}
    yield ["protocol", *(f"{size}: {way}" for size in sizes for way in ("plain", "MLCC"))]
    for protocol in NAMES:
        case: Settings = {"protocol": protocol, "jobs": 1, "duty": 0.9, "iterations": 20}
        row: list[object] = [NAMES[protocol]]
        for (size, length), way in product(sizes.items(), (PLAIN, {})):
            runs = weft.runs(case | way | {"background.load": 0.05, "background.size": size}, FRESH)
            row.append(f"{length * 8 / fmean(r['background']['mean_ns'] for r in runs):.1f}")
        yield row


def pod_of(jobs: list[Settings], settings: Settings) -> Settings:
    for name, job in zip("abcd", jobs, strict=False):
        settings = settings | {f"job.{name}.{key}": value for key, value in job.items()}
    return settings | {"fabric": "fat-tree"}


def pod(weft: Weft) -> Table:
    job: Settings = {"iterations": 12, "compute": "2ms", "allreduce_size": "16MiB"}
    case: Settings = {"racks": 4, "gpus_per_rack": 2, "network.oversubscription": 2}
    case = pod_of([job | {"algorithm": "ring"}] * 2, case | {"protocol": "dcqcn"})
    short: Settings = {"dcqcn.profile": "short"}
    ways: dict[str, Settings] = {
        "`short`, plain": short | PLAIN,
        "the same, with `network.jitter=0.99`": short | PLAIN | {"network.jitter": 0.99},
        "`short`, the paper's F on R_AI": short | PAPERS_DCQCN,
        "stock, plain": PLAIN,
        "stock, ML-DCQCN": {},
    }
    seeds = range(1, 7)
    yield ["DCQCN", *(f"seed {seed}" for seed in seeds), "mean"]
    for name, way in ways.items():
        runs = [weft.run(case | way | {"seed": seed}, "pod")["jobs"] for seed in seeds]
        times = [fmean(job["end_ns"] for job in jobs) / 1e6 for jobs in runs]
        yield [name, *(f"{time:.1f}" for time in [*times, fmean(times)])]


DENSE: Settings = {"model": "llama3-8b", "batch": 32, "sequence": 8192, "tp": 2, "zero": 1}
DENSE |= {"sequence_parallel": True}
EXPERTS: Settings = {"model": "mixtral-8x7b", "batch": 32, "sequence": 4096, "ep": 8, "zero": 1}
SHARED: Settings = {"machine": "dgx-h100", "protocol": "dctcp", "network.routing": "spray"}


def job_slowdowns(weft: Weft, settings: Settings) -> list[float]:
    return [job["slowdown"] for job in weft.run(settings, "pod")["jobs"]]


def training(weft: Weft) -> Table:
    yield ["jobs", "oversubscription", "plain", "MLCC", "with priorities"]
    mixes = {
        "2 Llama": [DENSE] * 2,
        "Llama, Mixtral": [DENSE, EXPERTS],
        "4 Llama": [DENSE] * 4,
        "2 Llama, 2 Mixtral": [DENSE, EXPERTS] * 2,
    }
    for (name, models), oversubscription in product(mixes.items(), (4, 8)):
        own: Settings = {"gpus": 32, "gpus_per_rack": 8 // len(models), "iterations": 20}
        jobs = [own | model | {"start": f"{70 * n}ms"} for n, model in enumerate(models)]
        fabric: Settings = {"racks": 4 * len(jobs), "network.oversubscription": oversubscription}
        runs = [job_slowdowns(weft, pod_of(jobs, SHARED | fabric | way)) for way in WAYS]
        yield [name, oversubscription, *(f"{fmean(own):.2f} ({max(own):.2f})" for own in runs)]


def training_small(weft: Weft) -> Table:
    yield ["batch", "ZeRO", "fidelity", "plain", "MLCC", "with priorities"]
    tiny = Path(__file__).resolve().parent.parent / "examples/tiny_model.json"
    fabric: Settings = {"racks": 2, "gpus_per_rack": 2, "network.oversubscription": 2}
    fabric |= {"protocol": "dctcp", "network.link_rate": "50Gbps", "network.round_trip": "12us"}
    for (batch, zero), fidelity in product([(32, 1), (16, 0)], ["flow", "packet"]):
        own: Settings = {"model": str(tiny), "gpus": 2, "gpus_per_rack": 1, "iterations": 20}
        own |= {"batch": batch, "sequence": 4096, "zero": zero}
        case = pod_of([own, own | {"start": "300us"}], fabric | {"fidelity": fidelity})
        runs = [job_slowdowns(weft, case | way) for way in WAYS]
        yield [batch, zero, fidelity, *(f"{fmean(run):.2f}" for run in runs)]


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
    others = [(periods, 0.25) for periods in ((10, 10, 20), (9, 10, 11), (7, 10, 13))]
    for periods, duty in equal + others:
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
    "scale": scale,
    "protocols": protocols,
    "starvation": starvation,
    "fairness": fairness,
    "pod": pod,
    "training": training,
    "training-small": training_small,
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
