"""Synthesizes a block for one FPGA family, and counts its cells."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tools import ROOT, FlowError, home_of, run_yosys


@dataclass(frozen=True)
class Family:
    """Yosys commands, and what each of its cells counts as."""

    command: str
    luts: dict[str, int]
    ffs: dict[str, int]
    brams: dict[str, int]  # of 18 kbit
    dsps: dict[str, int]
    free: set[str]  # carry chains, wide multiplexers and buffers, which take no LUT of their own
    maps: dict[str, str]  # each makes a module one cell, where Yosys would not


ECP5_STEPS = [
    "opt_expr; wreduce; techmap -map ecp5_compare.v",
    "synth_ecp5 -run :map_ffs",
    # A tile's 8 flip-flops share a reset. One with fewer users becomes logic, or else the placer
    # must go far to find them an empty tile.
    "dfflegalize -minsrst 8 -cell $_DFF_?_ 01 -cell $_DFFE_??_ 01"
    " -cell $_DFF_?P?_ r -cell $_DFFE_?P??_ r -cell $_SDFF_?P?_ r -cell $_SDFFE_?P??_ r",
    "synth_ecp5 -run map_ffs:map_luts",
    # Its own step map_luts allows 300 ps for a wire between LUTs. Routed, one takes twice that.
    "abc9 -W 600; clean",
    "synth_ecp5 -run map_cells:",
]

FAMILIES = {
    "ecp5": Family(
        command="; ".join(ECP5_STEPS),
        luts={"LUT4": 1, "CCU2C": 2, "TRELLIS_DPR16X4": 6},
        ffs={"TRELLIS_FF": 1},
        brams={"DP16KD": 1, "PDPW16KD": 1},
        dsps={"MULT18X18D": 1},
        free={"PFUMX", "L6MUX21", "DCCA"},
        maps={"weft_nic_product": "ecp5_product.v", "weft_board_gate": "board/ecp5_gate.v"},
    ),
    "xcup": Family(
        command="synth_xilinx -family xcup -flatten -noiopad -noclkbuf",
        luts={f"LUT{n}": 1 for n in range(1, 7)}
        | {"INV": 1, "SRL16E": 1, "SRLC32E": 1, "RAM32M": 4, "RAM64M": 4, "RAM32M16": 8}
        | {"RAM64M8": 8, "RAM64X1S": 1, "RAM32X1D": 2, "RAM64X1D": 2, "RAM128X1D": 4}
        | {"RAM256X1D": 8, "RAM32X16DR8": 8, "RAM64X8SW": 8}
        | {"RAM32X1S": 1, "RAM128X1S": 2, "RAM256X1S": 4, "RAM512X1S": 8},
        ffs={"FDRE": 1, "FDSE": 1},
        brams={"RAMB18E2": 1, "RAMB36E2": 2},
        dsps={"DSP48E2": 1},
        free={"CARRY4", "CARRY8", "MUXF7", "MUXF8", "MUXF9"},
        maps={},
    ),
}


@dataclass
class Row:
    block: str
    config: str
    family: str
    luts: int
    ffs: int
    brams: int
    dsps: int
    fmax_mhz: float | None = None


def read_command(block: str, config: Path, folder: Path, more: Sequence[str] = ()) -> str:
    """Copies the sources into `folder`, which the tools' sandbox can see, and reads them there."""
    rtl = home_of(block)
    sources = [rtl / name for name in (rtl / f"weft_{block}.f").read_text().split()]
    for source in sources:
        shutil.copy(source, folder)
    files = [source.name for source in sources]
    sizes = [line.partition("#")[0].replace(" ", "") for line in config.read_text().splitlines()]
    options = [f"-G {size}" for size in [*sizes, *more] if size]
    return " ".join(["read_slang -j 1 -D SYNTHESIS", f"--top weft_{block}", *options, *files])


def synthesize(
    block: str, config: Path, family_name: str, folder: Path, more: Sequence[str] = ()
) -> Row:
    """`more` sets parameters that the file leaves out."""
    family = FAMILIES[family_name]
    read = [read_command(block, config, folder, more)]
    shutil.copy(ROOT / "constraints" / "ecp5_compare.v", folder)
    for module, file in family.maps.items():
        if f"{module}.sv" in read[0].split():
            copy = Path(shutil.copy(ROOT / "constraints" / file, folder))
            read[0] += f" --blackboxed-module {module}"
            read.append(f"techmap -map {copy.name}")
    run_yosys(
        folder,
        "block",
        [
            *read,
            "select -assert-none t:$*latch*",
            family.command,
            "delete t:$scopeinfo",
            "check -assert",
            "tee -q -o cells.json stat -json",
            "write_json block.json",
        ],
    )
    cells: dict[str, int] = json.loads((folder / "cells.json").read_text())["design"][
        "num_cells_by_type"
    ]
    kinds = [family.luts, family.ffs, family.brams, family.dsps]
    if unknown := set(cells).difference(family.free, *kinds):
        raise FlowError(f"{folder}: cells that no column counts: {', '.join(sorted(unknown))}")
    luts, ffs, brams, dsps = (
        sum(weight * cells.get(cell, 0) for cell, weight in kind.items()) for kind in kinds
    )
    # The smallest tables are best made of LUTs. With neither kind, all have become flip-flops.
    if brams == 0 and not any("RAM" in cell or "DPR" in cell for cell in cells):
        raise FlowError(f"{folder}: no RAM was inferred")
    return Row(block, config.stem, family_name, luts, ffs, brams, dsps)
