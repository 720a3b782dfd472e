// Passes the edges that end a cycle with needed_i. Without the macro WEFT_GATE_CLOCKS it passes all,
// which is what an FPGA wants. The `rtl` engine defines it, and so skips the parts that rest.
//
// Contract: the other edges would change nothing that is used.
module weft_clock_gate (
    input  logic clk_i,
    input  logic needed_i,
    output logic clk_o
);
`ifdef WEFT_GATE_CLOCKS
  logic needed_q;

  always_latch if (!clk_i) needed_q = needed_i;

  assign clk_o = clk_i && needed_q;
`else
  logic unused;

  assign unused = needed_i;
  assign clk_o  = clk_i;
`endif
endmodule
