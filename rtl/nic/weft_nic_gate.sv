// Holds one flow's AXI4-Stream of packets until the NIC rate limiter has granted their bytes.
//
// It works on pieces. A piece is a whole packet, or Depth beats of one that the buffer cannot hold.
//
// Timing: a piece is offered from 4 cycles after the grant that covers it, at one beat a cycle. No
// output depends on an input of the same cycle. docs/blocks/nic-gate.md says more.
// Contract: only this gate rings for the flow, which stays the same, and stays open once it is.
module weft_nic_gate #(
    parameter int unsigned DataBytes = 32,  // 1 to 128
    parameter int unsigned Depth     = 512  // beats, 2 to 65536
) (
    input logic        clk_i,
    input logic        rst_i,  // synchronous
    input logic [15:0] flow_i,

    input  logic                   in_tvalid_i,
    output logic                   in_tready_o,
    input  logic [8*DataBytes-1:0] in_tdata_i,
    input  logic [  DataBytes-1:0] in_tkeep_i,
    input  logic                   in_tlast_i,

    output logic                   out_tvalid_o,
    input  logic                   out_tready_i,
    output logic [8*DataBytes-1:0] out_tdata_o,
    output logic [  DataBytes-1:0] out_tkeep_o,
    output logic                   out_tlast_o,
    output logic [            2:0] out_tuser_o,   // the priority

    output logic        doorbell_valid_o,
    input  logic        doorbell_ready_i,
    output logic [15:0] doorbell_flow_o,
    output logic [31:0] doorbell_bytes_o,

    // The block's grant stream, which the gate only watches.
    input logic        grant_valid_i,
    input logic        grant_ready_i,
    input logic [15:0] grant_flow_i,
    input logic [13:0] grant_bytes_i,
    input logic [ 2:0] grant_priority_i
);
  if (DataBytes < 1 || DataBytes > 128) begin : g_bad_data_bytes
    $error("DataBytes must be 1 to 128");
  end
  if (Depth < 2 || Depth > 65536) begin : g_bad_depth
    $error("Depth must be 2 to 65536");
  end

  localparam int unsigned BeatBits = $clog2(Depth);
  // Byte counts run from reset and wrap. Any two are under two buffers apart; one bit is a sign.
  localparam int unsigned CountBits = $clog2(Depth * DataBytes + 1) + 2;

  typedef logic [CountBits-1:0] count_t;

  // Storing.

  logic full, beat_in, beat_out, ends_piece_in, ends_piece_out, beat_stored;
  logic [BeatBits-1:0] beats_q;

  assign in_tready_o   = !full;
  assign beat_in       = in_tvalid_i && in_tready_o;
  assign ends_piece_in = in_tlast_i || beats_q == BeatBits'(Depth - 1);

  always_ff @(posedge clk_i) begin
    if (rst_i) beats_q <= '0;
    else if (beat_in) beats_q <= ends_piece_in ? '0 : beats_q + 1'b1;
  end

  logic unused_empty;

  weft_occupancy #(
      .Places(Depth)
  ) u_places (
      .clk_i,
      .rst_i,
      .take_i (beat_in),
      .give_i (beat_out),
      .empty_o(unused_empty),
      .full_o (full)
  );

  logic released;

  weft_fifo #(
      .Width (9 * DataBytes + 2),
      .Depth (Depth),
      .AtPort(1'b1)
  ) u_beats (
      .clk_i,
      .rst_i,
      .push_i (beat_in),
      .data_i ({ends_piece_in, in_tlast_i, in_tkeep_i, in_tdata_i}),
      .valid_o(beat_stored),
      .ready_i(released && out_tready_i),
      .data_o ({ends_piece_out, out_tlast_o, out_tkeep_o, out_tdata_o})
  );

  logic piece_stored;
  logic [2:0] last_q;  // as late as the meter
  count_t stored;

  always_ff @(posedge clk_i) last_q <= {last_q[1:0], in_tlast_i};

  weft_nic_gate_meter #(
      .DataBytes(DataBytes),
      .CountBits(CountBits)
  ) u_meter (
      .clk_i,
      .rst_i,
      .beat_i (beat_in),
      .keep_i (in_tkeep_i),
      .end_i  (ends_piece_in),
      .ended_o(piece_stored),
      .count_o(stored)
  );

  // Releasing.

  logic grant_q, next_valid, next_last, first_valid_q, first_last_q, covered, first_free;
  logic [2:0] grant_priority_q, priority_q;
  count_t grant_bytes_q, granted_q, next_end, first_end_q, surplus;

  // A small buffer never has a grant that needs the high bits.
  logic unused_bytes;

  assign unused_bytes = ^grant_bytes_i;
  assign surplus    = granted_q - first_end_q;
  assign covered    = first_valid_q && !surplus[CountBits-1];
  assign first_free = covered || !first_valid_q;

  weft_fifo #(
      .Width(CountBits + 1),
      .Depth(Depth)
  ) u_ends (
      .clk_i,
      .rst_i,
      .push_i (piece_stored),
      .data_i ({last_q[2], stored}),
      .valid_o(next_valid),
      .ready_i(first_free),
      .data_o ({next_last, next_end})
  );

  always_ff @(posedge clk_i) begin
    grant_bytes_q    <= CountBits'(grant_bytes_i);
    grant_priority_q <= grant_priority_i;
    if (first_free) {first_last_q, first_end_q} <= {next_last, next_end};
    if (rst_i) begin
      grant_q       <= 1'b0;
      granted_q     <= '0;
      priority_q    <= '0;
      first_valid_q <= 1'b0;
    end else begin
      grant_q <= grant_valid_i && grant_ready_i && grant_flow_i == flow_i;
      if (grant_q) begin
        granted_q  <= granted_q + grant_bytes_q;
        priority_q <= grant_priority_q;
      end
      if (first_free) first_valid_q <= next_valid;
    end
  end

  // Ringing.

  count_t complete_q, first_start_q, grant_start_q, grant_offset, doorbell_bytes;
  logic stalled_q, continues_q, stuck_q;

  assign grant_offset     = grant_start_q - first_start_q;
  assign doorbell_flow_o  = flow_i;
  assign doorbell_bytes_o = 32'(doorbell_bytes);

  always_ff @(posedge clk_i) begin
    stalled_q <= grant_valid_i && !grant_ready_i;
    // A window is at least a grant, so it can shut on the first packet alone only if the last grant
    // lies inside its first piece, or that has left.
    stuck_q   <= !first_free && (continues_q || !grant_offset[CountBits-1]);
    if (rst_i) begin
      complete_q    <= '0;
      first_start_q <= '0;
      grant_start_q <= '0;
      continues_q <= 1'b0;
    end else begin
      if (piece_stored) complete_q <= stored;
      if (covered) {continues_q, first_start_q} <= {!first_last_q, first_end_q};
      if (grant_q) grant_start_q <= granted_q;
    end
  end

  weft_nic_gate_ringer #(
      .CountBits(CountBits)
  ) u_ringer (
      .clk_i,
      .rst_i,
      .complete_i(complete_q),
      .granted_i (granted_q),
      .grant_i   (grant_q),
      .stalled_i (stalled_q),
      .stuck_i   (stuck_q),
      .valid_o   (doorbell_valid_o),
      .ready_i   (doorbell_ready_i),
      .bytes_o   (doorbell_bytes)
  );

  // Sending.

  logic in_packet_q;
  logic [2:0] piece_priority, packet_priority_q;

  assign out_tvalid_o = beat_stored && released;
  assign out_tuser_o  = in_packet_q ? packet_priority_q : piece_priority;
  assign beat_out     = out_tvalid_o && out_tready_i;

  weft_fifo #(
      .Width (3),
      .Depth (Depth),
      .AtPort(1'b1)
  ) u_released (
      .clk_i,
      .rst_i,
      .push_i (covered),
      .data_i (priority_q),
      .valid_o(released),
      .ready_i(out_tready_i && ends_piece_out),
      .data_o (piece_priority)
  );

  always_ff @(posedge clk_i) begin
    packet_priority_q <= out_tuser_o;
    if (rst_i) in_packet_q <= 1'b0;
    else if (beat_out) in_packet_q <= !out_tlast_o;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) released_only_when_stored : assert (!released || beat_stored);
  end
`endif
endmodule
