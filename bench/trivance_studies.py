"""Prints the tables of docs/studies/trivance.md, from `weft collective --compare --json`."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from studies import print_studies

NETWORKS = ["8", "64", "8x8", "16x16x16"]
POWERS_OF_THREE = ["9", "27", "9x9", "27x27x27"]
SIZES = ["32B", "32KiB", "128KiB", "512KiB", "2MiB", "8MiB", "32MiB", "128MiB"]
# The rivals that the second table leaves unmirrored. The others are mirrored as published.
UNMIRRORED = ["bruck-latency", "bruck-bandwidth", "swing-latency"]

Row = dict[str, Any]  # One size of a comparison.
Table = Iterator[list[str]]  # The first row is the header.


def allreduce(weft: Path, shape: str, *flags: str) -> dict[str, Any]:
    arguments = ["collective", "allreduce", "--torus", shape, "--fidelity", "step", *flags]
    done = subprocess.run([weft, *arguments, "--json"], stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit(f"studies: exit status {done.returncode} from weft {' '.join(arguments)}")
    result: dict[str, Any] = json.loads(done.stdout)["result"]
    return result


def compare(weft: Path, shape: str, sizes: list[str], *flags: str) -> list[Row]:
    rows: list[Row] = allreduce(weft, shape, "--compare", "--sizes", ",".join(sizes), *flags)[
        "compared"
    ]
    return rows


def network(shape: str) -> str:
    return shape.replace("x", "×") if "x" in shape else f"ring {shape}"  # noqa: RUF001


def percent(share: float) -> str:
    return f"{round(100 * share, 1) + 0.0:.1f}"


def size_name(size: int) -> str:
    unit = min((size.bit_length() - 1) // 10, 3)
    return f"{size >> 10 * unit} {['B', 'KiB', 'MiB', 'GiB'][unit]}"


def gain_over_unmirrored(row: Row) -> float:
    trivance: list[float] = []
    rivals: list[float] = []
    for name, algorithm in row["algorithms"].items():
        for form, time in algorithm["forms_ns"].items():
            if name not in UNMIRRORED or "mirrored" not in form:
                (trivance if name.startswith("trivance") else rivals).append(time)
    return min(rivals) / min(trivance) - 1


def gains(weft: Path, shapes: list[str], gain: Callable[[Row], float]) -> Table:
    yield ["network", *SIZES]
    for shape in shapes:
        yield [network(shape), *(percent(gain(row)) for row in compare(weft, shape, SIZES))]


def winners(weft: Path) -> Table:
    yield ["network", "the fastest, and the largest power of two at which it is"]
    for shape in NETWORKS + POWERS_OF_THREE:
        rows = compare(weft, shape, [str(1 << power) for power in range(5, 37)])
        spans = groupby(rows, lambda row: row["winner"])
        yield [
            network(shape),
            ", ".join(
                f"`{name}` {size_name(list(span)[-1]['size_bytes'])}" for name, span in spans
            ),
        ]


def asymmetric(weft: Path) -> Table:
    yield ["`torus.link_rate`", "Trivance, µs", "best rival", "its form", "µs", "gain, %"]
    for rate in ["800Gbps", "1:200Gbps", "down:200Gbps", "down:50Gbps"]:
        [row] = compare(weft, "8x8", ["512KiB"], "--set", f"torus.link_rate={rate}")
        times = row["algorithms"]
        trivance = min(times[name]["time_ns"] for name in times if name.startswith("trivance"))
        rival = times[row["best_rival"]]
        yield [
            f"`{rate}`",
            f"{trivance / 1000:.1f}",
            f"`{row['best_rival']}`",
            rival["form"],
            f"{rival['time_ns'] / 1000:.1f}",
            percent(row["trivance_gain"]),
        ]


def congestion(weft: Path) -> Table:
    yield ["ring", "Trivance", "Bruck `one-way`", "Bruck `plain`", "Bruck `mirrored`"]
    runs = [("trivance", "plain"), ("bruck", "one-way"), ("bruck", "plain"), ("bruck", "mirrored")]
    for shape in ["27", "64"]:
        cells = [shape]
        for family, form in runs:
            flags = ["--algorithm", f"{family}-latency", "--form", form, "--size", "1"]
            vectors = allreduce(weft, shape, *flags)["busiest_link_bytes"]
            cells.append(", ".join(f"{load:g}" for load in vectors))
        yield cells


STUDIES: dict[str, Callable[[Path], Table]] = {
    "mirrored": lambda weft: gains(weft, NETWORKS, lambda row: row["trivance_gain"]),
    "unmirrored": lambda weft: gains(weft, NETWORKS, gain_over_unmirrored),
    "powers-of-three": lambda weft: gains(weft, POWERS_OF_THREE, lambda row: row["trivance_gain"]),
    "congestion": congestion,
    "winners": winners,
    "asymmetric": asymmetric,
}


if __name__ == "__main__":
    print_studies("./run studies trivance", __doc__, STUDIES, Path)
