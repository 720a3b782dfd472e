"""Writes the SystemVerilog module of a register map, for the bus of weft_axi_lite_port.

An address is decoded a cycle before its access, which leaves a read only an AND and an OR. Between
accesses the module computes nothing, so that it costs a simulation no time.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from systemrdl.node import AddrmapNode, FieldNode, RegNode

# What the bus addresses. A top with a larger window chooses among such pages.
PAGE_BYTES = 512


@dataclass(frozen=True)
class Field:
    """A field of one register. Those of an array of registers share a name."""

    node: FieldNode
    register: int

    @property
    def name(self) -> str:
        return (
            self.node.get_path("_", "", "").split("_registers_")[1].replace("__", "_").rstrip("_")
        )

    @property
    def signal(self) -> str:
        suffix = "_i" if self.node.is_hw_writable else "_o" if self.node.is_hw_readable else "_q"
        index = self.node.parent.parent.current_idx
        return self.name + suffix + (f"[{index[0]}]" if index else "")

    @property
    def reset(self) -> str:
        return f"{self.node.width}'h{self.node.get_property('reset'):x}"

    def declaration(self) -> str:
        node, array = self.node, self.node.parent.parent
        size = f"[{array.n_elements}]" if array.is_array else ""
        return f"logic [{node.width - 1}:0] {self.signal.partition('[')[0]}{size}"

    def ports(self) -> Iterator[str]:
        if self.node.is_hw_writable:
            yield f"input {self.declaration()}"
        elif self.node.is_hw_readable:
            yield f"output {self.declaration()}"
        if self.node.get_property("hwset"):
            bits = f"[{self.node.width - 1}:0] " if self.node.width > 1 else ""
            yield f"input logic {bits}{self.name}_set_i"

    def set(self) -> str:
        """Each bit of a sticky field is set by itself."""
        if self.node.width == 1:
            return f"if ({self.name}_set_i) {self.signal} <= '1;"
        each = f"for (int i = 0; i < {self.node.width}; i++)"
        return f"{each} if ({self.name}_set_i[i]) {self.signal}[i] <= 1'b1;"

    def writes(self) -> Iterator[str]:
        """One statement for each byte."""
        low, high = self.node.low, self.node.high
        for byte in range(low // 8, high // 8 + 1):
            first, last = max(low, 8 * byte), min(high, 8 * byte + 7)
            bits = f"{self.signal}[{last - low}:{first - low}]"
            value = f"bus_i.data[{last}:{first}]"
            if self.node.get_property("woclr"):
                value = f"{bits} & ~{value}"
            yield f"if (chosen_q[{self.register}] && bus_i.strobes[{byte}]) {bits} <= {value};"

    def read(self) -> str:
        fixed = not self.node.is_sw_writable and not self.node.is_hw_writable
        value = f"32'({self.reset if fixed else self.signal}) << {self.node.low}"
        return f"if (chosen_q[{self.register}]) read_data_o |= {value};"


def indented(depth: int, lines: list[str]) -> str:
    return "".join(f"{'  ' * depth}{line}\n" for line in dict.fromkeys(lines))


def rtl_module(top: AddrmapNode) -> str:
    registers = [node for node in top.descendants(unroll=True) if isinstance(node, RegNode)]
    fields = [Field(node, i) for i, register in enumerate(registers) for node in register.fields()]
    stored = [field for field in fields if field.node.is_sw_writable]
    sticky = [field for field in stored if field.node.get_property("hwset")]
    pulses = [field for field in stored if field.node.get_property("singlepulse")]

    ports = ["input logic clk_i", "input logic rst_i", "input weft_pkg::register_bus_t bus_i"]
    ports += [port for field in fields for port in field.ports()]
    decodes = [
        f"chosen_q[{i}] <= bus_i.next_address == 9'h{register.absolute_address % PAGE_BYTES:x};"
        for i, register in enumerate(registers)
    ]
    reads = [field.read() for field in fields if field.node.is_sw_readable]
    sets = [field.set() for field in sticky]
    hidden = [field for field in sticky if not field.node.is_hw_readable]
    return f"""// Generated from {top.inst_name}.rdl by `./run registers`.
module {top.inst_name} (
{indented(2, [f"{port}," for port in ports])}    output logic [31:0] read_data_o
);
  logic [{len(registers) - 1}:0] chosen_q;
{indented(1, [f"{field.declaration()};" for field in hidden])}
  always_ff @(posedge clk_i) begin
    if (bus_i.in_use) begin
{indented(3, decodes)}    end
  end

  always_ff @(posedge clk_i) begin
{indented(2, [f"{field.signal} <= '0;" for field in pulses])}    if (bus_i.write) begin
{indented(3, [line for field in stored for line in field.writes()])}    end
{indented(2, sets)}    if (rst_i) begin
{indented(3, [f"{field.signal} <= {field.reset};" for field in stored])}    end
  end

  always_comb begin
    read_data_o = 'x;
    if (bus_i.read) begin
      read_data_o = '0;
{indented(3, reads)}    end
  end
endmodule
"""
