"""Writes one top, at one size, as a single file of Verilog-2005 with a single module."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from sizing import read_command
from synth import config_file, write_whole
from tools import FlowError, home_of, run_tool

PASSES = [
    "bwmuxmap",
    "opt -mux_undef",
    # Joins each RAM and its read register, which is the form that other tools know.
    "memory -nomap",
    "memory_unpack",
    # The logic that would make a read X when it meets a write hides the RAM from them.
    "setparam -set COLLISION_X_MASK 0 t:$memrd_v2",
    "bmuxmap",
    "demuxmap",
    "opt -mux_undef -purge",
    "wreduce",
    "opt_clean -purge",
    "check -assert",
    # Only the hints for RAMs stay.
    "setattr -unset src -unset hdlname -unset unused_bits -unset force_downto",
    "setattr -mod -unset src -unset hdlname -unset top",
    "write_verilog flat.v",
]
FILLED_MEMORY = re.compile(
    r"  reg \[(?P<top>\d+):0\] (?P<name>\S+) +\[\d+:0\];\n"
    r"  initial begin\n(?P<words>(?:    .*\n)+)  end\n"
)
WORDS_IN_A_LINE = 4
HEADER = """// SPDX-License-Identifier: Apache-2.0
// weft_{} in Verilog-2005, written by ./run export. Do not edit it.
"""


@dataclass(frozen=True)
class Edit:
    """A change to a copy of the sources, to plant a fault."""

    file: str
    old: str
    new: str

    def apply(self, folder: Path) -> None:
        text = (folder / self.file).read_text()
        if text.count(self.old) != 1:
            raise FlowError(f"{self.file} should have '{self.old}' once")
        (folder / self.file).write_text(text.replace(self.old, self.new))


def named_configs(block: str) -> dict[str, Path]:
    return {file.stem: file for file in sorted(config_file(block, "fpga").parent.glob("*.cfg"))}


def find_config(block: str, config: str) -> Path:
    named = named_configs(block)
    if config not in named and not Path(config).is_file():
        allowed = ", ".join([*named, "a file"])
        raise FlowError(f"{block} has no configuration '{config}'; allowed: {allowed}")
    return named.get(config, Path(config))


def sizes_in(config: Path) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for number, line in enumerate(config.read_text(errors="replace").splitlines(), 1):
        if size := line.partition("#")[0].replace(" ", ""):
            match = re.fullmatch(r"([A-Za-z]\w*)=([0-9]{1,10})", size)
            if not match or int(match[2]) >= 2**32:
                raise FlowError(f"{config}:{number}: {line!r} is not Name=number, below 2^32")
            if match[1] in sizes:
                raise FlowError(f"{config}:{number}: {match[1]} is set twice")
            sizes[match[1]] = int(match[2])
    return sizes


def parameters_of(block: str, config: Path) -> dict[str, str]:
    """Each parameter of the top, in order, with its value in Verilog."""
    source = (home_of(block) / f"weft_{block}.sv").read_text()
    values = dict(
        re.findall(r"^ +parameter int unsigned (\w+) *= *(.*?),?(?: +//.*)?$", source, re.M)
    )
    for name, size in sizes_in(config).items():
        # The reader would pass over it.
        if name not in values:
            raise FlowError(f"{config}: {block} has no {name}; allowed: {', '.join(values)}")
        values[name] = str(size) if size < 2**31 else f"32'd{size}"
    return values


def with_fixed_parameters(verilog: str, block: str, parameters: dict[str, str]) -> str:
    """An instance may name its sizes as it would for the sources. Others stop elaboration."""
    lines = [f"  parameter {name} = {value};" for name, value in parameters.items()]
    lines.append("  generate")
    for name, value in parameters.items():
        missing = f"weft_{block}_was_exported_with_another_{name}"
        lines.append(f"    if ({name} != {value}) begin : g_{name} {missing} u_stop (); end")
    lines.append("  endgenerate")
    return verilog.replace(");\n", ");\n" + "".join(f"{line}\n" for line in lines), 1)


def table_function(name: str, top_bit: int, words: tuple[str, ...]) -> str:
    cases = [f"{index}: {name} = {word};" for index, word in enumerate(words)]
    rows = range(0, len(cases), WORDS_IN_A_LINE)
    return (
        f"  function [{top_bit}:0] {name}(input [{(len(words) - 1).bit_length() - 1}:0] index);\n"
        "    case (index)\n"
        + "".join(f"      {' '.join(cases[row : row + WORDS_IN_A_LINE])}\n" for row in rows)
        + "    endcase\n  endfunction\n"
    )


def with_constant_tables(verilog: str) -> str:
    """Yosys fills a ROM in `initial`. Each becomes a function, and equal ones the same."""
    functions: dict[tuple[str, ...], str] = {}
    while memory := FILLED_MEMORY.search(verilog):
        words = tuple(re.findall(r"= (\S+);", memory["words"]))
        declaration = ""
        if words not in functions:
            shape = f"rom{len(words)}x{int(memory['top']) + 1}"
            alike = sum(name.partition("_")[0] == shape for name in functions.values())
            functions[words] = f"{shape}_{alike}"
            declaration = table_function(functions[words], int(memory["top"]), words)
        verilog = verilog[: memory.start()] + declaration + verilog[memory.end() :]
        read = rf"{re.escape(memory['name'])} ?\[(.*)\];"
        verilog = re.sub(read, rf"{functions[words]}(\1);", verilog)
    if re.search(r"^\s*(initial\b|reg .* = )", verilog, re.MULTILINE):
        raise FlowError("the RTL has an initial value, which some tools would lose")
    return verilog


def with_named_ram_styles(verilog: str) -> str:
    """Yosys writes a string that an expression chose as a number."""
    return re.sub(
        r"ram_style = \d+'h(\w+)",
        lambda style: f'ram_style = "{bytes.fromhex(style[1]).lstrip(bytes(1)).decode()}"',
        verilog,
    )


def first_error(block: str, log: str) -> str:
    """The RTL's own message says most, and then the reader's."""
    if error := re.search(r"\$error encountered: (.*)", log):
        return error[1]
    if error := re.search(r"error: (.*)", log):
        return f"these sizes do not elaborate ({error[1]}); weft_{block}.sv gives each range"
    error = re.search(r"ERROR: (.*)", log)
    return error[1] if error else "yosys did not finish; a large size may lack memory"


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise FlowError(f"this needs {name} on the PATH; ./run export installs it")


def export(block: str, config: Path, out: Path, fault: Edit | None = None) -> Path:
    parameters = parameters_of(block, config)
    yosys = program("yosys")
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        script = "; ".join([read_command(block, config, folder), *PASSES])
        if fault:
            fault.apply(folder)
        try:
            run_tool(folder, "export.log", yosys, "-p", script)
        except FlowError:
            reason = first_error(block, (folder / "export.log").read_text())
            raise FlowError(f"{config}: {reason}") from None
        verilog = with_named_ram_styles(with_constant_tables((folder / "flat.v").read_text()))
    file = out / f"weft_{block}.v"
    write_whole(file, HEADER.format(block) + with_fixed_parameters(verilog, block, parameters))
    return file
