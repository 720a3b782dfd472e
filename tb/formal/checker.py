"""Turns one proof into and-inverter graphs with Yosys, and checks them with ABC."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from proofs import ROOT, Edit, Proof, ProofError

MAPS = Path(__file__).resolve().parent
# How far an unbounded proof's covers and planted faults are looked for, in cycles.
SEARCH_DEPTH = 300
# Each step keeps the behaviour from the initial state, and the order of inputs and outputs.
PREPARE = "fold; strash; scleanup"
# This finds equal registers. It pays for itself only ahead of a deep search.
SIMPLIFY = "lcorr; dc2; scorr; dc2"
# Seeded runs of 1,024 traces at once, which go on from the rarest states. They end when all is
# found. The rarest cover takes some hundreds of rounds, so the limit leaves it a wide margin.
SIMULATE = "sim3 -F 50 -W 16 -R 8000 -S 40 -N 1"


@dataclass(frozen=True)
class Counterexample:
    assertion: str
    cycle: int


class Checker:
    """Works in `folder`, where it leaves each tool's script and log."""

    def __init__(self, proof: Proof, folder: Path, limit_seconds: int) -> None:
        self.proof = proof
        self.folder = folder
        self.limit_seconds = limit_seconds
        self.cpu_seconds = 0.0
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)

    def prove(self) -> str:
        """Checks every assertion and reaches every cover."""
        proof = self.proof
        self._elaborate(proof.shrinks, searching=False)
        self._write_graph("asserts", "chformal -cover -remove")
        if proof.depth or proof.induction:
            self._refuse("asserts", self._search("asserts", proof.depth or proof.induction))
        else:
            self._refuse("asserts", self._check_by_pdr())
        if proof.induction:
            self._write_graph(
                "step",
                "chformal -cover -remove",
                "setattr -unset init w:*",
                f"techmap -max_iter 1 -D STEPS={proof.induction} "
                f"-map {self._path(MAPS / 'step.v')}",
            )
            self._refuse("step", self._search("step", proof.induction + 1))
        cycles = self._reach_covers()
        extent = f"to depth {proof.depth}" if proof.depth else "unbounded"
        return (
            f"proved {extent}: {len(self._labels('asserts'))} assertions, "
            f"{len(cycles)} covered by cycle {max(cycles)}"
        )

    def catch(self, fault: Edit) -> str:
        """Plants `fault`, and looks for a counterexample to the one assertion that it names."""
        self._elaborate([*self.proof.shrinks, fault], searching=True)
        others = f"c:* c:*.{fault.breaks} c:{fault.breaks} %u %d"
        self._write_graph(
            "asserts", "chformal -cover -remove", f"chformal -assert -remove {others}"
        )
        found = (
            self._counterexample_in("asserts", self._abc("asserts", SIMULATE))
            if self.proof.simulate
            else self._search("asserts", self.proof.depth or SEARCH_DEPTH)
        )
        if not found:
            raise ProofError(f"{fault.breaks} misses '{fault.new}' in {fault.module}")
        return f"{found.assertion} catches the fault in {fault.module} in cycle {found.cycle}"

    def _elaborate(self, edits: list[Edit], searching: bool) -> None:
        """Writes design.il: the harness and the RTL, flat and with each RAM as registers.

        A search needs only one trace, so it may start from zeros and with narrower inputs.
        """
        narrow = searching and self.proof.narrow
        shutil.rmtree(self.folder / "edited", ignore_errors=True)
        (self.folder / "edited").mkdir()
        for edit in edits:
            edit.write_copy(self.folder / "edited")
        folders = [self.folder / "edited", *ROOT.glob("rtl/*/"), *ROOT.glob("tb/formal/*/")]
        top = f"weft_formal_{self.proof.harness}"
        read = [
            f"read_slang -j 1 --no-synthesis-define --allow-hierarchical-const --top {top} -Y .sv",
            *(f"-y {self._path(folder)}" for folder in folders),
            *(f"-G {name}={value}" for name, value in self.proof.parameters.items()),
            *(["-G Narrow=1"] if narrow else []),
            *(self._path(file) for file in ROOT.glob(f"tb/formal/*/{top}.sv")),
        ]
        self._yosys(
            "elaborate",
            " ".join(read),
            "async2sync",
            "chformal -lower",
            "opt_expr -keepdc",
            "opt_clean",
            "memory_collect",
            "memory_map -formal",
            "setundef -undriven -anyseq",
            *(["setundef -init -zero"] if narrow else []),
            "wreduce -keepdc",
            "opt_clean",
            "check -assert",
            "dffunmap",
            "formalff -clk2ff",
            "write_rtlil design.il",
        )

    def _write_graph(self, graph: str, *changes: str) -> None:
        self._yosys(
            f"{graph}-write",
            "read_rtlil design.il",
            *changes,
            "formalff -ff2anyinit",
            "opt_clean",
            f"write_rtlil {graph}.il",
            "bmuxmap",
            "demuxmap",
            "aigmap",
            "techmap t:* t:$_* %d",
            "techmap t:$fa",
            "aigmap",
            f"write_aiger -I -B -zinit -no-startoffset -ywmap {graph}.json {graph}.aig",
        )
        if not self._labels(graph):
            raise ProofError(f"the harness has none of the {graph} that are needed")

    def _check_by_pdr(self) -> Counterexample | None:
        log = self._abc("asserts", f"{SIMPLIFY}; pdr -v; write_cex -a trace.aiw")
        return None if "Property proved" in log else self._counterexample_in("asserts", log)

    def _search(self, graph: str, depth: int) -> Counterexample | None:
        simplify = SIMPLIFY if depth > self.proof.induction + 1 else "strash"
        log = self._abc(graph, f"{simplify}; bmc3 -g -v -F {depth}; write_cex -a trace.aiw")
        if f"No output asserted in {depth} frames" in log or "Explored all reachable" in log:
            return None
        return self._counterexample_in(graph, log)

    def _counterexample_in(self, graph: str, log: str) -> Counterexample:
        found = re.search(r"Output (\d+) of miter .* was asserted in frame (\d+)", log)
        if not found:
            raise ProofError(f"ABC reached no verdict; see {self.folder / graph}.log")
        return Counterexample(self._labels(graph)[int(found[1])], int(found[2]))

    def _refuse(self, graph: str, found: Counterexample | None) -> None:
        """Fails if there is a counterexample, which it saves as a waveform."""
        if not found:
            return
        self._run("witness", "yosys-witness", "aiw2yw", "trace.aiw", f"{graph}.json", "trace.yw")
        self._yosys("replay", f"read_rtlil {graph}.il", "sim -hdlname -r trace.yw -vcd trace.vcd")
        how = "is not inductive" if graph == "step" else f"fails in cycle {found.cycle}"
        raise ProofError(f"{found.assertion} {how}; see {self.folder / 'trace.vcd'}")

    def _reach_covers(self) -> list[int]:
        """The first cycle of each cover. A bounded proof's must lie within its depth."""
        if self.proof.narrow:
            self._elaborate(self.proof.shrinks, searching=True)
        self._write_graph(
            "covers", "chformal -assert -remove", f"techmap -map {self._path(MAPS / 'cover.v')}"
        )
        labels = self._labels("covers")
        depth = self.proof.depth or SEARCH_DEPTH
        # ABC can crash if Glucose (-g) goes on after a first find (-a).
        search = SIMULATE if self.proof.simulate else f"{SIMPLIFY}; bmc3 -F {depth}"
        log = self._abc("covers", f"{search} -a")
        found = re.findall(r"Output +(\d+) was (?:trivially )?asserted in frame +(\d+)", log)
        reached = {int(index): int(cycle) for index, cycle in found}
        if missed := [label for index, label in enumerate(labels) if index not in reached]:
            extent = "by simulation" if self.proof.simulate else f"in {depth} cycles"
            raise ProofError(f"not covered {extent}: {', '.join(missed)}")
        return list(reached.values())

    def _labels(self, graph: str) -> list[str]:
        paths = json.loads((self.folder / f"{graph}.json").read_text())["asserts"]
        return [".".join(part.lstrip("\\") for part in path) for path in paths]

    def _path(self, path: Path) -> str:
        """Relative, because a Yosys script cannot quote a space in the folders above."""
        return os.path.relpath(path, self.folder)

    def _yosys(self, step: str, *commands: str) -> None:
        (self.folder / f"{step}.ys").write_text("".join(f"{command}\n" for command in commands))
        self._run(step, "yosys", f"{step}.ys")

    def _abc(self, graph: str, commands: str) -> str:
        return self._run(graph, "yosys-abc", "-s", "-c", f"read {graph}.aig; {PREPARE}; {commands}")

    def _run(self, step: str, *command: str) -> str:
        """Runs a tool and returns its log. The limit is on CPU time, so load cannot trip it."""
        log = self.folder / f"{step}.log"
        with log.open("w") as output:
            tool = subprocess.Popen(
                command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
            resource.prlimit(tool.pid, resource.RLIMIT_CPU, (self.limit_seconds,) * 2)
            _, status, usage = os.wait4(tool.pid, 0)
            tool.returncode = os.waitstatus_to_exitcode(status)
        self.cpu_seconds += usage.ru_utime + usage.ru_stime
        if tool.returncode == -signal.SIGKILL:
            raise ProofError(f"out of time or memory, with {self.limit_seconds} s given; see {log}")
        if tool.returncode != 0:
            raise ProofError(f"{command[0]} failed; see {log}")
        return log.read_text()
