// The waiting lists of all levels, and the choice of each cycle's move.
//
// A level's lists lie in a ring of 16 places, which turns by one at each tick. Only their ends are
// kept here: the links between flows are shared with the ready lists.
//
// Timing: a name that ends in n is valid n cycles after the move. The outputs are valid after 3.
module weft_nic_wheel
  import weft_nic_pkg::*;
#(
    parameter int unsigned FlowBits = 2
) (
    input logic    clk_i,
    input logic    rst_i,
    input levels_t ticks_i,

    input logic                  visited_i,
    input logic   [FlowBits-1:0] visited_flow_i,
    input level_t                visited_level_i,
    input logic   [         3:0] visited_list_i,   // 0 for the ready list

    input  logic                  woken_i,
    output logic                  woken_moved_o,
    input  logic   [FlowBits-1:0] woken_flow_i,
    input  level_t                woken_level_i,

    output logic                  append_o,  // first_o to last_o join a ready list
    output level_t                level_o,
    output logic                  link_o,    // or first_o follows last_o in a waiting list
    output logic   [FlowBits-1:0] first_o,
    output logic   [FlowBits-1:0] last_o,

    output levels_t waiting_o,
    output logic    expired_o
);
  typedef logic [FlowBits-1:0] flow_index_t;

  // Bit l of each is level l's.
  levels_t waiting_q[1:WaitingLists];
  levels_t turned_q[4];
  levels_t expired_q, turns, filled, leaves;
  level_t level_1, level_2;
  logic [3:0] unturned_1;
  logic turns_1, splices, splices_1, splices_2, waits_1, waits_2, ready_1, ready_2;
  logic [3:0] list_1, list_2;
  flow_index_t flow_1, flow_2, first_2, last_2;
  logic [8:0] place_1, place_2;
  logic [15:0] occupied_2;

  function automatic logic [3:0] turned(level_t level);
    return {turned_q[3][level], turned_q[2][level], turned_q[1][level], turned_q[0][level]};
  endfunction

  assign expired_o = expired_q != '0;
  assign woken_moved_o = !visited_i;
  assign splices = !visited_i && !woken_i;
  // An expired level does not turn.
  assign place_1 = {level_1, waits_1 ? unturned_1 + 4'(turns_1) : turned(level_1)};
  assign turns = ticks_i & ~expired_q;
  assign filled = waits_1 ? levels_t'(1) << level_1 : '0;
  assign leaves = splices ? ~levels_t'(and_below(32'(expired_q)) >> 1) : '0;

  always_comb begin
    waiting_o = '0;
    for (int unsigned list = 1; list <= WaitingLists; list++) waiting_o |= waiting_q[list];
  end

  always_ff @(posedge clk_i) begin
    automatic levels_t behind = '0;
    automatic levels_t carries = turns;
    for (int unsigned list = WaitingLists; list >= 1; list--) begin
      automatic levels_t waiting = waiting_q[list] | (list_1 == 4'(list) ? filled : '0);
      waiting_q[list] <= rst_i ? '0 : behind & turns | waiting & ~turns;
      behind = waiting;
    end
    expired_q <= rst_i ? '0 : behind & turns | expired_q & ~leaves;
    for (int unsigned position = 0; position < 4; position++) begin
      turned_q[position] <= rst_i ? '0 : turned_q[position] ^ carries;
      carries &= turned_q[position];
    end
  end

  weft_ram #(FlowBits, 512) u_firsts (
      .clk_i,
      .write_i      (waits_2 && !occupied_2[list_2]),
      .write_index_i(place_2),
      .write_data_i (flow_2),
      .read_i       (1'b1),
      .read_index_i (place_1),
      .read_data_o  (first_2)
  );

  weft_ram #(FlowBits, 512) u_lasts (
      .clk_i,
      .write_i      (waits_2),
      .write_index_i(place_2),
      .write_data_i (flow_2),
      .read_i       (1'b1),
      .read_index_i (place_1),
      .read_data_o  (last_2)
  );

  always_ff @(posedge clk_i) begin
    if (visited_i) level_1 <= visited_level_i;
    else level_1 <= woken_i ? woken_level_i : highest(32'(expired_q));
    flow_1 <= visited_i ? visited_flow_i : woken_flow_i;
    list_1 <= visited_i ? visited_list_i : '0;
    if (visited_i) begin
      unturned_1 <= turned(visited_level_i) + visited_list_i;
      turns_1 <= turns[visited_level_i];
    end

    level_2 <= level_1;
    flow_2  <= flow_1;
    list_2  <= list_1;
    place_2 <= place_1;
    if (waits_1) begin
      occupied_2 <= '0;
      for (int unsigned list = 1; list <= WaitingLists; list++)
      occupied_2[list] <= waiting_q[list][level_1];
    end

    level_o <= level_2;
    first_o <= splices_2 ? first_2 : flow_2;
    last_o  <= ready_2 ? flow_2 : last_2;

    if (rst_i) begin
      {splices_1, waits_1, ready_1, splices_2, waits_2, ready_2, append_o, link_o} <= '0;
    end else begin
      splices_1 <= splices && expired_o;
      waits_1 <= visited_i && visited_list_i != '0;
      ready_1 <= visited_i ? visited_list_i == '0 : woken_i;
      {splices_2, waits_2, ready_2} <= {splices_1, waits_1, ready_1};
      append_o <= splices_2 || ready_2;
      link_o <= waits_2 && occupied_2[list_2];
    end
  end
endmodule
