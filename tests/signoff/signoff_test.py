"""Runs the sign-off in a folder of its own, on checks that take no time."""

import multiprocessing
import re
import subprocess
import sys
import tempfile
import unittest
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path

import signoff
from signoff_checks import all_checks
from signoff_docs import HEADER
from signoff_record import Check
from variant import ROOT

STEP = "seed=SEED; echo $seed >>ran; echo 7 cycles"


class Signoff(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.root / signoff.DOCS / "page.md"
        for file, text in {self.page: HEADER, self.root / signoff.RECORD: ""}.items():
            file.parent.mkdir()
            file.write_text(text)

    def check(self, name: str, *steps: str) -> Check:
        """Its source is a file with its name."""
        figures = {"cycles": r"(\d+) cycles"}
        return Check(name, steps, [self.root / name], "", figures, "{cycles} cycles".format_map)

    def sign(self, checks: list[Check], *words: str) -> int | None:
        def child() -> None:
            said = (self.root / "said").open("w")
            with said, redirect_stdout(said), redirect_stderr(said):
                sys.exit(signoff.main(["--jobs=1", *words], self.root, checks))

        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        process.join()
        return process.exitcode

    def seeds(self) -> list[str]:
        """Those of every step that has run."""
        return (self.root / "ran").read_text().split()

    def row(self, name: str) -> list[str]:
        """State, pieces and figures."""
        (line,) = re.findall(rf"^\| `{name}` \|(.*)\|$", self.page.read_text(), re.MULTILINE)
        state, pieces, _, _, measured = map(str.strip, line.split("|"))
        return [state, pieces, measured]

    def test_goes_on_after_an_interruption(self) -> None:
        for name, status in (("TERM", signoff.INTERRUPTED), ("KILL", -9)):
            stop = f"if mkdir once{name}; then kill -{name} $PPID; exit 1; fi; {STEP}"
            checks = [self.check(name, STEP, stop, STEP), self.check("other", STEP)]
            self.assertEqual(self.sign(checks, name), status)
            self.assertEqual(self.row(name), ["partly done", "1 of 3", "7 cycles"])
            self.assertEqual(self.sign(checks, name), 0)
            self.assertEqual(self.row(name), ["passed", "3 of 3", "21 cycles"])
        self.assertEqual(self.row("other"), ["not run", "0 of 1", ""])
        self.assertEqual((len(self.seeds()), len(set(self.seeds()))), (6, 6))

    def test_a_failure_stops_nothing_else_and_stands_until_its_seed_passes(self) -> None:
        checks = [self.check("a", f"{STEP}; test -e mended", STEP), self.check("b", STEP)]
        self.assertEqual(self.sign(checks, "--jobs=2"), 1)
        self.assertEqual([self.row(name)[0] for name in "ab"], ["**failed**", "passed"])
        (self.root / "mended").touch()
        self.assertEqual((self.sign(checks), len(self.seeds())), (1, 3))
        self.assertEqual(self.sign(checks, "--retry"), 0)
        self.assertEqual(self.seeds()[3:], [min(self.seeds())])

    def test_only_a_change_to_its_own_sources_repeats_a_check_and_on_fresh_seeds(self) -> None:
        checks = [self.check("a", STEP), self.check("b", STEP)]
        self.assertEqual([self.sign(checks), self.sign(checks, "--check")], [0, 0])
        (self.root / "a").write_text("changed")
        self.assertEqual([self.sign(checks, "--check"), self.sign(checks, "--table")], [1, 0])
        self.assertEqual([self.row(name)[0] for name in "ab"], ["out of date", "passed"])
        self.assertEqual(self.sign(checks), 0)
        self.assertEqual((len(self.seeds()), len(set(self.seeds()))), (3, 3))

    def test_claims_nothing_that_was_not_measured(self) -> None:
        expected = {
            "**failed**": [
                self.check("silent", "true"),
                replace(self.check("short", STEP, STEP), goal=lambda f: f["cycles"] > 14),
            ],
            "not run": [
                replace(self.check("unbuilt", STEP), preparations=["false"]),
                self.check("edited", f"{STEP}; echo >edited", STEP),
            ],
        }
        checks = [check for some in expected.values() for check in some]
        for state, some in expected.items():
            for check in some:
                self.assertEqual(self.sign(checks, check.name), 1)
                self.assertEqual(self.row(check.name)[0], state)

    def test_an_earlier_figure_stands_until_it_is_replaced(self) -> None:
        earlier = "- 5 cycles <!-- until a b -->\n\n| a | 4 | 5 <!-- a --> |\n"
        self.page.write_text(earlier)
        sized = replace(self.check("a", STEP), cells=lambda f: [f"{f['cycles']}"])
        checks = [sized, self.check("b", STEP)]
        self.sign(checks, "a")
        self.assertEqual(self.page.read_text(), earlier.replace("| 5", "| 7"))
        (self.root / "a").write_text("changed")
        self.sign(checks, "b")
        self.assertEqual(self.page.read_text().strip(), "| a | 4 | 7 † <!-- a --> |")

    def test_refuses_an_unknown_part_and_a_broken_record(self) -> None:
        checks = [self.check("soak/a", STEP)]
        self.assertEqual(self.sign(checks, "so"), 2)
        (self.root / signoff.RECORD).write_text("<<<<<<<\n")
        self.assertEqual(self.sign(checks), 1)
        self.assertIn("signoff.jsonl:1: ", (self.root / "said").read_text())


class Checks(unittest.TestCase):
    checks = all_checks()

    def test_every_target_is_fuzzed_and_every_reader_has_one(self) -> None:
        fuzzed = [check for check in self.checks if check.is_in("fuzz")]
        usage = subprocess.check_output([ROOT / "tests/fuzz/run.sh", "--help"], text=True)
        self.assertCountEqual(
            [check.name for check in fuzzed],
            [f"fuzz/{target}" for target in usage.rpartition(":")[2].split()],
        )
        left = set(ROOT.glob("sw/formats/*.cpp")).difference(*(check.sources for check in fuzzed))
        self.assertCountEqual([file.stem for file in left], ["checksum", "json_library"])

    def test_a_block_rests_on_its_own_rtl_and_model(self) -> None:
        (soak,) = (check for check in self.checks if check.name == "soak/nic/fpga")
        own = ["rtl/nic/weft_nic.sv", "rtl/nic/configs/fpga.cfg", "rtl/common/weft_ram.sv"]
        own += ["model/nic/golden/pacer.hpp", "tb/random/axi_lite_host.cpp"]
        others = ["rtl/nic/weft_nic_roce.sv", "rtl/nic/configs/tiny.cfg", "model/mmu/model.cpp"]
        self.assertEqual([name for name in own + others if ROOT / name in soak.sources], own)


if __name__ == "__main__":
    unittest.main()
