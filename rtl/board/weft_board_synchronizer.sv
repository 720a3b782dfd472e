// Brings a level from a pin, or from the PLL, onto the clock.
//
// Timing: a change shows after two or three cycles. The level is 0 when the FPGA wakes.
module weft_board_synchronizer (
    input  logic clk_i,
    input  logic level_i,
    output logic level_o
);
  (* async_reg = "true" *) logic [1:0] stages_q;

  always_ff @(posedge clk_i) stages_q <= {stages_q[0], level_i};

  assign level_o = stages_q[1];
endmodule
