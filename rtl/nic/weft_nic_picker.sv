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
  localparam logic [2:0] OverdueAge = 3'd7;

  levels_t owed_q, overdue, laps_q, laps_d, reversed, level_q, ended, lap;
  level_t highest_overdue, highest_overdue_q, from_top;
  logic any_overdue_q, ended_q, lap_q, out_of_order, out_of_order_q;

  // That a round ends is known late in its cycle, so it is applied in the next.
  assign ended = ended_q ? level_q : '0;
  assign lap = lap_q ? level_q : '0;
  assign laps_d = laps_q + lap;

  for (genvar level = 0; level < Levels; level++) begin : g_level
    logic [2:0] age_q;
    logic ages;

    assign ages = ticks_i[level] && ready_i[level];
    assign overdue[level] = owed_q[level] && age_q == OverdueAge && !ended[level];
    assign ageing_o[level] = ready_i[level] && age_q != OverdueAge;
    assign reversed[Levels-1-level] = ready_i[level];

    always_ff @(posedge clk_i) begin
      if (rst_i) begin
        age_q         <= '0;
        owed_q[level] <= 1'b0;
      end else if (ended[level]) begin
        age_q         <= 3'(ages);
        owed_q[level] <= 1'b0;
      end else begin
        if (ages && age_q != OverdueAge) age_q <= age_q + 1'b1;
        if (laps_d[level] != laps_q[level]) owed_q[level] <= 1'b1;
      end
    end
  end

  weft_nic_highest #(Levels, 5) u_overdue (
      .bits_i (overdue),
      .index_o(highest_overdue)
  );
  weft_nic_highest #(32, 5) u_lowest (
      .bits_i ({reversed, (32 - Levels)'(0)}),
      .index_o(from_top)
  );

  assign pick_o = !pop_o && may_pick_i && ready_i != '0;
  assign out_of_order = any_overdue_q && !(ended_q && level_o == highest_overdue_q);

  always_ff @(posedge clk_i) begin
    highest_overdue_q <= highest_overdue;
    out_of_order_q <= out_of_order;
    level_q <= levels_t'(1) << level_o;
    if (!pop_o) level_o <= out_of_order ? highest_overdue_q : ~from_top;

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
