// Runs a round's auction: starts the bids, turns the tree's answers into amounts, and queues the
// losers.
//
// Timing: a bid starts at stage 2. The tree answers at stage Ranked, and its second at the next.
//   The amount then goes to the lanes as a scan's base would, and is taken or not at stage Acts.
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
    output logic                 running_o,
    output logic                 done_o,

    output logic                 bid_o,
    output logic [IndexBits-1:0] row_o,

    output logic [ IndexBits-1:0] tie_o,
    input  logic [ IndexBits-1:0] column_i,
    input  logic [DemandBits-1:0] weight_i,
    input  logic                  untouched_i,
    input  logic [  RankBits-1:0] second_i,

    // Stage Acts - 2. The amount is 0 between bids.
    output logic                 priced_o,
    output logic [IndexBits-1:0] priced_row_o,
    output logic [IndexBits-1:0] priced_column_o,
    output logic                 priced_untouched_o,
    output logic [ RankBits-1:0] offset_o,
    output logic [ RankBits-1:0] amount_o,

    output logic [Ports-1:0] columns_o,  // stage Acts - 1

    // Stage Acts + 1: the column that took the bid, if one did.
    input logic [Ports-1:0] taken_i,
    input logic [Ports-1:0] free_columns_i,

    // Stage Acts + 2: a loser that bids no more.
    output logic                 left_o,
    output logic [IndexBits-1:0] left_row_o
);
  localparam int unsigned Ranked = 6 + TreeDepth;
  localparam int unsigned Acts = Ranked + 4;
  localparam logic [RankBits-1:0] Limit = 2 ** (DemandBits + 1) - 1;

  logic [Acts+3:3] bids_q;
  logic [Acts+1:3][IndexBits-1:0] rows_q;
  logic [Acts+1:Ranked+1][IndexBits-1:0] columns_q;
  logic [IndexBits-1:0] next_row_q, queued_row, owner, loser;
  logic [DemandBits-1:0] weight_q;
  logic [RankBits-1:0] offset;
  logic [6:0] overtime_q;  // cycles since every row has bid, up to 64
  logic first_bids_q, queued, untouched_q, taken, loses, quiet_q;

  assign bid_o = first_bids_q || queued;
  assign row_o = first_bids_q ? next_row_q : queued_row;

  for (genvar position = 0; position < IndexBits; position++) begin : g_tie
    assign tie_o[position] = rows_q[6+position][position];
  end

  assign offset = second_i[RankBits-1-:2] == 2'b01 ? Limit : second_i;
  assign priced_o = bids_q[Acts-2];
  assign priced_row_o = rows_q[Acts-2];
  assign priced_column_o = columns_q[Acts-2];

  assign taken = taken_i != '0;
  assign loses = bids_q[Acts+1] && (taken_i & free_columns_i) == '0;
  assign loser = taken ? owner : rows_q[Acts+1];

  weft_lutram #(
      .Width(IndexBits),
      .Depth(Ports)
  ) u_owners (
      .clk_i,
      .write_i      (taken),
      .write_index_i(columns_q[Acts+1]),
      .write_data_i (rows_q[Acts+1]),
      .read_index_i (columns_q[Acts+1]),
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
    rows_q <= {rows_q[Acts:3], row_o};
    columns_q <= {columns_q[Acts:Ranked+1], column_i};
    next_row_q <= first_bids_q ? next_row_q + 1'b1 : '0;
    overtime_q <= first_bids_q ? '0 : overtime_q + 7'(!overtime_q[6]);
    {weight_q, untouched_q, priced_untouched_o} <= {weight_i, untouched_i, untouched_q};
    offset_o <= offset;
    amount_o <= bids_q[Ranked+1] ? offset + RankBits'(weight_q) : '0;
    columns_o <= priced_o && !rst_i ? Ports'(1) << priced_column_o : '0;
    left_row_o <= loser;

    if (rst_i) begin
      {running_o, done_o, first_bids_q, bids_q, left_o, quiet_q} <= '0;
    end else begin
      running_o    <= start_i || (running_o && !done_o);
      first_bids_q <= start_i || (first_bids_q && next_row_q != last_row_i);
      bids_q       <= {bids_q[Acts+2:3], bid_o};
      left_o       <= loses && overtime_q[6];
      quiet_q      <= !bid_o && bids_q[Acts+1:3] == '0;
      done_o       <= bids_q[Acts+3] && quiet_q && !bid_o;
    end
  end
endmodule
