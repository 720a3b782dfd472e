"""Runs the bring-ups of tb/export and examples/design on exported blocks, under Icarus."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from synth import TOPS
from tools import ROOT, FlowError, run_tool
from verilog import Edit, export, find_config, named_configs, parameters_of, program

BENCHES = ROOT / "tb" / "export"
EXAMPLE = ROOT / "examples" / "design"
EDGE_CONFIGS = ROOT / "tests" / "rtl"
# Of a top's sizes, --quick takes the first that it has.
SMALL = ["tiny", "least", "odd", "fpga"]
# These take many minutes each, so they are checked only by name.
LARGEST = ["paper", "wide"]


def ports_of(file: Path) -> list[tuple[str, str, str]]:
    """The direction, top bit and name of each."""
    return re.findall(r"^  (input|output) (?:\[(\d+):0\] )?(\w+);", file.read_text(), re.M)


def output_checks(file: Path, instance: str) -> list[str]:
    return [
        f'if (^{instance}.{name} === 1\'bx) $fatal(1, "{file.stem}: {name} is X");'
        for direction, _, name in ports_of(file)
        if direction == "output"
    ]


def simulate(folder: Path, exports: list[Path], benches: list[Path]) -> str:
    """Returns the last line that the bench printed."""
    iverilog, files = program("iverilog"), [str(file) for file in exports]
    run_tool(folder, "verilog2005.log", iverilog, "-g2005", "-t", "null", *files)
    files += [str(file) for file in benches]
    run_tool(folder, "compile.log", iverilog, "-g2012", f"-I{BENCHES}", "-o", "bench.vvp", *files)
    try:
        run_tool(folder, "run.log", program("vvp"), "-n", "bench.vvp")
    except FlowError as error:
        reason = re.search(r"FATAL: .*?:\d+: (.*)", (folder / "run.log").read_text())
        raise FlowError(f"{reason[1]}; see {folder / 'run.log'}" if reason else error) from None
    if up := re.search(r".*\bup\b.*", (folder / "run.log").read_text()):
        return up[0]
    raise FlowError(f"the bring-up did not reach its end; see {folder / 'run.log'}")


@dataclass(frozen=True)
class OneBlock:
    block: str
    config: Path

    @property
    def name(self) -> str:
        return f"{self.block}-{self.config.stem}"

    def run(self, folder: Path, fault: Edit | None = None) -> str:
        file = export(self.block, self.config, folder, fault)
        parameters = parameters_of(self.block, self.config)
        tables = re.findall(r"^  function \S+ (rom\w+)", file.read_text(), re.M)
        lines = [
            *(f"`define HAS_{table}" for table in tables),
            *(f"localparam int {name} = {value};" for name, value in parameters.items()),
            *(f"logic [{top or 0}:0] {name};" for _, top, name in ports_of(file)),
            f"{file.stem} dut (.*);",
            "task automatic check_outputs;",
            *output_checks(file, "dut"),
            "endtask",
        ]
        (folder / "ports.svh").write_text("".join(f"{line}\n" for line in lines))
        return simulate(folder, [file], [BENCHES / f"{self.block}.sv", BENCHES / "host.sv"])


class Together:
    """The example design, with an export in the place of each block."""

    name = "examples-design"

    def run(self, folder: Path) -> str:
        files = [export(config.stem, config, folder) for config in EXAMPLE.glob("configs/*.cfg")]
        lines = ["module watch;", "always @(negedge example_bring_up.clk_i) if ($time > 0) begin"]
        for file in files:
            lines += output_checks(file, f"example_bring_up.u_top.u_{file.stem.split('_')[-1]}")
        (folder / "watch.sv").write_text("\n".join([*lines, "end", "endmodule\n"]))
        return simulate(folder, files, [*EXAMPLE.glob("*.sv"), folder / "watch.sv"])


@dataclass(frozen=True)
class Planted:
    """Passes if the bring-up fails, and for the right reason."""

    name: str
    bring_up: OneBlock
    fault: Edit
    reason: str

    def run(self, folder: Path) -> str:
        try:
            self.bring_up.run(folder, self.fault)
        except FlowError as error:
            if self.reason not in str(error):
                raise
            return f"caught: {str(error).partition(';')[0]}"
        raise FlowError("the fault was not caught")


Check = OneBlock | Together | Planted

# --quick plants the first two.
PLANTED = [
    Planted(
        "planted-x-payload",
        OneBlock("nic_gate", find_config("nic_gate", "fpga")),
        Edit("weft_nic_gate_ringer.sv", "bytes_o <= '0;", ""),
        "doorbell_bytes_o is X",
    ),
    Planted(
        "planted-table-entry",
        OneBlock("nic", EDGE_CONFIGS / "nic" / "odd.cfg"),
        Edit("weft_nic_log.sv", "+ 0.5", "+ 0.5 + (entry == 517)"),
        "entry 517 of the log table",
    ),
    Planted(
        "planted-x-inside",
        OneBlock("nic", EDGE_CONFIGS / "nic" / "least.cfg"),
        Edit("weft_nic_ready.sv", "append_i ? levels_t'(1) << level_i : '0", "append_i << level_i"),
        " is X",
    ),
]


def usual_configs(block: str, quick: bool) -> list[Path]:
    configs = {file.stem: file for file in sorted(EDGE_CONFIGS.glob(f"{block}/*.cfg"))}
    configs |= named_configs(block)
    if quick:
        return [configs[name] for name in SMALL if name in configs][:1]
    return [file for name, file in configs.items() if name not in LARGEST]


def choose(block: str | None, config: str | None, quick: bool) -> list[Check]:
    blocks = [block] if block else TOPS
    if config:
        if not block and not (blocks := [top for top in TOPS if config in named_configs(top)]):
            raise FlowError(f"no top has a configuration '{config}'; for a file, add --block")
        return [OneBlock(top, find_config(top, config)) for top in blocks]
    checks: list[Check] = [
        OneBlock(top, file) for top in blocks for file in usual_configs(top, quick)
    ]
    return checks if block else [Together(), *checks, *(PLANTED[:2] if quick else PLANTED)]


def all_pass(checks: list[Check], out: Path, workers: int) -> bool:
    failures = 0
    with ThreadPoolExecutor(workers) as pool:
        running = [(check.name, pool.submit(check.run, out / check.name)) for check in checks]
        for name, outcome in running:
            try:
                print(f"{name:24}{outcome.result()}", flush=True)
            except FlowError as error:
                print(f"{name:24}FAILED: {error}", flush=True)
                failures += 1
    print(f"{len(checks) - failures} of {len(checks)} checks pass")
    return failures == 0
