// Passes the edges that end a cycle with open_i. Synthesis makes it the FPGA's own clock gate.
//
// Timing: the real gate may act up to two cycles later than this one.
module weft_board_gate (
    input  logic clk_i,
    input  logic open_i,
    output logic clk_o
);
  logic open_q;

  always_ff @(negedge clk_i) open_q <= open_i;

  assign clk_o = clk_i && open_q;
endmodule
