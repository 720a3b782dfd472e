"""Writes one top, at one size, as OUT/weft_BLOCK.v in Verilog-2005.

With --check it brings exports up under Icarus, after a reset of one cycle, and fails if an output
is ever X. Their files and logs go to OUT/check.
"""

import argparse
import os
import sys
from pathlib import Path

import bring_up
from synth import TOPS
from tools import ROOT, FlowError
from verilog import export, find_config


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run export", description=__doc__, allow_abbrev=False)
    parser.add_argument("--block", choices=TOPS, help="with --check, the default is all")
    parser.add_argument(
        "--config",
        help="a name, such as tiny, or your own .cfg file; the default is fpga, "
        "and with --check every size but the largest",
    )
    parser.add_argument("--out", type=Path, default=ROOT / "build" / "export", help="a folder")
    parser.add_argument("--check", action="store_true", help="bring up under Icarus")
    parser.add_argument("--quick", action="store_true", help="check one small size of each top")
    arguments = parser.parse_args()
    if not arguments.check and not arguments.block:
        parser.error("give --block, or --check")
    if arguments.quick and (arguments.config or not arguments.check):
        parser.error("--quick needs --check, and takes no --config")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    try:
        if arguments.check:
            checks = bring_up.choose(arguments.block, arguments.config, arguments.quick)
            workers = len(os.sched_getaffinity(0))
            return 0 if bring_up.all_pass(checks, arguments.out.resolve() / "check", workers) else 1
        config = find_config(arguments.block, arguments.config or "fpga")
        print(export(arguments.block, config, arguments.out))
    except (FlowError, OSError) as error:
        print(f"export: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
