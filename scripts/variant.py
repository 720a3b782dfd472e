"""Builds and runs the lockstep benches on a variant of the RTL: a netlist, mutants, or coverage.

A variant is a folder with a Verilator argument file for each design, which cmake/Verilate.cmake
reads in place of the RTL. tb/variant.hpp is its other half, at run time.
"""

import argparse
import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCKS = ["mmu", "nic", "ocs"]
TOOL_SECONDS = 4 * 3600
CHECK_FAILED = 1


class FlowError(Exception):
    """A step failed, so there is no result."""


def positive(text: str) -> int:
    """Takes the same forms as weft-soak, such as 1e6."""
    value = float(text)
    if not (1 <= value < 2**53 and value.is_integer()):
        raise argparse.ArgumentTypeError(f"found {text}; allowed: a whole number from 1")
    return int(value)


def common_parser(command: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"./run {command}", description=description)
    parser.add_argument("--block", choices=BLOCKS, help="only this one")
    parser.add_argument("--jobs", type=positive, default=os.cpu_count(), help="default: all cores")
    parser.add_argument(
        "--out", type=Path, default=ROOT / "build" / command, help=f"default: build/{command}"
    )
    return parser


def exit_status(command: str, passes: Callable[[], bool]) -> int:
    try:
        return 0 if passes() else CHECK_FAILED
    except FlowError as error:
        print(f"{command}: {error}", file=sys.stderr)
        return CHECK_FAILED


def rtl_files(design: str) -> list[Path]:
    folder = ROOT / "rtl" / design.partition("_")[0]
    return [(folder / name).resolve() for name in (folder / f"weft_{design}.f").read_text().split()]


def config_folder(design: str) -> Path:
    """That of nic is rtl/nic/configs, and that of nic_gate is rtl/nic/configs/gate."""
    block, _, role = design.partition("_")
    return ROOT / "rtl" / block / "configs" / role


def config_of_tests(design: str, config: str) -> Path | None:
    """The file, if the configuration is one that only tests have."""
    file = ROOT / "tests" / "rtl" / design / f"{config}.cfg"
    return file if file.exists() else None


def sizes(design: str, config: str) -> list[str]:
    """Each is Parameter=value."""
    text = (config_of_tests(design, config) or config_folder(design) / f"{config}.cfg").read_text()
    return re.findall(r"^\w+=\d+", text, re.MULTILINE)


def write_if_changed(file: Path, text: str) -> None:
    """So that a second run builds only what differs."""
    if not file.exists() or file.read_text() != text:
        file.write_text(text)


@contextmanager
def unless_done(stamp: Path, recipe: list[str], sources: list[Path]) -> Iterator[bool]:
    """Says whether a slow step is needed, which it is not if it last ran with the same inputs."""
    inputs = "\n".join([*recipe, *(source.read_text() for source in sources)])
    digest = hashlib.sha256(inputs.encode()).hexdigest()
    needed = not stamp.exists() or stamp.read_text() != digest
    stamp.unlink(missing_ok=True)
    yield needed
    stamp.write_text(digest)


def run_tool(log: Path, *command: str | Path) -> None:
    """Runs in the folder of the log."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("w") as output:
        try:
            subprocess.run(
                command,
                cwd=log.parent,
                stdout=output,
                stderr=output,
                check=True,
                timeout=TOOL_SECONDS,
            )
        except (OSError, subprocess.SubprocessError) as error:
            raise FlowError(f"{error}\nsee {log}") from None


def run_yosys(script: Path, commands: Iterable[str]) -> None:
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text("".join(f"{command}\n" for command in commands))
    run_tool(script.with_suffix(".log"), "yosys", script)


@dataclass(frozen=True)
class Outcome:
    passed: bool
    output: str


class Variant:
    def __init__(self, arguments: argparse.Namespace, config: str, **others: str) -> None:
        """`others` gives a block another configuration."""
        self.out: Path = arguments.out.resolve()
        self.jobs: int = arguments.jobs
        self.blocks: list[str] = [arguments.block] if arguments.block else BLOCKS
        self.configs = {block: others.get(block, config) for block in self.blocks}
        self.folder = self.out / "variant"
        self.folder.mkdir(parents=True, exist_ok=True)

    def define(self, design: str, options: list[str], files: list[Path], config: list[str]) -> None:
        """Gives the Verilated class `V<design>` these sources, and these lines of a .vlt file."""
        settings = self.folder / f"V{design}.vlt"
        lines = ["`verilator_config", 'tracing_off -file "*"', *config]
        write_if_changed(settings, "".join(f"{line}\n" for line in lines))
        # A compiler needs far longer for one huge function than for the same code in small ones.
        words = ["--output-split-cfuncs 300", *options, settings, *files]
        write_if_changed(self.folder / f"V{design}.f", "".join(f"{word}\n" for word in words))

    def define_netlist(self, block: str, netlist: Path, *cells: Path, public: str = "") -> None:
        """`netlist` is Verilog from Yosys. Tests may write the variables that match `public`."""
        config = [f'public_flat_rw -module "weft_{block}" -var "{public}"'] if public else []
        self.define_cells(f"{block}_{self.configs[block]}", netlist, *cells, config=config)

    def define_cells(
        self, design: str, netlist: Path, *cells: Path, config: Sequence[str] = ()
    ) -> None:
        copy = self.folder / f"{design}.v"
        write_if_changed(copy, netlist.read_text())
        options = ["-Wno-lint", "-Wno-style", "-Wno-UNOPTFLAT", "--x-assign unique"]
        self.define(design, options, [copy, *cells], list(config))

    def build(self, programs: list[str]) -> None:
        print(f"building {', '.join(programs)}", file=sys.stderr)
        chosen = [
            f"-DWEFT_{block.upper()}_RTL={self.configs.get(block, 'none')}" for block in BLOCKS
        ]
        for block, config in self.configs.items():
            chosen.append(f"-DWEFT_{block.upper()}_CONFIGS={config_of_tests(block, config) or ''}")
        run_tool(
            self.out / "configure.log",
            *["cmake", "-G", "Ninja", "-S", str(ROOT), "-B", "."],
            *[f"-DWEFT_RTL_VARIANT={self.folder}", *chosen],
        )
        run_tool(self.out / "build.log", "ninja", f"-j{self.jobs}", *programs)

    def run(self, command: list[str], **environment: str) -> Outcome:
        """Runs a program that was built. Only a failed check counts as not passing."""
        try:
            done = subprocess.run(
                [self.out / "bin" / command[0], *command[1:]],
                env=os.environ | environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
                timeout=TOOL_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise FlowError(f"{error} with {environment}") from None
        if done.returncode not in (0, CHECK_FAILED):
            raise FlowError(
                f"{' '.join(command)} with {environment} ended with status {done.returncode}:\n"
                + done.stdout
            )
        return Outcome(done.returncode == 0, done.stdout)

    def soak(self, block: str, seed: int, cycles: int) -> list[str]:
        flags = f"--block {block} --config {self.configs[block]} --seed {seed} --cycles {cycles}"
        return ["weft-soak", *flags.split()]

    def directed_tests(self, block: str) -> list[str]:
        """The command that runs a block's directed tests on the RTL."""
        return [f"{block}_test", "--gtest_filter=*/*lockstep*:*Counters.Each*"]
