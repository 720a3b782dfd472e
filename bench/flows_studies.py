"""Prints the tables of docs/studies/flows.md: flows against packets, from `weft --json`."""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean, median

from studies import print_studies

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
PROTOCOLS = ["fixed", "reno", "cubic", "dctcp", "dcqcn", "swift", "homa"]
FABRICS = {
    "rail": "--fabric rail",
    "fat tree": "--fabric fat-tree",
    "fat tree, 2:1, sprayed": "--fabric fat-tree --set network.oversubscription=2"
    " --set network.routing=spray",
    "fat tree, three tiers": "--fabric fat-tree --set network.leaves_per_pod=2"
    " --set network.spine_oversubscription=2",
    "rail, 2 links down": "--fabric rail --fail 2",
    "circuits": "--fabric ocs --switches 4",
}
COLLECTIVES = {
    "all-pairs all-reduce": "allreduce",
    "All-to-All": "alltoall",
    "Trivance": "allreduce --algorithm trivance-bandwidth",
    "ring all-gather": "allgather --algorithm bucket",
}
TWO_JOBS = "two jobs"
JITTER = " --set network.jitter=0.99"

Table = Iterator[list[str]]  # The first row is the header.


@dataclass(frozen=True)
class Case:
    workload: str
    topology: str
    protocol: str
    command: str


def cases(seed: int) -> Iterator[Case]:
    """Each workload on each fabric under each protocol, and in one rack. The seed picks sizes."""
    draw = random.Random(seed)
    for topology, fabric in FABRICS.items():
        for protocol in PROTOCOLS:
            where = f"{fabric} --protocol {protocol} --seed {draw.randrange(1000)}"
            for workload, collective in COLLECTIVES.items():
                racks = draw.choice([4, 4, 6, 8, 8, 12, 16, 32])
                each = 8 if racks == 32 else draw.choice([4, 8])
                size = draw.randint(10, 12 if racks == 32 else 32)
                command = f"collective {collective} --gpus {racks * each} --size {size}MB"
                yield Case(
                    workload, topology, protocol, f"{command} --gpus-per-rack {each} {where}"
                )
            jobs = (
                f"a.alltoall_size={draw.randint(10, 20)}MB a.gpus_per_rack=2 a.iterations=2"
                f" b.allreduce_size={draw.randint(10, 20)}MB b.gpus_per_rack=2 b.iterations=2"
                " b.checkpoint_size=10MB b.checkpoint_every=2 b.compute=1ms a.compute=500us"
            )
            sets = " ".join(f"--set job.{each}" for each in jobs.split())
            racks = draw.choice([4, 6, 8])
            command = f"pod --racks {racks} --set check.data_limit=0 {sets} {where}"
            yield Case(TWO_JOBS, topology, protocol, command)

    for workload, collective in COLLECTIVES.items():
        for page in ["2MiB", "4KiB"]:
            gpus = draw.choice([8, 16, 32, 64, 72])
            command = f"collective {collective} --size {draw.randint(10, 64)}MB"
            yield Case(
                workload, "one rack", "", f"{command} --gpus {gpus} --set tables.page_size={page}"
            )
        shape = draw.choice(["8", "27", "4x4", "7x5", "9x9", "4x4x4"])
        command = f"collective {collective} --size {draw.randint(10, 24)}MB --torus {shape}"
        yield Case(workload, "torus", "", command)
    for topology, fabric in {"one rack": "", **FABRICS}.items():
        racks_flags = f"--gpus-per-rack 1 {fabric}" if fabric else ""
        if "--fail" not in fabric and "2:1" not in topology:
            command = f"collective {EXAMPLES}/ring_allreduce.xml --size {draw.randint(10, 64)}MB"
            yield Case(
                "MSCCL ring", topology, "fixed" if fabric else "", f"{command} {racks_flags}"
            )


@dataclass(frozen=True)
class Outcome:
    case: Case
    error: float  # Of the flows' time, as a share of the packets'.
    packet_seconds: float
    flow_seconds: float


@dataclass(frozen=True)
class Runner:
    weft: Path

    def run(self, command: str, fidelity: str) -> tuple[float, float]:
        """The simulated time, and the seconds that simulating it took."""
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run(
                [self.weft, *command.split(), "--fidelity", fidelity, "--json"],
                capture_output=True,
                text=True,
                cwd=folder,
                check=False,
            )
        if done.returncode != 0:
            sys.exit(f"weft {command} --fidelity {fidelity}: {done.stderr}")
        whole = json.loads(done.stdout)
        return whole["result"]["time_ns"], whole["run"]["wall_seconds"]


@cache
def outcomes(runner: Runner, seed: int, topology: str | None = None) -> list[Outcome]:
    found = []
    for case in cases(seed):
        if topology not in (None, case.topology):
            continue
        packets, packet_seconds = runner.run(case.command, "packet")
        flows, flow_seconds = runner.run(case.command, "flow")
        found.append(Outcome(case, flows / packets - 1, packet_seconds, flow_seconds))
    return found


def summary(name: str, found: list[Outcome]) -> list[str]:
    errors = [abs(each.error) for each in found]
    speed = sum(each.packet_seconds for each in found) / sum(each.flow_seconds for each in found)
    return [
        name,
        str(len(found)),
        f"{100 * mean(errors):.1f}",
        f"{100 * max((each.error for each in found), key=abs):+.1f}",
        str(sum(error > 0.15 for error in errors)),
        f"{speed:.0f}",
        f"{median(each.packet_seconds / each.flow_seconds for each in found):.0f}",
    ]


def table_of(seed: int) -> Callable[[Runner], Table]:
    def table(runner: Runner) -> Table:
        yield [
            "cases",
            "number",
            "mean error, %",
            "worst, %",
            "beyond 15%",
            "times as fast",
            "median",
        ]
        found = outcomes(runner, seed)
        yield summary("**all**", found)
        for kind in ["workload", "topology", "protocol"]:
            for name in dict.fromkeys(getattr(each.case, kind) for each in found):
                if name:
                    yield summary(
                        name, [each for each in found if getattr(each.case, kind) == name]
                    )

    return table


# The model's constants were chosen on the cases of the first seed only.
FITTED_SEED = 1
REPORTED_SEED = 2


def worst(runner: Runner) -> Table:
    """The middle column is how far packets differ from themselves, with a little less jitter."""
    yield ["error, %", "packets again, %", "weft"]
    for each in sorted(outcomes(runner, REPORTED_SEED), key=lambda each: -abs(each.error))[:5]:
        command = each.case.command
        times = [runner.run(command + more, "packet")[0] for more in ["", JITTER]]
        yield [
            f"{100 * each.error:+.1f}",
            f"{100 * (times[1] / times[0] - 1):+.1f}",
            f"`{command}`",
        ]


def circuits(runner: Runner) -> Table:
    yield ["protocol", "number", "mean error, %", "worst, %"]
    found = outcomes(runner, REPORTED_SEED, "circuits")
    yield summary("**all**", found)[:4]
    for name in PROTOCOLS:
        yield summary(name, [each for each in found if each.case.protocol == name])[:4]


STUDIES = {
    "grid": table_of(REPORTED_SEED),
    "worst": worst,
    "circuits": circuits,
    "fitted": table_of(FITTED_SEED),
}

if __name__ == "__main__":
    print_studies("./run studies flows", __doc__, STUDIES, Runner, default=None)
