// Extends time_i to 48 bits, makes the levels' ticks, and says when the next one that matters is due.
//
// Timing: in cycle n, now_o is T(n-2) and past_o is T(n-4).
module weft_nic_clock
  import weft_nic_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_i,
    input  logic    [31:0] time_i,
    output time_t          now_o,
    output time_t          past_o,
    output levels_t        ticks_o,
    input  levels_t        watched_i,
    output logic    [31:0] wake_time_o
);
  // Often enough for every wrap to be seen.
  localparam int unsigned LongestSleepBits = 30;

  logic [31:0] time_q;
  logic wrapped_q;
  time_t between_q;
  logic [LongestSleepBits-1:0] within_slot_q;

  always_ff @(posedge clk_i) begin
    time_q <= rst_i ? '0 : time_i;
    wrapped_q <= !rst_i && time_i < time_q;
    now_o[31:0] <= rst_i ? '0 : time_q;
    if (rst_i) now_o[47:32] <= '0;
    else if (wrapped_q) now_o[47:32] <= now_o[47:32] + 1'b1;
    between_q <= now_o;
    past_o <= between_q;

    ticks_o <= wrapped_q ? '1 : levels_t'(and_below(time_q ^ now_o[31:0]) >> FirstSlotBits);

    within_slot_q <= ~LongestSleepBits'(and_above(32'(watched_i)) << FirstSlotBits);
    wake_time_o <= (past_o[31:0] | 32'(within_slot_q)) + 1'b1;

    if (rst_i) {between_q, past_o, ticks_o, within_slot_q, wake_time_o} <= '0;
  end
endmodule
