// Admits doorbells and feedback to their flows' seats, and starts events and commands.
//
// Timing: arrival_o is valid at stages 1 to 4, and sum_o at 4 to 7.
module weft_nic_intake
  import weft_nic_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic open_i, // nothing is accepted while this is low

    input  logic        doorbell_valid_i,
    output logic        doorbell_ready_o,
    input  id_t         doorbell_flow_i,
    input  logic [31:0] doorbell_bytes_i,

    input  logic        feedback_valid_i,
    output logic        feedback_ready_o,
    input  id_t         feedback_flow_i,
    input  logic [ 1:0] feedback_kind_i,
    input  logic [31:0] feedback_bytes_i,
    input  logic        feedback_ecn_i,
    input  logic [27:0] feedback_delay_i,

    input  logic command_i,          // only while not command_busy_o
    input  id_t  command_index_i,
    output logic command_pending_o,  // up to and including the cycle of its start
    output logic command_starts_o,
    output logic command_busy_o,

    output stages_t  at_o,
    output arrival_t arrival_o,
    output sum_t     sum_o,
    output logic     holding_o
);
  // The holders. An arrival is looked up among the seats in the cycle before its admission.

  id_t doorbell_flow_q, feedback_flow_q;
  logic [31:0] doorbell_bytes_q, feedback_bytes_q;
  logic [27:0] feedback_delay_q;
  kind_e feedback_kind_q;
  logic doorbell_held_d, doorbell_held_q, feedback_held_d, feedback_held_q, held;
  logic doorbell_first_d, doorbell_first_q, doorbell_chosen_q, admits_q, admits_doorbell_q, room;

  assign doorbell_ready_o = open_i && !doorbell_held_q;
  assign feedback_ready_o = open_i && !feedback_held_q;
  assign held = doorbell_held_q || feedback_held_q;

  assign doorbell_held_d = doorbell_held_q ? !(admits_q && admits_doorbell_q)
                                           : doorbell_valid_i && open_i;
  assign feedback_held_d = feedback_held_q ? !(admits_q && !admits_doorbell_q)
                                           : feedback_valid_i && open_i;
  assign doorbell_first_d = admits_q ? !admits_doorbell_q : doorbell_first_q;

  always_ff @(posedge clk_i) begin
    if (!doorbell_held_q) begin
      doorbell_flow_q  <= doorbell_flow_i;
      doorbell_bytes_q <= doorbell_bytes_i;
    end
    if (!feedback_held_q) begin
      feedback_flow_q  <= feedback_flow_i;
      feedback_bytes_q <= feedback_bytes_i;
      feedback_delay_q <= feedback_delay_i;
      if (feedback_kind_i == '0) feedback_kind_q <= feedback_ecn_i ? MarkedAck : Ack;
      else feedback_kind_q <= kind_e'(3'(feedback_kind_i) + MarkedAck);
    end
    doorbell_chosen_q <= doorbell_held_d && (!feedback_held_d || doorbell_first_d);
    admits_doorbell_q <= doorbell_chosen_q;

    doorbell_held_q <= !rst_i && doorbell_held_d;
    feedback_held_q <= !rst_i && feedback_held_d;
    doorbell_first_q <= !rst_i && doorbell_first_d;
    admits_q <= !rst_i && held && room && !admits_q && !command_i && !command_busy_o;
  end

  // Starts.

  logic [Drain-1:1] at_q;
  logic [6:0] since_start_q;
  logic drained_q, spaced, has_next, files, merges;
  turn_t next, admitted, filed;

  assign command_starts_o = command_pending_o && drained_q;
  assign spaced = at_q[Spacing-1:1] == '0;
  assign at_o = {at_q, command_starts_o || (spaced && has_next)};
  assign holding_o = held || command_busy_o || at_q[1] || since_start_q <= 7'(Latency);

  always_ff @(posedge clk_i) begin
    // Loaded whenever a start is possible, because that one happens is known late.
    if (spaced) begin
      arrival_o <= '{command: command_starts_o, turn: next};
      if (command_starts_o) arrival_o.turn.index <= command_index_i;
    end

    if (rst_i) begin
      command_pending_o <= 1'b0;
      command_busy_o    <= 1'b0;
      at_q              <= '0;
      since_start_q     <= 7'(Drain - 1);
      drained_q         <= 1'b1;
    end else begin
      command_pending_o <= command_i || (command_pending_o && !drained_q);
      command_busy_o <= command_i || command_pending_o || (command_busy_o && !at_q[Drain-1]);

      at_q <= at_o[Drain-2:0];
      if (at_q[1]) since_start_q <= 7'd2;
      else if (since_start_q != 7'(Drain - 1)) since_start_q <= since_start_q + 1'b1;
      drained_q <= at_o[1:0] == '0 && since_start_q == 7'(Drain - 1);
    end
  end

  weft_nic_seats u_seats (
      .clk_i,
      .rst_i,
      .at_i      (at_o),
      .room_o    (room),
      .looks_i   (held),
      .flow_i    (doorbell_chosen_q ? doorbell_flow_q : feedback_flow_q),
      .kind_i    (doorbell_chosen_q ? Doorbell : feedback_kind_q),
      .admits_i  (admits_q),
      .admitted_o(admitted),
      .files_o   (files),
      .filed_o   (filed),
      .merges_o  (merges),
      .has_next_o(has_next),
      .next_o    (next),
      .arrival_i (arrival_o)
  );

  weft_nic_sums u_sums (
      .clk_i,
      .admits_i(admits_q),
      .admitted_i(admitted),
      .bytes_i(admits_doorbell_q ? doorbell_bytes_q : feedback_bytes_q),
      .delay_i(feedback_delay_q),
      .files_i(files),
      .filed_i(filed),
      .merges_i(merges),
      .at_i(at_o),
      .taken_i(arrival_o.turn),
      .sum_o
  );
endmodule
