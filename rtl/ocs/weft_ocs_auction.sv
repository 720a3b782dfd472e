// Runs a round's auction: starts the bids, turns the tree's answers into amounts, and queues the
// losers.
//
// Timing: a bid starts at stage 2. The tree answers at stage Priced. That is a second stage 2, from
//   which the amount goes to the lanes as a scan's base does. It is taken or not at stage Acts.
module weft_ocs_auction
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned DemandBits = 8,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports),
    localparam int unsigned RankBits   = rank_bits(DemandBits)
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic [IndexBits-1:0] last_row_i,
    input  logic                 start_i,
    output logic                 done_o,

    output logic                 bid_o,
    output logic [IndexBits-1:0] row_o,

    output logic [ IndexBits-1:0] tie_o,
    input  logic [ IndexBits-1:0] column_i,
    input  logic [DemandBits-1:0] weight_i,
    input  logic [  RankBits-1:0] second_i,

    // Stage Priced. The offset and the weight are 0 between bids.
    output logic                 priced_o,
    output logic [IndexBits-1:0] priced_row_o,
    output logic [ RankBits-1:0] offset_o,
    output logic [ RankBits-1:0] minus_weight_o,

    output logic [Ports-1:0] columns_o,  // stage Acts - 1

    // Stage Acts + 1: the column that took the bid, if one did.
    input logic [Ports-1:0] taken_i,
    input logic [Ports-1:0] free_columns_i,

    // Stage Acts + 3: a loser that bids no more.
    output logic                 left_o,
    output logic [IndexBits-1:0] left_row_o
);
  localparam int unsigned Priced = 6 + TreeDepth;
  localparam int unsigned Acts = Priced + 3;
  localparam int unsigned Loses = Acts + 2;
  localparam logic [RankBits-1:0] Limit = {2'b00, {(RankBits - 2) {1'b1}}};

  logic [Loses+2:3] bids_q;
  logic [Loses:3][IndexBits-1:0] rows_q;
  logic [Loses:Priced+1][IndexBits-1:0] columns_q;
  logic [IndexBits-1:0] next_row_q, queued_row, owner, loser;
  logic [6:0] overtime_q;  // cycles since every row has bid, up to 64
  logic first_bids_q, queued, taken_q, was_free_q, loses, quiet_q;

  assign bid_o = first_bids_q || queued;
  assign row_o = queued && !first_bids_q ? queued_row : next_row_q;

  for (genvar position = 0; position < IndexBits; position++) begin : g_tie
    assign tie_o[position] = rows_q[4+position][position];
  end

  assign priced_o = bids_q[Priced];
  assign priced_row_o = rows_q[Priced];
  assign minus_weight_o = priced_o ? -RankBits'(weight_i) : '0;
  assign offset_o = !priced_o ? '0 : second_i[RankBits-1-:2] == 2'b01 ? Limit : second_i;

  assign loses = bids_q[Loses] && !was_free_q;
  assign loser = taken_q ? owner : rows_q[Loses];

  weft_lutram #(
      .Width(IndexBits),
      .Depth(Ports)
  ) u_owners (
      .clk_i,
      .write_i      (taken_q),
      .write_index_i(columns_q[Loses]),
      .write_data_i (rows_q[Loses]),
      .read_index_i (columns_q[Loses]),
      .read_data_o  (owner)
  );

  weft_fifo #(
      .Width(IndexBits),
      .Depth(Ports)
  ) u_losers (
      .clk_i,
      .rst_i,
      .push_i (loses && !overtime_q[6]),
      .data_i (loser),
      .valid_o(queued),
      .ready_i(!first_bids_q),
      .data_o (queued_row)
  );

  always_ff @(posedge clk_i) begin
    rows_q <= {rows_q[Loses-1:3], row_o};
    columns_q <= {columns_q[Loses-1:Priced+1], column_i};
    next_row_q <= first_bids_q ? next_row_q + 1'b1 : '0;
    overtime_q <= first_bids_q ? '0 : overtime_q + 7'(!overtime_q[6]);
    columns_o <= bids_q[Acts-2] && !rst_i ? Ports'(1) << columns_q[Acts-2] : '0;
    taken_q <= taken_i != '0;
    was_free_q <= (taken_i & free_columns_i) != '0;
    left_row_o <= loser;

    if (rst_i) begin
      {done_o, first_bids_q, bids_q, left_o, quiet_q} <= '0;
    end else begin
      first_bids_q <= start_i || (first_bids_q && next_row_q != last_row_i);
      bids_q       <= {bids_q[Loses+1:3], bid_o};
      left_o       <= loses && overtime_q[6];
      quiet_q      <= !bid_o && bids_q[Loses:3] == '0;
      done_o       <= bids_q[Loses+2] && quiet_q && !bid_o;
    end
  end
endmodule
