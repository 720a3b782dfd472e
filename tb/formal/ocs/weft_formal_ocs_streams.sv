// The loader and the emitter, around stages that take any time and give any table: the schedule
// stream keeps the handshake, a matrix gets one closing beat, and no row is taken before that.
module weft_formal_ocs_streams #(
    parameter int unsigned Ports = 2,
    parameter int unsigned Switches = 2,
    parameter int unsigned Slots = 2,
    parameter int unsigned DemandBits = 2
) (
    input logic clk_i,
    reset_i,
    play_i,
    waiting_i,
    row_valid_i,
    last_i,
    ready_i,
    refused_i,
    planned_i,
    input logic [Ports-1:0][31:0] row_i,
    input logic [$clog2(Slots+1)-1:0] slots_i,
    input logic [DemandBits-1:0] duration_i
);
  logic rst_i;
  weft_formal_reset u_reset (
      .clk_i,
      .again_i(reset_i),
      .rst_o  (rst_i)
  );

  logic row_ready, loaded, start_i, done_o, valid_o, last_o, working_q, owed_q, stalled_q;
  logic [weft_pkg::index_bits(Switches)-1:0] switch_o, shown_switch_o;
  logic [weft_pkg::index_bits(Slots)-1:0] shown_position_o;
  logic [DemandBits-1:0] duration_o;

  assign start_i = (loaded && refused_i) || (working_q && planned_i);

  weft_ocs_loader #(Ports, DemandBits) u_loader (
      .clk_i,
      .rst_i,
      .finish_i(done_o),
      .clear_o(),
      .solving_o(),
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
  weft_ocs_emitter #(Switches, Slots, DemandBits) u_emitter (
      .*,
      .push_o(),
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
    if (row_valid_i && row_ready && last_i) owed_q <= 1'b1;
    if (valid_o && ready_i && last_o) owed_q <= 1'b0;
    if (valid_o && !ready_i && !last_o) stalled_q <= 1'b1;
    if (rst_i) {working_q, owed_q, stalled_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      one_matrix_at_a_time : assert (row_ready == !owed_q);
      if (valid_o) answers_only_a_matrix : assert (owed_q);
      closes_after_a_stalled_slot : cover (stalled_q && !owed_q);
    end
  end
endmodule
