// Holds one doorbell, one feedback event and one command, and decides when each starts.
//
// Timing: arrival_o is valid at stages 1 to 4.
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

    input  logic             feedback_valid_i,
    output logic             feedback_ready_o,
    input  id_t              feedback_flow_i,
    input  feedback_e        feedback_kind_i,
    input  logic      [31:0] feedback_bytes_i,
    input  logic             feedback_ecn_i,
    input  logic      [27:0] feedback_delay_i,

    input  logic command_i,          // only while not command_busy_o
    input  id_t  command_index_i,
    output logic command_pending_o,  // up to and including the cycle of its start
    output logic command_busy_o,

    output stages_t  at_o,
    output arrival_t arrival_o,
    output logic     holding_o
);
  localparam int unsigned Recent = Hold / Spacing;

  arrival_t doorbell_q, feedback_q;
  logic doorbell_held_q, feedback_held_q, doorbell_may_q, feedback_may_q, doorbell_first_q;
  logic doorbell_chosen, doorbell_starts, feedback_starts, command_starts, spaced, spaced_q;
  logic [Drain-1:1] at_q;
  logic [6:0] since_start_q;
  logic drained_q;

  assign doorbell_ready_o = open_i && !doorbell_held_q;
  assign feedback_ready_o = open_i && !feedback_held_q;

  assign doorbell_chosen = doorbell_may_q && (!feedback_may_q || doorbell_first_q);
  assign doorbell_starts = !command_busy_o && doorbell_chosen;
  assign feedback_starts = !command_busy_o && feedback_may_q && !doorbell_chosen;
  assign command_starts = command_pending_o && drained_q;
  assign at_o = {at_q, doorbell_starts || feedback_starts || command_starts};
  assign spaced = at_o[Spacing-2:0] == '0;

  assign holding_o = doorbell_held_q || feedback_held_q || command_busy_o ||
      since_start_q <= 7'(Latency);

  // The flows of the events that will still be within their hold in the next cycle.
  id_t [Recent-1:0] recent;
  logic [Recent-1:0] holds_doorbell, holds_feedback;

  for (genvar place = 0; place < Recent; place++) begin : g_recent
    localparam int unsigned First = Spacing * place;
    localparam int unsigned Stages = place == Recent - 1 ? Spacing - 2 : Spacing;
    logic live_q;

    always_ff @(posedge clk_i) live_q <= !rst_i && at_o[First+:Stages] != '0;

    if (place == 0) begin : g_newest
      assign recent[place] = arrival_o.index;
    end else begin : g_older
      id_t flow_q;
      always_ff @(posedge clk_i) begin
        if (at_o[First]) flow_q <= recent[place-1];
      end
      assign recent[place] = flow_q;
    end

    assign holds_doorbell[place] = live_q && recent[place] == doorbell_q.index;
    assign holds_feedback[place] = live_q && recent[place] == feedback_q.index;
  end

  always_ff @(posedge clk_i) begin
    if (!doorbell_held_q) begin
      doorbell_q <= '0;
      doorbell_q.doorbell <= 1'b1;
      doorbell_q.index <= doorbell_flow_i;
      doorbell_q.bytes <= doorbell_bytes_i;
    end
    if (!feedback_held_q) begin
      feedback_q <= '{
          doorbell: 1'b0,
          feedback: 1'b1,
          command: 1'b0,
          kind: feedback_kind_i,
          ecn: feedback_ecn_i,
          index: feedback_flow_i,
          bytes: feedback_bytes_i,
          delay: feedback_delay_i
      };
    end

    // Loaded in every cycle in which a start is possible, so that the enable is a register.
    if (spaced_q) begin
      arrival_o <= doorbell_chosen ? doorbell_q : feedback_q;
      if (command_busy_o) begin
        {arrival_o.doorbell, arrival_o.feedback, arrival_o.command} <= 3'b001;
        arrival_o.index <= command_index_i;
      end
    end

    if (rst_i) begin
      doorbell_held_q   <= 1'b0;
      feedback_held_q   <= 1'b0;
      doorbell_may_q    <= 1'b0;
      feedback_may_q    <= 1'b0;
      doorbell_first_q  <= 1'b0;
      command_pending_o <= 1'b0;
      command_busy_o    <= 1'b0;
      at_q              <= '0;
      spaced_q          <= 1'b1;
      since_start_q     <= 7'(Drain - 1);
      drained_q         <= 1'b1;
    end else begin
      doorbell_held_q <= doorbell_held_q ? !doorbell_starts : doorbell_valid_i && open_i;
      feedback_held_q <= feedback_held_q ? !feedback_starts : feedback_valid_i && open_i;
      doorbell_may_q  <= doorbell_held_q && spaced && holds_doorbell == '0;
      feedback_may_q  <= feedback_held_q && spaced && holds_feedback == '0;
      if (doorbell_starts || feedback_starts) doorbell_first_q <= feedback_starts;

      command_pending_o <= command_i || (command_pending_o && !drained_q);
      command_busy_o <= command_i || command_pending_o || (command_busy_o && !at_o[Drain-1]);

      at_q <= at_o[Drain-2:0];
      spaced_q <= spaced;
      if (at_o[0]) since_start_q <= 7'd1;
      else if (since_start_q != 7'(Drain - 1)) since_start_q <= since_start_q + 1'b1;
      drained_q <= !at_o[0] && since_start_q == 7'(Drain - 1);
    end
  end
endmodule
