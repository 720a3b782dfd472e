// SPECTRA, from a matrix's rows to its schedule's beats. docs/blocks/ocs-timing.md gives each
// stage's time.
module weft_ocs_solver
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned Switches   = 2,
    parameter  int unsigned Slots      = 4,
    parameter  int unsigned DemandBits = 8,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports),
    localparam int unsigned SwitchBits = weft_pkg::index_bits(Switches),
    localparam int unsigned LoadBits   = load_bits(Slots, DemandBits)
) (
    input logic clk_i,
    input logic rst_i,

    // Taken with a matrix's first row.
    input logic [15:0] switches_i,
    input logic [31:0] delta_i,
    input logic        play_i,

    input  logic                   demand_valid_i,
    output logic                   demand_ready_o,
    input  logic                   demand_last_i,
    input  logic [Ports-1:0][31:0] demand_row_i,

    output logic                                 beat_valid_o,
    input  logic                                 beat_ready_i,
    output logic                                 beat_last_o,
    output logic [SwitchBits-1:0]                beat_switch_o,
    output logic [DemandBits-1:0]                beat_duration_o,
    output logic [     Ports-1:0][IndexBits-1:0] beat_destinations_o,

    // For the sequencers, beside the beat.
    input  logic                                 waiting_i,
    output logic                                 push_o,
    output logic                                 final_slot_o,
    output logic [DemandBits-1:0]                delta_o,
    output logic [     Ports-1:0]                active_o,
    output logic [     Ports-1:0][IndexBits-1:0] sources_o,
    output logic                                 to_be_played_o,

    output logic                    solving_o,
    output logic                    finish_o,    // the closing beat's transfer
    output logic                    refused_o,
    output refusal_t                refusal_o,
    output logic     [LoadBits-1:0] makespan_o,
    output events_t                 events_o
);
  localparam int unsigned LabelBits = label_bits(Ports, DemandBits);
  localparam int unsigned PositionBits = weft_pkg::index_bits(Slots);

  typedef logic [Ports-1:0][IndexBits-1:0] permutation_t;

  trim_t trim;
  permutation_t row_of_column, column_of_row, stored_sources, stored_destinations;
  logic [DemandBits-1:0] weights[Ports];
  logic [DemandBits-1:0] refined, ranked_duration, slot_duration;
  logic [LabelBits-1:0] trim_base, least;
  logic [Ports-1:0] nonzero, critical_rows, critical_columns, untouched_rows, untouched_columns;
  logic [IndexBits-1:0] load_row, index, last_index_q, rank, ranked_index, slot_index;
  logic [SwitchBits-1:0] last_switch_q, shown_switch;
  logic [PositionBits-1:0] shown_position;
  logic [$clog2(Slots+1)-1:0] shown_slots;
  logic clear, load, loaded, empty, entry_overflow, bad_shape, no_rounds_left, match, matched;
  logic trim_base_valid, refining, sort, sorted, decomposed, planned;
  logic play_q, delta_overflow_q, bad_switches_q;

  assign refusal_o = '{
          overflow: entry_overflow || delta_overflow_q,
          bad_shape: bad_shape,
          bad_switches: bad_switches_q
      };
  assign events_o.round = trim.rank_held;

  always_ff @(posedge clk_i) begin
    if (!solving_o) begin
      last_switch_q    <= SwitchBits'(switches_i - 1'b1);
      bad_switches_q   <= switches_i == '0 || 32'(switches_i) > Switches;
      delta_o          <= delta_i[DemandBits-1:0];
      delta_overflow_q <= delta_i[31:DemandBits] != '0;
      play_q           <= play_i;
    end
    refused_o      <= refusal_o != '0;
    to_be_played_o <= play_q && !refused_o && !empty;
    if (sort) last_index_q <= index;
  end

  weft_ocs_loader #(Ports, DemandBits) u_loader (
      .clk_i,
      .rst_i,
      .finish_i          (finish_o),
      .clear_o           (clear),
      .solving_o,
      .done_o            (loaded),
      .valid_i           (demand_valid_i),
      .ready_o           (demand_ready_o),
      .last_i            (demand_last_i),
      .row_i             (demand_row_i),
      .load_o            (load),
      .load_row_o        (load_row),
      .weights_o         (weights),
      .nonzero_o         (nonzero),
      .active_o,
      .empty_o           (empty),
      .overflow_o        (entry_overflow),
      .bad_shape_o       (bad_shape),
      .refused_i         (refused_o),
      .touch_i           (trim.rank_held),
      .touched_rows_i    (untouched_rows),
      .touched_columns_i (untouched_columns),
      .critical_rows_o   (critical_rows),
      .critical_columns_o(critical_columns),
      .no_rounds_left_o  (no_rounds_left)
  );

  weft_ocs_matcher #(Ports, DemandBits) u_matcher (
      .clk_i,
      .rst_i,
      .clear_i            (clear),
      .start_i            (match),
      .done_o             (matched),
      .load_i             (load),
      .load_row_i         (load_row),
      .load_weights_i     (weights),
      .load_untouched_i   (nonzero),
      .active_i           (active_o),
      .critical_rows_i    (critical_rows),
      .critical_columns_i (critical_columns),
      .trim_i             (trim),
      .trim_base_valid_i  (trim_base_valid),
      .trim_base_i        (trim_base),
      .adopted_i          (sources_o),
      .least_o            (least),
      .row_of_column_o    (row_of_column),
      .column_of_row_o    (column_of_row),
      .untouched_rows_o   (untouched_rows),
      .untouched_columns_o(untouched_columns),
      .phase_o            (events_o.phase),
      .scan_o             (events_o.scan),
      .step_o             (events_o.step)
  );

  weft_ocs_decomposer #(Ports, DemandBits) u_decomposer (
      .clk_i,
      .rst_i,
      .start_i         (loaded && !refused_o && !empty),
      .done_o          (decomposed),
      .match_o         (match),
      .matched_i       (matched),
      .no_rounds_left_i(no_rounds_left),
      .trim_o          (trim),
      .base_valid_o    (trim_base_valid),
      .base_o          (trim_base),
      .least_i         (least),
      .index_o         (index),
      .refining_o      (refining),
      .sort_o          (sort),
      .duration_o      (refined),
      .sorted_i        (sorted)
  );

  // Each permutation is kept both ways: the lanes and the crossbar need each output's input.
  weft_ocs_block_ram #(
      .Width(2 * Ports * IndexBits),
      .Depth(2 ** IndexBits)
  ) u_permutations (
      .clk_i,
      .write_i      (trim.rank_held),
      .write_index_i(index),
      .write_data_i ({row_of_column, column_of_row}),
      .read_index_i (refining ? index : slot_index),
      .read_data_o  ({stored_sources, stored_destinations})
  );

  always_ff @(posedge clk_i) begin
    sources_o           <= stored_sources;
    beat_destinations_o <= beat_last_o ? '0 : stored_destinations;
  end

  weft_ocs_sorter #(Ports, DemandBits) u_sorter (
      .clk_i,
      .rst_i,
      .insert_i  (sort),
      .duration_i(refined),
      .index_i   (index),
      .done_o    (sorted),
      .rank_i    (rank),
      .duration_o(ranked_duration),
      .index_o   (ranked_index)
  );

  weft_ocs_planner #(Ports, Switches, Slots, DemandBits) u_planner (
      .clk_i,
      .rst_i,
      .clear_i          (clear),
      .start_i          (decomposed || (loaded && !refused_o && empty)),
      .empty_i          (empty),
      .done_o           (planned),
      .last_switch_i    (last_switch_q),
      .delta_i          (delta_o),
      .last_rank_i      (last_index_q),
      .rank_o           (rank),
      .ranked_duration_i(ranked_duration),
      .ranked_index_i   (ranked_index),
      .shown_switch_i   (shown_switch),
      .shown_position_i (shown_position),
      .slots_o          (shown_slots),
      .duration_o       (slot_duration),
      .index_o          (slot_index),
      .makespan_o,
      .split_o          (events_o.split)
  );

  weft_ocs_emitter #(Switches, Slots, DemandBits) u_emitter (
      .clk_i,
      .rst_i,
      .start_i         (planned || (loaded && refused_o)),
      .done_o          (finish_o),
      .play_i          (to_be_played_o),
      .waiting_i,
      .shown_switch_o  (shown_switch),
      .shown_position_o(shown_position),
      .slots_i         (shown_slots),
      .duration_i      (slot_duration),
      .valid_o         (beat_valid_o),
      .ready_i         (beat_ready_i),
      .last_o          (beat_last_o),
      .switch_o        (beat_switch_o),
      .duration_o      (beat_duration_o),
      .push_o,
      .final_slot_o
  );
endmodule
