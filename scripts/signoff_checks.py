"""The checks of the sign-off. docs/develop/signoff.md says what each part shows."""

import re
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path

from mutate import TARGET
from signoff_record import Check, Figures
from signoff_runner import BUILD
from signoff_sources import code, files, lockstep, rtl
from soak import PERCENT, TRANSACTIONS
from variant import BLOCKS, ROOT

NUMBER = r"(\d[\d,]*(?:\.\d+)?)"
SOAK_CYCLES_OF_A_BLOCK = 10**9
SOAK_STEPS = {"tiny": 10, "fpga": 4, "paper": 2}
FUZZ_STEPS, FUZZ_SECONDS_OF_A_STEP = 4, 300
MUTANT_STEPS = 5
TOPS_MHZ = 100
# Each other top's folder in tests, its random tests, and the seeds of each of four steps.
TOPS = {
    "mmu_axi": ("mmu_axi", "MmuAxiRandom.*", 100),
    "nic_gate": ("gate", "*LosesNoByte*:*LargerThanItsBuffer*", 500),
    "nic_roce": ("roce", "*AmongNoise*:*OpensAndCloses*:*DeliversEveryByte*", 20),
    "nic_corundum": ("corundum", "*WhateverTheHostDoes", 200),
    "ocs_controller": ("ocs_controller", "*ControllerRandom*lockstep", 100),
}
# `./run` installs what a job needs before the job reads --help.
INSTALL_SYNTH = "./run synth --help"
BUILD_SOAK = "./run soak --config tiny --cycles 1"


def keys(*names: str) -> dict[str, str]:
    return {name: rf'"{name}":\s*{NUMBER}' for name in names}


def printing(file: str, command: str) -> str:
    """Adds to the command's output the file that it writes, which is not one left from before."""
    return f"rm -f {file}; {command}; status=$?; cat {file}; exit $status"


def fuzz() -> Iterator[Check]:
    def reader(*names: str, beyond: tuple[str, ...] = ()) -> set[Path]:
        roots = (f"sw/formats/{name}.cpp" for name in names)
        return code(*roots, within=("sw/formats", *beyond))

    formats = {
        "matrix": reader("matrix_*"),
        "tables": reader("flow_file", "translate_files"),
        "chakra": reader("chakra*", beyond=("model/workload/trace", "model/workload/cycles")),
        "groups": reader("chakra_groups"),
        "msccl": reader("msccl*", beyond=("model/collective",)),
        "models": reader("model_config", beyond=("model/workload/transformer",)),
        "nccl": reader("nccl_log"),
        "values": reader("quantity", "number", "exact_number", beyond=("model/checkpoint",)),
    }
    settings = reader("entries*") | files("sw/cli/*settings.cpp", "sw/cli/bindings.hpp")
    runs = {
        "scenario": settings | files("sw/cli/scenario_file.cpp"),
        "machine": settings | files("sw/cli/machine.cpp"),
        "sweep": reader("entries*") | files("sw/sweep/folder.cpp", "sw/sweep/rows*.cpp"),
    }
    for kind, targets in (("format", formats), ("run", runs)):
        for target, sources in targets.items():
            yield Check(
                f"fuzz/{target}",
                [f"tests/fuzz/run.sh --seed=SEED {FUZZ_SECONDS_OF_A_STEP} {target}"] * FUZZ_STEPS,
                sources | files(f"tests/fuzz/{kind}_targets.cpp"),
                figures={"seconds": r"no finding in (\d+) s", "inputs": r" s and (\d+) inputs"},
                shown=lambda f: (
                    f"no finding in {f['seconds'] / 60:.0f} min: {f['inputs']:,} inputs"
                ),
                preparations=["./run fuzz --build"],
            )


def soak() -> Iterator[Check]:
    for block in BLOCKS:
        counts = ", ".join(f"{{{n}:,}} {n.replace('_', ' ')}" for n in TRANSACTIONS[block])
        for config, steps in SOAK_STEPS.items():
            cycles = SOAK_CYCLES_OF_A_BLOCK * PERCENT[config] // 100 // steps
            flags = f"--block {block} --config {config} --cycles {cycles} --seed=SEED --jobs 1"
            yield Check(
                f"soak/{block}/{config}",
                [f"python3 -B scripts/soak.py {flags}"] * steps,
                rtl(block, config) | lockstep(block),
                figures={name: rf"{NUMBER} {name}\b" for name in ["cycles", *TRANSACTIONS[block]]},
                shown=f"{{cycles:,}} busy cycles: {counts}".format_map,
                preparations=[BUILD_SOAK],
            )


def tops() -> Iterator[Check]:
    for top, (folder, tests, seeds) in TOPS.items():
        program = f"build/bin/{folder}_test --gtest_filter='{tests}'"
        yield Check(
            f"random/{top}",
            [f"WEFT_FIRST_SEED=SEED WEFT_SEEDS={seeds} {program}"] * 4,
            rtl(top)
            | code(f"tests/{folder}/*.?pp", within=("tb", "model/mmu", "model/nic", "model/ocs"))
            | files(f"tests/{folder}/CMakeLists.txt", f"tests/rtl/{top}/*.cfg"),
            figures={"runs": r"^(\d+) seeds from"},
            shown="{runs:,} runs".format_map,
            preparations=[BUILD_SOAK, f"cmake --build build --target {folder}_test"],
        )


def proofs() -> Iterator[Check]:
    listed = tomllib.loads((ROOT / "tb/formal/proofs.toml").read_text())
    common = {file for block in BLOCKS for file in rtl(block) if file.parent.name == "common"}
    for folder in sorted({file.parent.name for file in files("tb/formal/*/*.sv")} - {"lib"}):
        own = {
            name: [proof, [listed["shrink"][shrink] for shrink in proof.get("shrinks", [])]]
            for name, proof in listed["proof"].items()
            if files(f"tb/formal/{folder}/weft_formal_{proof['harness']}.sv")
        }
        formal = "./run formal --jobs 1"
        yield Check(
            f"proofs/{folder}",
            [f"{formal} {name} && {formal} --faults {name}" for name in own],
            common
            | files(f"tb/formal/{folder}/*.sv", "tb/formal/lib/*.sv", "tb/formal/*.v")
            | files(
                "tb/formal/checker.py", *([f"rtl/{folder}/*.sv"] if folder != "common" else [])
            ),
            settings=repr(own),
            figures={"proofs": r"(\d+) of 1 proofs hold", "faults": r"(\d+) of \d+ faults caught"},
            shown="{proofs} proofs hold, and catch {faults} planted faults".format_map,
            preparations=["./run formal --help"],
        )


def directed_tests(block: str) -> set[Path]:
    return code(f"tests/{block}/*.?pp", within=("tests", "sw/driver"))


def coverage() -> Iterator[Check]:
    kinds = {"line": "lines and branches", "toggle": "toggles", "cover": "cover points"}
    for block in BLOCKS:
        yield Check(
            f"coverage/{block}",
            [f"./run coverage --block {block} --seed=SEED --jobs 1"],
            rtl(block, "tiny")
            | lockstep(block)
            | directed_tests(block)
            | files(f"tb/coverage/{block}_*", "tb/coverage/*.toml", "scripts/measure_coverage.py"),
            figures={kind: rf"^{block} {kind} +{NUMBER}%" for kind in kinds}
            | {f"{kind}s": rf"^{block} {kind} .*?% of (\d+)" for kind in kinds},
            shown=", ".join(
                f"{{{k}}}% of {{{k}s:,}} {what}" for k, what in kinds.items()
            ).format_map,
            folder="coverage",
        )


def mutants() -> Iterator[Check]:
    def share(figures: Figures) -> float:
        return figures["killed"] / max(1, figures["counted"])

    for block in BLOCKS:
        mutate = f"./run mutate --block {block} --seed=SHARED --jobs 1"
        yield Check(
            f"mutants/{block}",
            [f"{mutate} --part {part + 1}/{MUTANT_STEPS}" for part in range(MUTANT_STEPS)],
            rtl(block, "tiny")
            | lockstep(block)
            | directed_tests(block)
            | files("scripts/muta*.py", "tb/mutation/*", f"tests/rtl/{block}/seven.cfg"),
            figures={"killed": r": (\d+) of \d+ killed", "counted": r": \d+ of (\d+) killed"},
            shown=lambda f: f"{f['killed']} of {f['counted']} killed, {share(f):.1%}",
            goal=lambda f: share(f) >= TARGET,
            preparations=["./run mutate --help"],
            folder="mutate",
        )


def synthesis() -> set[Path]:
    return files("constraints/sizing.py", "constraints/*.v", "scripts/*/synth.txt")


def netlists() -> Iterator[Check]:
    for config in ("tiny", "fpga"):
        for block in BLOCKS:
            yield Check(
                f"netlist/{block}/{config}",
                [f"./run netlist --block {block} --config {config} --seed=SEED --jobs 1"],
                rtl(block, config)
                | lockstep(block)
                | synthesis()
                | files("tb/netlist/ecp5_blocks.sv", "tb/netlist/lut_map.v", "scripts/netlist.py"),
                figures={
                    "cycles": r"cycles_compared +(\d+)",
                    "caught": r"(\d+) of \d+ inverted cells",
                    "planted": r"\d+ of (\d+) inverted cells",
                },
                shown="{cycles:,} busy cycles; {caught} of {planted} faults caught".format_map,
                preparations=[INSTALL_SYNTH],
                folder="netlist",
            )


def timing() -> Iterator[Check]:
    constraints = ROOT / "constraints/ecp5.lpf"
    (target,) = map(float, re.findall(rf"{NUMBER} MHZ", constraints.read_text()))
    sizes = ("luts", "ffs", "brams", "dsps")

    def reaches(mhz: float) -> Callable[[Figures], bool]:
        return lambda f: f["fmax_mhz"] >= mhz

    for top in [*BLOCKS, *TOPS]:
        out = f"build/signoff/{top}"
        synth = f"./run synth --block {top} --config fpga --family ecp5 --out {out}"
        yield Check(
            f"timing/{top}",
            [printing(f"{out}/summary.json", synth)],
            rtl(top, "fpga")
            | synthesis()
            | {constraints, *files("constraints/routing.py", "constraints/weft_harness.sv")},
            figures=keys(*sizes, "fmax_mhz"),
            shown=lambda _: "[size and clock](../blocks/README.md#size-clock-and-verification)",
            goal=reaches(target if top in BLOCKS else TOPS_MHZ),
            cells=lambda f: [*(f"{f[size]:,}" for size in sizes), f"{f['fmax_mhz']} MHz"],
            preparations=[INSTALL_SYNTH],
        )


def board() -> Iterator[Check]:
    design = files("rtl/board/*.sv", "constraints/board/*", "constraints/bitstream.py")
    design = design.union(synthesis(), *(rtl(block, "board") for block in BLOCKS))
    for name in ("ecpix5", "ulx3s"):
        yield Check(
            f"board/{name}",
            [printing(f"build/board/{name}.json", f"./run bitstream --board {name}")],
            design
            | files(*(f"constraints/{name}.py" for name in ("crossings", "gates", "routing"))),
            figures=keys("mhz", "target_mhz", "luts", "brams"),
            shown="{mhz:g} MHz for {target_mhz:g}; {luts:,} LUTs, {brams} block RAMs".format_map,
            folder=BUILD,
        )
    yield Check(
        "board/selftest",
        ["./run bitstream --selftest"],
        design
        | files(
            "tb/board/*.?pp", "tb/bit_pieces.hpp", "tb/netlist/*", "scripts/netlist_selftest.py"
        ),
        folder=BUILD,
    )


def export() -> Iterator[Check]:
    designs = [file for top in [*BLOCKS, *TOPS] for file in rtl(top)]
    flow = files("tb/export/*", *(f"constraints/{n}.py" for n in ("export", "verilog", "bring_up")))
    yield Check("export", ["./run export --check"], {*designs, *flow}, folder=BUILD)


def all_checks() -> list[Check]:
    parts = (soak, tops, proofs, coverage, mutants, netlists, timing, fuzz, board, export)
    return [check for part in parts for check in part()]
