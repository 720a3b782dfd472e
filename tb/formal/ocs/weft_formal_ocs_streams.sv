// The loader and the emitter, around stages that take any time and give any table: the schedule
// stream keeps the handshake, a matrix or a replay gets one closing beat, no row is taken before
// that, and a replay neither splits a matrix nor waits for a second.
module weft_formal_ocs_streams #(
    parameter int unsigned Ports = 2,
    parameter int unsigned Switches = 2,
    parameter int unsigned Slots = 2,
    parameter int unsigned DemandBits = 2
) (
    input logic clk_i,
    reset_i,
    play_i,
    ask_i,
    abort_i,
    waiting_i,
    row_valid_i,
    last_i,
    ready_i,
    refused_i,
    planned_i,
    input logic [Ports-1:0][31:0] row_i,
    input logic [$clog2(Slots+1)-1:0] slots_i,
    input logic [DemandBits-1:0] duration_i,
    input logic [weft_pkg::index_bits(Ports)-1:0] index_i
);
  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(reset_i),
      .rst_o  (rst_i)
  );

  logic row_ready, loaded, start_i, done_o, valid_o, last_o, working_q, owed_q, stalled_q;
  logic begins, asked, replaying, row_taken, replays, loading_q, yields_q;
  logic [weft_pkg::index_bits(Switches)-1:0] switch_o, shown_switch_o;
  logic [weft_pkg::index_bits(Slots)-1:0] shown_position_o;
  logic [DemandBits-1:0] duration_o;

  assign start_i   = (loaded && (refused_i || replaying)) || (working_q && planned_i);
  assign row_taken = row_valid_i && row_ready;
  assign replays   = begins && !row_taken;

  weft_ocs_loader #(Ports, DemandBits) u_loader (
      .clk_i,
      .rst_i,
      .finish_i(done_o),
      .clear_o(),
      .begin_o(begins),
      .solving_o(),
      .ask_i,
      .abort_i,
      .asked_o(asked),
      .replaying_o(replaying),
      .done_o(loaded),
      .valid_i(row_valid_i),
      .ready_o(row_ready),
      .last_i,
      .row_i,
      .load_o(),
      .load_row_o(),
      .weights_o(),
      .nonzero_o(),
      .active_o(),
      .last_port_o(),
      .empty_o(),
      .overflow_o(),
      .bad_shape_o(),
      .refused_i,
      .touch_i(1'b0),
      .touched_rows_i('0),
      .touched_columns_i('0),
      .critical_rows_o(),
      .critical_columns_o(),
      .no_rounds_left_o()
  );
  weft_ocs_emitter #(Ports, Switches, Slots, DemandBits) u_emitter (
      .*,
      .fetched_o(),
      .push_o(),
      .repeats_o(),
      .final_slot_o()
  );

  // The shown place is the address of the beat's permutation.
  weft_formal_stream #(1 + 2 * $bits(
      switch_o
  ) + DemandBits + $bits(
      shown_position_o
  )) u_schedule (
      .*,
      .valid_i(valid_o),
      .data_i ({last_o, switch_o, duration_o, shown_switch_o, shown_position_o})
  );

  always_ff @(posedge clk_i) begin
    working_q <= (working_q || loaded) && !start_i;
    yields_q  <= done_o && asked;
    if (row_taken) loading_q <= !last_i;
    if (replays || (row_taken && last_i)) owed_q <= 1'b1;
    if (valid_o && ready_i && last_o) owed_q <= 1'b0;
    if (valid_o && !ready_i && !last_o) stalled_q <= 1'b1;
    if (rst_i) {working_q, owed_q, stalled_q, loading_q, yields_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      one_matrix_at_a_time : assert (row_ready == !(owed_q || yields_q));
      if (replays) replays_between_matrices : assert (asked && !owed_q && !loading_q);
      if (yields_q && asked && !abort_i) replay_goes_first : assert (replays);
      if (valid_o) answers_only_a_matrix : assert (owed_q);
      closes_after_a_stalled_slot : cover (stalled_q && !owed_q);
      replay_passes_a_waiting_row : cover (yields_q && replays && row_valid_i);
    end
  end
endmodule
