// Chooses the first candidate after the one chosen last, wrapping, and from index 0 after reset.
//
// Timing: chosen_o is combinational, and 0 unless choose_i. last_o shows the choice from the next
//   cycle until the next choice.
// Contract: choose only while there is a candidate, and never in two cycles in a row.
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
  logic [Width-1:0] after_last_q, first, wrapped, unwrapped;
  logic [IndexBits-1:0] first_index;
  logic [weft_pkg::index_bits(2*Width)-1:0] unused_index;

  weft_lowest #(
      .Width(2 * Width)
  ) u_first (
      .bits_i   ({candidates_i, candidates_i & after_last_q}),
      .one_hot_o({wrapped, unwrapped}),
      .index_o  (unused_index)
  );

  weft_encoder #(
      .Width(Width)
  ) u_index (
      .one_hot_i(first),
      .index_o  (first_index)
  );

  assign first    = wrapped | unwrapped;
  assign chosen_o = choose_i ? first : '0;

  // The mask may follow a cycle late, because no choice comes in the cycle after another.
  always_ff @(posedge clk_i) begin
    if (rst_i) last_o <= IndexBits'(Width - 1);
    else if (choose_i) last_o <= first_index;
    after_last_q <= rst_i ? '0 : ~Width'(1) << last_o;
  end

`ifndef SYNTHESIS
  logic chose_q;

  always_ff @(posedge clk_i) begin
    chose_q <= !rst_i && choose_i;
    if (!rst_i && choose_i) chooses_a_candidate_in_time : assert (candidates_i != '0 && !chose_q);
  end
`endif
endmodule
