// Holds the residual, a lane for each column, and finds its best permutation of allowed entries.
// Between rounds the decomposer borrows the lanes and the tree through trim_i.
//
// Timing: a row to be loaded is announced one cycle before its entries. Each lane has its entry
//   of the match two cycles after done_o.
module weft_ocs_matcher
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned DemandBits = 8,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports),
    localparam int unsigned LabelBits  = label_bits(Ports, DemandBits),
    localparam int unsigned RankBits   = rank_bits(DemandBits)
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic clear_i,  // before a matrix
    input  logic start_i,
    output logic done_o,

    input logic                  load_i,
    input logic [ IndexBits-1:0] load_row_i,
    input logic [DemandBits-1:0] load_weights_i    [Ports],
    input logic [     Ports-1:0] load_untouched_i,
    input logic [     Ports-1:0] active_i,
    input logic [ IndexBits-1:0] last_port_i,
    input logic [     Ports-1:0] critical_rows_i,
    input logic [     Ports-1:0] critical_columns_i,

    input  trim_t                               trim_i,
    input  logic                                trim_write_i,
    input  logic  [RankBits-1:0]                trim_base_i,   // 0 unless it is given
    input  logic  [   Ports-1:0][IndexBits-1:0] adopted_i,
    output logic  [RankBits-1:0]                least_o,

    output logic [Ports-1:0][IndexBits-1:0] row_of_column_o,
    output logic [Ports-1:0][IndexBits-1:0] column_of_row_o,     // 0 beyond the matrix
    output logic [Ports-1:0]                untouched_rows_o,    // those whose match is untouched
    output logic [Ports-1:0]                untouched_columns_o,

    output logic phase_o,
    output logic scan_o,
    output logic step_o
);
  // What a lane says when it is picked.
  typedef struct packed {
    logic [LabelBits-1:0]  label;
    logic [DemandBits-1:0] held;
    logic [IndexBits-1:0]  row;
    logic [IndexBits-1:0]  column;
    logic [IndexBits-1:0]  parent;
    logic                  parent_untouched;
  } report_t;

  localparam int unsigned ReportBits = $bits(report_t);

  localparam logic [RankBits-1:0] Sign = {1'b1, (RankBits - 1)'(0)};

  search_t search;
  report_t report;
  logic [ReportBits-1:0] reports[Ports];
  logic [RankBits:0] keys[Ports];
  logic [DemandBits:0] ranked_entries[Ports];
  logic [RankBits:0] least_key, second_key;
  logic [RankBits-1:0] offset, minus_weight;
  logic [LabelBits-1:0] base;
  logic [DemandBits-1:0] near_bits, best_weight;
  logic [Ports-1:0] dirtied, took, near, free_rows, free_columns, picked_row, picked_column;
  logic [Ports-1:0] bid_columns, step_rows, step_columns;
  logic [IndexBits-1:0] free_row, free_row2_q, row2, row3, row4, row5, step_column;
  logic [IndexBits-1:0] bid_row, tie, best_column, priced_row, left_row;
  logic auctioned, bid, best_untouched, priced, left;
  logic begins, searching, settled, picking, walking, row_picked, column_picked;
  logic root2_q, inner2_q, claim2_q, root4, inner4, step_untouched;
  logic searching1_q, new_round_q, restart_q, restarted_q, write_q;
  logic [2:1] loads_q;
  logic [2:1][IndexBits-1:0] load_rows_q;
  logic [1:0] unused_matched;

  assign search.new_round = new_round_q;
  assign search.restart = restart_q;
  assign search.restarted = restarted_q;
  assign search.rests = auctioned || settled;
  assign phase_o = restart_q;
  assign scan_o = search.scan || priced;

  weft_ocs_auction #(Ports, DemandBits) u_auction (
      .clk_i,
      .rst_i,
      .last_row_i    (last_port_i),
      .start_i,
      .done_o        (auctioned),
      .bid_o         (bid),
      .row_o         (bid_row),
      .tie_o         (tie),
      .column_i      (best_column),
      .weight_i      (best_weight),
      .second_i      (second_key[RankBits:1] ^ Sign),
      .priced_o      (priced),
      .priced_row_o  (priced_row),
      .offset_o      (offset),
      .minus_weight_o(minus_weight),
      .columns_o     (bid_columns),
      .taken_i       (took),
      .free_columns_i(free_columns),
      .left_o        (left),
      .left_row_o    (left_row)
  );

  weft_ocs_phases u_phases (
      .clk_i,
      .rst_i,
      .start_i    (auctioned),
      .done_o,
      .picking_i  (picking),
      .rows_free_i(free_rows != '0),
      .walking_i  (walking),
      .begin_o    (begins),
      .searching_o(searching),
      .settled_o  (settled)
  );

  weft_ocs_picker #(Ports, DemandBits) u_picker (
      .clk_i,
      .rst_i,
      .clear_i,
      .searching_i   (searching),
      .rows_i        (begins ? free_rows : '0),
      .columns_i     (settled ? free_columns : searching ? dirtied : '0),
      .near_i        (searching && !settled ? near : '0),
      .picking_o     (picking),
      .row_valid_o   (row_picked),
      .row_o         (picked_row),
      .column_valid_o(column_picked),
      .column_o      (picked_column),
      .near_bits_o   (near_bits)
  );

  weft_encoder #(Ports) u_free_row (
      .one_hot_i(picked_row),
      .index_o  (free_row)
  );

  weft_ocs_select #(Ports, ReportBits) u_report (
      .clk_i,
      .one_hot_i(picked_column),
      .words_i  (reports),
      .word_o   (report)
  );

  always_ff @(posedge clk_i) begin
    free_row2_q  <= free_row;
    searching1_q <= searching;
    load_rows_q  <= {load_rows_q[1], load_row_i};
    if (rst_i) begin
      {root2_q, inner2_q, claim2_q, new_round_q, restart_q, restarted_q, loads_q, write_q} <= '0;
    end else begin
      root2_q <= row_picked;
      {inner2_q, claim2_q} <= column_picked ? {searching1_q, !searching1_q} : '0;
      {new_round_q, restart_q, restarted_q} <= {start_i, begins, restart_q};
      loads_q <= {loads_q[1], load_i};
      write_q <= loads_q[2] || trim_write_i;
    end
  end

  assign row2 = inner2_q ? report.row : root2_q ? free_row2_q : bid ? bid_row : load_rows_q[2];

  weft_ocs_scanner #(Ports, DemandBits) u_scanner (
      .clk_i,
      .rst_i,
      .clear_i,
      .new_round_i   (new_round_q),
      .critical_rows_i,
      .root_i        (root2_q),
      .inner_i       (inner2_q),
      .row_i         (row2),
      .free_row_i    (free_row2_q),
      .priced_i      (priced),
      .priced_row_i  (priced_row),
      .label_i       (report.label),
      .held_i        (report.held),
      .offset_i      (offset),
      .minus_weight_i(minus_weight),
      .trim_i,
      .trim_base_i,
      .row3_o        (row3),
      .row4_o        (row4),
      .root4_o       (root4),
      .inner4_o      (inner4),
      .scan4_o       (search.scan),
      .strict4_o     (search.strict),
      .base4_o       (base),
      .row5_o        (row5)
  );

  weft_ocs_augmenter #(Ports) u_augmenter (
      .clk_i,
      .rst_i,
      .new_round_i     (new_round_q),
      .bid_i           (priced),
      .bid_row_i       (priced_row),
      .bid_column_i    (best_column),
      .bid_untouched_i (best_untouched),
      .left_i          (left),
      .left_row_i      (left_row),
      .claim_i         (claim2_q),
      .column_i        (report.column),
      .parent_i        (report.parent),
      .untouched_i     (report.parent_untouched),
      .row4_i          (row4),
      .root4_i         (root4),
      .inner4_i        (inner4),
      .free_rows_o     (free_rows),
      .busy_o          (walking),
      .stepped_o       (step_o),
      .step_rows_o     (step_rows),
      .step_columns_o  (step_columns),
      .step_column_o   (step_column),
      .step_untouched_o(step_untouched)
  );

  for (genvar port = 0; port < Ports; port++) begin : g_port
    logic [ LabelBits-1:0] label;
    logic [DemandBits-1:0] held;
    logic [IndexBits-1:0] row, parent;
    logic [RankBits-1:0] rank;
    logic parent_untouched, matched;

    weft_ocs_lane #(Ports, DemandBits) u_lane (
        .clk_i,
        .clear_i,
        .column_i          (IndexBits'(port)),
        .active_i          (active_i[port]),
        .critical_i        (critical_columns_i[port]),
        .write_i           (write_q),
        .load_untouched_i  (load_untouched_i[port]),
        .load_weight_i     (load_weights_i[port]),
        .search_i          (search),
        .trim_i,
        .row_i             (row3),
        .base_i            (base),
        .bid_i             (bid_columns[port]),
        .parent_i          (row5),
        .near_bits_i       (near_bits),
        .match_i           (step_columns[port]),
        .adopted_i         (adopted_i[port]),
        .dirtied_o         (dirtied[port]),
        .took_o            (took[port]),
        .free_o            (free_columns[port]),
        .near_o            (near[port]),
        .label_o           (label),
        .parent_o          (parent),
        .parent_untouched_o(parent_untouched),
        .row_o             (row),
        .held_o            (held),
        .untouched_o       (untouched_columns_o[port]),
        .rank_o            (rank),
        .ranked_matched_o  (matched),
        .ranked_entry_o    (ranked_entries[port])
    );

    assign reports[port] = {label, held, row, IndexBits'(port), parent, parent_untouched};
    assign keys[port] = {rank ^ Sign, matched};
    assign row_of_column_o[port] = row;

    always_ff @(posedge clk_i) begin
      if (clear_i) {column_of_row_o[port], untouched_rows_o[port]} <= '0;
      else if (step_rows[port]) begin
        {column_of_row_o[port], untouched_rows_o[port]} <= {step_column, step_untouched};
      end
    end
  end

  weft_ocs_minimum #(Ports, RankBits + 1, DemandBits + 1, TreeDepth) u_tree (
      .clk_i,
      .keys_i    (keys),
      .payloads_i(ranked_entries),
      .tie_i     (tie),
      .least_o   (least_key),
      .place_o   (best_column),
      .payload_o ({best_untouched, best_weight}),
      .second_o  (second_key)
  );

  assign least_o = least_key[RankBits:1] ^ Sign;
  assign unused_matched = {least_key[0], second_key[0]};
endmodule
