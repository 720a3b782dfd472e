"""Proves with ABC that a mutant has the block's outputs and next state, whatever the state is.

A mutant that differs only in states that cannot be reached is not proved.
"""

import subprocess
from pathlib import Path

from mutants import SELECT_BITS
from variant import FlowError, run_yosys

PROOF_SECONDS = 600


class Prover:
    def __init__(self, folder: Path) -> None:
        """`folder` holds the result of `make_mutants`."""
        self.folder = folder
        run_yosys(
            folder / "gates.ys",
            [
                "read_json mutants.json",
                "memory_map",
                "dffunmap",
                "techmap",
                "setundef -zero -undriven",
                "aigmap",
                "write_blif -noalias gates.blif",
            ],
        )
        registers_as_ports = "read gates.blif; strash; comb; write_aiger -s gates.aig"
        self._abc(f"{registers_as_ports}; {self._choosing(0)}; write 0.aig")

    def proves(self, number: int) -> bool:
        script = f"read gates.aig; {self._choosing(number)}; cec -n 0.aig"
        return "Networks are equivalent" in self._abc(script)

    @staticmethod
    def _choosing(number: int) -> str:
        ties = "; ".join(f"cof mutant_i[{bit}] {number >> bit & 1}" for bit in range(SELECT_BITS))
        return f"logic; {ties}; strash"

    def _abc(self, script: str) -> str:
        try:
            return subprocess.check_output(
                ["yosys-abc", "-c", script], cwd=self.folder, text=True, timeout=PROOF_SECONDS
            )
        except (OSError, subprocess.SubprocessError) as error:
            raise FlowError(str(error)) from None
