// Runs the rounds, and then refines. Both end in a trim: the tree finds an amount, and every lane
// takes it from the entry that it holds.
//
// Timing: a refining trim passes every mark below. A round's trim joins it at Read.
module weft_ocs_decomposer
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned DemandBits = 8,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports),
    localparam int unsigned RankBits   = rank_bits(DemandBits)
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic start_i,
    output logic done_o,

    output logic match_o,
    input  logic matched_i,
    input  logic no_rounds_left_i,

    output trim_t                trim_o,
    output logic                 write_o,  // in the next cycle the lanes write their sums back
    output logic  [RankBits-1:0] base_o,   // 0 unless it is given
    input  logic  [RankBits-1:0] least_i,

    // The permutation at index_o is stored with found_o, and is read while refining_o.
    output logic [IndexBits-1:0] index_o,
    output logic                 found_o,
    output logic                 refining_o,

    output logic                  sort_o,
    output logic [DemandBits-1:0] duration_o,
    input  logic                  sorted_i
);
  localparam int unsigned Adopt = 2;
  localparam int unsigned Read = 3;
  localparam int unsigned Amount = Read + 2 + TreeDepth;
  localparam int unsigned Write = Amount + 3;

  logic [Write:0] marks_q;
  logic [IndexBits-1:0] last_index_q;
  logic [DemandBits-1:0] provisional, provisional_q;
  logic round_ends, at_last_q;

  assign round_ends = marks_q[Write] && !refining_o;
  assign match_o = start_i || (round_ends && !no_rounds_left_i);
  assign done_o = sorted_i && at_last_q;
  assign write_o = marks_q[Write];
  assign sort_o = marks_q[Amount+2] && refining_o;

  // With prices of 0 the least gap is the largest entry, negated.
  assign base_o = !marks_q[Amount] ? '0 : refining_o ? least_i : -least_i;

  weft_lutram #(
      .Width(DemandBits),
      .Depth(Ports)
  ) u_provisional (
      .clk_i,
      .write_i      (marks_q[Amount] && !refining_o),
      .write_index_i(index_o),
      .write_data_i (least_i[DemandBits-1:0]),
      .read_index_i (index_o),
      .read_data_o  (provisional)
  );

  always_ff @(posedge clk_i) begin
    provisional_q <= provisional;
    at_last_q     <= index_o == last_index_q;
    if (marks_q[Amount]) duration_o <= provisional_q - least_i[DemandBits-1:0];

    if (round_ends) last_index_q <= index_o;
    if (start_i || (round_ends && no_rounds_left_i)) index_o <= '0;
    else if (round_ends || sorted_i) index_o <= index_o + 1'b1;

    if (rst_i) begin
      {marks_q, refining_o, found_o, trim_o} <= '0;
    end else begin
      marks_q <= {marks_q[Write-1:0], (round_ends && no_rounds_left_i) || (sorted_i && !done_o)};
      if (matched_i) marks_q[Read] <= 1'b1;
      refining_o <= (round_ends && no_rounds_left_i) || (refining_o && !done_o);
      found_o <= trim_o.rank_held;
      trim_o <= '{adopt: marks_q[Adopt-1], refining: refining_o, rank_held: matched_i};
    end
  end
endmodule
