"""Plants random faults in a small size of each block's RTL, one at a time, and counts those caught.

Fails unless 95% of the mutants that may change behaviour are killed. Writes each mutant's fate to
OUT/BLOCK.csv.
"""

import argparse
import csv
import re
import sys
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from pathlib import Path

from equivalence import Prover
from mutants import SELECT_BITS, Mutant, make_mutants
from variant import ROOT, FlowError, Variant, common_parser, exit_status, positive

TARGET = 0.95
REASONS = ROOT / "tb" / "mutation" / "equivalent.toml"
# Busy cycles of random lockstep, each from its own seed and random state.
SHORT_RUNS = [20_000]
LONG_RUNS = [3_000] * 8 + [200_000] * 3 + [500_000] * 2


class Fate(StrEnum):
    SHORT = "killed by a short random run"
    DIRECTED = "killed by a directed test"
    LONG = "killed by a long random run"
    PROVED = "proved equivalent"
    ARGUED = "equivalent for a stated reason"
    SURVIVED = "survived"


KILLED = (Fate.SHORT, Fate.DIRECTED, Fate.LONG)


class Campaign:
    def __init__(self, variant: Variant, block: str, arguments: argparse.Namespace) -> None:
        self.variant = variant
        self.block = block
        folder = variant.out / block
        part, self.parts = arguments.part
        self.mutants = make_mutants(
            block, variant.configs[block], arguments.mutants, arguments.seed, folder
        )[part - 1 :: self.parts]
        self.table = variant.out / (f"{block}-{part}.csv" if self.parts > 1 else f"{block}.csv")
        variant.define_netlist(block, folder / "mutants.v", public="*_q")
        self.prover = Prover(folder)
        self.reasons = {
            name: entry["reason"]
            for entry in tomllib.loads(REASONS.read_text()).get(block, [])
            for name in entry["mutants"]
        }
        runs = [variant.soak(block, *run) for run in enumerate(SHORT_RUNS + LONG_RUNS, 1)]
        self.stages = {
            Fate.SHORT: runs[: len(SHORT_RUNS)],
            Fate.DIRECTED: [[*variant.directed_tests(block), "--gtest_fail_fast"]],
            Fate.LONG: runs[len(SHORT_RUNS) :],
        }

    def first_failure(self, number: int, stage: Fate) -> str | None:
        for command in self.stages[stage]:
            outcome = self.variant.run(command, WEFT_MUTANT=str(number))
            if not outcome.passed:
                lines = outcome.output.splitlines()
                return next((line for line in lines if line.startswith("[  FAILED")), lines[0])
        return None

    def check_without_mutant(self) -> None:
        for stage in KILLED:
            if failure := self.first_failure(0, stage):
                raise FlowError(f"{self.block} fails with no mutant: {failure}")

    def check_prover(self, killed: Mutant | None) -> None:
        if killed and self.prover.proves(killed.number):
            raise FlowError(f"ABC proves a mutant equivalent that a test kills: {killed.name}")

    def judge(self, mutant: Mutant) -> tuple[Fate, str]:
        """Cheap steps go first. A mutant is set aside only after every test has failed to kill."""
        for stage in KILLED:
            if failure := self.first_failure(mutant.number, stage):
                return stage, failure
        if mutant.name in self.reasons:
            return Fate.ARGUED, self.reasons[mutant.name]
        return Fate.PROVED if self.prover.proves(mutant.number) else Fate.SURVIVED, ""

    def run(self, pool: ThreadPoolExecutor) -> bool:
        print(f"testing {len(self.mutants)} mutants of {self.block}", file=sys.stderr)
        self.check_without_mutant()
        results = list(zip(self.mutants, pool.map(self.judge, self.mutants), strict=True))
        self.save(self.table, results)
        self.check_prover(next((m for m, (fate, _) in results if fate in KILLED), None))

        fates = Counter(fate for _, (fate, _) in results)
        killed = sum(fates[fate] for fate in KILLED)
        counted = killed + fates[Fate.SURVIVED]
        share = killed / max(1, counted)
        print(f"{self.block}: {killed} of {counted} killed, {share:.1%}")
        for fate in Fate:
            print(f"  {fates[fate]:5} {fate}")
        passed = share >= TARGET or self.parts > 1
        for mutant, (fate, _) in results:
            if fate == Fate.SURVIVED:
                print(f"  survivor {mutant.number}, {mutant.source}: {mutant.name}")
            elif fate in KILLED and mutant.name in self.reasons:
                print(f"  {REASONS.name} is wrong, since a test kills this: {mutant.name}")
                passed = False
        return passed

    @staticmethod
    def save(file: Path, results: list[tuple[Mutant, tuple[Fate, str]]]) -> None:
        with file.open("w", newline="") as output:
            table = csv.writer(output)
            table.writerow(["number", "source", "mutant", "fate", "evidence"])
            table.writerows([m.number, m.source, m.name, *verdict] for m, verdict in results)


def check(arguments: argparse.Namespace) -> bool:
    variant = Variant(arguments, "tiny", ocs="seven")
    with ThreadPoolExecutor(variant.jobs) as pool:
        campaigns = list(pool.map(lambda b: Campaign(variant, b, arguments), variant.blocks))
        variant.build(["weft-soak", *(f"{block}_test" for block in variant.blocks)])
        verdicts = [campaign.run(pool) for campaign in campaigns]
    return all(verdicts)


def part_of(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"found {text}; allowed: K/N, with K from 1 to N")
    return int(found[1]), int(found[2])


def main() -> int:
    parser = common_parser("mutate", __doc__)
    parser.add_argument("--mutants", type=positive, default=200, help="for each block")
    parser.add_argument("--seed", type=positive, default=1, help="chooses the mutants")
    parser.add_argument(
        "--part",
        type=part_of,
        default=(1, 1),
        metavar="K/N",
        help="only each Nth mutant from the Kth, into OUT/BLOCK-K.csv; their share is not judged",
    )
    arguments = parser.parse_args()
    if arguments.mutants >= 2**SELECT_BITS or arguments.seed >= 2**31:
        parser.error(f"allowed: fewer than {2**SELECT_BITS} mutants, and a seed below {2**31}")
    return exit_status("mutate", lambda: check(arguments))


if __name__ == "__main__":
    sys.exit(main())
