"""Holds each crossing of clocks on the board to its limit. docs/blocks/board.md lists them.

nextpnr takes no constraint between clocks, but it reports the slowest path of each pair.
"""

import json
import re
from pathlib import Path

from tools import FlowError

# weft_board_stepper gives three periods. The rest is for the skew between the gates.
BLOCK_PERIODS = 2.5
# From a pin to its synchronizer, or from a register to its pin.
PIN_PERIODS = 2.0
# From a gate's clock to its enable. With the clock tree, which nextpnr takes as ideal, that is
# after the rising edge and before the falling one.
ENABLE_EARLIEST_NS, ENABLE_LATEST_PERIODS = -1.0, 0.2
ASYNCHRONOUS = ["awake_i", "rx_i"]


def check_synchronizers(netlist: Path) -> None:
    """Each such input must reach nothing but two flip-flops in a row."""
    board = json.loads(netlist.read_text())["modules"]["weft_board"]
    for port in ASYNCHRONOUS:
        (bit,) = board["ports"][port]["bits"]
        for _ in range(2):
            readers = [
                (cell, pin)
                for cell in board["cells"].values()
                for pin, bits in cell["connections"].items()
                if cell["port_directions"][pin] == "input" and bit in bits
            ]
            if [(cell["type"], pin) for cell, pin in readers] != [("TRELLIS_FF", "DI")]:
                raise FlowError(f"{netlist}: {port} is used before it has passed two flip-flops")
            (bit,) = readers[0][0]["connections"]["Q"]


def check_enables(delays: Path, mhz: float) -> dict[str, float]:
    """Returns how much later than its clock each gate has its enable, in ns, from an SDF file."""
    wire = r"INTERCONNECT \S+ u_board\.u_(\w*)gate/(CE|CLKI) \(\d+:\d+:(\d+)\)"
    ns = {(gate, pin): int(ps) / 1000 for gate, pin, ps in re.findall(wire, delays.read_text())}
    lateness = {}
    for block in ("mmu", "nic", "ocs"):
        late = ns["", "CLKI"] + ns[f"{block}_", "CE"] - ns[f"{block}_", "CLKI"]
        if not ENABLE_EARLIEST_NS <= late <= ENABLE_LATEST_PERIODS * 1000 / mhz:
            raise FlowError(f"{delays}: {block}'s gate opens at {late:.1f} ns; try another --seed")
        lateness[f"board to {block}'s gate"] = round(late, 1)
    return lateness


def clock_of(event: str) -> str:
    """One of the blocks, `board`, or `pins`."""
    if event == "<async>":
        return "pins"
    block = re.search("mmu|nic|ocs", event)
    return block[0] if block else "board"


def check_crossings(timing: Path, mhz: float) -> dict[str, float]:
    """Returns the slowest path of each crossing, in ns."""
    slowest = {}
    for path in json.loads(timing.read_text())["critical_paths"]:
        start, end = clock_of(path["from"]), clock_of(path["to"])
        if start == end:
            continue
        if "board" not in (start, end):
            raise FlowError(f"{timing}: a path from {start} to {end} has no synchronizer")
        limit = (PIN_PERIODS if "pins" in (start, end) else BLOCK_PERIODS) * 1000 / mhz
        delay = sum(step["delay"] for step in path["path"])
        if delay > limit:
            raise FlowError(f"{timing}: {start} to {end} takes {delay:.1f} ns; allowed: {limit}")
        slowest[f"{start} to {end}"] = round(delay, 1)
    return slowest
