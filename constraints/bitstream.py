"""Builds the bitstream of weft_board for a board, as build/board/BOARD.bit.

It writes none unless every clock, and every crossing between clocks, meets its limit. The figures
go to BOARD.json beside it, and the tools' logs to the folder BOARD.
"""

import argparse
import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from crossings import check_crossings, check_enables, check_synchronizers, clock_of
from gates import move_enables, pin_gates
from routing import place_and_route, wrap
from sizing import synthesize
from tools import ROOT, FlowError, home_of, run_tool

OUT = ROOT / "build" / "board"
CORE = OUT / "core"
FILES = ROOT / "constraints" / "board"


@dataclass(frozen=True)
class Board:
    part: str
    mhz: int
    # The clock buffers that the PLL's corner reaches, for the board's own clock and each block's.
    gates: str


BOARDS = {
    "ecpix5": Board(
        "--um5g-85k --speed 8 --package CABGA554",
        100,
        gates="X67/Y0/TDCC0 X67/Y0/TDCC1 X67/Y0/TDCC9 X123/Y46/RDCC7",
    ),
    "ulx3s": Board(
        "--85k --speed 6 --package CABGA381",
        50,
        gates="X67/Y0/TDCC0 X67/Y0/TDCC2 X67/Y0/TDCC11 X3/Y46/LDCC7",
    ),
}


def synthesize_core() -> dict[str, int]:
    """One netlist serves every board and the self-test. Returns its size."""
    rtl = home_of("board")
    sources = [rtl / name for name in (rtl / "weft_board.f").read_text().split()]
    sources += [FILES / "ecp5_gate.v", FILES.parent / "sizing.py"]
    sources += [*sorted(FILES.parent.glob("*.v")), ROOT / "scripts" / "requirements" / "synth.txt"]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    CORE.mkdir(parents=True, exist_ok=True)
    done = CORE / f"{digest}.size"
    with (CORE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists():
            print("synthesizing weft_board", file=sys.stderr)
            for earlier in CORE.glob("*.size"):
                earlier.unlink()
            row = asdict(synthesize("board", Path(os.devnull), "ecp5", CORE))
            check_synchronizers(CORE / "block.json")
            done.write_text(json.dumps({key: row[key] for key in ("luts", "ffs", "brams", "dsps")}))
    size: dict[str, int] = json.loads(done.read_text())
    return size


def build(name: str, seed: int) -> None:
    board, folder, bitstream = BOARDS[name], OUT / name, OUT / f"{name}.bit"
    bitstream.unlink(missing_ok=True)
    bitstream.with_suffix(".json").unlink(missing_ok=True)
    size = synthesize_core()
    print(f"routing it for {name}", file=sys.stderr)
    folder.mkdir(exist_ok=True)
    sources = [f"{name}.v", "ecp5_pll.v"]
    for file in [CORE / "block.json", FILES / f"{name}.lpf", *(FILES / s for s in sources)]:
        shutil.copy(file, folder)
    wrap("board", folder, sources)
    pin_gates(folder / "top.json", board.gates.split())
    # Both boards have time to spare, and a route that strives for speed may not converge.
    options = f"{board.part} --no-tmdriv --freq {board.mhz} --seed {seed} --lpf {name}.lpf"
    place_and_route(
        folder, options.split(), ["--textcfg", "top.config", "--sdf", "top.sdf"], move_enables
    )

    timing = folder / "timing.json"
    reached = json.loads(timing.read_text())["fmax"]
    clocks = {clock_of(net): round(clock["achieved"], 1) for net, clock in reached.items()}
    mhz = min(clock["achieved"] for clock in reached.values())
    speeds = ", ".join(f"{clock} {speed} MHz" for clock, speed in clocks.items())
    print(f"{name}: {size['luts']} LUTs, {size['brams']} RAMs; {speeds}")
    if mhz < board.mhz:
        raise FlowError(f"{name} needs {board.mhz} MHz; try another --seed")
    crossings = check_crossings(timing, board.mhz) | check_enables(folder / "top.sdf", board.mhz)
    figures = {"mhz": round(mhz, 1), "target_mhz": board.mhz, **size}
    figures |= {"clocks_mhz": clocks, "crossings_ns": crossings}

    run_tool(folder, "pack.log", "yowasp-ecppack", "--compress", "top.config", "top.bit")
    bitstream.with_suffix(".json").write_text(json.dumps(figures, indent=2) + "\n")
    (folder / "top.bit").replace(bitstream)
    print(bitstream)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run bitstream", description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--board", choices=BOARDS)
    what.add_argument(
        "--selftest", action="store_true", help="run weft selftest on the synthesized netlist"
    )
    parser.add_argument("--seed", type=int, default=1, help="for placement")
    arguments = parser.parse_args()
    try:
        if arguments.selftest:
            synthesize_core()
            script = ROOT / "scripts" / "netlist_selftest.py"
            return subprocess.call([sys.executable, "-B", script, CORE / "block.json"])
        build(arguments.board, arguments.seed)
    except FlowError as error:
        print(f"bitstream: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
