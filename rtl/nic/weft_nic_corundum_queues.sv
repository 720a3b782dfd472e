// Each queue's state and token bucket, and the order of their turns. It takes an event in every
// other cycle, from its five sources in rotation.
//
// A turn reserves the MTU from the bucket, and its status gives back what the packet did not use.
//
// Timing: an event is chosen in stage 0 and taken in stage 1. Names end in their stage.
// Contract: an offer stays until it is taken.
module weft_nic_corundum_queues
  import weft_nic_corundum_pkg::*;
#(
    parameter int unsigned QueueBits = 2
) (
    input logic                    clk_i,
    input logic                    rst_i,
    input logic                    clearing_i,
    input logic    [QueueBits-1:0] clear_queue_i,
    input length_t                 mtu_i,

    input  logic                 doorbell_valid_i,
    output logic                 doorbell_ready_o,
    input  logic [QueueBits-1:0] doorbell_queue_i,
    input  logic                 doorbell_missed_i,

    input  logic                    status_valid_i,
    output logic                    status_ready_o,
    input  logic    [QueueBits-1:0] status_queue_i,
    input  status_t                 status_i,

    input  logic                 grant_valid_i,
    output logic                 grant_ready_o,
    input  logic [QueueBits-1:0] grant_queue_i,

    input  logic                    access_valid_i,
    output logic                    access_ready_o,
    input  logic    [QueueBits-1:0] access_queue_i,
    input  access_t                 access_i,

    input  logic turn_room_i,    // a turn may start
    output logic turn_starts_o,
    input  logic event_room_i,   // any event may start

    // What came of an event, in stage 6.
    output logic                   done_o,
    output logic   [QueueBits-1:0] queue_o,
    output logic                   was_turn_o,
    output turn_t                  turn_o,
    output logic                   was_access_o,
    output shown_t                 shown_o,
    output logic                   was_grant_o,
    output level_t                 missing_o      // from a full bucket
);
  typedef logic [QueueBits-1:0] queue_t;

  typedef struct packed {logic doorbell, status, grant, access, turn;} source_t;

  typedef struct packed {
    source_t source;
    logic    has_packets;  // or may have
    logic    empty;
    level_t  gain;
    length_t mtu;
    access_t access;
  } event_t;

  typedef struct packed {
    logic   enabled;
    // A request follows every doorbell and every packet. So no packet is left behind, even if an
    // older request's "empty" comes last.
    logic   owed;
    logic   streaming;  // it asks on, without waiting for statuses, until one says "empty"
    logic   scheduled;  // it is in the list of turns
    mbps_t  rate;
    level_t level;
  } state_t;

  // Choosing.

  logic even_q, turn_valid, joins_6;
  logic [5:2] at;
  logic [2:0] unused_last;
  source_t offered, chosen, taken_1;
  queue_t turn_queue, queue_2, queue_4;
  event_t event_2, event_4;

  assign offered = '{
          doorbell: doorbell_valid_i,
          status: status_valid_i,
          grant: grant_valid_i,
          access : access_valid_i,
          turn: turn_valid && turn_room_i
      };

  weft_round_robin #(
      .Width($bits(source_t))
  ) u_sources (
      .clk_i,
      .rst_i,
      .candidates_i(offered),
      .choose_i    (even_q && event_room_i && offered != '0),
      .chosen_o    (chosen),
      .last_o      (unused_last)
  );

  assign {doorbell_ready_o, status_ready_o, grant_ready_o, access_ready_o, turn_starts_o} = taken_1;

  weft_fifo #(
      .Width(QueueBits),
      .Depth(2 ** QueueBits)
  ) u_turns (
      .clk_i,
      .rst_i,
      .push_i (joins_6),
      .data_i (queue_o),
      .valid_o(turn_valid),
      .ready_i(taken_1.turn),
      .data_o (turn_queue)
  );

  always_ff @(posedge clk_i) begin
    if (taken_1 != '0) begin
      queue_2 <= (taken_1.doorbell ? doorbell_queue_i : '0) | (taken_1.status ? status_queue_i : '0)
          | (taken_1.grant ? grant_queue_i : '0) | (taken_1.access ? access_queue_i : '0)
          | (taken_1.turn ? turn_queue : '0);
      event_2 <= '{
          source: taken_1,
          has_packets:
          taken_1.doorbell
          || (
          taken_1.status && !status_i.empty
          ) || (
          taken_1.access && access_i.sets_enabled && doorbell_missed_i
          ),
          empty: taken_1.status && status_i.empty,
          gain:
          (
          taken_1.status ? status_i.refund : '0
          ) | (
          level_t'(taken_1.grant) << QuantumBits
          ) | (
          taken_1.turn ? -level_t'(mtu_i) : '0
          ),
          mtu: mtu_i,
          access : taken_1.access ? access_i : '0
      };
    end
    if (at[3]) event_4 <= event_2;

    if (rst_i) begin
      even_q  <= 1'b0;
      taken_1 <= '0;
      at      <= '0;
    end else begin
      even_q  <= !even_q && !clearing_i;
      taken_1 <= chosen;
      at      <= {at[4:2], taken_1 != '0};
    end
  end

  // The event's effect, in stage 4. Stage 5 spills the bucket, and finds the queue a turn.

  state_t before_4, after_5, kept_5;
  level_t full_5, missing_5;
  logic asks_4, asks_5, capped_5, wants_5, spills_5, joins_5;
  mbps_t rate_4;

  weft_nic_corundum_table #(
      .Width    ($bits(state_t)),
      .QueueBits(QueueBits)
  ) u_states (
      .clk_i,
      .clearing_i,
      .clear_queue_i,
      .visit_i(at[2]),
      .queue_i(queue_2),
      .word_o (before_4),
      .word_i (kept_5),
      .queue_o(queue_4)
  );

  function automatic logic wants(logic enabled, logic owed, logic streaming);
    return enabled && (owed || streaming);
  endfunction

  assign rate_4 = event_4.access.sets_rate ? event_4.access.rate : before_4.rate;
  assign asks_4 = event_4.source.turn && before_4.level >= 0 && wants(
      before_4.enabled, before_4.owed, before_4.streaming
  );

  always_ff @(posedge clk_i) begin
    if (at[4]) begin
      after_5 <= '{
          enabled: event_4.access.sets_enabled ? event_4.access.enabled : before_4.enabled,
          owed: event_4.has_packets || (before_4.owed && !asks_4),
          streaming: event_4.has_packets || (before_4.streaming && !event_4.empty),
          scheduled: before_4.scheduled && !event_4.source.turn,
          rate: rate_4,
          level: event_4.source.turn && !asks_4 ? before_4.level : before_4.level + event_4.gain
      };
      asks_5 <= asks_4;
      capped_5 <= rate_4 != '0;
      full_5 <= full_level(rate_4);
    end
  end

  assign wants_5   = wants(after_5.enabled, after_5.owed, after_5.streaming);
  assign missing_5 = full_5 - after_5.level;
  // A busy queue keeps its refunds, even above a full bucket: its next turns reserve them again.
  assign spills_5  = missing_5 < 0 && !wants_5;
  assign joins_5   = wants_5 && !after_5.scheduled && (!capped_5 || after_5.level >= 0);

  always_comb begin
    kept_5           = after_5;
    kept_5.scheduled = after_5.scheduled || joins_5;
    if (!capped_5) kept_5.level = '0;
    else if (spills_5) kept_5.level = full_5;
  end

  always_ff @(posedge clk_i) begin
    if (at[5]) begin
      queue_o <= queue_4;
      turn_o <= '{asks: asks_5, capped: capped_5, reserved: event_4.mtu};
      shown_o <= '{
          enabled: after_5.enabled,
          active: after_5.owed || after_5.streaming,
          scheduled: kept_5.scheduled,
          rate: after_5.rate
      };
      was_grant_o <= event_4.source.grant;
      missing_o <= capped_5 ? missing_5 : '0;
    end
    done_o       <= !rst_i && at[5];
    joins_6      <= !rst_i && at[5] && joins_5;
    was_turn_o   <= !rst_i && at[5] && event_4.source.turn;
    was_access_o <= !rst_i && at[5] && event_4.source.access;
  end
endmodule
