// The middle of the scan pipeline: turns a pick into a row and a base for the lanes, and keeps each
// row's offset. While it has no row for them, the lanes read the rows that they are matched to.
//
// Timing: the inputs are stage 2. A row that is loaded enters there too, and so does a bid, which
//   comes by again from stage 4 with its amount.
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
    input logic [Ports-1:0] critical_rows_i,

    input logic                  load_i,
    input logic                  bid_i,
    input logic                  root_i,   // a scan of a free row
    input logic                  inner_i,  // a scan of a column's row
    input logic [ IndexBits-1:0] row_i,
    input logic [ LabelBits-1:0] label_i,
    input logic [DemandBits-1:0] held_i,

    // Stage 4. The outside base is 0 unless it is a bid's amount or a trim's.
    input logic                 priced_i,
    input logic [IndexBits-1:0] priced_row_i,
    input logic [ RankBits-1:0] offset_i,
    input logic [ RankBits-1:0] outside_base_i,

    output logic                 own_row3_o,
    output logic [IndexBits-1:0] row3_o,
    output logic [IndexBits-1:0] row4_o,
    output logic                 root4_o,
    output logic                 inner4_o,
    output logic                 scan4_o,
    output logic [LabelBits-1:0] base5_o,
    output logic                 scan5_o,
    output logic                 critical5_o,
    output logic [IndexBits-1:0] row6_o
);
  logic [IndexBits-1:0] row5_q;
  logic root3_q, inner3_q, critical4_q;
  logic [LabelBits-1:0] label3_q, base4_q;
  logic [DemandBits-1:0] held3_q;
  logic [RankBits-1:0] offset, offset4_q;

  weft_lutram #(
      .Width(RankBits),
      .Depth(Ports)
  ) u_offsets (
      .clk_i,
      .write_i      (priced_i),
      .write_index_i(priced_row_i),
      .write_data_i (offset_i),
      .read_index_i (row3_o),
      .read_data_o  (offset)
  );

  always_ff @(posedge clk_i) begin
    own_row3_o                 <= !(load_i || bid_i || root_i || inner_i);
    {row3_o, row4_o}           <= {row_i, row3_o};
    {row5_q, row6_o}           <= {priced_i ? priced_row_i : row4_o, row5_q};
    label3_q                   <= label_i;
    held3_q                    <= held_i;
    base4_q                    <= inner3_q ? label3_q - LabelBits'(held3_q) : '0;
    offset4_q                  <= root3_q ? offset : '0;
    base5_o                    <= base4_q | LabelBits'(signed'(offset4_q | outside_base_i));
    {critical4_q, critical5_o} <= {critical_rows_i[row3_o], critical4_q};

    if (rst_i) begin
      {root3_q, inner3_q, root4_o, inner4_o, scan4_o, scan5_o} <= '0;
    end else begin
      {root3_q, inner3_q} <= {root_i, inner_i};
      {root4_o, inner4_o} <= {root3_q, inner3_q};
      {scan4_o, scan5_o}  <= {root3_q || inner3_q, scan4_o};
    end
  end
endmodule
