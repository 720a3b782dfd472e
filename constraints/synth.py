"""Sizes each top for ECP5 and UltraScale+ with Yosys, and routes it on an ECP5 with nextpnr.

By default it does all that for fpga, and sizes paper for UltraScale+, the OCS scheduler's without
its crossbar. It writes OUT/summary.json, OUT/critical_paths.txt, and each step's script and log
under OUT/BLOCK-CONFIG-FAMILY.
"""

import argparse
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

from routing import critical_path, route
from sizing import FAMILIES, Row, synthesize
from tools import ROOT, FlowError, home_of

# The board has a flow of its own.
TOPS = sorted({f.stem.removeprefix("weft_") for f in ROOT.glob("rtl/*/weft_*.f")} - {"board"})
CONFIGS = ["tiny", "fpga", "paper", "board"]
# No ECP5 holds paper.
USUAL = [("fpga", "ecp5"), ("fpga", "xcup"), ("paper", "xcup")]
# The crossbar of that size is nine tenths of the block, and an optical switch needs none.
LEFT_OUT = {("ocs", "paper"): ["Crossbar=0"]}


@dataclass(frozen=True)
class Job:
    block: str
    config: Path
    family: str

    def folder(self, out: Path) -> Path:
        return out.resolve() / f"{self.block}-{self.config.stem}-{self.family}"


def config_file(block: str, config: str) -> Path:
    if config in CONFIGS:
        return home_of(block) / "configs" / block.partition("_")[2] / f"{config}.cfg"
    return Path(config)


def jobs_for(arguments: argparse.Namespace) -> list[Job]:
    pairs = [(arguments.config, family) for family in FAMILIES] if arguments.config else USUAL
    return [
        Job(block, config_file(block, config), family)
        for config, family in pairs
        for block in TOPS
        if arguments.block in (None, block) and arguments.family in (None, family)
        if config_file(block, config).is_file()
    ]


def build(job: Job, arguments: argparse.Namespace) -> Row:
    folder = job.folder(arguments.out)
    folder.mkdir(parents=True, exist_ok=True)
    more = LEFT_OUT.get((job.block, arguments.config or job.config.stem), [])
    row = synthesize(job.block, job.config, job.family, folder, more)
    if job.family == "ecp5" and not arguments.no_route:
        row.fmax_mhz = route(job.block, folder, arguments.seed)
    return row


def write_whole(path: Path, text: str) -> None:
    partial = path.with_name(f"{path.name}.partial")
    partial.write_text(text)
    partial.replace(path)


def report(rows: dict[Job, Row], out: Path) -> None:
    summary = [asdict(row) for row in rows.values()]
    write_whole(out / "summary.json", json.dumps(summary, indent=2) + "\n")
    paths = [critical_path(job.folder(out)) for job, row in rows.items() if row.fmax_mhz]
    write_whole(out / "critical_paths.txt", "\n".join(paths))
    print(
        f"{'block':16}{'config':8}{'family':7}{'LUTs':>8}{'FFs':>8}{'BRAMs':>7}{'DSPs':>6}{'MHz':>7}"
    )
    for row in rows.values():
        print(
            f"{row.block:16}{row.config:8}{row.family:7}"
            f"{row.luts:8}{row.ffs:8}{row.brams:7}{row.dsps:6}{row.fmax_mhz or '-':>7}"
        )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run synth", description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "build" / "synth")
    parser.add_argument("--config", help="only this one: tiny, fpga, paper, board, or a .cfg file")
    parser.add_argument("--block", choices=TOPS, help="only this one")
    parser.add_argument("--family", choices=FAMILIES, help="only this one")
    parser.add_argument("--no-route", action="store_true", help="sizes only")
    parser.add_argument("--seed", type=int, default=1, help="for placement")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="to run at once")
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error(f"--jobs is {arguments.jobs}; allowed: 1 or more")
    if arguments.config not in (None, *CONFIGS):
        if not Path(arguments.config).is_file():
            parser.error(f"--config is '{arguments.config}'; allowed: {', '.join(CONFIGS)}, a file")
        if not arguments.block:
            parser.error("a file configures one block; add --block")
    if not jobs_for(arguments):
        allowed = [name for name in CONFIGS if config_file(arguments.block, name).is_file()]
        parser.error(
            f"{arguments.block} has no configuration '{arguments.config or 'fpga'}'; "
            f"allowed: {', '.join([*allowed, 'a file'])}"
        )
    return arguments


def main() -> int:
    arguments = parse_arguments()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        running = {job: pool.submit(build, job, arguments) for job in jobs_for(arguments)}
    rows = {}
    for job, outcome in running.items():
        try:
            rows[job] = outcome.result()
        except FlowError as error:
            print(f"synth: {error}", file=sys.stderr)
    # One failure does not cost the hours of the others.
    if rows:
        report(rows, arguments.out)
    return 0 if len(rows) == len(running) else 1


if __name__ == "__main__":
    sys.exit(main())
