// Plays stimulus to the chosen block, one run at a time, and records what the block does.
//
// A run is started by the register `run`, or makes one access to a block's own registers.
// Contract: nothing is written, and no access input changes, from a start until done_o.
module weft_board_player
  import weft_board_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  weft_pkg::register_bus_t bus_i,
    output word_t                   register_o,
    input  word_t                   crc_i,

    input  logic  [     11:0] word_i,          // within a RAM or a block's registers
    input  word_t             data_i,
    input  logic  [Lanes-1:0] write_lane_i,
    input  logic              write_costs_i,
    input  logic              read_capture_i,
    output word_t             capture_o,

    input  logic        access_i,        // holds until done_o
    input  logic        access_start_i,  // at least a cycle after that rises
    input  logic  [1:0] access_block_i,
    input  logic        access_write_i,
    output word_t       access_data_o,

    output logic started_o,  // by the register
    output logic done_o,

    output drive_t              drive_o,
    output logic   [Blocks-1:0] open_o,   // each block's clock gate
    input  shown_t [Blocks-1:0] shown_i,
    input  tally_t [Blocks-1:0] tally_i
);
  // Longer than a block takes to clear itself.
  localparam logic [20:0] AccessCycles = 21'd16384;

  logic [1:0] setup_block, block_q, csr_ready;
  logic [2:0] csr_valid, csr_valid_q;
  logic testing, has_line, accept, block_reset, block_reset_q, full_speed, full_speed_q, start_q;
  logic [15:0] results, results_left_q;
  logic [8:0] lane_first[Lanes], write_address, read_address;
  logic [9:0] lane_count[Lanes];
  logic [3:0] strobes;
  logic [20:0] cycles;
  logic [11:0] capture_words;
  word_t write_data, unused_scratch, busy_parts[2], cycle_parts[2], held[HeldWords];
  stamp_t now, busy_cycles;
  flags_t flags;
  tally_t tally_q;
  logic begins, has_edge, passes, samples, recording, full, line_free, taken, line_took_q, ends_q;
  logic [Lanes-1:0] lane_valid;
  payload_t [Lanes-1:0] lane_payload;
  logic unused;

  assign unused = ^flags.own;

  weft_board_registers u_registers (
      .clk_i,
      .rst_i,
      .bus_i,
      .scratch_value_o(unused_scratch),
      .signature_value_i(tally_q.signature),
      .edges_value_i(tally_q.edges),
      .outcome_cycles_i(now),
      .outcome_words_i(capture_words),
      .crc_value_i(crc_i),
      .setup_block_o(setup_block),
      .setup_testing_o(testing),
      .setup_line_o(has_line),
      .setup_results_o(results),
      .lane_rows_first_o(lane_first),
      .lane_rows_most_o(lane_count),
      .write_data_value_o(write_data),
      .drive_write_address_o(write_address),
      .drive_read_address_o(read_address),
      .drive_strobes_o(strobes),
      .drive_valid_o(csr_valid),
      .drive_ready_o(csr_ready),
      .drive_accept_o(accept),
      .drive_block_reset_o(block_reset),
      .run_cycles_o(cycles),
      .run_full_speed_o(full_speed),
      .run_start_o(started_o),
      .busy_cycles_value_o(busy_cycles),
      .busy_parts_value_o(busy_parts),
      .cycle_parts_value_o(cycle_parts),
      .held_word_value_o(held),
      .read_data_o(register_o)
  );

  always_comb begin
    drive_o.rst = block_reset_q;
    drive_o.testing = testing;
    {drive_o.csr.arvalid, drive_o.csr.wvalid, drive_o.csr.awvalid} = csr_valid_q;
    {drive_o.csr.rready, drive_o.csr.bready} = access_i ? '1 : csr_ready;
    drive_o.csr.awaddr = access_i ? {word_i[6:0], 2'b00} : write_address;
    drive_o.csr.araddr = access_i ? {word_i[6:0], 2'b00} : read_address;
    drive_o.csr.wstrb = access_i ? '1 : strobes;
    drive_o.csr.wdata = access_i ? data_i : write_data;
    drive_o.accept = has_line ? line_free : accept;
    drive_o.valid = lane_valid;
    drive_o.payload = lane_payload;
    for (int w = 0; w < HeldWords; w++) drive_o.held[w] = held[w];
  end

  assign taken = flags.result && drive_o.accept;

  always_ff @(posedge clk_i) begin
    start_q <= started_o || access_start_i;
    if (started_o) begin
      block_q       <= setup_block;
      block_reset_q <= block_reset;
      csr_valid_q   <= csr_valid;
      full_speed_q  <= full_speed;
    end else if (access_start_i) begin
      block_q       <= access_block_i;
      block_reset_q <= 1'b0;
      csr_valid_q   <= access_write_i ? 3'b011 : 3'b100;
      full_speed_q  <= 1'b0;
    end else if (passes) begin
      csr_valid_q <= csr_valid_q & ~{flags.arready, flags.wready, flags.awready};
    end

    if (start_q) begin
      results_left_q <= access_i ? '0 : results;
      line_took_q    <= 1'b0;
      ends_q         <= 1'b0;
    end else if (passes) begin
      if (taken && results_left_q != '0) results_left_q <= results_left_q - 1'b1;
      line_took_q <= taken && has_line;
      ends_q <= (taken && results_left_q == 16'd1) || (flags.bvalid && drive_o.csr.bready) ||
          (flags.rvalid && drive_o.csr.rready);
    end

    if (samples)
      tally_q <= block_q == 2'd0 ? tally_i[0] : block_q == 2'd1 ? tally_i[1] : tally_i[2];
    for (int b = 0; b < Blocks; b++) open_o[b] <= rst_i || (has_edge && block_q == 2'(b));
    // The blocks' reset outlasts the board's, and so ends while their clocks stand still.
    if (rst_i) {block_reset_q, start_q} <= 2'b10;
  end

  weft_board_stepper u_stepper (
      .clk_i,
      .rst_i,
      .start_i     (start_q),
      .cycles_i    (access_i ? AccessCycles : {full_speed_q ? cycles[20:15] : 6'b0, cycles[14:0]}),
      .full_speed_i(full_speed_q),
      .wait_i      (recording),
      .stop_i      (ends_q || (full && !access_i)),
      .begin_o     (begins),
      .edge_o      (has_edge),
      .pass_o      (passes),
      .sample_o    (samples),
      .now_o       (now),
      .done_o
  );

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    weft_board_lane u_lane (
        .clk_i,
        .write_i  (write_lane_i[l]),
        .word_i   (word_i[10:0]),
        .data_i,
        .load_i   (start_q),
        .first_i  (lane_first[l]),
        .count_i  (access_i || full_speed_q ? '0 : lane_count[l]),
        .pass_i   (passes),
        .ready_i  (flags.ready[l]),
        .now_i    (now),
        .valid_o  (lane_valid[l]),
        .payload_o(lane_payload[l])
    );
  end

  weft_board_line u_line (
      .clk_i,
      .write_i      (write_costs_i),
      .word_i       (word_i[8:0]),
      .data_i,
      .load_i       (start_q),
      .busy_cycles_i(busy_cycles),
      .busy_parts_i ({busy_parts[1], busy_parts[0]}),
      .parts_i      ({cycle_parts[1], cycle_parts[0]}),
      .begin_i      (begins),
      .flow_i       (flags.own[6:0]),
      .taken_i      (flags.result && line_free),
      .pass_i       (passes),
      .free_o       (line_free)
  );

  weft_board_recorder u_recorder (
      .clk_i,
      .rst_i,
      .clear_i     (started_o),
      .sample_i    (samples),
      .keep_i      (!access_i && !full_speed_q),
      .all_i       (block_reset_q),
      .block_i     (block_q),
      .shown_i,
      .stamp_i     (now),
      .taken_i     (line_took_q),
      .flags_o     (flags),
      .rdata_o     (access_data_o),
      .busy_o      (recording),
      .full_o      (full),
      .words_o     (capture_words),
      .read_i      (read_capture_i),
      .read_index_i(word_i),
      .read_data_o (capture_o)
  );
endmodule
