// Counts the places in use in a queue or a pool.
//
// Timing: a place taken or given up in cycle n shows from n+1.
// Contract: take only while not full; give up only while not empty.
module weft_occupancy #(
    parameter int unsigned Places = 4
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic take_i,
    input  logic give_i,
    output logic empty_o,
    output logic full_o
);
  localparam int unsigned CountBits = $clog2(Places + 1);

  logic [CountBits-1:0] count_q;

  // The inputs only choose between values that are ready, so they may come late in the cycle.
  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      count_q <= '0;
      empty_o <= 1'b1;
      full_o  <= 1'b0;
    end else if (take_i && !give_i) begin
      count_q <= count_q + 1'b1;
      empty_o <= 1'b0;
      full_o  <= count_q == CountBits'(Places - 1);
    end else if (give_i && !take_i) begin
      count_q <= count_q - 1'b1;
      empty_o <= count_q == CountBits'(1);
      full_o  <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      taken_only_with_room : assert (!(take_i && full_o));
      given_only_when_held : assert (!(give_i && empty_o));
    end
  end
`endif
endmodule
