"""Makes one design that holds many mutants of a block, of which the input `mutant_i` picks one."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from variant import FlowError, rtl_files, run_yosys, sizes, unless_done

SELECT_BITS = 16
# The registers of tb/counters.vlt, which keep their names.
COUNTERS = re.compile(
    r"((u_counter|g_counter\[\d+\])\.total|u_(cycles|scans)\.count"
    r"|u_control\.(schedules|refusals|replays|plays|reconfigurations))_q$"
)

Module = dict[str, Any]  # as in Yosys's JSON


@dataclass(frozen=True)
class Mutant:
    number: int
    name: str  # has no line number, so it outlives edits that leave the logic alone
    source: str
    command: str


def read_module(file: Path) -> Module:
    modules: dict[str, Module] = json.loads(file.read_text())["modules"]
    (module,) = modules.values()
    return module


def pins(cell: dict[str, Any], direction: str) -> list[int | str]:
    return [
        bit
        for port, bits in cell["connections"].items()
        if cell["port_directions"][port] == direction
        for bit in bits
    ]


class Signals:
    """Names a cell by the nearest signal of the RTL that it drives."""

    def __init__(self, module: Module) -> None:
        self.names: dict[int | str, str] = {}
        for name, net in sorted(module["netnames"].items(), reverse=True):
            if not net["hide_name"]:
                self.names.update(dict.fromkeys(net["bits"], name))
        self.readers = defaultdict(list)
        for cell in module["cells"].values():
            for bit in set(pins(cell, "input")):
                self.readers[bit].append(cell)

    def driven_by(self, start: dict[str, Any]) -> str:
        cells = [start]
        for cell in cells:
            if cell["type"].startswith("$memwr"):
                return str(cell["parameters"]["MEMID"]).lstrip("\\")
            for bit in pins(cell, "output"):
                if bit in self.names:
                    return self.names[bit]
                cells += [reader for reader in self.readers[bit] if reader not in cells]
        return "nothing"


def is_logic(cell_type: str, port: str) -> bool:
    """Clocks are left alone, and so are the pins of a memory that the RTL does not have."""
    if cell_type.startswith("$memrd"):
        return port in ("ADDR", "DATA")
    return port != "CLK" and not cell_type.startswith("$meminit")


def choose(module: Module, candidates: list[str], count: int) -> list[Mutant]:
    signals = Signals(module)
    mutants: list[Mutant] = []
    for command in candidates:
        words = command.split()
        flags = dict(zip(words[1::2], words[2::2], strict=True))
        cell, port, mode = module["cells"][flags["-cell"]], flags["-port"], flags["-mode"]
        changes_nothing = mode == f"const{cell['connections'][port][int(flags['-portbit'])]}"
        if changes_nothing or not is_logic(cell["type"], port):
            continue
        name = f"{signals.driven_by(cell)} {cell['type']}.{port}[{flags['-portbit']}] {mode}"
        if "-ctrlbit" in flags:
            name += f"[{flags['-ctrlbit']}]"
        number = len(mutants) + 1
        source = Path(flags.get("-src", "")).name.partition(".sv:")
        place = f"{source[0]}.sv:{source[2].partition('.')[0]}" if source[1] else ""
        mutants.append(
            Mutant(number, name, place, f"{command} -ctrl mutant_i {SELECT_BITS} {number}")
        )
        if number == count:
            return mutants
    raise FlowError(f"Yosys finds only {len(mutants)} mutants")


def rewire(original: Module, mutated: Module) -> None:
    """Gives each cell's output a wire of its own, or else Verilator would see false loops.

    A counter stays one wire, even if Yosys has split its register.
    """
    counters = {
        re.sub(r"\W+", "_", name): net["bits"]
        for name, net in original["netnames"].items()
        if COUNTERS.search(name)
    }
    counted = {bit for bits in counters.values() for bit in bits}
    renumbered: dict[int | str, int | str] = {}
    nets = {name: mutated["netnames"][name] for name in mutated["ports"]}
    for index, (name, cell) in enumerate(mutated["cells"].items()):
        before = pins(original["cells"][name], "output") if name in original["cells"] else []
        bits = pins(cell, "output")
        if before and counted.issuperset(before):
            renumbered.update(zip(before, bits, strict=True))
        elif bits:
            nets[f"n{index}"] = {"bits": bits}
    for name, bits in counters.items():
        nets[name] = {"bits": [renumbered.get(bit, bit) for bit in bits]}
    mutated["netnames"] = nets


def make_mutants(block: str, config: str, count: int, seed: int, folder: Path) -> list[Mutant]:
    """Writes the design to `folder`, as mutants.v and mutants.json."""
    parameters = " ".join(f"-G {size}" for size in sizes(block, config))
    files = " ".join(map(str, rtl_files(block)))
    listing = [
        f"read_slang -j 1 -D SYNTHESIS --top weft_{block} {parameters} {files}",
        "memory_map m:*_q",  # pipelines, which only look like memories
        "setundef -zero",
        "opt -full",
        "wreduce",
        "opt -full",
        "delete t:$scopeinfo",
        f"mutate -list {count + count // 4 + 20} -seed {seed} -o candidates.ys",
        "write_json original.json",
        "write_rtlil original.il",
    ]
    with unless_done(folder / "list.done", listing, rtl_files(block)) as needed:
        if needed:
            run_yosys(folder / "list.ys", listing)
    original = read_module(folder / "original.json")
    mutants = choose(original, (folder / "candidates.ys").read_text().splitlines(), count)
    run_yosys(
        folder / "mutate.ys",
        [
            "read_rtlil original.il",
            *(mutant.command for mutant in mutants),
            "bwmuxmap",
            "write_json mutants.json",
        ],
    )
    mutated = read_module(folder / "mutants.json")
    rewire(original, mutated)
    (folder / "mutants.json").write_text(json.dumps({"modules": {f"weft_{block}": mutated}}))
    run_yosys(folder / "write.ys", ["read_json mutants.json", "write_verilog -noattr mutants.v"])
    return mutants
