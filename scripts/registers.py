"""Generates each top's register RTL, C++ header and doc table from its SystemRDL file.

With --check nothing is written, and the exit status is 1 if a committed file is out of date.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from register_rtl import rtl_module
from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddrmapNode, FieldNode, RegfileNode, RegNode

ROOT = Path(__file__).resolve().parent.parent
TABLE = re.compile(r"(<!-- registers -->\n).*?(<!-- /registers -->)", re.DOTALL)


def constant_name(name: str) -> str:
    return "k" + name.title().replace("_", "")


def registers(top: AddrmapNode) -> Iterator[tuple[str, RegNode, RegfileNode | None]]:
    """Each register with its name, and the array that holds it, if any."""
    for child in top.children():
        if isinstance(child, RegNode):
            yield child.inst_name, child, None
        elif isinstance(child, RegfileNode):
            for register in child.registers():
                yield f"{child.inst_name}_{register.inst_name}", register, child


def array_shape(array: RegfileNode) -> tuple[int, int]:
    """The number of elements, and the bytes from one to the next."""
    return array.n_elements, array.array_stride or array.size


def access(field: FieldNode) -> str:
    if field.get_property("singlepulse"):
        return "command"
    if field.get_property("woclr"):
        return "write 1 to clear"
    return "read, write" if field.is_sw_writable else "read"


def cpp_header(namespace: str, source: Path, top: AddrmapNode) -> str:
    lines = [
        f"// Generated from {source.relative_to(ROOT)} by `./run registers`.",
        "#pragma once\n",
        "#include <cstdint>\n",
        '#include "model/core/register_bus.hpp"\n',
        f"namespace {namespace} {{\n",
    ]
    for name, register, array in registers(top):
        lines.append(f"namespace {name} {{")
        lines.append(
            f"inline constexpr std::uint32_t kOffset = {register.raw_absolute_address:#x};"
        )
        if array is not None:
            count, stride = array_shape(array)
            lines.append(f"inline constexpr std::uint32_t kCount = {count};")
            lines.append(f"inline constexpr std::uint32_t kStride = {stride};")
        fixed = None
        for field in register.fields():
            lines.append(
                f"inline constexpr RegisterField {constant_name(field.inst_name)}"
                f"{{{field.low}, {field.width}}};"
            )
            reset = field.get_property("reset")
            if isinstance(reset, int) and not field.is_sw_writable:
                fixed = (fixed or 0) | reset << field.low
        if fixed is not None:
            lines.append(f"inline constexpr std::uint32_t kFixed = {fixed:#x};")
        lines.append(f"}}  // namespace {name}\n")
    lines.append(f"}}  // namespace {namespace}\n")
    return "\n".join(lines)


def doc_table(top: AddrmapNode) -> str:
    rows = ["| offset | register | bits | field | access | meaning |", "|---|---|---|---|---|---|"]
    for name, register, array in registers(top):
        offset = f"0x{register.raw_absolute_address:03x}"
        if array is not None:
            count, stride = array_shape(array)
            offset += f" + {stride}i, i < {count}"
        place = f"{offset} | `{name}`"
        for field in register.fields():
            bits = f"{field.high}:{field.low}" if field.width > 1 else f"{field.low}"
            meaning = field.get_property("desc")
            rows.append(f"| {place} | {bits} | `{field.inst_name}` | {access(field)} | {meaning} |")
            place = "|"
    return "\n".join(rows) + "\n"


def generated_files(source: Path) -> dict[Path, str]:
    """The words of a top's name, such as nic or nic_roce, place its header and its page."""
    words = source.stem.split("_")[1:-1]
    header = ROOT / "model" / words[0] / "_".join([*words[1:], "registers.hpp"])
    compiler = RDLCompiler()
    compiler.compile_file(str(source))
    top = compiler.elaborate().top
    page = ROOT / "docs" / "reference" / "-".join([*words, "registers.md"])
    return {
        source.with_suffix(".sv"): rtl_module(top),
        header: cpp_header("::".join(["weft", *words, "reg"]), source, top),
        page: TABLE.sub(lambda m: m[1] + doc_table(top) + m[2], page.read_text()),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    status = 0
    for source in sorted(ROOT.glob("rtl/*/weft_*_registers.rdl")):
        for path, text in generated_files(source).items():
            if path.exists() and path.read_text() == text:
                continue
            if check:
                print(f"{path.relative_to(ROOT)} is out of date; run ./run registers")
                status = 1
            else:
                path.write_text(text)
    return status


if __name__ == "__main__":
    sys.exit(main())
