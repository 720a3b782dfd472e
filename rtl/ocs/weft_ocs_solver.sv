// SPECTRA, from a matrix's rows to its schedule's beats. docs/blocks/ocs-timing.md gives each
// stage's time.
module weft_ocs_solver
  import weft_ocs_pkg::*;
#(
    parameter  int unsigned Ports      = 4,
    parameter  int unsigned Switches   = 2,
    parameter  int unsigned Slots      = 4,
    parameter  int unsigned DemandBits = 8,
    parameter  int unsigned Schedules  = 1,
    localparam int unsigned IndexBits  = weft_pkg::index_bits(Ports),
    localparam int unsigned SwitchBits = weft_pkg::index_bits(Switches),
    localparam int unsigned LoadBits   = load_bits(Slots, DemandBits)
) (
    input logic clk_i,
    input logic rst_i,

    // Taken with a matrix's first row, or as a replay begins.
    input logic [15:0] switches_i,
    input logic [31:0] delta_i,
    input logic        play_i,
    input logic [ 3:0] table_i,

    input  logic replay_i,
    input  logic abort_i,
    output logic asked_o,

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
    output logic                                 repeats_o,
    output logic                                 final_slot_o,
    output logic [DemandBits-1:0]                delta_o,
    output logic [ IndexBits-1:0]                last_port_o,
    output logic [     Ports-1:0][IndexBits-1:0] sources_o,
    output logic                                 to_be_played_o,

    output logic                    begin_o,      // a first row's transfer, or a replay's
    output logic                    solving_o,
    output logic                    replaying_o,
    output logic                    finish_o,     // the closing beat's transfer
    output logic                    refused_o,
    output refusal_t                refusal_o,
    output logic     [LoadBits-1:0] makespan_o,
    output events_t                 events_o
);
  localparam int unsigned RankBits = rank_bits(DemandBits);
  localparam int unsigned TableBits = weft_pkg::index_bits(Schedules);
  localparam int unsigned Permutations = Schedules << IndexBits;
  localparam int unsigned PermutationBits = $clog2(Permutations);
  localparam int unsigned PositionBits = weft_pkg::index_bits(Slots);

  typedef logic [Ports-1:0][IndexBits-1:0] permutation_t;

  trim_t trim;
  permutation_t row_of_column, column_of_row, stored_sources, stored_destinations;
  logic [DemandBits-1:0] weights[Ports];
  logic [DemandBits-1:0] refined, ranked_duration, slot_duration;
  logic [RankBits-1:0] trim_base, least;
  logic [Ports-1:0]
      active, nonzero, critical_rows, critical_columns, untouched_rows, untouched_columns;
  logic [IndexBits-1:0]
      load_row, last_port, kept_last_port, index, last_index_q, rank, ranked_index, slot_index;
  logic [SwitchBits-1:0] last_switch_q, shown_switch;
  logic [PositionBits-1:0] shown_position;
  logic [$clog2(Slots+1)-1:0] shown_slots;
  logic clear, load, loaded, empty, entry_overflow, bad_shape, no_rounds_left, match, matched;
  logic trim_write, found, solves, refining, sort, sorted, decomposed, plans, planned, has_slots;
  logic [TableBits-1:0] table_q;
  logic play_q, delta_overflow_q, bad_switches_q, bad_table_q, fetched;

  assign refusal_o = '{
          overflow: entry_overflow || delta_overflow_q,
          bad_shape: bad_shape,
          bad_switches: bad_switches_q && !replaying_o,
          bad_table: bad_table_q
      };
  assign events_o.round = found;
  assign solves = loaded && !refused_o && !replaying_o;
  assign plans = decomposed || (solves && empty);

  always_ff @(posedge clk_i) begin
    if (!solving_o) begin
      last_switch_q    <= SwitchBits'(switches_i - 1'b1);
      bad_switches_q   <= switches_i == '0 || 32'(switches_i) > Switches;
      delta_o          <= delta_i[DemandBits-1:0];
      delta_overflow_q <= delta_i[31:DemandBits] != '0;
      table_q          <= 32'(table_i) < Schedules ? TableBits'(table_i) : '0;
      bad_table_q      <= 32'(table_i) >= Schedules;
    end
    play_q         <= solving_o ? play_q && !abort_i : play_i;
    refused_o      <= !rst_i && solving_o && refusal_o != '0;
    to_be_played_o <= play_q && !abort_i && !refused_o && has_slots;
    last_port_o    <= kept_last_port;
    if (sort) last_index_q <= index;
  end

  weft_ocs_loader #(Ports, DemandBits) u_loader (
      .clk_i,
      .rst_i,
      .finish_i          (finish_o),
      .clear_o           (clear),
      .begin_o,
      .solving_o,
      .done_o            (loaded),
      .ask_i             (replay_i),
      .abort_i,
      .asked_o,
      .replaying_o,
      .valid_i           (demand_valid_i),
      .ready_o           (demand_ready_o),
      .last_i            (demand_last_i),
      .row_i             (demand_row_i),
      .load_o            (load),
      .load_row_o        (load_row),
      .weights_o         (weights),
      .nonzero_o         (nonzero),
      .active_o          (active),
      .last_port_o       (last_port),
      .empty_o           (empty),
      .overflow_o        (entry_overflow),
      .bad_shape_o       (bad_shape),
      .refused_i         (refused_o),
      .touch_i           (found),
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
      .active_i           (active),
      .last_port_i        (last_port),
      .critical_rows_i    (critical_rows),
      .critical_columns_i (critical_columns),
      .trim_i             (trim),
      .trim_write_i       (trim_write),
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
      .start_i         (solves && !empty),
      .done_o          (decomposed),
      .match_o         (match),
      .matched_i       (matched),
      .no_rounds_left_i(no_rounds_left),
      .trim_o          (trim),
      .write_o         (trim_write),
      .base_o          (trim_base),
      .least_i         (least),
      .index_o         (index),
      .found_o         (found),
      .refining_o      (refining),
      .sort_o          (sort),
      .duration_o      (refined),
      .sorted_i        (sorted)
  );

  // Each permutation is kept both ways: the lanes and the crossbar need each output's input.
  weft_ram #(
      .Width(2 * Ports * IndexBits),
      .Depth(Permutations)
  ) u_permutations (
      .clk_i,
      .write_i      (found),
      .write_index_i(PermutationBits'({table_q, index})),
      .write_data_i ({row_of_column, column_of_row}),
      .read_i       (1'b1),
      .read_index_i (PermutationBits'({table_q, refining ? index : slot_index})),
      .read_data_o  ({stored_sources, stored_destinations})
  );

  always_ff @(posedge clk_i) begin
    sources_o <= stored_sources;
    if (rst_i || (fetched && beat_last_o)) beat_destinations_o <= '0;
    else if (fetched) beat_destinations_o <= stored_destinations;
  end

  weft_lutram #(
      .Width(IndexBits),
      .Depth(Schedules)
  ) u_sizes (
      .clk_i,
      .write_i      (plans),
      .write_index_i(table_q),
      .write_data_i (last_port),
      .read_index_i (table_q),
      .read_data_o  (kept_last_port)
  );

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

  weft_ocs_planner #(Ports, Switches, Slots, DemandBits, Schedules) u_planner (
      .clk_i,
      .rst_i,
      .start_i          (plans),
      .empty_i          (empty),
      .done_o           (planned),
      .table_i          (table_q),
      .last_switch_i    (last_switch_q),
      .delta_i          (delta_o),
      .last_rank_i      (last_index_q),
      .rank_o           (rank),
      .ranked_duration_i(ranked_duration),
      .ranked_index_i   (ranked_index),
      .shown_switch_i   (shown_switch),
      .shown_position_i (shown_position),
      .has_slots_o      (has_slots),
      .slots_o          (shown_slots),
      .duration_o       (slot_duration),
      .index_o          (slot_index),
      .makespan_o,
      .split_o          (events_o.split)
  );

  weft_ocs_emitter #(Ports, Switches, Slots, DemandBits) u_emitter (
      .clk_i,
      .rst_i,
      .start_i         (planned || (loaded && !solves)),
      .done_o          (finish_o),
      .refused_i       (refused_o),
      .abort_i,
      .play_i          (to_be_played_o),
      .waiting_i,
      .shown_switch_o  (shown_switch),
      .shown_position_o(shown_position),
      .slots_i         (shown_slots),
      .duration_i      (slot_duration),
      .index_i         (slot_index),
      .fetched_o       (fetched),
      .valid_o         (beat_valid_o),
      .ready_i         (beat_ready_i),
      .last_o          (beat_last_o),
      .switch_o        (beat_switch_o),
      .duration_o      (beat_duration_o),
      .push_o,
      .repeats_o,
      .final_slot_o
  );
endmodule
