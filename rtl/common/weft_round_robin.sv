// Chooses the first candidate after the one chosen last, wrapping, and from index 0 after reset.
//
// Timing: chosen_o is combinational, and 0 unless choose_i. last_o shows the choice from the next
//   cycle until the next choice.
// Contract: choose only while there is a candidate.
module weft_round_robin #(
    parameter  int unsigned Width     = 4,
    localparam int unsigned IndexBits = weft_pkg::index_bits(Width)
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic [    Width-1:0] candidates_i,
    input  logic                 choose_i,
    output logic [    Width-1:0] chosen_o,
    output logic [IndexBits-1:0] last_o
);
  logic [Width-1:0] after_last_q, later, first;
  logic [IndexBits-1:0] first_index;

  assign later = candidates_i & after_last_q;

  weft_lowest #(
      .Width(Width)
  ) u_first (
      .bits_i   (later != '0 ? later : candidates_i),
      .one_hot_o(first),
      .index_o  (first_index)
  );

  assign chosen_o = choose_i ? first : '0;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      after_last_q <= '0;
      last_o       <= '0;
    end else if (choose_i) begin
      for (int unsigned i = 0; i < Width; i++) after_last_q[i] <= (first << (Width - i)) != '0;
      last_o <= first_index;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i && choose_i) chooses_a_candidate : assert (candidates_i != '0);
  end
`endif
endmodule
