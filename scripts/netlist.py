"""Runs each block's ECP5 netlist, as `./run synth` makes it, in random lockstep with the model.

Then it plants a fault in one cell of each type, and shows that the same run catches it.
"""

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from mutants import SELECT_BITS, pins
from variant import (
    ROOT,
    FlowError,
    Variant,
    common_parser,
    exit_status,
    positive,
    rtl_files,
    run_tool,
    run_yosys,
    sizes,
    unless_done,
)

CELLS = ROOT / "tb" / "netlist"
MODELLED = "t:DP16KD t:MULT18X18D t:DCCA %u %u"
# The outputs that a planted fault inverts, for each type of cell.
OUTPUTS = {
    "LUT4": "Z",
    "CCU2C": "S0",
    "TRELLIS_FF": "Q",
    "TRELLIS_DPR16X4": "DO",
    "DP16KD": r"DO[AB]\d+",
    "MULT18X18D": r"P\d+",
}


def synthesize(variant: Variant, block: str, synthesized: Path | None) -> Path:
    folder = synthesized.resolve() if synthesized else variant.out / "synth"
    netlist = folder / f"{block}-{variant.configs[block]}-ecp5" / "block.json"
    if synthesized:
        if not netlist.is_file():
            raise FlowError(f"{netlist}: no such file; ./run synth makes it")
        return netlist
    flow = sorted((ROOT / "constraints").glob("*.*"))
    inputs = [*rtl_files(block), *flow, ROOT / "scripts" / "requirements" / "synth.txt"]
    options = f"--block {block} --config {variant.configs[block]} --family ecp5 --no-route".split()
    recipe = [*options, *sizes(block, variant.configs[block])]
    with unless_done(variant.out / f"{block}.done", recipe, inputs) as needed:
        if needed:
            print(f"synthesizing {block}", file=sys.stderr)
            script = ROOT / "constraints" / "synth.py"
            run_tool(folder / f"{block}.log", sys.executable, script, *options, "--out", folder)
    return netlist


def write_verilog(
    top: str, module: dict[str, Any], folder: Path, changes: Sequence[str] = ()
) -> Path:
    """Expands all cells but those that tb/netlist models. `changes` are commands for Yosys."""
    folder.mkdir(exist_ok=True)
    # Without the RTL's wide signals, Verilator sees no false loops.
    module["netnames"] = {name: module["netnames"][name] for name in module["ports"]}
    (folder / "netlist.json").write_text(json.dumps({"modules": {f"weft_{top}": module}}))
    run_yosys(
        folder / "netlist.ys",
        [
            "read_json netlist.json",
            *changes,
            f"techmap -map {CELLS / 'lut_map.v'}",
            f"techmap -wb -autoproc -map +/ecp5/cells_sim.v t:* {MODELLED} %d",
            f"techmap -map {CELLS / 'lut_map.v'}",
            "setattr -unset init",
            "opt_expr",
            "opt_clean -purge",
            "write_verilog -noattr netlist.v",
        ],
    )
    return folder / "netlist.v"


def prepare(
    variant: Variant, block: str, synthesized: Path | None
) -> tuple[Counter[str], list[str]]:
    """Returns the number of cells of each type, and the type of each planted fault."""
    design = json.loads(synthesize(variant, block, synthesized).read_text())
    module = design["modules"][f"weft_{block}"]
    cells = module["cells"]
    read = {bit for cell in cells.values() for bit in pins(cell, "input")}
    faults: dict[str, list[str]] = {}
    for name, cell in cells.items():
        used = [
            f"-cell {name} -port {port} -portbit {index}"
            for port, bits in cell["connections"].items()
            for index, bit in enumerate(bits)
            if re.fullmatch(OUTPUTS.get(cell["type"], ""), port) and bit in read
        ]
        if used:
            faults.setdefault(cell["type"], []).append(used[-1])

    plant = f"mutate -mode inv -module weft_{block} -ctrl mutant_i {SELECT_BITS}"
    planted = [
        f"{plant} {number} {places[len(places) // 2]}"
        for number, places in enumerate(faults.values(), 1)
    ]
    verilog = write_verilog(block, module, variant.out / block, planted)
    variant.define_netlist(block, verilog, CELLS / "ecp5_blocks.sv")
    return Counter(cell["type"] for cell in cells.values()), list(faults)


def check(arguments: argparse.Namespace) -> bool:
    variant = Variant(arguments, arguments.config)
    passed = True
    with ThreadPoolExecutor(variant.jobs) as pool:
        prepared = list(pool.map(lambda b: prepare(variant, b, arguments.synth), variant.blocks))
        variant.build(["weft-soak"])
        runs = [
            [
                pool.submit(
                    variant.run,
                    variant.soak(block, arguments.seed, arguments.cycles),
                    WEFT_MUTANT=str(number),
                )
                for number in range(len(faults) + 1)
            ]
            for block, (_, faults) in zip(variant.blocks, prepared, strict=True)
        ]
        for block, (cells, faults), (clean, *planted) in zip(
            variant.blocks, prepared, runs, strict=True
        ):
            print(f"{block}: " + ", ".join(f"{n} {kind}" for kind, n in cells.most_common()))
            print(clean.result().output.partition("counters:")[0], end="")
            for kind, run in zip(faults, planted, strict=True):
                found = "MISSED" if run.result().passed else run.result().output.splitlines()[0]
                print(f"  an inverted {kind}: {found.removeprefix('weft-soak: ')}")
            # One cell's fault may need rare stimulus. Missing them all means a broken check.
            caught = sum(not run.result().passed for run in planted)
            print(f"  {caught} of {len(planted)} inverted cells caught")
            passed = passed and clean.result().passed and caught > 0
    return passed


def main() -> int:
    parser = common_parser("netlist", __doc__)
    parser.add_argument("--config", choices=["tiny", "fpga", "paper"], default="tiny")
    parser.add_argument("--cycles", type=positive, default=200_000, help="busy, for each block")
    parser.add_argument("--seed", type=positive, default=1)
    parser.add_argument(
        "--synth", type=Path, metavar="FOLDER", help="take the netlists that ./run synth left there"
    )
    arguments = parser.parse_args()
    return exit_status("netlist", lambda: check(arguments))


if __name__ == "__main__":
    sys.exit(main())
