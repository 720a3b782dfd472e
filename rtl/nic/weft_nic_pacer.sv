// Visits a flow: grants it one packet or two if its backlog, window and pace allow, and says where it goes.
//
// Timing: a name that ends in n is valid n cycles after the pick. The cycle of each port is beside
//   it. The same flow is not visited again for 11 cycles, by when its state is written.
module weft_nic_pacer
  import weft_nic_pkg::*;
#(
    parameter int unsigned FlowBits = 2
) (
    input logic                 clk_i,
    input logic                 rst_i,
    input logic                 clearing_i,
    input logic  [FlowBits-1:0] clear_index_i,
    input time_t                past_i,

    // Messages: 2 cycles ahead if they are backlogged, on arrival, and when they wake their flow.
    input logic                  backlogged_i,
    input logic   [FlowBits-1:0] soon_i,
    input logic                  message_i,
    input logic   [FlowBits-1:0] message_flow_i,
    input terms_t                terms_i,
    input logic                  woken_i,
    input logic   [FlowBits-1:0] woken_flow_i,
    input logic                  woken_bit_i,
    input time_t                 floor_i,

    input logic                short_lead_i,  // 0
    input logic                pop_i,         // 1
    input logic [FlowBits-1:0] flow_i,        // 2

    output logic    [FlowBits-1:0] flow_o,        // 7, as are all up to the next blank line
    output logic                   grant_o,
    output logic                   twice_o,
    output logic                   no_grant_o,
    output packet_t                bytes_o,
    output logic    [         2:0] rank_o,
    output logic                   move_o,
    output level_t                 level_o,
    output logic    [         3:0] list_o,
    output logic                   release_o,
    output logic                   release_bit_o,

    output logic                  sent_write_o,  // 8, as are the rest
    output logic   [FlowBits-1:0] sent_flow_o,
    output count_t                sent_o
);
  localparam int unsigned Fraction = 22;
  localparam int unsigned SlotBits = FirstSlotBits + Levels + 3;
  typedef logic [FlowBits-1:0] flow_index_t;
  typedef logic [$bits(time_t)+Fraction-1:0] fine_time_t;
  typedef logic [SlotBits-1:0] slot_time_t;
  localparam fine_time_t LongAgo = fine_time_t'(1) << ($bits(fine_time_t) - 1);

  logic [12:2] at_q;
  logic [5:1] short_lead_q;
  flow_index_t [11:3] flow_q;
  terms_t terms_4, terms_6;
  count_t sent_4, sent_6;
  fine_time_t next_4, next_12;
  time_t floor_4;
  logic woken_bit_4, unused_terms;
  flow_index_t flow_12;

  weft_nic_table #(terms_t, FlowBits, 1'b1) u_terms (
      .clk_i,
      .write_i      (message_i),
      .write_index_i(message_flow_i),
      .write_data_i (terms_i),
      .read_i       (at_q[2]),
      .read_index_i (flow_i),
      .read_data_o  (terms_4)
  );

  weft_nic_table #(logic [48:0], FlowBits) u_floors (
      .clk_i,
      .write_i      (woken_i),
      .write_index_i(woken_flow_i),
      .write_data_i ({woken_bit_i, floor_i}),
      .read_i       (at_q[2]),
      .read_index_i (flow_i),
      .read_data_o  ({woken_bit_4, floor_4})
  );

  weft_nic_table #(count_t, FlowBits) u_sent (
      .clk_i,
      .write_i      (sent_write_o),
      .write_index_i(sent_flow_o),
      .write_data_i (sent_o),
      .read_i       (at_q[2]),
      .read_index_i (flow_i),
      .read_data_o  (sent_4)
  );

  weft_nic_table #(fine_time_t, FlowBits) u_nexts (
      .clk_i,
      .write_i      (at_q[12]),
      .write_index_i(flow_12),
      .write_data_i (next_12),
      .read_i       (at_q[2]),
      .read_index_i (flow_i),
      .read_data_o  (next_4)
  );

  // The decision. Visits are 2 cycles apart, so what the tables give holds in cycles 4 and 5, and
  // each register that is loaded in cycle 5 holds in 6 and 7.

  time_t due_4, now_5, now_6, age_5, age_6, awake_5;
  count_t backlog_5, room_5;
  slot_time_t before_due_5, before_later_5;
  fine_time_t next_6;
  logic [29:0] awake_6;
  logic [3:0] now_slot_6, due_slot_6, later_slot_6;
  logic able_6, early_6, far_6, behind_6, full_6, roomy_6, poked_6, long_awake_6, woken_bit_6;
  logic two_wait_6, two_due_6;
  packet_t backlog_6;

  // The last backlogged message, while it is from 1 cycle ahead to 2 cycles past.
  flow_index_t recent_flow_q;
  logic [3:0] recent_q;

  function automatic logic [3:0] slot(slot_time_t moment);
    return 4'((moment >> FirstSlotBits) >> terms_4.level);
  endfunction

  assign unused_terms = ^{terms_6.open, terms_6.windowed, terms_6.rung, terms_6.limit};
  assign due_4 = next_4[Fraction+:$bits(time_t)];

  always_ff @(posedge clk_i) begin
    if (backlogged_i) recent_flow_q <= soon_i;
    recent_q <= rst_i ? '0 : {recent_q[2:0], backlogged_i};
    at_q <= rst_i ? '0 : {at_q[11:2], pop_i};
    if (clearing_i) at_q[12] <= 1'b1;
    flow_q <= {flow_q[10:3], flow_i};
    short_lead_q <= {short_lead_q[4:1], short_lead_i};

    if (at_q[4]) begin
      now_5 <= past_i;
      age_5 <= past_i - due_4;
      awake_5 <= past_i - floor_4;
      backlog_5 <= terms_4.rung - sent_4;
      room_5 <= terms_4.limit - sent_4;
      before_due_5 <= slot_time_t'(due_4) - 1'b1;
      before_later_5 <= slot_time_t'(due_4) + slot_time_t'(terms_4.cost) - 1'b1;
    end
    if (at_q[5]) begin
      terms_6 <= terms_4;
      sent_6 <= sent_4;
      next_6 <= next_4;
      now_6 <= now_5;
      age_6 <= age_5;
      woken_bit_6 <= woken_bit_4;
      backlog_6 <= packet_t'(backlog_5);

      able_6 <= terms_4.open && backlog_5 != '0 &&
          (!terms_4.windowed || (!room_5[35] && room_5 != '0));
      early_6 <= age_5[47:28] == '1 && age_5[27:0] != '0;
      far_6 <= 1'((29'(age_5[27:0]) + 29'(terms_4.cost)) >> 28) == 1'b0;
      behind_6 <= age_5[47:28] != '0 || age_5[27:0] >= terms_4.cost;
      full_6 <= backlog_5[35:14] != '0 || backlog_5[13:0] > terms_4.packet;
      two_wait_6 <= short_lead_q[5] &&
          (backlog_5[35:15] != '0 || backlog_5[14:1] >= terms_4.packet);
      two_due_6 <= awake_5[47:28] != '0 || awake_5[27:0] >= terms_4.cost;
      roomy_6 <= !terms_4.windowed || room_5[35:14] != '0 || room_5[13:0] > terms_4.packet;
      poked_6 <= (backlogged_i && soon_i == flow_q[5]) ||
          (recent_q != '0 && recent_flow_q == flow_q[5]);
      awake_6 <= awake_5[29:0];
      long_awake_6 <= awake_5[47:30] != '0 || awake_5[29:0] > terms_4.credit;

      now_slot_6 <= slot(slot_time_t'(now_5));
      due_slot_6 <= slot(before_due_5);
      later_slot_6 <= slot(before_later_5);
    end
  end

  logic grants, twice, stays, rewinds_7;
  logic [14:0] granted_7;
  packet_t wire_bytes_7;
  logic [30:0] shift_7;  // the cost, or the lag with its bits inverted

  assign grants = able_6 && !early_6;
  assign twice  = two_wait_6 && two_due_6 && behind_6 && roomy_6;
  assign stays  = able_6 && (early_6 || (full_6 && roomy_6));

  always_ff @(posedge clk_i) begin
    grant_o      <= !rst_i && at_q[6] && grants;
    no_grant_o   <= !rst_i && at_q[6] && !grants;
    move_o       <= !rst_i && at_q[6] && (stays || poked_6);
    release_o    <= !rst_i && at_q[6] && !stays && !poked_6;
    bytes_o      <= full_6 ? terms_6.packet : backlog_6;
    twice_o      <= twice;
    granted_7    <= twice ? {terms_6.packet, 1'b0} : {1'b0, full_6 ? terms_6.packet : backlog_6};
    wire_bytes_7 <= terms_6.packet + 14'(terms_6.overhead);

    if (!stays || (!early_6 && behind_6)) list_o <= '0;
    else if (early_6 && far_6) list_o <= 4'(WaitingLists);
    else list_o <= (early_6 ? due_slot_6 : later_slot_6) - now_slot_6 + 1'b1;

    rewinds_7 <= able_6 && early_6 && far_6;
    shift_7   <= early_6 ? 31'(terms_6.cost) : ~{1'b0, long_awake_6 ? terms_6.credit : awake_6};
  end

  assign flow_o = flow_q[7];
  assign rank_o = terms_6.rank;
  assign level_o = terms_6.level;
  assign release_bit_o = woken_bit_6;

  // The new state.

  logic [14:0] charged_8;
  pace_t pace_8;
  logic [50:0] charge_11;
  time_t reset_to_8;
  fine_time_t next_8, next_10;
  logic resets_8;

  weft_nic_multiplier #(36, 15) u_charge (
      .clk_i,
      .at_i(at_q[10:8]),
      .a_i(pace_8),
      .b_i(charged_8),
      .product_o(charge_11)
  );

  always_ff @(posedge clk_i) begin
    sent_write_o <= clearing_i || grant_o;
    sent_flow_o <= clearing_i ? clear_index_i : flow_o;
    sent_o <= clearing_i ? '0 : sent_6 + 36'(granted_7);

    if (at_q[7]) begin
      if (!grant_o) charged_8 <= '0;
      else if (twice_o) charged_8 <= {wire_bytes_7, 1'b0};
      else charged_8 <= (bytes_o < 64 ? 15'd64 : 15'(bytes_o)) + 15'(terms_6.overhead);
      pace_8 <= terms_6.pace;
      next_8 <= next_6;
      resets_8 <= rewinds_7 || (grant_o && (age_6[47:30] != '0 || age_6[29:0] > ~shift_7[29:0]));
      reset_to_8 <= now_6 + {{17{shift_7[30]}}, shift_7} + time_t'(shift_7[30]);
    end
    if (at_q[9]) next_10 <= resets_8 ? {reset_to_8, Fraction'(0)} : next_8;

    flow_12 <= clearing_i ? clear_index_i : flow_q[11];
    next_12 <= clearing_i ? LongAgo : next_10 + fine_time_t'(charge_11);
  end
endmodule
