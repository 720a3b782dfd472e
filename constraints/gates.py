"""Places the board's clock gates. nextpnr does not time an enable, so would not keep it short."""

import json
import re
from pathlib import Path
from typing import Any

Cells = dict[str, Any]
# The board's own, and each block's.
GATES = [f"u_board.u_{name}gate" for name in ("", "mmu_", "nic_", "ocs_")]
# Of the 85F. Every twelfth row holds RAMs or DSPs.
LOGIC_TILES = {(x, y) for x in range(4, 122) for y in range(2, 92) if y % 12 != 10}


def pin_gates(netlist: Path, places: list[str]) -> None:
    design = json.loads(netlist.read_text())
    for gate, place in zip(GATES, places, strict=True):
        design["modules"]["top"]["cells"][gate]["attributes"]["BEL"] = place
    netlist.write_text(json.dumps(design))


def tile_of(cell: dict[str, Any]) -> tuple[int, int]:
    x, y = re.findall(r"\d+", cell["attributes"]["NEXTPNR_BEL"])[:2]
    return int(x), int(y)


def move_enables(cells: Cells) -> None:
    """Moves the flip-flop that opens each gate to an empty tile of a placed design.

    That is beside a gate at the top. One at a side gets its clock through the fabric, so its enable
    is given about as long a way, from the middle.
    """
    x, _ = tile_of(cells[GATES[0]])
    empty = LOGIC_TILES - {tile_of(cell) for cell in cells.values()}
    for gate in (cells[name] for name in GATES[1:]):
        enable, (_, y) = gate["connections"]["CE"], tile_of(gate)
        (opener,) = (cell for cell in cells.values() if cell["connections"].get("Q") == enable)
        _, tile = min((abs(tile[0] - x) + abs(tile[1] - y), tile) for tile in empty)
        empty.remove(tile)
        opener["attributes"]["NEXTPNR_BEL"] = f"X{tile[0]}/Y{tile[1]}/SLICEA.FF0"
        # It has left the LUT that fed it directly, and takes its input from the routing.
        if pins := opener["connections"].pop("DI", None):
            opener["connections"]["M"] = pins
            opener["port_directions"]["M"] = "input"
            opener["parameters"]["SD"] = "0 "
