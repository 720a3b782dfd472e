// Chooses the level of each visit: the one with the shortest packet times, unless a slower one has
// waited too long and the faster ones have had their share.
//
// Timing: a pick in cycle p gives pop_o in p + 1, and level_o in p + 1 and p + 2.
module weft_nic_picker
  import weft_nic_pkg::*;
(
    input logic    clk_i,
    input logic    rst_i,
    input levels_t ticks_i,
    input levels_t ready_i,
    input logic    may_pick_i,
    input logic    round_ends_i, // with pop_o

    output logic    pick_o,
    output logic    pop_o,
    output level_t  level_o,
    output levels_t ageing_o
);
  // Bit l of each is level l's. An age has three bits, and stops at 7.
  levels_t ones_q, twos_q, fours_q, oldest, ages;
  levels_t owed_q, overdue, laps_q, laps_d, level_q, ended, lap;
  level_t highest_overdue_q;
  logic any_overdue_q, ended_q, lap_q, out_of_order, out_of_order_q;

  // That a round ends is known late in its cycle, so it is applied in the next.
  assign ended = ended_q ? level_q : '0;
  assign lap = lap_q ? level_q : '0;
  assign laps_d = laps_q + lap;

  assign oldest = ones_q & twos_q & fours_q;
  assign ages = ticks_i & ready_i;
  assign overdue = owed_q & oldest & ~ended;
  assign ageing_o = ready_i & ~oldest;

  always_ff @(posedge clk_i) begin
    ones_q  <= ended & ages | ~ended & (oldest | ones_q ^ ages);
    twos_q  <= ~ended & (oldest | twos_q ^ ages & ones_q);
    fours_q <= ~ended & (fours_q | ages & ones_q & twos_q);
    owed_q  <= ~ended & (owed_q | laps_d ^ laps_q);
    if (rst_i) {ones_q, twos_q, fours_q, owed_q} <= '0;
  end

  function automatic level_t lowest(levels_t levels);
    logic [31:0] reversed = {<<{32'(levels)}};
    return ~highest(reversed);
  endfunction

  assign pick_o = !pop_o && may_pick_i && ready_i != '0;
  assign out_of_order = any_overdue_q && !(ended_q && level_o == highest_overdue_q);

  always_ff @(posedge clk_i) begin
    highest_overdue_q <= highest(32'(overdue));
    out_of_order_q <= out_of_order;
    level_q <= levels_t'(1) << level_o;
    if (!pop_o) level_o <= out_of_order ? highest_overdue_q : lowest(ready_i);

    if (rst_i) begin
      pop_o         <= 1'b0;
      ended_q       <= 1'b0;
      lap_q         <= 1'b0;
      any_overdue_q <= 1'b0;
      laps_q        <= '0;
    end else begin
      pop_o         <= pick_o;
      ended_q       <= pop_o && round_ends_i;
      lap_q         <= pop_o && round_ends_i && !out_of_order_q;
      any_overdue_q <= overdue != '0;
      laps_q        <= laps_d;
    end
  end
endmodule
