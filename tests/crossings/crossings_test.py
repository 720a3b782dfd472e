"""The checks of the board's clock crossings, on small reports with planted faults."""

import json
import tempfile
import unittest
from pathlib import Path

from crossings import check_crossings, check_enables, check_synchronizers
from tools import FlowError


class Crossings(unittest.TestCase):
    def file(self, text: str) -> Path:
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "report"
        path.write_text(text)
        return path

    def netlist(self, *cells: tuple[str, int, int]) -> Path:
        """Each cell has a type, an input and an output. Bit 1 is awake_i, and bit 11 rx_i."""
        all_cells = [("TRELLIS_FF", 1, 2), ("TRELLIS_FF", 2, 3), *cells]
        board = {
            "ports": {"awake_i": {"bits": [1]}, "rx_i": {"bits": [11]}},
            "cells": {
                str(output): {
                    "type": kind,
                    "connections": {"DI": [source], "Q": [output]},
                    "port_directions": {"DI": "input", "Q": "output"},
                }
                for kind, source, output in all_cells
            },
        }
        return self.file(json.dumps({"modules": {"weft_board": board}}))

    def timing(self, start: str, end: str, ns: float) -> Path:
        steps = [{"delay": 1}, {"delay": ns - 1}]
        path = {"from": f"posedge u_board.{start}", "to": f"posedge u_board.{end}", "path": steps}
        return self.file(json.dumps({"critical_paths": [path]}))

    def delays(self, clock_ps: int, enable_ps: int) -> Path:
        wires = [("", "CLKI", clock_ps)]
        for gate in ("mmu_", "nic_", "ocs_"):
            wires += [(gate, "CLKI", 2500 if gate == "ocs_" else 100), (gate, "CE", enable_ps)]
        lines = (f"(INTERCONNECT a/Q u_board.u_{g}gate/{pin} (1:2:{ps}))" for g, pin, ps in wires)
        return self.file("\n".join(lines))

    def test_an_input_needs_two_flip_flops_and_no_other_reader(self) -> None:
        first, second = ("TRELLIS_FF", 11, 12), ("TRELLIS_FF", 12, 13)
        check_synchronizers(self.netlist(first, second, ("LUT4", 13, 14)))
        for faulty in ([first, ("LUT4", 12, 13)], [first, second, ("LUT4", 11, 14)], [first]):
            with self.assertRaisesRegex(FlowError, "rx_i"):
                check_synchronizers(self.netlist(*faulty))

    def test_a_path_has_two_and_a_half_periods_and_joins_no_two_blocks(self) -> None:
        found = check_crossings(self.timing("clk", "nic_clk", 24), 100)
        self.assertEqual(found, {"board to nic": 24})
        with self.assertRaisesRegex(FlowError, "ocs to board takes 26"):
            check_crossings(self.timing("ocs_clk", "clk", 26), 100)
        with self.assertRaisesRegex(FlowError, "no synchronizer"):
            check_crossings(self.timing("mmu_clk", "nic_clk", 2), 100)

    def test_an_enable_is_neither_late_nor_early(self) -> None:
        self.assertEqual(
            list(check_enables(self.delays(100, 1800), 100).values()), [1.8, 1.8, -0.6]
        )
        with self.assertRaisesRegex(FlowError, "mmu's gate opens at 4.2"):
            check_enables(self.delays(2500, 1800), 100)
        with self.assertRaisesRegex(FlowError, "ocs's gate opens at -1.7"):
            check_enables(self.delays(100, 700), 100)


if __name__ == "__main__":
    unittest.main()
