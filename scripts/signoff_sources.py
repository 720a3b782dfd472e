"""Finds the files on which a check's verdict rests. Build files and tools are not among them."""

import re
from functools import cache
from pathlib import Path

from variant import ROOT, config_folder, rtl_files

# Nearly everything includes these, and they decide nothing that is checked.
PLUMBING = {ROOT / "model/core/block_port.hpp", ROOT / "model/core/errors.hpp"}


def files(*patterns: str) -> set[Path]:
    return {file for pattern in patterns for file in ROOT.glob(pattern) if file.is_file()}


@cache
def used_by(file: Path) -> set[Path]:
    """What it includes, and a header's implementation."""
    return files(*re.findall(r'^#include "(.*)"', file.read_text(), re.MULTILINE)) | {
        code for code in [file.with_suffix(".cpp")] if code.is_file()
    }


def code(*patterns: str, within: tuple[str, ...] = ("",)) -> set[Path]:
    """These C++ files and all that they use, as far as its path starts with one of `within`."""
    found = list(files(*patterns))
    for file in found:
        found += [
            used
            for used in used_by(file) - PLUMBING - set(found)
            if str(used.relative_to(ROOT)).startswith(within)
        ]
    return set(found)


def rtl(design: str, config: str | None = None) -> set[Path]:
    return {*rtl_files(design), *([config_folder(design) / f"{config}.cfg"] if config else [])}


def lockstep(block: str) -> set[Path]:
    """A block's golden model, and the bench that compares it with the RTL under random traffic."""
    bench = [f"tb/{block}_lockstep.cpp", f"tb/{block}_verilated.cpp", f"tb/random/{block}_*.cpp"]
    solver = ["model/circuits/spectra/*.cpp"] if block == "ocs" else []
    return code(f"model/{block}/model.cpp", f"model/{block}/golden/*.cpp", *solver, *bench)
