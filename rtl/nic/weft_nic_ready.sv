// The ready list of each level, linked through one RAM, and its rounds.
//
// Timing: an append is seen from the next cycle. A flow leaves in the cycle of pop_i, and is flow_o
//   in the next.
// Contract: pops are at least 2 cycles apart, and pop_level_i holds for both.
module weft_nic_ready
  import weft_nic_pkg::*;
#(
    parameter int unsigned FlowBits = 2
) (
    input logic clk_i,
    input logic rst_i,

    input logic                  append_i,
    input level_t                level_i,
    input logic                  link_i,
    input logic   [FlowBits-1:0] first_i,
    input logic   [FlowBits-1:0] last_i,

    input  logic                   pop_i,
    input  level_t                 pop_level_i,
    output logic                   round_ends_o,  // with this pop
    output logic    [FlowBits-1:0] flow_o,
    output levels_t                ready_o
);
  typedef logic [FlowBits-1:0] flow_index_t;

  // A list's first flow is in one of two RAMs, because an append and a pop can both set one.
  levels_t followed_q, in_round_q, popped, appended;
  flow_index_t appended_first, followed_first, first, last, old_last, round_last, follower;
  logic empties, popped_q, emptied_q, ended_q;

  weft_lutram #(FlowBits, Levels) u_appended_firsts (
      .clk_i,
      .write_i      (append_i && (!ready_o[level_i] || (pop_i && pop_level_i == level_i))),
      .write_index_i(level_i),
      .write_data_i (first_i),
      .read_index_i (pop_level_i),
      .read_data_o  (appended_first)
  );

  weft_lutram #(FlowBits, Levels) u_followed_firsts (
      .clk_i,
      .write_i      (popped_q),
      .write_index_i(pop_level_i),
      .write_data_i (follower),
      .read_index_i (pop_level_i),
      .read_data_o  (followed_first)
  );

  weft_lutram #(FlowBits, Levels) u_lasts_for_pop (
      .clk_i,
      .write_i      (append_i),
      .write_index_i(level_i),
      .write_data_i (last_i),
      .read_index_i (pop_level_i),
      .read_data_o  (last)
  );

  weft_lutram #(FlowBits, Levels) u_lasts_for_append (
      .clk_i,
      .write_i      (append_i),
      .write_index_i(level_i),
      .write_data_i (last_i),
      .read_index_i (level_i),
      .read_data_o  (old_last)
  );

  weft_lutram #(FlowBits, Levels) u_round_lasts (
      .clk_i,
      .write_i      (pop_i && !in_round_q[pop_level_i]),
      .write_index_i(pop_level_i),
      .write_data_i (last),
      .read_index_i (pop_level_i),
      .read_data_o  (round_last)
  );

  weft_ram #(FlowBits, 2 ** FlowBits) u_links (
      .clk_i,
      .write_i      (link_i || (append_i && ready_o[level_i])),
      .write_index_i(link_i ? last_i : old_last),
      .write_data_i (first_i),
      .read_i       (1'b1),
      .read_index_i (first),
      .read_data_o  (follower)
  );

  assign first = followed_q[pop_level_i] ? followed_first : appended_first;
  assign empties = followed_q[pop_level_i] ? followed_first == last : appended_first == last;
  // In a round, the last pop did not empty the list.
  assign round_ends_o = in_round_q[pop_level_i] ? followed_first == round_last : empties;
  assign popped = pop_i ? levels_t'(1) << pop_level_i : '0;
  assign appended = append_i ? levels_t'(1) << level_i : '0;

  always_ff @(posedge clk_i) begin
    flow_o    <= first;
    emptied_q <= empties;
    ended_q   <= round_ends_o;
    if (rst_i) begin
      popped_q   <= 1'b0;
      ready_o    <= '0;
      followed_q <= '0;
      in_round_q <= '0;
    end else begin
      popped_q <= pop_i;
      ready_o  <= appended | (ready_o & ~(empties ? popped : '0));
      if (popped_q) begin
        followed_q[pop_level_i] <= !emptied_q;
        in_round_q[pop_level_i] <= !ended_q;
      end
    end
  end
endmodule
