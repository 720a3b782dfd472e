"""Runs the proofs of docs/develop/proofs.md. Each leaves its scripts and logs under OUT/NAME."""

import argparse
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from checker import Checker
from proofs import ROOT, Proof, ProofError, read_proofs


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_options(proofs: dict[str, Proof]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./run formal", description=__doc__, epilog=f"proofs: {', '.join(proofs)}"
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    parser.add_argument("--quick", action="store_true", help="add the proofs that CI runs, not all")
    parser.add_argument(
        "--faults", action="store_true", help="plant each proof's faults, and expect it to fail"
    )
    parser.add_argument(
        "--jobs", type=positive, default=len(os.sched_getaffinity(0)), help="default: all cores"
    )
    parser.add_argument(
        "--timeout", type=positive, default=900, help="CPU seconds for each step; default: 900"
    )
    parser.add_argument(
        "--out", type=Path, default=ROOT / "build" / "formal", help="default: build/formal"
    )
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in proofs]:
        parser.error(f"there is no proof '{unknown[0]}'; --help lists them")
    if not shutil.which("yosys-abc"):
        parser.error("Yosys is not on the PATH; ./run formal installs it")
    return options


def check(proof: Proof, fault: int | None, options: argparse.Namespace) -> bool:
    """Runs a proof, as it is or with one of its faults, and prints the outcome."""
    name = proof.name if fault is None else f"{proof.name}-fault-{fault + 1}"
    checker = Checker(proof, options.out.resolve() / name, options.timeout)
    try:
        outcome = checker.prove() if fault is None else checker.catch(proof.faults[fault])
        passed = True
    except ProofError as error:
        outcome = f"FAILED: {error}"
        passed = False
    print(f"{name:<30} {checker.cpu_seconds:6.1f} s  {outcome}\n", end="", flush=True)
    return passed


def main() -> int:
    proofs = read_proofs()
    options = parse_options(proofs)
    everything = not options.names and not options.quick
    chosen = [
        proof
        for proof in proofs.values()
        if everything or proof.name in options.names or (options.quick and proof.quick)
    ]
    runs: list[tuple[Proof, int | None]] = [(proof, None) for proof in chosen]
    if options.faults:
        runs = [(proof, fault) for proof in chosen for fault in range(len(proof.faults))]
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda run: check(run[0], run[1], options), runs))
    print(f"{sum(passed)} of {len(passed)} {'faults caught' if options.faults else 'proofs hold'}")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as failure:
        print(f"formal: {failure}", file=sys.stderr)
        sys.exit(2)
