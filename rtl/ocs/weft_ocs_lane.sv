// One column of the residual, with its label, parent and match. Outside a search the label is the
// column's price.
//
// Timing: row_i is stage 3, base_i stage 5 and parent_i stage 6. rank_o is stage 6, the label
//   changes at stage 7, and the gap between price and label follows at stage 8.
module weft_ocs_lane
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned DemandBits = 8,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports),
    localparam int unsigned LabelBits  = label_bits(Ports, DemandBits),
    localparam int unsigned RankBits   = rank_bits(DemandBits)
) (
    input logic                 clk_i,
    input logic                 clear_i,    // before a matrix
    input logic [IndexBits-1:0] column_i,   // a constant
    input logic                 active_i,   // the matrix has this column
    input logic                 critical_i,

    input logic                  load_i,
    input logic                  load_untouched_i,
    input logic [DemandBits-1:0] load_weight_i,

    input search_t                  search_i,
    input trim_t                    trim_i,
    input logic    [ IndexBits-1:0] row_i,
    input logic    [ LabelBits-1:0] base_i,
    input logic                     bid_i,        // base_i is a bid's amount for this column
    input logic    [ IndexBits-1:0] parent_i,
    input logic    [DemandBits-1:0] near_bits_i,  // the bits that a near column's gap may have
    input logic                     match_i,      // to its parent
    input logic    [ IndexBits-1:0] adopted_i,

    output logic                  improved_o,
    output logic                  near_o,
    output logic [ LabelBits-1:0] label_o,
    output logic [ IndexBits-1:0] parent_o,
    output logic                  parent_untouched_o,
    output logic [ IndexBits-1:0] row_o,               // its own number, if it is not active
    output logic [DemandBits-1:0] held_o,              // its entry in that row, or in a bid's
    output logic                  held_untouched_o,
    output logic [  RankBits-1:0] rank_o,              // signed; the greatest is "take no part"
    output logic [  DemandBits:0] ranked_entry_o
);
  localparam logic [LabelBits-1:0] Sign = {1'b1, (LabelBits - 1)'(0)};

  typedef struct packed {
    logic                  untouched;
    logic [DemandBits-1:0] weight;
  } entry_t;

  entry_t written, stored, held_q;
  logic [ IndexBits-1:0] address;
  logic [DemandBits-1:0] weight5_q;
  logic [LabelBits-1:0] sum6_q, price_q, gap_q;
  logic allowed, untouched5_q, untouched6_q, offers6_q, strays;

  assign address = search_i.own_row ? row_o : row_i;

  always_comb begin
    if (load_i) written = {load_untouched_i, load_weight_i};
    else written = {1'b0, sum6_q[LabelBits-1] ? '0 : sum6_q[DemandBits-1:0]};
  end

  weft_ram #(
      .Width(DemandBits + 1),
      .Depth(2 ** IndexBits)
  ) u_column (
      .clk_i,
      .write_i      (load_i || trim_i.write),
      .write_index_i(address),
      .write_data_i (written),
      .read_i       (1'b1),
      .read_index_i (address),
      .read_data_o  (stored)
  );

  assign allowed = active_i && (untouched5_q || trim_i.refining
                                || !(trim_i.rank_held || search_i.critical || critical_i));
  // One carry chain does the comparison, takes in the enable, and lets a bid win a tie.
  assign improved_o = {offers6_q, sum6_q ^ Sign, search_i.auction} > {1'b1, label_o ^ Sign, 1'b0};
  assign strays = label_o[LabelBits-1:DemandBits+1] != '0 && label_o[LabelBits-1:DemandBits+1] != '1;

  always_ff @(posedge clk_i) begin
    weight5_q    <= search_i.auction ? '0 : stored.weight;
    untouched5_q <= stored.untouched;
    if (!search_i.scan4) held_q <= stored;

    sum6_q       <= base_i + LabelBits'(weight5_q);
    offers6_q    <= bid_i || (allowed && search_i.scan);
    untouched6_q <= untouched5_q;
    if (!allowed) rank_o <= {1'b0, {(RankBits - 1) {1'b1}}};
    else if (trim_i.rank_held) rank_o <= RankBits'(held_o);
    else rank_o <= RankBits'(label_o) - RankBits'(held_o);
    ranked_entry_o <= held_q;

    if (search_i.restart) label_o <= Sign;
    else if (clear_i || trim_i.refining || (search_i.new_round && strays)) label_o <= '0;
    else if (improved_o) label_o <= sum6_q;
    if (improved_o) {parent_o, parent_untouched_o} <= {parent_i, untouched6_q};

    if (search_i.restart) price_q <= label_o;
    gap_q <= price_q - label_o;

    if (clear_i) row_o <= column_i;
    else if (trim_i.adopt) row_o <= adopted_i;
    else if (match_i) row_o <= parent_o;
  end

  assign held_o = held_q.weight;
  assign held_untouched_o = active_i && held_q.untouched;
  assign near_o = (gap_q & ~LabelBits'(near_bits_i)) == '0;
endmodule
