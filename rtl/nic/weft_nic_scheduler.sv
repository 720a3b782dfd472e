// Decides which flow sends next, from the terms that the messages bring.
//
// Timing: the message ports are those of weft_nic_terms.
module weft_nic_scheduler
  import weft_nic_pkg::*;
#(
    parameter int unsigned FlowBits = 2
) (
    input logic                   clk_i,
    input logic                   rst_i,
    input logic                   clearing_i,
    input logic    [FlowBits-1:0] clear_index_i,
    input time_t                  now_i,
    input time_t                  past_i,
    input levels_t                ticks_i,

    input logic                  backlogged_i,
    input logic   [FlowBits-1:0] soon_i,
    input logic                  message_i,
    input logic   [FlowBits-1:0] message_flow_i,
    input terms_t                terms_i,
    input logic   [        29:0] burst_time_i,

    output logic                   grant_valid_o,
    input  logic                   grant_ready_i,
    output logic    [FlowBits-1:0] grant_flow_o,
    output packet_t                grant_bytes_o,
    output logic    [         2:0] grant_rank_o,

    output logic                  sent_write_o,
    output logic   [FlowBits-1:0] sent_flow_o,
    output count_t                sent_o,

    output levels_t watched_o,
    output logic    expired_o,
    output logic    working_o   // a pick, or a move of one flow
);
  typedef logic [FlowBits-1:0] flow_index_t;

  logic woken, woken_bit, woken_move, woken_moved;
  logic append, link, may_pick, short_lead, pick, pop, round_ends;
  logic grant, twice, no_grant, visited_move, releases, release_bit;
  flow_index_t woken_flow, first, last, popped_flow, visited_flow;
  level_t woken_level, append_level, pop_level, visited_level;
  levels_t waiting, ready, ageing;
  time_t floor;
  packet_t bytes;
  logic [2:0] rank;
  logic [3:0] visited_list;

  assign watched_o = waiting | ageing;
  assign working_o = pick || visited_move || woken_move;

  // A visit's last write comes 12 cycles after its pick.
  logic clk, stirred;
  logic [12:0] stirred_q;

  assign stirred = rst_i || clearing_i || backlogged_i || pick || visited_move || woken_move || expired_o || grant_valid_o;

  always_ff @(posedge clk_i) stirred_q <= {stirred_q[11:0], stirred};

  weft_clock_gate u_gate (
      .clk_i,
      .needed_i(stirred || stirred_q != '0 || message_i || ticks_i != '0 || ready != '0),
      .clk_o(clk)
  );

  weft_nic_waker #(FlowBits) u_waker (
      .clk_i         (clk),
      .rst_i,
      .clearing_i,
      .clear_index_i,
      .now_i,
      .backlogged_i,
      .index_i       (message_flow_i),
      .level_i       (terms_i.level),
      .burst_time_i,
      .release_i     (releases),
      .release_flow_i(visited_flow),
      .release_bit_i (release_bit),
      .woken_o       (woken),
      .woken_bit_o   (woken_bit),
      .floor_o       (floor),
      .move_o        (woken_move),
      .moved_i       (woken_moved),
      .move_flow_o   (woken_flow),
      .move_level_o  (woken_level)
  );

  weft_nic_wheel #(FlowBits) u_wheel (
      .clk_i          (clk),
      .rst_i,
      .ticks_i,
      .visited_i      (visited_move),
      .visited_flow_i (visited_flow),
      .visited_level_i(visited_level),
      .visited_list_i (visited_list),
      .woken_i        (woken_move),
      .woken_moved_o  (woken_moved),
      .woken_flow_i   (woken_flow),
      .woken_level_i  (woken_level),
      .append_o       (append),
      .level_o        (append_level),
      .link_o         (link),
      .first_o        (first),
      .last_o         (last),
      .waiting_o      (waiting),
      .expired_o
  );

  weft_nic_ready #(FlowBits) u_ready (
      .clk_i       (clk),
      .rst_i,
      .append_i    (append),
      .level_i     (append_level),
      .link_i      (link),
      .first_i     (first),
      .last_i      (last),
      .pop_i       (pop),
      .pop_level_i (pop_level),
      .round_ends_o(round_ends),
      .flow_o      (popped_flow),
      .ready_o     (ready)
  );

  weft_nic_picker u_picker (
      .clk_i       (clk),
      .rst_i,
      .ticks_i,
      .ready_i     (ready),
      .may_pick_i  (may_pick),
      .round_ends_i(round_ends),
      .pick_o      (pick),
      .pop_o       (pop),
      .level_o     (pop_level),
      .ageing_o    (ageing)
  );

  weft_nic_pacer #(FlowBits) u_pacer (
      .clk_i        (clk),
      .rst_i,
      .clearing_i,
      .clear_index_i,
      .past_i,
      .backlogged_i,
      .soon_i,
      .message_i,
      .message_flow_i,
      .terms_i,
      .woken_i      (woken),
      .woken_flow_i (woken_flow),
      .woken_bit_i  (woken_bit),
      .floor_i      (floor),
      .short_lead_i (short_lead),
      .pop_i        (pop),
      .flow_i       (popped_flow),
      .flow_o       (visited_flow),
      .grant_o      (grant),
      .twice_o      (twice),
      .no_grant_o   (no_grant),
      .bytes_o      (bytes),
      .rank_o       (rank),
      .move_o       (visited_move),
      .level_o      (visited_level),
      .list_o       (visited_list),
      .release_o    (releases),
      .release_bit_o(release_bit),
      .sent_write_o,
      .sent_flow_o,
      .sent_o
  );

  weft_nic_grants #(FlowBits) u_grants (
      .clk_i(clk),
      .rst_i,
      .may_pick_o(may_pick),
      .short_lead_o(short_lead),
      .pop_i(pop),
      .no_grant_i(no_grant),
      .grant_i(grant),
      .twice_i(twice),
      .flow_i(visited_flow),
      .bytes_i(bytes),
      .rank_i(rank),
      .valid_o(grant_valid_o),
      .ready_i(grant_ready_i),
      .flow_o(grant_flow_o),
      .bytes_o(grant_bytes_o),
      .rank_o(grant_rank_o)
  );
endmodule
