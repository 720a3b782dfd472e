// Keeps events at least Cycles apart: after one in cycle n, ready_o is low until n+Cycles.
module weft_cooldown #(
    parameter int unsigned Cycles = 8  // at least 2
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic start_i,
    output logic ready_o
);
  localparam int unsigned CountBits = $clog2(Cycles);

  logic [CountBits-1:0] waited_q;

  always_ff @(posedge clk_i) begin
    waited_q <= ready_o ? '0 : waited_q + 1'b1;
    if (rst_i) ready_o <= 1'b1;
    else if (ready_o) ready_o <= !start_i;
    else ready_o <= waited_q == CountBits'(Cycles - 2);
  end
endmodule
