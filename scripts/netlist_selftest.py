"""Builds weft-board-sim from the board's synthesized netlist, and runs `weft selftest` on it.

`./run bitstream --selftest` calls this with the netlist, once build/bin/weft is built.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from netlist import CELLS, write_verilog
from variant import ROOT, FlowError, Variant, exit_status

CYCLES = 50_000
START_SECONDS = 120


def check(netlist: Path) -> bool:
    out = netlist.parent.parent / "selftest"
    variant = Variant(argparse.Namespace(out=out, jobs=os.cpu_count(), block=None), "board")
    module = json.loads(netlist.read_text())["modules"]["weft_board"]
    verilog = write_verilog("board", module, out / "netlist")
    variant.define_cells("board", verilog, CELLS / "ecp5_blocks.sv", CELLS / "ecp5_gate.sv")
    variant.build(["weft-board-sim"])

    link = out / "board.tty"
    link.unlink(missing_ok=True)
    with subprocess.Popen([out / "bin" / "weft-board-sim", "--link", link]) as board:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not link.exists():
                if board.poll() is not None or time.monotonic() > deadline:
                    raise FlowError("the simulated netlist does not start")
                time.sleep(0.1)
            flags = ["--device", str(link), "--cycles", str(CYCLES)]
            return subprocess.call([ROOT / "build" / "bin" / "weft", "selftest", *flags]) == 0
        finally:
            board.terminate()


if __name__ == "__main__":
    sys.exit(exit_status("bitstream", lambda: check(Path(sys.argv[1]))))
