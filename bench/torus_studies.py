"""Prints the tables of docs/studies/torus.md, from `weft collective --json`."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from studies import print_studies

TRIVANCE = ["trivance-latency", "trivance-bandwidth"]
RIVALS = [
    "bruck-latency",
    "bruck-bandwidth",
    "swing-latency",
    "swing-bandwidth",
    "recursive-doubling",
    "halving-doubling",
    "bucket",
]
CASES = list(product(["8", "27", "8x8", "9x9", "4x4x4"], ["32KiB", "512KiB", "4MiB"]))
WARM_UPS = {
    "cold": ["warm.kind=none"],
    "pretranslate": ["warm.kind=pretranslate"],
    "prefetch": ["warm.kind=prefetch"],
}
DEEP_WARM_UPS = {
    "pretranslate 64": ["warm.kind=pretranslate", "warm.pages=64"],
    "prefetch 64": ["warm.kind=prefetch", "warm.pages=64"],
}
LEAD = "1ms"  # Enough for every warm-up to finish.
# Translation changes the order in which messages meet, and so can shorten a run a little.
MARGIN = 1.05

Case = tuple[str, str]  # The torus and the size.
Result = dict[str, Any]
Table = Iterator[list[str]]  # The first row is the header.


@dataclass(frozen=True)
class Weft:
    program: Path
    results: dict[tuple[str, ...], Result] = field(default_factory=dict)

    def run(self, case: Case, algorithm: str, *options: str) -> Result:
        torus, size = case
        arguments = ("collective", "allreduce", "--torus", torus, "--size", size)
        key = (*arguments, "--algorithm", algorithm, *options, "--json")
        if key not in self.results:
            done = subprocess.run([self.program, *key], stdout=subprocess.PIPE, check=False)
            if done.returncode != 0:
                sys.exit(f"studies: exit status {done.returncode} from weft {' '.join(key)}")
            self.results[key] = json.loads(done.stdout)["result"]
        return self.results[key]

    def step(self, case: Case, algorithm: str) -> float:
        return float(self.run(case, algorithm, "--fidelity", "step")["time_ns"])

    def packet(self, case: Case, algorithm: str, *settings: str) -> Result:
        """Checks addresses, which is quicker than moving data and gives the same times."""
        options = [word for each in ("check.data_limit=0B", *settings) for word in ("--set", each)]
        return self.run(case, algorithm, "--fidelity", "packet", *options)

    def ideal(self, case: Case, algorithm: str) -> float:
        return float(self.packet(case, algorithm)["ideal_time_ns"])

    def fastest(self, case: Case, algorithms: list[str], *settings: str) -> float:
        """Leaves out those that are well behind the best so far even with translation free."""
        best = float("inf")
        for algorithm in sorted(algorithms, key=lambda each: self.ideal(case, each)):
            if self.ideal(case, algorithm) < best * MARGIN:
                best = min(best, self.packet(case, algorithm, *settings)["time_ns"])
        return best


def percent(ratio: float) -> str:
    return f"{round(100 * (ratio - 1), 1) + 0.0:.1f}"  # The sum turns -0.0 into 0.0.


def fidelity(weft: Weft) -> Table:
    yield ["torus", "size", *TRIVANCE, *RIVALS]
    for case in CASES:
        ratios = (weft.ideal(case, each) / weft.step(case, each) for each in TRIVANCE + RIVALS)
        yield [*case, *map(percent, ratios)]


def gain(weft: Weft, page_size: str, warm_ups: dict[str, list[str]]) -> Table:
    yield ["torus", "size", "step", "translation free", *warm_ups]
    for case in CASES:
        row = list(case)
        for time in (weft.step, weft.ideal):
            ours, theirs = (min(time(case, each) for each in side) for side in (TRIVANCE, RIVALS))
            row.append(percent(theirs / ours))
        free = min(weft.ideal(case, each) for each in TRIVANCE)
        for warm in warm_ups.values():
            settings = (f"tables.page_size={page_size}", f"warm.lead={LEAD}", *warm)
            ours, theirs = (weft.fastest(case, side, *settings) for side in (TRIVANCE, RIVALS))
            row.append(f"{percent(theirs / ours)} ({ours / free:.2f})")
        yield row


def bursts(weft: Weft) -> Table:
    yield ["torus", "size", *TRIVANCE, "swing-bandwidth", "bucket"]
    singly = ("pod.burst_size=256B", "pod.credits=2048")
    for case in product(["27", "4x4"], ["32KiB", "512KiB"]):
        ratios = (
            weft.packet(case, each)["time_ns"] / weft.packet(case, each, *singly)["time_ns"]
            for each in [*TRIVANCE, "swing-bandwidth", "bucket"]
        )
        yield [*case, *map(percent, ratios)]


STUDIES: dict[str, Callable[[Weft], Table]] = {
    "fidelity": fidelity,
    "large-pages": lambda weft: gain(weft, "2MiB", WARM_UPS),
    "small-pages": lambda weft: gain(weft, "4KiB", WARM_UPS | DEEP_WARM_UPS),
    "bursts": bursts,
}


if __name__ == "__main__":
    print_studies("./run studies torus", __doc__, STUDIES, Weft)
