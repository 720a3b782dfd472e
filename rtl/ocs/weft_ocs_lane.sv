// One column of the residual, with its label, parent and match. Outside a search the label is the
// column's price.
//
// Timing: row_i is stage 3, base_i stage 4 and parent_i stage 5. rank_o is stage 5. The label,
//   dirtied_o and took_o are stage 6, and near_o follows at stage 7.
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

    input logic write_i,  // the last cycle's sum, which is touched unless it was loaded
    input logic load_untouched_i,  // stage 4, with a base of 0
    input logic [DemandBits-1:0] load_weight_i,

    input search_t                  search_i,
    input trim_t                    trim_i,
    input logic    [ IndexBits-1:0] row_i,
    input logic    [ LabelBits-1:0] base_i,       // less one
    input logic                     bid_i,        // base_i is a bid's amount for this column
    input logic    [ IndexBits-1:0] parent_i,
    input logic    [DemandBits-1:0] near_bits_i,  // the bits that a near column's gap may have
    input logic                     match_i,      // to its parent
    input logic    [ IndexBits-1:0] adopted_i,

    output logic                  dirtied_o,
    output logic                  took_o,              // a bid
    output logic                  free_o,
    output logic                  near_o,
    output logic [ LabelBits-1:0] label_o,
    output logic [ IndexBits-1:0] parent_o,
    output logic                  parent_untouched_o,
    output logic [ IndexBits-1:0] row_o,               // its own number, if it is not active
    output logic [DemandBits-1:0] held_o,              // in a search, its entry in that row
    output logic                  untouched_o,         // stage 4
    output logic [  RankBits-1:0] rank_o,              // signed; the greatest is "take no part"
    output logic                  ranked_matched_o,
    output logic [  DemandBits:0] ranked_entry_o       // a stage behind its rank
);
  localparam logic [LabelBits-1:0] Sign = {1'b1, (LabelBits - 1)'(0)};

  typedef struct packed {
    logic                  untouched;
    logic [DemandBits-1:0] weight;
  } entry_t;

  entry_t written_q, stored, held_q;
  logic [ IndexBits-1:0] address;
  logic [DemandBits-1:0] addend;
  logic [LabelBits-1:0] sum5_q, price_q;
  logic [LabelBits+1:0] unused_margin;
  logic allowed, untouched4, untouched5_q, offers5_q, bid5_q, improved, strays;

  // The lanes cover the chip, so each keeps its own modes, and what it is told is only pulses. A
  // muted lane adds no entry to the base.
  logic loading_q, muted_q, searching_q, own_row_q, lenient_q, rank_held_q, wipe_q;

  always_ff @(posedge clk_i) begin
    loading_q <= clear_i || (loading_q && !search_i.new_round);
    muted_q <= clear_i || search_i.new_round || (muted_q && !(search_i.rests && active_i));
    searching_q <= !clear_i && (search_i.restarted || (searching_q && !search_i.rests));
    own_row_q   <= !(clear_i || search_i.new_round || search_i.restarted)
        && (own_row_q || search_i.rests);
    lenient_q <= active_i && (trim_i.refining || !critical_i);
    rank_held_q <= active_i && trim_i.rank_held;
    wipe_q <= loading_q || trim_i.refining || search_i.restart || (search_i.new_round && strays);
  end

  assign address = own_row_q ? row_o : row_i;

  // Up to 64 rows, a block RAM would be almost empty.
  (* no_rw_check, ram_style = Ports > 64 ? "block" : "auto" *)
  logic [DemandBits:0] entries[2**IndexBits];

  always_ff @(posedge clk_i) begin
    if (write_i) entries[address] <= written_q;
    stored <= entries[address];
  end

  // What is loaded passes the adder too, so the RAM needs no multiplexer of its own. As a
  // subtraction, the adder's LUTs can take in this one.
  assign addend = loading_q ? load_weight_i : muted_q ? '0 : stored.weight;
  assign untouched4 = active_i && stored.untouched;
  assign allowed = untouched4 || (lenient_q && !search_i.strict);
  // One carry chain does the comparison, takes in the enable, and lets a bid win a tie. Written as
  // `>` it would get a test for equality too.
  assign {improved, unused_margin} = {2'b01, label_o ^ Sign, 1'b0} - {1'b0, offers5_q, sum5_q ^ Sign, bid5_q};
  assign strays = label_o[LabelBits-1:DemandBits+1] != '0 && label_o[LabelBits-1:DemandBits+1] != '1;

  always_ff @(posedge clk_i) begin
    if (!searching_q) held_q <= stored;

    sum5_q       <= base_i - ~LabelBits'(addend);
    offers5_q    <= bid_i || (allowed && search_i.scan);
    bid5_q       <= bid_i;
    untouched5_q <= loading_q ? load_untouched_i : untouched4;
    if (!allowed) rank_o <= {1'b0, {(RankBits - 1) {1'b1}}};
    else if (rank_held_q) rank_o <= RankBits'(stored.weight);
    else rank_o <= RankBits'(label_o) - RankBits'(stored.weight);
    ranked_matched_o <= !free_o || took_o;
    ranked_entry_o <= held_q;
    written_q.untouched <= loading_q && untouched5_q;
    written_q.weight <= sum5_q[LabelBits-1] ? '0 : sum5_q[DemandBits-1:0];

    if (wipe_q) label_o <= search_i.restarted ? Sign : '0;
    else if (improved) label_o <= sum5_q;
    if (improved) {parent_o, parent_untouched_o} <= {parent_i, untouched5_q};
    dirtied_o <= improved && searching_q && !free_o;
    took_o    <= improved && bid5_q && !clear_i;

    if (wipe_q) price_q <= label_o;
    near_o <= ((price_q - label_o) & ~LabelBits'(near_bits_i)) == '0;

    free_o <= search_i.new_round ? active_i : free_o && !(match_i || took_o);
    if (clear_i) row_o <= column_i;
    else if (trim_i.adopt) row_o <= adopted_i;
    else if (match_i || took_o) row_o <= parent_o;
  end

  assign held_o = held_q.weight;
  assign untouched_o = untouched4;
endmodule
