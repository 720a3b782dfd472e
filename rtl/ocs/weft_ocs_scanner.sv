// The middle of the scan pipeline: turns a pick into a row and a base for the lanes, and keeps each
// row's offset.
//
// Timing: the inputs are stage 2. A row that is loaded enters there too, and so does a bid, which
//   comes by again once it is priced.
module weft_ocs_scanner
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned DemandBits = 8,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports),
    localparam int unsigned LabelBits  = label_bits(Ports, DemandBits),
    localparam int unsigned RankBits   = rank_bits(DemandBits)
) (
    input logic             clk_i,
    input logic             rst_i,
    input logic             clear_i,         // the base is 0 from here until the first round
    input logic             new_round_i,
    input logic [Ports-1:0] critical_rows_i,

    input logic                 root_i,       // a scan of a free row
    input logic                 inner_i,      // a scan of a column's row
    input logic [IndexBits-1:0] row_i,
    input logic [IndexBits-1:0] free_row_i,
    input logic                 priced_i,
    input logic [IndexBits-1:0] priced_row_i,

    // The base is the sum of these. Each is 0 unless it is meant.
    input logic  [ LabelBits-1:0] label_i,
    input logic  [DemandBits-1:0] held_i,          // subtracted
    input logic  [  RankBits-1:0] offset_i,        // of the priced row
    input logic  [  RankBits-1:0] minus_weight_i,  // subtracted
    input trim_t                  trim_i,
    input logic  [  RankBits-1:0] trim_base_i,

    output logic [IndexBits-1:0] row3_o,
    output logic [IndexBits-1:0] row4_o,
    output logic                 root4_o,
    output logic                 inner4_o,
    output logic                 scan4_o,
    output logic                 strict4_o,
    output logic [LabelBits-1:0] base4_o,    // less one
    output logic [IndexBits-1:0] row5_o
);
  logic [4:3] priced_q;
  logic [4:3][IndexBits-1:0] priced_rows_q;
  logic loading_q, root3_q, inner3_q;
  logic [LabelBits-1:0] plus3_q, minus3_q;
  logic [RankBits-1:0] offset, root_offset;
  logic unused_trim;

  assign unused_trim = trim_i.adopt;
  assign root_offset = root_i ? offset : '0;

  weft_lutram #(
      .Width(RankBits),
      .Depth(Ports)
  ) u_offsets (
      .clk_i,
      .write_i      (priced_q[3]),
      .write_index_i(priced_rows_q[3]),
      .write_data_i (RankBits'(plus3_q)),
      .read_index_i (free_row_i),
      .read_data_o  (offset)
  );

  always_ff @(posedge clk_i) begin
    priced_q      <= {priced_q[3], priced_i};
    priced_rows_q <= {priced_rows_q[3], priced_row_i};
    row3_o        <= row_i;
    row4_o        <= row3_o;
    row5_o        <= priced_q[4] ? priced_rows_q[4] : row4_o;
    plus3_q       <= label_i | LabelBits'(signed'(root_offset | offset_i | trim_base_i));
    minus3_q      <= LabelBits'(held_i) | LabelBits'(signed'(minus_weight_i));
    loading_q     <= clear_i || (loading_q && !new_round_i);
    base4_o       <= clear_i || loading_q ? '1 : plus3_q + ~minus3_q;
    strict4_o     <= trim_i.rank_held || (critical_rows_i[row3_o] && !trim_i.refining);

    if (rst_i) begin
      {root3_q, inner3_q, root4_o, inner4_o, scan4_o} <= '0;
    end else begin
      {root3_q, inner3_q} <= {root_i, inner_i};
      {root4_o, inner4_o, scan4_o} <= {root3_q, inner3_q, root3_q || inner3_q};
    end
  end
endmodule
